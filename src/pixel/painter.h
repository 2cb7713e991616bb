/* Coverage to pixels. */
#ifndef SPF_PIXEL_PAINTER_H
#define SPF_PIXEL_PAINTER_H

#include "pixel/shader.h"
#include "raster/smooth/cells.h"

#include <spanfill/burn.h>

typedef struct spf_painter {
    const spf_image *image;
    const spf_image *clip;    /* Optional; it covers all that is painted. */
    const spf_shader *shader; /* Optional; it replaces the colour, whose alpha is then 255. */
    spf_color color;
} spf_painter;

typedef struct spf_paint_kernels {
    /* Paints the cells' sums, folded by the rule, and clears them. Returns whether any is not 0. */
    bool (*paint_cells)(const spf_painter *painter, const spf_cells *cells, spf_rule rule);
    void (*paint_spans)(const spf_painter *painter, const spf_span *spans, size_t count);
} spf_paint_kernels;

SPF_DECLARE_KERNELS(spf_paint_kernels)

#endif
