/* Path data, then its fill and stroke. The first two bytes choose the stroke. */
#include "geometry/shape.h"

#include <spanfill/path.h>

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    spf_pen *pen;
    spf_outlines *outlines;
    if (size < 2)
        return 0;
    if (spf_pen_create(NULL, &pen) != SPF_OK || spf_outlines_create(NULL, &outlines) != SPF_OK ||
        spf_pen_svg(pen, (const char *)data + 2, size - 2) > size - 2)
        abort();
    spf_stroke stroke = {.width = data[0] / 4.0,
                         .cap = (spf_cap)(data[1] % 3),
                         .join = (spf_join)(data[1] / 4 % 4),
                         .dashes = (const double[]){7, 0, 3},
                         .dash_count = data[1] / 16 % 4};
    spf_flatten_options options = {.visible = &(spf_box){0, 0, 100, 100}};
    spf_path path;
    if (spf_pen_path(pen, &path) == SPF_OK) {
        spf_path_box(path, NULL);
        if (spf_outlines_fill(outlines, path, SPF_NONZERO, &options) == SPF_ERROR_ARGUMENT ||
            spf_outlines_stroke(outlines, path, &stroke, &options) == SPF_ERROR_ARGUMENT)
            abort();
    }
    size_t count;
    const spf_shape *shapes = spf_outlines_shapes(outlines, &count);
    for (size_t i = 0; i < count; i++)
        if (spf_shape_check(&shapes[i]) != SPF_OK)
            abort();
    spf_outlines_destroy(outlines);
    spf_pen_destroy(pen);
    return 0;
}
