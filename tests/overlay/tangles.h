/* Small, seeded, awkward shapes, for the overlay and the inside tests. */
#ifndef TESTS_OVERLAY_TANGLES_H
#define TESTS_OVERLAY_TANGLES_H

#include "support/random.h"
#include "support/scene.h"

typedef enum tangle_kind {
    TANGLE_RANDOM,
    TANGLE_GRID,         /* Whole numbers: shared edges, spikes, and many edges through a point. */
    TANGLE_TURNED_GRID,  /* The same, turned, so that rounding leaves those nearly so. */
    TANGLE_NEARLY_EQUAL, /* Copies of one ring, apart by anything from the last place to 1e-9. */
    TANGLE_LAST_PLACES,  /* A grid of neighbouring doubles, where every crossing rounds badly. */
    TANGLE_KINDS
} tangle_kind;

/* A finished scene within (0, 0) to (side, side), whose shapes have either rule, and up to two polygons of
 * up to two rings. */
scene tangles(rng *random, tangle_kind kind, int side, int count);

#endif
