/* What a shape is drawn with. */
#ifndef SPANFILL_PAINT_H
#define SPANFILL_PAINT_H

#include <spanfill/image.h>
#include <spanfill/shape.h>

/* Not premultiplied. */
typedef struct spf_color {
    uint8_t r, g, b, a;
} spf_color;

typedef struct spf_stop {
    double offset; /* Clamped to 0..1, and to no less than the stop before. Equal offsets make a step. */
    spf_color color;
} spf_stop;

typedef enum spf_gradient_kind {
    SPF_LINEAR, /* Offset 0 lies at `start`, and 1 at `end`. If they are equal, the last stop fills all. */
    SPF_RADIAL  /* Offset 0 is the circle round `start`, and 1 that round `end`. If neither circle holds
                   the other, only the cone that touches both is painted. */
} spf_gradient_kind;

/* What lies beyond offsets 0 and 1. */
typedef enum spf_spread { SPF_PAD, SPF_REPEAT, SPF_REFLECT } spf_spread;

/* A gradient as in SVG: each pixel takes the colour at its centre, and colours are interpolated before
 * they are premultiplied. It paints nothing if it has no stops or its transform has no inverse. */
typedef struct spf_gradient {
    spf_gradient_kind kind;
    spf_spread spread;
    spf_point start, end;
    double start_radius, end_radius;
    const spf_stop *stops;
    size_t stop_count;
    const spf_transform *transform; /* To the shapes' coordinates. NULL: it is given in those. */
} spf_gradient;

typedef struct spf_paint {
    spf_color color;
    const spf_gradient *gradient; /* If not NULL, it gives the colours, and `color.a` is an opacity. */
} spf_paint;

/* Draws `layer` source-over on `image`, scaled by `opacity` and by the SPF_UINT8 image `mask`, which may
 * be NULL. Both are SPF_RGBA8 or both SPF_UINT8. All three are windows of one grid, and only the pixels
 * that they share change. Shapes drawn on a clear layer thus fade, or are clipped, as one. */
SPF_API spf_status spf_composite(spf_context *context, spf_image image, spf_image layer, uint8_t opacity,
                                 const spf_image *mask);

#endif
