#ifndef SPF_MESH_VEC3_H
#define SPF_MESH_VEC3_H

#include <spanfill/mesh.h>

#include <math.h>

static inline spf_vec3 vec3_plus(spf_vec3 a, spf_vec3 b) {
    return (spf_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline spf_vec3 vec3_minus(spf_vec3 a, spf_vec3 b) {
    return (spf_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline spf_vec3 vec3_times(spf_vec3 a, double factor) {
    return (spf_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline double vec3_dot(spf_vec3 a, spf_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline spf_vec3 vec3_cross(spf_vec3 a, spf_vec3 b) {
    return (spf_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(spf_vec3 a) {
    return sqrt(vec3_dot(a, a));
}

/* Zero if `a` has no direction. */
static inline spf_vec3 vec3_unit(spf_vec3 a) {
    double length = vec3_length(a);
    return length > 0 && length < INFINITY ? vec3_times(a, 1 / length) : (spf_vec3){0};
}

static inline bool vec3_is_finite(spf_vec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

/* The first three numbers of a row. */
static inline spf_vec3 vec3_from_row(const spf_matrix *matrix, int row) {
    return (spf_vec3){matrix->m[row][0], matrix->m[row][1], matrix->m[row][2]};
}

#endif
