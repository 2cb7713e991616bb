/* Paints whose colour varies from pixel to pixel. */
#ifndef SPF_PIXEL_SHADER_H
#define SPF_PIXEL_SHADER_H

#include "base/arena.h"

#include <spanfill/paint.h>

typedef struct spf_shader spf_shader;

/* Writes the premultiplied colours of `count` pixels of row `y` from column `x`, which depend on each
 * pixel's place alone. `colors` has room for 16 more. */
typedef void (*spf_shade_row)(const spf_shader *shader, int32_t x, int32_t y, int32_t count,
                              uint32_t *colors);

/* The first member of each kind of shader. Many threads read it at once. */
struct spf_shader {
    spf_shade_row shade;
};

/* Makes the shader for a gradient in `arena`. `transform` is the draw call's, or NULL. */
spf_status spf_shader_create(spf_arena *arena, spf_isa isa, const spf_gradient *gradient, uint8_t opacity,
                             const spf_transform *transform, const spf_shader **shader);

#endif
