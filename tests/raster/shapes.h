/* Random shapes of every kind that the rasterizer treats differently, on grids that force ties. */
#ifndef TESTS_RASTER_SHAPES_H
#define TESTS_RASTER_SHAPES_H

#include "support/random.h"
#include "support/scene.h"

typedef enum shape_kind {
    KIND_TRIANGLE,
    KIND_CONVEX,
    KIND_STAR_SHAPED,
    KIND_RECTILINEAR,
    KIND_SMALL_TANGLE,
    KIND_LARGE_TANGLE,
    KIND_DEGENERATE, /* Spikes, repeated points, and empty, doubled and reversed rings. */
    KIND_RINGS,
    KIND_POLYGONS,
    KIND_WALK, /* Hundreds of short steps. */
    KIND_COUNT
} shape_kind;

/* Where vertices fall. */
typedef struct shape_space {
    spf_box box;
    double step;   /* They are multiples of this, */
    double jitter; /* give or take up to two of this. */
} shape_space;

/* A box of the given size at a random place near the origin, with a random grid. */
shape_space random_space(rng *random, double width, double height);

void add_shape(scene *made, rng *random, shape_kind kind, shape_space space);

/* One shape of any kind, whose box is from under a pixel to `most` pixels on each side. */
scene random_shape(rng *random, double most);

/* Shapes of any kind and colour, scattered over a canvas and past its sides. */
scene random_batch(rng *random, int count, int width, int height);

/* All of a small shape, or a part of a large one's outline. Some are long and thin. */
spf_window random_window(rng *random, const spf_shape *shape);

#endif
