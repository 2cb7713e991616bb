/* Exact answers about points and lines, for any finite doubles. "Left" is as seen with y pointing up. */
#ifndef SPF_GEOMETRY_PREDICATES_H
#define SPF_GEOMETRY_PREDICATES_H

#include <spanfill/shape.h>

#include <float.h>
#include <math.h>

static inline bool spf_same_point(spf_point a, spf_point b) {
    return a.x == b.x && a.y == b.y;
}

/* By x, and then by y. */
static inline bool spf_point_precedes(spf_point a, spf_point b) {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

static inline int spf_compare_doubles(double a, double b) {
    return (a > b) - (a < b);
}

static inline int spf_compare_points(spf_point a, spf_point b) {
    return a.x != b.x ? spf_compare_doubles(a.x, b.x) : spf_compare_doubles(a.y, b.y);
}

static inline double spf_lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double spf_greater(double a, double b) {
    return a > b ? a : b;
}

int spf_orientation_exactly(spf_point a, spf_point b, spf_point c);

/* 1 if `c` is left of the line from `a` to `b`, -1 if it is right of it, and 0 if it is on it. */
static inline int spf_orientation(spf_point a, spf_point b, spf_point c) {
    double first = (b.x - a.x) * (c.y - a.y), second = (b.y - a.y) * (c.x - a.x);
    double determinant = first - second;
    /* Shewchuk's bound, rounded up, plus room for underflow. Overflow fails the comparison. */
    if (fabs(determinant) > 2 * DBL_EPSILON * (fabs(first) + fabs(second)) + DBL_MIN)
        return determinant > 0 ? 1 : -1;
    return spf_orientation_exactly(a, b, c);
}

/* Whether `point`, moved by the tie rule's hairs, is left of the line from `a` to another point `b`. */
static inline bool spf_lies_left(spf_point a, spf_point b, spf_point point) {
    int side = spf_orientation(a, b, point);
    if (side)
        return side > 0;
    return a.y != b.y ? b.y < a.y : b.x > a.x;
}

/* What the edge from `a` to `b` adds to the winding number at `point`, by the tie rule. */
static inline int spf_edge_winding(spf_point a, spf_point b, spf_point point) {
    bool rises = b.y > point.y;
    if ((a.y > point.y) == rises)
        return 0;
    return spf_lies_left(a, b, point) - !rises;
}

/* The sign of a ring's signed area. */
int spf_ring_orientation(const spf_point *points, size_t count);

#endif
