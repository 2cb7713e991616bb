#include "mesh/clip.h"

#include <string.h>

enum { NEAR_PLANE, LEFT_PLANE, RIGHT_PLANE, TOP_PLANE, BOTTOM_PLANE, PLANE_COUNT };

typedef struct corner {
    spf_ray_point at;
    double weights[3];
} corner;

/* Negative on the side that is cut away. */
static double clearance(const spf_view *view, int plane, spf_ray_point point) {
    if (plane == NEAR_PLANE)
        return point.w - view->least_w;
    double along = plane <= RIGHT_PLANE ? point.x : point.y;
    return point.w + (plane == LEFT_PLANE || plane == TOP_PLANE ? along : -along) / SPF_GUARD;
}

/* Always measured from the kept end, so that it does not depend on the edge's direction. */
static corner cut(const corner *kept, const corner *lost, double kept_clearance, double lost_clearance) {
    double share = kept_clearance / (kept_clearance - lost_clearance);
    corner made = {spf_ray_point_between(kept->at, lost->at, share)};
    for (int k = 0; k < 3; k++)
        made.weights[k] = kept->weights[k] + share * (lost->weights[k] - kept->weights[k]);
    return made;
}

static int clip_by_plane(const spf_view *view, int plane, corner *corners, int count) {
    corner kept[SPF_MOST_CLIPPED];
    int kept_count = 0;
    for (int i = 0; i < count && kept_count + 2 <= SPF_MOST_CLIPPED; i++) {
        const corner *a = &corners[i], *b = &corners[(i + 1) % count];
        double at_a = clearance(view, plane, a->at), at_b = clearance(view, plane, b->at);
        if (at_a >= 0)
            kept[kept_count++] = *a;
        if ((at_a >= 0) != (at_b >= 0))
            kept[kept_count++] = at_a >= 0 ? cut(a, b, at_a, at_b) : cut(b, a, at_b, at_a);
    }
    memcpy(corners, kept, (size_t)kept_count * sizeof *kept);
    return kept_count;
}

static double snap_within_guard(double coordinate) {
    return spf_snap(fmin(fmax(coordinate, -SPF_GUARD), SPF_GUARD));
}

void spf_clip_triangle(const spf_view *view, const spf_vec3 corners[3], spf_clipped *clipped) {
    corner kept[SPF_MOST_CLIPPED];
    for (int i = 0; i < 3; i++)
        kept[i] = (corner){spf_view_apply(view, corners[i]), {i == 0, i == 1, i == 2}};
    clipped->count = 3;
    for (int plane = 0; plane < PLANE_COUNT; plane++)
        clipped->count = clip_by_plane(view, plane, kept, clipped->count);
    for (int i = 0; i < clipped->count; i++) {
        /* Rounding may leave a cut just beyond its plane. */
        spf_ray_point at = kept[i].at;
        double w = fmax(at.w, view->least_w);
        clipped->points[i] =
            (spf_screen_point){snap_within_guard(at.x / w), snap_within_guard(at.y / w), 1 / w, at.depth};
        memcpy(clipped->weights[i], kept[i].weights, sizeof kept[i].weights);
    }
}
