/* Comparing the library's coverage of one shape with the reference. */
#ifndef TESTS_AGREEMENT_H
#define TESTS_AGREEMENT_H

#include <spanfill/spanfill.h>

/* The pixel rules, as in spf_pixels, and then the antialias modes, as in spf_antialias. */
typedef enum mode {
    MODE_CENTER,
    MODE_TOUCHED,
    MODE_INSIDE,
    MODE_FRACTION,
    MODE_EXACT,
    MODE_FAST,
    MODE_NONE,
    MODE_COUNT
} mode;

const char *mode_name(mode how);

/* The library's coverage of each pixel of `window`, from 0 to 1. The caller frees it. */
double *library_pixels(spf_context *context, const spf_shape *shape, mode how, spf_window window);

/* The first pixel that breaks a mode's promise. */
typedef struct difference {
    bool found;
    int32_t x, y;
    double value, expected;
} difference;

difference first_difference(const double *values, const double *expected, spf_window window,
                            double tolerance);

/* `model` is what the reference draws: `shape` itself, or a stand-in with the same region in the window.
 * MODE_FAST promises nothing for a shape of several polygons. */
difference compare_with_reference(spf_context *context, const spf_shape *shape, const spf_shape *model,
                                  mode how, spf_window window);

/* Prints enough to repeat a failure. */
void print_difference(const spf_shape *shape, mode how, spf_window window, difference wrong);

#endif
