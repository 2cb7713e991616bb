/* Flattening a path's inside. Control points are transformed first, so the tolerance is in pixels. */
#include "path/outlines.h"

static spf_status add_point(spf_outlines *outlines, spf_point point) {
    SPF_TRY(spf_outlines_reserve(outlines, 1));
    spf_outlines_put(outlines, point);
    return SPF_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): at most SPF_MOST_HALVINGS deep.
static spf_status add_curve(spf_outlines *outlines, const spf_curve *curve,
                            const spf_flatten_options *options, int depth) {
    double needed = sqrt(spf_curve_bend(curve) / options->tolerance);
    if (!isfinite(needed))
        return SPF_ERROR_NOT_FINITE;
    if (needed < SPF_MOST_CURVE_STEPS) {
        int steps = (int)needed + 1;
        SPF_TRY(spf_outlines_reserve(outlines, (size_t)steps));
        spf_polynomial f = spf_curve_polynomial(curve);
        double step = 1.0 / steps;
        for (int i = 1; i < steps; i++)
            spf_outlines_put(outlines, spf_polynomial_point(&f, i * step));
    } else if (depth < SPF_MOST_HALVINGS &&
               !(options->visible && spf_curve_misses(curve, NULL, options->visible))) {
        spf_curve halves[2];
        spf_curve_halve(curve, halves);
        SPF_TRY(add_curve(outlines, &halves[0], options, depth + 1));
        return add_curve(outlines, &halves[1], options, depth + 1);
    }
    return add_point(outlines, curve->points[3]);
}

spf_status spf_outlines_fill(spf_outlines *outlines, spf_path path, spf_rule rule,
                             const spf_flatten_options *options) {
    spf_flatten_options settled;
    spf_path_walk walk;
    if (rule != SPF_EVENODD && rule != SPF_NONZERO)
        return SPF_ERROR_ARGUMENT;
    SPF_TRY(spf_outlines_begin(outlines, options, &settled));
    SPF_TRY(spf_path_walk_begin(path, settled.transform, &walk));
    while (walk.verb != walk.end) {
        spf_curve curve;
        spf_verb verb = spf_path_walk_next(&walk, &curve);
        if (verb == SPF_MOVE || verb == SPF_CLOSE)
            SPF_TRY(spf_outlines_end_ring(outlines));
        if (verb == SPF_MOVE || verb == SPF_CLOSE || verb == SPF_LINE)
            SPF_TRY(add_point(outlines, curve.points[3]));
        else
            SPF_TRY(add_curve(outlines, &curve, &settled, 0));
    }
    SPF_TRY(spf_outlines_end_ring(outlines));
    return spf_outlines_end_shape(outlines, rule, NULL);
}
