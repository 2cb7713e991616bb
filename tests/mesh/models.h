/* Meshes and images for the 3D tests. */
#ifndef TESTS_MESH_MODELS_H
#define TESTS_MESH_MODELS_H

#include "support/testing.h"

static const spf_color WHITE = {255, 255, 255, 255};

/* Corners for a mesh that uses each vertex once. */
static const uint32_t IN_ORDER[] = {0, 1, 2, 3, 4, 5, 6, 7};

/* A closed, bumpy ring of quadrilaterals, about 2 across. free_mesh() releases it. */
spf_mesh make_torus(int around, int through);
void free_mesh(spf_mesh mesh);

/* Transparent, or infinitely far for SPF_FLOAT32. free() releases its pixels. */
spf_image new_image(spf_format format, spf_window window);

static inline size_t area_of(spf_image image) {
    return (size_t)image.width * (size_t)image.height;
}

static inline spf_color color_at(spf_image image, int x, int y) {
    return ((const spf_color *)image.pixels)[(size_t)(y - image.y) * image.width + (x - image.x)];
}

static inline float depth_at(spf_image image, int x, int y) {
    return ((const float *)image.pixels)[(size_t)(y - image.y) * image.width + (x - image.x)];
}

/* Fails unless `part` equals the same crop of `whole`. */
void assert_crop_equal(spf_image part, spf_image whole);

spf_matrix random_turn(rng *random, double scale);

#endif
