/* Points as vectors. */
#ifndef SPF_PATH_VECTOR_H
#define SPF_PATH_VECTOR_H

#include <spanfill/shape.h>

#include <math.h>

static inline spf_point plus(spf_point a, spf_point b) {
    return (spf_point){a.x + b.x, a.y + b.y};
}

static inline spf_point minus(spf_point a, spf_point b) {
    return (spf_point){a.x - b.x, a.y - b.y};
}

static inline spf_point times(spf_point a, double factor) {
    return (spf_point){a.x * factor, a.y * factor};
}

static inline spf_point advance(spf_point from, spf_point direction, double distance) {
    return plus(from, times(direction, distance));
}

static inline spf_point between(spf_point a, spf_point b, double share) {
    return advance(a, minus(b, a), share);
}

static inline double dot(spf_point a, spf_point b) {
    return a.x * b.x + a.y * b.y;
}

/* Positive if `b` turns right from `a`, with y down. */
static inline double cross(spf_point a, spf_point b) {
    return a.x * b.y - a.y * b.x;
}

/* A quarter turn to the left, with y down. */
static inline spf_point left_of(spf_point a) {
    return (spf_point){a.y, -a.x};
}

static inline spf_point rotate(spf_point a, spf_point cosine_and_sine) {
    return advance(times(a, cosine_and_sine.x), left_of(a), -cosine_and_sine.y);
}

static inline bool same(spf_point a, spf_point b) {
    return a.x == b.x && a.y == b.y;
}

static inline double length_of(spf_point a) {
    double square = dot(a, a);
    return square > 1e-280 && square < 1e280 ? sqrt(square) : hypot(a.x, a.y);
}

/* `fallback` if `a` is too short to have a direction. */
static inline spf_point direction_of(spf_point a, spf_point fallback) {
    double length = length_of(a);
    return length > 1e-300 ? times(a, 1 / length) : fallback;
}

static inline double least(double a, double b) {
    return a < b ? a : b;
}

static inline double greatest(double a, double b) {
    return a > b ? a : b;
}

/* spf_transform_point(), for inner loops. */
static inline spf_point transformed(const spf_transform *transform, spf_point point) {
    point = minus(point, transform->origin);
    return (spf_point){transform->xx * point.x + transform->xy * point.y + transform->dx,
                       transform->yx * point.x + transform->yy * point.y + transform->dy};
}

#endif
