/* A canvas and a batch of coloured shapes that owns its arrays. */
#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#ifdef __cplusplus
extern "C" {
#endif

#include <spanfill/paint.h>

/* Start from zero, add to it, and call scene_finish() before using `shapes`. */
typedef struct scene {
    char name[64];
    int width, height;
    spf_shape *shapes;
    spf_paint *paints;
    size_t count;

    spf_point *points;
    size_t *ring_ends, *polygon_ends;
    size_t point_count, ring_count, polygon_count;
    spf_shape open; /* The counts of the shape being added. */
} scene;

void scene_add_point(scene *made, double x, double y);
void scene_end_ring(scene *made);

/* Optional: without it, a shape is one polygon. */
void scene_end_polygon(scene *made);
void scene_end_shape(scene *made, spf_rule rule, spf_color color);
void scene_finish(scene *made);
void scene_free(scene *made);

/* Reads a .scene file: a line "WIDTH HEIGHT", then for each shape a line "shape RULE RRGGBBAA RINGS" and
 * a line "N x0 y0 x1 y1 ..." for each ring. On failure it prints why, and leaves nothing to free. */
bool scene_read(const char *path, scene *made);

/* The points of one ring of a shape that has `ring_ends`. */
static inline const spf_point *ring_points(const spf_shape *shape, size_t ring, size_t *count) {
    size_t start = ring ? shape->ring_ends[ring - 1] : 0;
    *count = shape->ring_ends[ring] - start;
    return shape->points + start;
}

#ifdef __cplusplus
}
#endif

#endif
