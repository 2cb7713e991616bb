#include "base/simd.h"
#include "pixel/gradient.h"

/* NaN becomes `low`, on every back end. */
INLINE vf clamp(vf value, float low, float high) {
    return vf_min(vf_max(value, vf_all(low)), vf_all(high));
}

/* The larger offset whose circle passes through (u, v) with a radius of at least 0. */
INLINE vf cone_offset(const spf_gradient_shader *gradient, vf b, vf c, vmask *painted) {
    vf discriminant = b * b - gradient->square_term * c;
    vf root = vf_sqrt(vf_max(discriminant, vf_all(0)));
    /* This way round, nothing cancels when the square term is nearly 0. */
    vf sum = vf_select(vf_less(b, vf_all(0)), b - root, b + root);
    vf near = c / sum, far = gradient->square_term != 0 ? sum / gradient->square_term : near;
    vf high = vf_max(near, far), low = vf_min(near, far);
    vmask high_exists = vf_at_most(vf_all(0), gradient->radius + high * gradient->growth);
    vmask low_exists = vf_at_most(vf_all(0), gradient->radius + low * gradient->growth);
    *painted = vf_at_most(vf_all(0), discriminant) & (high_exists | low_exists);
    return vf_select(high_exists, high, low);
}

INLINE vf offset_at(const spf_gradient_shader *gradient, spf_gradient_form form, vf u, vf v, vmask *painted) {
    if (form == SPF_FORM_LINEAR)
        return u;
    vf square = u * u + v * v;
    if (form == SPF_FORM_CONCENTRIC) /* The growth is 1 or -1. */
        return (vf_sqrt(square) - gradient->radius) * gradient->growth;
    /* The offset solves square_term * t^2 - 2 b t + c = 0. */
    vf b = u * gradient->travel + gradient->radius * gradient->growth;
    vf c = square - gradient->radius * gradient->radius;
    if (form == SPF_FORM_CONE)
        return cone_offset(gradient, b, c, painted);
    return (b - vf_sqrt(vf_abs(b * b - gradient->square_term * c))) * (1 / gradient->square_term);
}

INLINE vf spread(spf_spread mode, vf offset) {
    if (mode == SPF_PAD)
        return clamp(offset, -1, 1);
    offset = clamp(offset, -0x1p22F, 0x1p22F);
    if (mode == SPF_REFLECT)
        return vf_abs(offset - vf_from_ints(vi_round(offset * 0.5F)) * 2);
    vf rest = offset - vf_from_ints(vi_round(offset));
    return vf_select(vf_less(rest, vf_all(0)), rest + 1, rest);
}

INLINE vi ramp_colors(const spf_ramp *ramp, vf offset, bool opaque) {
    vf along = offset - ramp->start;
    vf red = ramp->base[0] + ramp->slope[0] * along;
    vf green = ramp->base[1] + ramp->slope[1] * along;
    vf blue = ramp->base[2] + ramp->slope[2] * along;
    vu alpha_bits = (vu)vi_all(255);
    if (!opaque) {
        vf alpha = ramp->base[3] + ramp->slope[3] * along;
        red *= alpha;
        green *= alpha;
        blue *= alpha;
        alpha_bits = (vu)vi_round(alpha * 255);
    }
    return (vi)((vu)vi_round(red) | (vu)vi_round(green) << 8 | (vu)vi_round(blue) << 16 | alpha_bits << 24);
}

INLINE vmask ramp_holds(const spf_ramp *ramp, vf offset) {
    return vf_at_most(vf_all(ramp[0].start), offset) & vf_less(offset, vf_all(ramp[1].start));
}

INLINE const spf_ramp *find_ramp(const spf_gradient_shader *gradient, float offset) {
    const spf_ramp *ramp = gradient->ramps;
    for (size_t count = gradient->ramp_count; count > 1; count -= count / 2)
        ramp = ramp[count / 2].start <= offset ? ramp + count / 2 : ramp;
    return ramp;
}

INLINE void shade(const spf_shader *shader, spf_gradient_form form, int32_t x, int32_t y, int32_t count,
                  uint32_t *colors) {
    const spf_gradient_shader gradient = *(const spf_gradient_shader *)shader;
    const spf_transform *to_unit = &gradient.to_unit;
    double across = gradient.near_x + 0.5 - to_unit->origin.x, down = y + 0.5 - to_unit->origin.y;
    float u = (float)(to_unit->xx * across + to_unit->xy * down), u_step = (float)to_unit->xx;
    float v = (float)(to_unit->yx * across + to_unit->yy * down), v_step = (float)to_unit->yx;
    const spf_ramp *ramp = gradient.ramps;
    for (int32_t i = 0; i < count; i += LANES) {
        vf column = vf_from_ints(vi_lane_numbers() + (x + i - gradient.near_x));
        vmask painted = mask_first(LANES);
        vf offset = offset_at(&gradient, form, u + column * u_step, v + column * v_step, &painted);
        offset = spread(gradient.spread, offset);
        /* Neighbours mostly share a ramp. Each further one that the lanes reach takes a pass. */
        vi color = ramp_colors(ramp, offset, gradient.opaque);
        for (unsigned left = mask_bits(ramp_holds(ramp, offset)) ^ ALL_LANES; left;) {
            ramp = find_ramp(&gradient, offset[__builtin_ctz(left)]);
            vmask held = ramp_holds(ramp, offset);
            color = vi_select(held, ramp_colors(ramp, offset, gradient.opaque), color);
            left &= ~mask_bits(held);
        }
        vi_store(colors + i, form == SPF_FORM_CONE ? vi_keep(painted, color) : color);
    }
}

static void shade_linear(const spf_shader *shader, int32_t x, int32_t y, int32_t count, uint32_t *colors) {
    shade(shader, SPF_FORM_LINEAR, x, y, count, colors);
}

static void shade_concentric(const spf_shader *shader, int32_t x, int32_t y, int32_t count,
                             uint32_t *colors) {
    shade(shader, SPF_FORM_CONCENTRIC, x, y, count, colors);
}

static void shade_focal(const spf_shader *shader, int32_t x, int32_t y, int32_t count, uint32_t *colors) {
    shade(shader, SPF_FORM_FOCAL, x, y, count, colors);
}

static void shade_cone(const spf_shader *shader, int32_t x, int32_t y, int32_t count, uint32_t *colors) {
    shade(shader, SPF_FORM_CONE, x, y, count, colors);
}

SPF_DEFINE_KERNELS(spf_gradient_kernels) = {{shade_linear, shade_concentric, shade_focal, shade_cone}};
