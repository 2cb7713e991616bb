/* Which pixels the region shares area with, in exact integers.
 *
 * Edges cut a pixel into faces, and each face lies beside some edge. So a point that walks along every
 * edge, once a hair to each side, visits them all. What it crosses is sorted by exact fractions. */
#include "support/memory.h"
#include "support/reference_outline.h"

#include <stdlib.h>

typedef __int128 wide;
typedef unsigned __int128 unsigned_wide;

/* How far along the edge, from 0 to 1. */
typedef struct fraction {
    wide over, under; /* `under` is positive. */
} fraction;

typedef struct event {
    fraction at;
    size_t polygon;
    int winding, column, row; /* The change in each. */
} event;

typedef struct walk {
    outline *shape;
    event *events;
    size_t event_count;
} walk;

typedef struct product {
    unsigned_wide high, low;
} product;

static product multiply(unsigned_wide a, unsigned_wide b) {
    unsigned_wide a_low = (uint64_t)a, a_high = a >> 64, b_low = (uint64_t)b, b_high = b >> 64;
    /* Both are under 2^110, so this cannot overflow. */
    unsigned_wide middle = a_low * b_high + a_high * b_low + (a_low * b_low >> 64);
    return (product){a_high * b_high + (middle >> 64), a * b};
}

static int by_position(const void *first, const void *second) {
    fraction a = ((const event *)first)->at, b = ((const event *)second)->at;
    product left = multiply(a.over, b.under), right = multiply(b.over, a.under);
    if (left.high != right.high)
        return left.high < right.high ? -1 : 1;
    return (left.low > right.low) - (left.low < right.low);
}

static grid_point minus(grid_point a, grid_point b) {
    return (grid_point){a.x - b.x, a.y - b.y};
}

static wide cross(grid_point a, grid_point b) {
    return (wide)a.x * b.y - (wide)a.y * b.x;
}

/* Crossings before the edge's start count as at its start, and those past its end as at its end. */
static void add_event(walk *state, wide over, wide under, event change) {
    change.at = under < 0 ? (fraction){-over, -under} : (fraction){over, under};
    if (change.at.over < 0)
        change.at.over = 0;
    if (change.at.over > change.at.under)
        change.at.over = change.at.under;
    state->events[state->event_count++] = change;
}

/* The walk follows the edge's whole line, moved a hair towards the points whose cross product has the
 * sign of `side`. */
static void add_edge_crossings(walk *state, const grid_edge *edge, int side) {
    grid_point direction = minus(edge->to, edge->from);
    const outline *shape = state->shape;
    for (const grid_edge *other = shape->edges; other < shape->edges + shape->edge_count; other++) {
        grid_point start = minus(other->from, edge->from), along = minus(other->to, other->from);
        bool starts_beyond = side * cross(direction, start) > 0;
        bool ends_beyond = side * cross(direction, minus(other->to, edge->from)) > 0;
        if (starts_beyond != ends_beyond)
            add_event(state, cross(start, along), cross(direction, along),
                      (event){.polygon = other->polygon, .winding = ends_beyond ? 1 : -1});
    }
}

/* Adds the grid lines that the walk crosses on one axis, and returns the cell where it starts: -1 or
 * `cells` if that is outside. `lean` is the sign of the hair on this axis. */
static int64_t add_grid_lines(walk *state, int64_t from, int64_t to, int lean, int cells, bool columns) {
    bool backwards = to < from || (to == from && lean < 0);
    int64_t first = floor_divide(from - backwards, STEPS_PER_PIXEL);
    first = first < -1 ? -1 : first > cells ? cells : first;
    int step = backwards ? -1 : 1;
    for (int64_t line = first + !backwards; line >= 0 && line <= cells; line += step) {
        int64_t at = line * STEPS_PER_PIXEL;
        if (step * (to - at) <= 0)
            break;
        add_event(state, at - from, to - from, columns ? (event){.column = step} : (event){.row = step});
    }
    return first;
}

static void walk_beside(walk *state, const grid_edge *edge, int side, bool covered, double *marks) {
    outline *shape = state->shape;
    grid_point from = edge->from, to = edge->to;
    state->event_count = 0;
    add_event(state, 0, 1, (event){0});
    add_event(state, 1, 1, (event){0});
    add_edge_crossings(state, edge, side);
    int64_t column = add_grid_lines(state, from.x, to.x, to.y > from.y ? -side : side, shape->width, true);
    int64_t row = add_grid_lines(state, from.y, to.y, to.x > from.x ? side : -side, shape->height, false);
    qsort(state->events, state->event_count, sizeof(event), by_position);

    for (size_t i = 0; i < state->event_count; i++) {
        const event *here = &state->events[i];
        outline_cross(shape, here->polygon, here->winding);
        column += here->column;
        row += here->row;
        bool moves_on = i + 1 < state->event_count && by_position(here, here + 1) < 0;
        bool in_window = column >= 0 && column < shape->width && row >= 0 && row < shape->height;
        if (moves_on && in_window && (shape->covering > 0) == covered)
            marks[row * shape->width + column] = 1;
    }
}

static bool misses(int64_t from, int64_t to, int cells) {
    int64_t end = (int64_t)cells * STEPS_PER_PIXEL;
    return (from < 0 && to < 0) || (from > end && to > end);
}

void reference_mark_faces(outline *shape, bool covered, double *marks) {
    walk state = {shape, must_allocate(shape->edge_count + shape->width + shape->height + 4, sizeof(event))};
    for (const grid_edge *edge = shape->edges; edge < shape->edges + shape->edge_count; edge++) {
        if (misses(edge->from.x, edge->to.x, shape->width) || misses(edge->from.y, edge->to.y, shape->height))
            continue;
        walk_beside(&state, edge, 1, covered, marks);
        walk_beside(&state, edge, -1, covered, marks);
    }
    free(state.events);
}
