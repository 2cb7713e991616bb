#ifndef FUZZ_SVG_DOCUMENT_H
#define FUZZ_SVG_DOCUMENT_H

#include "io/svg/svg.h"

#include <stdlib.h>

/* Whatever loads and can be viewed must draw, and a failure must say why. */
static inline void try_svg(const void *text, size_t size) {
    enum { SIDE = 24 };
    static spf_context *context;
    io_input input;
    io_error error = {""};
    if ((!context && spf_context_create(NULL, &context) != SPF_OK) ||
        !io_input_copy(&input, "fuzz", text, size, &error))
        abort();
    io_svg *svg = io_svg_load(&input, true, &error);
    io_svg_view *view = NULL;
    if (svg) {
        spf_transform fit = {.xx = SIDE / io_svg_size(svg).x, .yy = SIDE / io_svg_size(svg).y};
        view = io_svg_view_create(svg, &(io_svg_view_options){fit, SIDE, SIDE}, &error);
    }
    uint32_t pixels[SIDE * SIDE] = {0};
    if (view ? io_svg_view_draw(view, context, (spf_image){pixels, SIDE, SIDE}) != SPF_OK : !error.message[0])
        abort();
    io_svg_view_destroy(view);
    io_svg_destroy(svg);
}

#endif
