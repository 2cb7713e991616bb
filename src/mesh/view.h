/* A camera, checked and reduced to one matrix. */
#ifndef SPF_MESH_VIEW_H
#define SPF_MESH_VIEW_H

#include "base/status.h"
#include "mesh/vec3.h"

/* Geometry is cut this far out: past every window, and near enough for exact arithmetic. */
#define SPF_GUARD (1.5 * SPF_MAX_SIDE)

typedef struct spf_view {
    spf_matrix to_camera, to_screen; /* Both from the model. */
    double least_w;
    bool mirrored; /* Whether the projection reverses the way that a face seems to wind. */
} spf_view;

/* A point before the division: it is drawn at (x / w, y / w). */
typedef struct spf_ray_point {
    double x, y, depth, w;
} spf_ray_point;

/* `zoom` scales the screen, for several samples in a pixel. */
spf_status spf_view_from_camera(const spf_camera *camera, int zoom, spf_view *view);

static inline spf_ray_point spf_view_apply(const spf_view *view, spf_vec3 point) {
    const spf_matrix *matrix = &view->to_screen;
    return (spf_ray_point){vec3_dot(vec3_from_row(matrix, 0), point) + matrix->m[0][3],
                           vec3_dot(vec3_from_row(matrix, 1), point) + matrix->m[1][3],
                           vec3_dot(vec3_from_row(matrix, 2), point) + matrix->m[2][3],
                           vec3_dot(vec3_from_row(matrix, 3), point) + matrix->m[3][3]};
}

static inline bool spf_ray_point_is_finite(spf_ray_point point) {
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.depth) && isfinite(point.w);
}

static inline spf_ray_point spf_ray_point_between(spf_ray_point a, spf_ray_point b, double share) {
    return (spf_ray_point){a.x + share * (b.x - a.x), a.y + share * (b.y - a.y),
                           a.depth + share * (b.depth - a.depth), a.w + share * (b.w - a.w)};
}

/* As spf_project(). */
bool spf_view_divide(const spf_view *view, spf_ray_point point, spf_projected *projected);

/* The unit vector toward a light, or toward the default one if `light` is zero. */
spf_vec3 spf_light_direction(spf_vec3 light);

/* A surface gets some light anyway, more as it faces the light, and more as it faces the viewer. */
#define SPF_AMBIENT_LIGHT 0.24f
#define SPF_KEY_LIGHT 0.56f
#define SPF_HEAD_LIGHT 0.24f

#endif
