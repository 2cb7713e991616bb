/* Placing vertices on the screen, and cutting away what has no place there. */
#ifndef SPF_MESH_CLIP_H
#define SPF_MESH_CLIP_H

#include "mesh/view.h"

typedef struct spf_screen_point {
    double x, y; /* Multiples of 2^-20, shifted so that the centres of pixels are whole numbers. */
    double
        scale; /* 1 / w. It is 0 if the point is too near or too far out, and its triangles need cutting. */
    double depth;
} spf_screen_point;

/* For a coordinate within SPF_GUARD. Doubles near the constant are 2^-20 apart. */
static inline double spf_snap(double coordinate) {
    return (coordinate + 0x1.8p32) - (0x1.8p32 + 0.5);
}

static inline spf_screen_point spf_place(const spf_view *view, spf_ray_point point) {
    double reach = SPF_GUARD * point.w;
    if (point.w < view->least_w || fabs(point.x) > reach || fabs(point.y) > reach)
        return (spf_screen_point){.depth = point.depth};
    return (spf_screen_point){spf_snap(point.x / point.w), spf_snap(point.y / point.w), 1 / point.w,
                              point.depth};
}

/* Five planes add a corner each. Rounding can make a sliver concave, which may add more. */
enum { SPF_MOST_CLIPPED = 16 };

typedef struct spf_clipped {
    int count;
    spf_screen_point points[SPF_MOST_CLIPPED];
    double weights[SPF_MOST_CLIPPED][3]; /* Of the triangle's corners, at each point. */
} spf_clipped;

/* The convex part of a triangle that has a place. Neighbours get the same points on the edge they share. */
void spf_clip_triangle(const spf_view *view, const spf_vec3 corners[3], spf_clipped *clipped);

#endif
