/* The pixel rules computed slowly and plainly, sharing no code or method with the library.
 *
 * Vertices are rounded to 2^-20 of a pixel, and must lie within 2^31 pixels. CENTER, TOUCHED and INSIDE
 * are then exact; FRACTION is summed in doubles, and is good to 1e-9 unless vertices are very far away.
 * TOUCHED and INSIDE cost the shape's edges times those of them that reach the window. */
#ifndef TESTS_REFERENCE_H
#define TESTS_REFERENCE_H

#include <spanfill/burn.h>

/* The value of each pixel of `window`, row by row, for the union of `shapes`. The caller frees it. */
double *reference_pixels(const spf_shape *shapes, size_t count, spf_pixels rule, spf_window window);

/* The pixels of `within` that a shape's box reaches, and `margin` more all round. It may be empty. */
spf_window window_round(const spf_shape *shape, int margin, spf_window within);

#endif
