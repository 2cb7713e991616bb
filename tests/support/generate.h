/* Seeded scenes, for the benchmark and the tests. Each comes finished. */
#ifndef TESTS_GENERATE_H
#define TESTS_GENERATE_H

#include "support/scene.h"

/* Translucent polygons of random vertices, each in a box of `box` pixels. */
scene random_polygons(int side, int count, int vertices, int box, spf_rule rule);

/* Smooth, simple, translucent shapes. */
scene blobs(int side, int count);

/* Small opaque rectangles at any angle. */
scene buildings(int side, int count);

/* Opaque islands with ragged coasts, which do not cross themselves. */
scene islands(int side, int across, int vertices);

/* The star polygon {points / (points / 2)}. */
scene star(int side, int points);

/* One ring that circles the canvas's centre in small loops, with a crossing for every few vertices. */
scene looped_ring(int side, int vertices);

/* One shape that holds the same ring of 100 vertices `copies` times. */
scene stacked_rings(int side, int copies);

/* One ring of long parallel diagonal edges, whose boxes all overlap. */
scene comb(int side, int edges);

/* The outline of a stroke along a noisy plot: a rectangle for each segment, in one nonzero shape. */
scene noisy_plot(int width, int height, int points);

/* The scenes that the benchmark draws by default. Past the last, it returns false. */
bool standard_scene(int index, scene *made);

#endif
