/* One point against one shape. Where edges pass through the point, a walk round it tells whether the
 * region lies on all sides, on some, or on none. */
#include <spanfill/geometry.h>

#include "base/context.h"
#include "geometry/predicates.h"
#include "geometry/shape.h"

#include <stdlib.h>

/* A part of an edge that leaves the tested point. */
typedef struct ray {
    spf_point from, towards;
    size_t polygon;
    int change; /* To the polygon's winding number, on passing the ray anticlockwise. */
} ray;

typedef struct surroundings {
    spf_arena *arena;
    spf_point point;
    int32_t *windings; /* Of each polygon, where the walk stands: at first, where the tie rule looks. */
    size_t holders;    /* The polygons whose rule selects that winding number. */
    SPF_LIST(ray) rays;
} surroundings;

static bool lies_on_edge(spf_point a, spf_point b, spf_point point) {
    return point.y >= spf_lesser(a.y, b.y) && point.y <= spf_greater(a.y, b.y) &&
           point.x >= spf_lesser(a.x, b.x) && point.x <= spf_greater(a.x, b.x) &&
           !spf_orientation(a, b, point);
}

static spf_status add_ring(surroundings *around, const spf_shape *shape, size_t ring, size_t polygon) {
    size_t start = spf_ring_start(shape, ring), end = spf_ring_end(shape, ring);
    for (size_t i = start; i < end; i++) {
        spf_point a = shape->points[i], b = shape->points[i + 1 < end ? i + 1 : start];
        around->windings[polygon] += spf_edge_winding(a, b, around->point);
        if (!lies_on_edge(a, b, around->point))
            continue;
        if (!SPF_RESERVE(around->arena, around->rays, 2))
            return SPF_ERROR_MEMORY;
        if (!spf_same_point(a, around->point))
            around->rays.items[around->rays.count++] = (ray){around->point, a, polygon, -1};
        if (!spf_same_point(b, around->point))
            around->rays.items[around->rays.count++] = (ray){around->point, b, polygon, 1};
    }
    return SPF_OK;
}

/* The walk starts just past the x axis, so its first half turn ends on the negative x axis. */
static bool in_second_half(const ray *it) {
    return it->towards.y != it->from.y ? it->towards.y < it->from.y : it->towards.x > it->from.x;
}

static int compare_angles(const void *first, const void *second) {
    const ray *a = first, *b = second;
    int halves = in_second_half(a) - in_second_half(b);
    return halves ? halves : spf_orientation(a->from, b->towards, a->towards);
}

static spf_place walk_round(surroundings *around, spf_rule rule) {
    ray *rays = around->rays.items;
    size_t count = around->rays.count;
    bool held = around->holders > 0;
    if (count)
        qsort(rays, count, sizeof *rays, compare_angles);
    for (size_t i = 0; i + 1 < count; i++) {
        int32_t *winding = &around->windings[rays[i].polygon];
        around->holders -= spf_rule_selects(rule, *winding);
        *winding += rays[i].change;
        around->holders += spf_rule_selects(rule, *winding);
        if ((around->holders > 0) != held && compare_angles(&rays[i], &rays[i + 1]))
            return SPF_ON_BOUNDARY;
    }
    return held ? SPF_INSIDE : SPF_OUTSIDE;
}

spf_status spf_test_point(spf_context *context, const spf_shape *shape, spf_point point,
                          spf_point_test *test) {
    if (!context || !shape || !test)
        return SPF_ERROR_ARGUMENT;
    spf_context_begin(context);
    SPF_TRY(spf_shape_check(shape));
    if (!isfinite(point.x) || !isfinite(point.y))
        return SPF_ERROR_NOT_FINITE;

    surroundings around = {.arena = &context->arena, .point = point};
    around.windings = SPF_NEW_ZEROED(around.arena, int32_t, spf_polygon_count(shape));
    if (!around.windings)
        return SPF_ERROR_MEMORY;
    int64_t winding = 0;
    for (size_t polygon = 0; polygon < spf_polygon_count(shape); polygon++) {
        for (size_t ring = spf_polygon_start(shape, polygon); ring < spf_polygon_end(shape, polygon); ring++)
            SPF_TRY(add_ring(&around, shape, ring, polygon));
        winding += around.windings[polygon];
        around.holders += spf_rule_selects(shape->rule, around.windings[polygon]);
    }
    test->winding = winding;
    test->held = around.holders > 0;
    test->place = walk_round(&around, shape->rule);
    return SPF_OK;
}
