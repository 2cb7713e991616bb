/* Walking a shape's rings and polygons, whichever of its arrays are present. */
#ifndef SPF_GEOMETRY_SHAPE_H
#define SPF_GEOMETRY_SHAPE_H

#include <spanfill/shape.h>

/* Checks the rule and the grouping, but not the coordinates. */
spf_status spf_shape_check_layout(const spf_shape *shape);

/* Also checks that every coordinate is finite. */
spf_status spf_shape_check(const spf_shape *shape);

static inline size_t spf_ring_count(const spf_shape *shape) {
    return shape->ring_ends ? shape->ring_count : 1;
}

static inline size_t spf_ring_end(const spf_shape *shape, size_t ring) {
    return shape->ring_ends ? shape->ring_ends[ring] : shape->point_count;
}

static inline size_t spf_ring_start(const spf_shape *shape, size_t ring) {
    return ring ? spf_ring_end(shape, ring - 1) : 0;
}

static inline size_t spf_polygon_count(const spf_shape *shape) {
    return shape->polygon_ends ? shape->polygon_count : 1;
}

/* A polygon's start and end count rings. */
static inline size_t spf_polygon_end(const spf_shape *shape, size_t polygon) {
    return shape->polygon_ends ? shape->polygon_ends[polygon] : spf_ring_count(shape);
}

static inline size_t spf_polygon_start(const spf_shape *shape, size_t polygon) {
    return polygon ? spf_polygon_end(shape, polygon - 1) : 0;
}

static inline bool spf_rule_selects(spf_rule rule, int32_t winding) {
    return (winding & (rule == SPF_EVENODD ? 1 : -1)) != 0;
}

#endif
