#include "support/agreement.h"

#include "support/memory.h"
#include "support/reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_POINTS_PRINTED = 200 };

static const double fraction_tolerance = 0.00001, picture_tolerance = 1.0 / 255;

const char *mode_name(mode how) {
    static const char *const names[MODE_COUNT] = {"center", "touched", "inside", "fraction",
                                                  "exact",  "fast",    "none"};
    return names[how];
}

double *library_pixels(spf_context *context, const spf_shape *shape, mode how, spf_window window) {
    size_t size = (size_t)window.width * window.height;
    double *values = must_allocate(size, sizeof *values);
    spf_image image = {values, window.width, window.height, SPF_FLOAT64, .x = window.x, .y = window.y};
    spf_status status = SPF_OK;
    if (how < MODE_EXACT) {
        status = spf_burn(context, image, shape, 1, &(spf_burn_options){.pixels = (spf_pixels)how});
    } else {
        uint8_t *alpha = must_allocate(size, 1);
        image.pixels = alpha;
        image.format = SPF_UINT8;
        spf_draw_options options = {.antialias = (spf_antialias)(how - MODE_EXACT)};
        status = spf_draw(context, image, shape, 1, &options);
        for (size_t i = 0; i < size; i++)
            values[i] = alpha[i] / 255.0;
        free(alpha);
    }
    if (status != SPF_OK) {
        fprintf(stderr, "%s: %s\n", mode_name(how), spf_status_text(status));
        for (size_t i = 0; i < size; i++)
            values[i] = NAN;
    }
    return values;
}

difference first_difference(const double *values, const double *expected, spf_window window,
                            double tolerance) {
    for (int y = 0; y < window.height; y++)
        for (int x = 0; x < window.width; x++, values++, expected++)
            if (!(fabs(*values - *expected) <= tolerance))
                return (difference){true, window.x + x, window.y + y, *values, *expected};
    return (difference){0};
}

static int orientation(const spf_point *corners) {
    __int128 x[3], y[3];
    for (int i = 0; i < 3; i++) {
        x[i] = llrint(corners[i].x * 0x1p20);
        y[i] = llrint(corners[i].y * 0x1p20);
    }
    return (x[1] - x[0]) * (y[2] - y[0]) > (y[1] - y[0]) * (x[2] - x[0]) ? 1 : -1;
}

/* The mean winding number in each pixel, summed over a fan of triangles, and folded by the rule. */
static double *folded_signed_areas(const spf_shape *shape, spf_window window) {
    size_t size = (size_t)window.width * window.height, start = 0;
    double *sums = must_allocate(size, sizeof *sums);
    for (size_t ring = 0; ring < (shape->ring_ends ? shape->ring_count : 1); ring++) {
        size_t end = shape->ring_ends ? shape->ring_ends[ring] : shape->point_count;
        for (size_t i = start + 1; i + 1 < end; i++) {
            spf_point corners[] = {shape->points[start], shape->points[i], shape->points[i + 1]};
            double *areas = reference_pixels(&(spf_shape){corners, 3}, 1, SPF_PIXELS_FRACTION, window);
            int sign = orientation(corners);
            for (size_t pixel = 0; pixel < size; pixel++)
                sums[pixel] += sign * areas[pixel];
            free(areas);
        }
        start = end;
    }
    for (size_t i = 0; i < size; i++)
        sums[i] = shape->rule == SPF_NONZERO ? fmin(fabs(sums[i]), 1) : fabs(remainder(sums[i], 2));
    return sums;
}

/* Fractions are exactly 0 where the region does not touch, and exactly 1 where it covers all. */
static difference check_whole_pixels(const double *values, const spf_shape *model, spf_window window) {
    double *expected = reference_pixels(model, 1, SPF_PIXELS_INSIDE, window);
    double *touched = reference_pixels(model, 1, SPF_PIXELS_TOUCHED, window);
    for (size_t i = 0; i < (size_t)window.width * window.height; i++)
        if (touched[i] > expected[i])
            expected[i] = fmin(fmax(values[i], 0), 1);
    difference wrong = first_difference(values, expected, window, 0);
    free(expected);
    free(touched);
    return wrong;
}

difference compare_with_reference(spf_context *context, const spf_shape *shape, const spf_shape *model,
                                  mode how, spf_window window) {
    static const spf_pixels rules[MODE_COUNT] = {
        SPF_PIXELS_CENTER,   SPF_PIXELS_TOUCHED,  SPF_PIXELS_INSIDE, SPF_PIXELS_FRACTION,
        SPF_PIXELS_FRACTION, SPF_PIXELS_FRACTION, SPF_PIXELS_CENTER};
    if (how == MODE_FAST && shape->polygon_count > 1)
        return (difference){0};
    double tolerance = how == MODE_FRACTION                ? fraction_tolerance
                       : rules[how] == SPF_PIXELS_FRACTION ? picture_tolerance
                                                           : 0;
    double *values = library_pixels(context, shape, how, window);
    double *expected = how == MODE_FAST ? folded_signed_areas(model, window)
                                        : reference_pixels(model, 1, rules[how], window);
    difference wrong = first_difference(values, expected, window, tolerance);
    if (!wrong.found && how == MODE_FRACTION)
        wrong = check_whole_pixels(values, model, window);
    free(values);
    free(expected);
    return wrong;
}

static void print_ends(const char *name, const size_t *ends, size_t count) {
    fprintf(stderr, "  %s:", name);
    for (size_t i = 0; i < count && i < MOST_POINTS_PRINTED; i++)
        fprintf(stderr, " %zu,", ends[i]);
    fputc('\n', stderr);
}

void print_difference(const spf_shape *shape, mode how, spf_window window, difference wrong) {
    fprintf(stderr, "%s: pixel (%d, %d) is %.9g, not %.9g, in the window {%d, %d, %d, %d}\n  %s, %zu points:",
            mode_name(how), wrong.x, wrong.y, wrong.value, wrong.expected, window.x, window.y, window.width,
            window.height, shape->rule == SPF_NONZERO ? "nonzero" : "evenodd", shape->point_count);
    for (size_t i = 0; i < shape->point_count && i < MOST_POINTS_PRINTED; i++)
        fprintf(stderr, " {%.17g, %.17g},", shape->points[i].x, shape->points[i].y);
    fputc('\n', stderr);
    if (shape->ring_ends)
        print_ends("ring ends", shape->ring_ends, shape->ring_count);
    if (shape->polygon_ends)
        print_ends("polygon ends", shape->polygon_ends, shape->polygon_count);
}
