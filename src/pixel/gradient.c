#include "pixel/gradient.h"

#include "base/status.h"

#include <math.h>

static double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

static spf_status check(const spf_gradient *gradient) {
    if ((unsigned)gradient->kind > SPF_RADIAL || (unsigned)gradient->spread > SPF_REFLECT ||
        (gradient->stop_count && !gradient->stops) || gradient->start_radius < 0 || gradient->end_radius < 0)
        return SPF_ERROR_ARGUMENT;
    bool finite = isfinite(gradient->start.x) && isfinite(gradient->start.y) && isfinite(gradient->end.x) &&
                  isfinite(gradient->end.y) && isfinite(gradient->start_radius) &&
                  isfinite(gradient->end_radius);
    for (size_t i = 0; i < gradient->stop_count; i++)
        finite = finite && isfinite(gradient->stops[i].offset);
    return finite ? SPF_OK : SPF_ERROR_NOT_FINITE;
}

static spf_ramp ramp_between(float start, float end, spf_color from, spf_color to, uint8_t opacity) {
    float first[4] = {from.r, from.g, from.b, (float)(from.a * opacity) / (255 * 255)};
    float last[4] = {to.r, to.g, to.b, (float)(to.a * opacity) / (255 * 255)};
    spf_ramp ramp = {.start = start};
    for (int channel = 0; channel < 4; channel++) {
        ramp.base[channel] = first[channel];
        ramp.slope[channel] = (last[channel] - first[channel]) / (end - start);
    }
    return ramp;
}

static spf_status make_ramps(spf_arena *arena, const spf_stop *stops, size_t count, uint8_t opacity,
                             spf_gradient_shader *shader) {
    const float narrowest = 1e-20F; /* Keeps slopes finite. */
    spf_ramp *ramps = SPF_NEW(arena, spf_ramp, count + 2);
    if (!ramps)
        return SPF_ERROR_MEMORY;
    float start = -1;
    spf_color color = stops[0].color;
    shader->opaque = opacity == 255;
    for (size_t i = 0; i < count; i++) {
        float end = (float)clamp(stops[i].offset, 0, 1);
        if (end - start > narrowest) {
            ramps[shader->ramp_count++] = ramp_between(start, end, color, stops[i].color, opacity);
            start = end;
        }
        color = stops[i].color;
        shader->opaque = shader->opaque && color.a == 255;
    }
    ramps[shader->ramp_count++] = ramp_between(start, 2, color, color, opacity);
    ramps[shader->ramp_count] = (spf_ramp){.start = 2};
    shader->ramps = ramps;
    return SPF_OK;
}

/* Sets all that depends on where the gradient lies. False if it has no extent. */
static bool place(const spf_gradient *gradient, spf_transform to_pixels, spf_gradient_shader *shader) {
    spf_point axis = {gradient->end.x - gradient->start.x, gradient->end.y - gradient->start.y};
    double length = sqrt(axis.x * axis.x + axis.y * axis.y), unit = length;
    if (gradient->kind == SPF_RADIAL) {
        double growth = gradient->end_radius - gradient->start_radius;
        unit = fmax(length, fabs(growth));
        shader->travel = (float)(length / unit);
        shader->radius = (float)(gradient->start_radius / unit);
        shader->growth = (float)(growth / unit);
        shader->square_term = (float)((length - growth) / unit * (length + growth) / unit);
    }
    axis =
        length > 0 ? (spf_point){axis.x * (unit / length), axis.y * (unit / length)} : (spf_point){unit, 0};
    spf_transform from_unit = {axis.x, -axis.y, gradient->start.x, axis.y, axis.x, gradient->start.y};
    from_unit = spf_transform_then(from_unit, to_pixels);
    if (!isfinite(from_unit.dx) || !isfinite(from_unit.dy))
        return false;
    shader->near_x = fabs(from_unit.dx) < SPF_MAX_SIDE - 64 ? (int32_t)from_unit.dx : 0;
    return spf_transform_invert(from_unit, &shader->to_unit);
}

static spf_gradient_form form_of(const spf_gradient *gradient, const spf_gradient_shader *shader) {
    if (gradient->kind == SPF_LINEAR)
        return SPF_FORM_LINEAR;
    if (shader->travel == 0)
        return SPF_FORM_CONCENTRIC;
    return shader->growth > 0 && shader->square_term < -0.05F ? SPF_FORM_FOCAL : SPF_FORM_CONE;
}

spf_status spf_shader_create(spf_arena *arena, spf_isa isa, const spf_gradient *gradient, uint8_t opacity,
                             const spf_transform *transform, const spf_shader **shader) {
    static const spf_stop clear = {0};
    SPF_TRY(check(gradient));
    spf_gradient_shader *made = SPF_NEW(arena, spf_gradient_shader, 1);
    if (!made)
        return SPF_ERROR_MEMORY;
    *shader = &made->shader;

    spf_transform to_pixels = gradient->transform ? *gradient->transform : spf_transform_identity(), inverse;
    if (transform)
        to_pixels = spf_transform_then(to_pixels, *transform);
    bool paints = gradient->stop_count && spf_transform_invert(to_pixels, &inverse);
    const spf_shade_row *kernels = spf_gradient_kernels_for(isa)->shade;
    *made = (spf_gradient_shader){.spread = gradient->spread};
    if (paints && place(gradient, to_pixels, made)) {
        made->shader.shade = kernels[form_of(gradient, made)];
        return make_ramps(arena, gradient->stops, gradient->stop_count, opacity, made);
    }
    *made = (spf_gradient_shader){.shader.shade = kernels[SPF_FORM_LINEAR]};
    return make_ramps(arena, paints ? &gradient->stops[gradient->stop_count - 1] : &clear, 1, opacity, made);
}
