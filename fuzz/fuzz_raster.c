/* Turns bytes into one shape and a window, and compares a pixel rule with the reference. */
#include "support/agreement.h"
#include "support/scene.h"

#include <math.h>
#include <stdlib.h>

enum { HEADER_BYTES = 4, POINT_BYTES = 3, MOST_POINTS = 100, WINDOW_SIDE = 20 };

/* The low bits of `flags` scale the point, and some values of the high ones end a ring or polygon. */
static void add_point(scene *made, const uint8_t *bytes, double step) {
    static const double scales[] = {1, 1, 1, 1, 0x1p-3, 64, 1024, 0x1p20};
    uint8_t flags = bytes[2];
    double scale = step * scales[flags & 7], nudge = ((flags >> 3 & 3) - 1) * 0x1p-20;
    scene_add_point(made, (int8_t)bytes[0] * scale + (flags & 8 ? nudge : 0),
                    (int8_t)bytes[1] * scale + (flags & 32 ? nudge : 0));
    if (flags >= 0xd0)
        scene_end_ring(made);
    if (flags >= 0xf0)
        scene_end_polygon(made);
}

static scene decode_shape(const uint8_t *data, size_t size) {
    scene made = {0};
    double step = ldexp(1, data[1] % 8 - 4);
    for (size_t at = HEADER_BYTES; at + POINT_BYTES <= size && made.point_count < MOST_POINTS;
         at += POINT_BYTES)
        add_point(&made, data + at, step);
    scene_end_ring(&made);
    scene_end_polygon(&made);
    scene_end_shape(&made, data[1] & 8 ? SPF_NONZERO : SPF_EVENODD, (spf_color){0});
    scene_finish(&made);
    return made;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static spf_context *best, *scalar;
    if (!best && (spf_context_create(NULL, &best) != SPF_OK ||
                  spf_context_create(&(spf_context_options){.isa = SPF_ISA_SCALAR}, &scalar) != SPF_OK))
        abort();
    if (size < HEADER_BYTES)
        return 0;
    mode how = (mode)(data[0] % MODE_COUNT);
    spf_window window = {(int8_t)data[2] - WINDOW_SIDE / 2, (int8_t)data[3] - WINDOW_SIDE / 2, WINDOW_SIDE,
                         WINDOW_SIDE};
    scene made = decode_shape(data, size);

    difference wrong = compare_with_reference(best, made.shapes, made.shapes, how, window);
    double *vector_pixels = library_pixels(best, made.shapes, how, window);
    double *scalar_pixels = library_pixels(scalar, made.shapes, how, window);
    if (!wrong.found)
        wrong = first_difference(vector_pixels, scalar_pixels, window, 0);
    if (wrong.found) {
        print_difference(made.shapes, how, window, wrong);
        abort();
    }
    free(vector_pixels);
    free(scalar_pixels);
    scene_free(&made);
    return 0;
}
