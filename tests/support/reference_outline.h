/* What the parts of the reference share. */
#ifndef TESTS_REFERENCE_OUTLINE_H
#define TESTS_REFERENCE_OUTLINE_H

#include "support/reference.h"

enum { STEPS_PER_PIXEL = 1 << 20 };

typedef struct grid_point {
    int64_t x, y;
} grid_point;

typedef struct grid_edge {
    grid_point from, to; /* Never equal. */
    size_t polygon;
} grid_edge;

typedef struct polygon_state {
    spf_rule rule;
    int winding;
} polygon_state;

/* Edges in grid steps from the window's corner, and the winding numbers of a point that moves among them. */
typedef struct outline {
    int width, height;
    grid_edge *edges;
    size_t edge_count;
    polygon_state *polygons;
    int covering; /* How many polygons hold the point. A walk right across the outline ends at 0. */
} outline;

/* Moves the point across an edge of `polygon`, which changes its winding number by `change`. */
void outline_cross(outline *shape, size_t polygon, int change);

static inline int64_t floor_divide(__int128 value, __int128 positive) {
    return (int64_t)(value / positive - (value % positive < 0));
}

void reference_areas(outline *shape, double *areas);

/* Sets to 1 each pixel in which a face of positive area, beside some edge, is in the region (if `covered`)
 * or out of it (if not). */
void reference_mark_faces(outline *shape, bool covered, double *marks);

#endif
