/* What a shape is drawn with. */
#ifndef SPANFILL_PAINT_H
#define SPANFILL_PAINT_H

#include <spanfill/image.h>
#include <spanfill/shape.h>

/* Not premultiplied. */
typedef struct spf_color {
    uint8_t r, g, b, a;
} spf_color;

typedef struct spf_gradient spf_gradient;

typedef struct spf_paint {
    spf_color color;
    const spf_gradient *gradient; /* If not NULL, it gives the colours, and `color.a` is an opacity. */
} spf_paint;

#endif
