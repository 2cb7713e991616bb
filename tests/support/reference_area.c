/* Areas by slabs. The plane is cut at every row, vertex and crossing; between two cuts the edges keep
 * their order, so the region is a set of trapezoids. */
#include "support/memory.h"
#include "support/reference_outline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct slab_edge {
    spf_point top, bottom;
    size_t polygon;
    int change;
    double key; /* Its x where the edges were last sorted. */
} slab_edge;

typedef struct sweep {
    outline *shape;
    slab_edge *active;
    size_t active_count;
    double *cuts;
    size_t cut_count, cut_capacity;
    double *row;     /* Area that ends in its own pixel. */
    double *carried; /* Area that goes on to every pixel from this one rightwards. */
} sweep;

static double x_at(const slab_edge *edge, double y) {
    return edge->top.x +
           (edge->bottom.x - edge->top.x) * ((y - edge->top.y) / (edge->bottom.y - edge->top.y));
}

static void add_cut(sweep *state, double y) {
    if (state->cut_count == state->cut_capacity) {
        state->cut_capacity = 2 * state->cut_capacity + 16;
        state->cuts = must_resize(state->cuts, state->cut_capacity, sizeof *state->cuts);
    }
    state->cuts[state->cut_count++] = y;
}

/* An insertion sort by x at `y`. Where the edges were in order at an earlier `since`, each swap is a
 * crossing, and is noted as a cut. */
static void sort_active(sweep *state, double since, double y) {
    for (size_t i = 0; i < state->active_count; i++) {
        slab_edge edge = state->active[i];
        edge.key = x_at(&edge, y);
        size_t place = i;
        for (; place > 0 && state->active[place - 1].key > edge.key; place--) {
            const slab_edge *other = &state->active[place - 1];
            if (since < y) {
                double before = x_at(&edge, since) - x_at(other, since), after = other->key - edge.key;
                add_cut(state, fmin(y, since + (y - since) * before / (before + after)));
            }
            state->active[place] = *other;
        }
        state->active[place] = edge;
    }
}

/* Adds the area to the right of a line that runs from `left` to `right` over a signed `height`. */
static void add_area_right_of(sweep *state, double left, double right, double height) {
    int width = state->shape->width;
    if (left >= width)
        return;
    if (right <= 0) {
        state->carried[0] += height;
        return;
    }
    if (left < 0)
        state->carried[0] += height * -left / (right - left);
    for (int column = (int)fmax(left, 0); column < width && column <= right; column++) {
        double from = fmax(left, column), to = fmin(right, column + 1);
        double share = right > left ? height * (to - from) / (right - left) : height;
        state->row[column] += share * (column + 1 - (from + to) / 2);
        state->carried[column + 1] += share;
    }
}

static void add_trapezoids(sweep *state, double top, double bottom) {
    double middle = (top + bottom) / 2;
    sort_active(state, middle, middle);
    for (const slab_edge *edge = state->active; edge < state->active + state->active_count; edge++) {
        bool before = state->shape->covering > 0;
        outline_cross(state->shape, edge->polygon, edge->change);
        int step = (state->shape->covering > 0) - before;
        if (step != 0) {
            double a = x_at(edge, top), b = x_at(edge, bottom);
            add_area_right_of(state, fmin(a, b), fmax(a, b), step * (bottom - top));
        }
    }
}

static int by_value(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* No edge starts or ends between `top` and `bottom`. */
static void add_slab(sweep *state, double top, double bottom) {
    state->cut_count = 0;
    sort_active(state, top, top);
    sort_active(state, top, bottom);
    add_cut(state, bottom);
    qsort(state->cuts, state->cut_count, sizeof *state->cuts, by_value);
    for (size_t i = 0; i < state->cut_count; i++) {
        if (state->cuts[i] > top)
            add_trapezoids(state, top, state->cuts[i]);
        top = fmax(top, state->cuts[i]);
    }
}

static int by_top(const void *a, const void *b) {
    return by_value(&((const slab_edge *)a)->top.y, &((const slab_edge *)b)->top.y);
}

static spf_point in_pixels(grid_point point) {
    return (spf_point){(double)point.x / STEPS_PER_PIXEL, (double)point.y / STEPS_PER_PIXEL};
}

static size_t list_edges(const outline *shape, slab_edge *edges) {
    size_t count = 0;
    for (const grid_edge *edge = shape->edges; edge < shape->edges + shape->edge_count; edge++) {
        spf_point from = in_pixels(edge->from), to = in_pixels(edge->to);
        if (from.y != to.y && fmax(from.y, to.y) > 0)
            edges[count++] = from.y < to.y ? (slab_edge){from, to, edge->polygon, 1}
                                           : (slab_edge){to, from, edge->polygon, -1};
    }
    qsort(edges, count, sizeof *edges, by_top);
    return count;
}

/* Drops the edges that have ended by `y`, and returns where the next one ends, up to `limit`. */
static double retire_edges(sweep *state, double y, double limit) {
    size_t kept = 0;
    for (size_t i = 0; i < state->active_count; i++) {
        if (state->active[i].bottom.y > y) {
            limit = fmin(limit, state->active[i].bottom.y);
            state->active[kept++] = state->active[i];
        }
    }
    state->active_count = kept;
    return limit;
}

void reference_areas(outline *shape, double *areas) {
    slab_edge *edges = must_allocate(shape->edge_count, sizeof *edges);
    size_t count = list_edges(shape, edges), next = 0;
    sweep state = {.shape = shape,
                   .active = must_allocate(count, sizeof *edges),
                   .carried = must_allocate(shape->width + 1, sizeof(double))};
    for (int row = 0; row < shape->height; row++) {
        state.row = areas + (size_t)row * shape->width;
        memset(state.carried, 0, (shape->width + 1) * sizeof(double));
        double y = row;
        while (y < row + 1) {
            for (; next < count && edges[next].top.y <= y; next++)
                state.active[state.active_count++] = edges[next];
            double end = retire_edges(&state, y, next < count ? fmin(row + 1, edges[next].top.y) : row + 1);
            add_slab(&state, y, end);
            y = end;
        }
        double carried = 0;
        for (int column = 0; column < shape->width; column++) {
            carried += state.carried[column];
            state.row[column] += carried;
        }
    }
    free(state.carried);
    free(state.cuts);
    free(state.active);
    free(edges);
}
