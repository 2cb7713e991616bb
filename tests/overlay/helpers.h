#ifndef TESTS_OVERLAY_HELPERS_H
#define TESTS_OVERLAY_HELPERS_H

#include "support/testing.h"
#include "tangles.h"
#include "validity.h"

/* A shape of one ring, from its points. */
#define RING(...)                                      \
    ((spf_shape){.points = (spf_point[]){__VA_ARGS__}, \
                 .point_count = sizeof((spf_point[]){__VA_ARGS__}) / sizeof(spf_point)})
#define BOX(x0, y0, x1, y1) RING({x0, y0}, {x1, y0}, {x1, y1}, {x0, y1})

static inline void assert_valid(const spf_shape *shape) {
    const char *fault = validity_fault(shape);
    assert_string_equal(fault ? fault : "valid", "valid");
}

/* The area of an operation's result, which must be valid. */
static inline double area_of(spf_context *context, spf_operation operation, const spf_shape *a,
                             size_t a_count, const spf_shape *b, size_t b_count) {
    spf_region *region;
    assert_ok(spf_overlay(context, operation, a, a_count, b, b_count, NULL, &region));
    assert_valid(&region->shape);
    double area = region->area;
    spf_region_destroy(region);
    return area;
}

static inline spf_point_test test_point(spf_context *context, const spf_shape *shape, spf_point point) {
    spf_point_test test;
    assert_ok(spf_test_point(context, shape, point, &test));
    return test;
}

#endif
