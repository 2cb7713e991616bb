/* Gradients, as the kernels see them.
 *
 * A pixel's centre gives an offset, and the offset a colour. Colours are computed, not looked up in a
 * table, so a step between stops is sharp at any size and a gradient costs almost nothing to set up. */
#ifndef SPF_PIXEL_GRADIENT_H
#define SPF_PIXEL_GRADIENT_H

#include "base/isa.h"
#include "pixel/shader.h"

/* The offsets from `start` up to the next ramp's. A channel there is base + slope * (offset - start). */
typedef struct spf_ramp {
    float start;
    float base[4], slope[4]; /* Red, green and blue up to 255, and alpha up to 1. */
} spf_ramp;

typedef enum spf_gradient_form {
    SPF_FORM_LINEAR,     /* The offset is u. */
    SPF_FORM_CONCENTRIC, /* It follows from the distance to the origin. */
    SPF_FORM_FOCAL,      /* The first circle lies well inside the last, so one root serves everywhere. */
    SPF_FORM_CONE,       /* Any two circles. */
    SPF_FORM_COUNT
} spf_gradient_form;

typedef struct spf_gradient_shader {
    spf_shader shader;
    /* From pixels to (u, v), where the gradient starts at the origin and ends on the u axis. */
    spf_transform to_unit;
    int32_t near_x; /* A column near the gradient. Counting from it keeps floats precise. */
    /* The circle at offset t has its centre at (t * travel, 0) and the radius `radius` + t * `growth`. */
    float travel, radius, growth;
    float square_term; /* travel^2 - growth^2 */
    spf_spread spread;
    bool opaque;
    const spf_ramp *ramps; /* They start at -1, and one more starts at 2. */
    size_t ramp_count;
} spf_gradient_shader;

typedef struct spf_gradient_kernels {
    spf_shade_row shade[SPF_FORM_COUNT];
} spf_gradient_kernels;

SPF_DECLARE_KERNELS(spf_gradient_kernels)

#endif
