#include "path/curve.h"

spf_status spf_path_walk_begin(spf_path path, const spf_transform *transform, spf_path_walk *walk) {
    static const uint8_t points_taken[] = {1, 1, 2, 3, 3, 0};
    *walk = (spf_path_walk){0};
    if (!path.verb_count)
        return path.point_count ? SPF_ERROR_ARGUMENT : SPF_OK;
    if (!path.verbs || !path.points || path.verbs[0] != SPF_MOVE)
        return SPF_ERROR_ARGUMENT;
    size_t used = 0;
    for (size_t i = 0; i < path.verb_count; i++) {
        if (path.verbs[i] > SPF_CLOSE || (used += points_taken[path.verbs[i]]) > path.point_count)
            return SPF_ERROR_ARGUMENT;
        if (path.verbs[i] == SPF_CONIC && (path.points[used - 2].x < 0.5 || path.points[used - 2].x > 1))
            return SPF_ERROR_ARGUMENT;
    }
    if (used != path.point_count)
        return SPF_ERROR_ARGUMENT;
    for (size_t i = 0; i < used; i++)
        if (!isfinite(path.points[i].x) || !isfinite(path.points[i].y))
            return SPF_ERROR_NOT_FINITE;
    *walk = (spf_path_walk){path.verbs, path.verbs + path.verb_count, path.points, transform};
    return SPF_OK;
}

static double longer_length(spf_point a, spf_point b) {
    return length_of(dot(a, a) > dot(b, b) ? a : b);
}

double spf_curve_bend(const spf_curve *curve) {
    const spf_point *p = curve->points;
    double weight = curve->weight;
    if (weight == 0) {
        /* An eighth of the largest second derivative. */
        spf_point middle = minus(p[2], p[1]);
        return 0.75 * longer_length(minus(middle, minus(p[1], p[0])), minus(minus(p[3], p[2]), middle));
    }
    /* These are the ellipse's radii at the arc's middle and ends, times 1 - weight. Between them it may
     * be a tenth longer. */
    spf_point half_chord = times(minus(p[3], p[0]), 0.5);
    spf_point middle = times(minus(minus(p[1], p[0]), half_chord), weight / (1 + weight));
    spf_point inward = times(middle, weight), along = times(half_chord, 1 - weight);
    double radius = greatest(length_of(middle), longer_length(plus(inward, along), minus(inward, along)));
    return 2.2 * radius / (1 + weight);
}

/* Two-point Gauss quadrature on each of many slices. */
double spf_curve_length(const spf_curve *curve) {
    enum { SLICES = 32 };
    spf_polynomial f = spf_curve_polynomial(curve);
    double sum = 0;
    for (int slice = 0; slice < SLICES; slice++)
        for (int side = -1; side <= 1; side += 2) {
            double t = (slice + 0.5 + side / sqrt(12)) / SLICES, denominator = 1 + f.bulge * t * (1 - t);
            sum += length_of(spf_polynomial_heading(&f, t)) / (denominator * denominator);
        }
    return sum / (2 * SLICES);
}

void spf_curve_halve(const spf_curve *curve, spf_curve halves[2]) {
    const spf_point *p = curve->points;
    double weight = curve->weight, share = weight > 0 ? weight / (1 + weight) : 0.5;
    spf_point first = between(p[0], p[1], share), last = between(p[3], p[2], share);
    spf_point before = first, after = last;
    if (weight > 0) {
        weight = sqrt((1 + weight) / 2);
    } else {
        spf_point inner = between(p[1], p[2], 0.5);
        before = between(first, inner, 0.5);
        after = between(last, inner, 0.5);
    }
    spf_point middle = between(before, after, 0.5);
    halves[0] = (spf_curve){{p[0], first, before, middle}, weight};
    halves[1] = (spf_curve){{middle, after, last, p[3]}, weight};
}

static void include(spf_box *box, spf_point point) {
    *box = (spf_box){least(box->min_x, point.x), least(box->min_y, point.y), greatest(box->max_x, point.x),
                     greatest(box->max_y, point.y)};
}

static const spf_box no_box = {INFINITY, INFINITY, -INFINITY, -INFINITY};

bool spf_curve_misses(const spf_curve *curve, const spf_transform *transform, const spf_box *box) {
    spf_box hull = no_box;
    for (int i = 0; i < 4; i++)
        include(&hull, transform ? transformed(transform, curve->points[i]) : curve->points[i]);
    return hull.max_x < box->min_x || hull.min_x > box->max_x || hull.max_y < box->min_y ||
           hull.min_y > box->max_y;
}

/* Adds the points where a t^2 + 2 b t + c is 0. */
static void include_turns(spf_box *box, const spf_polynomial *f, double a, double b, double c) {
    if (b * b < a * c)
        return;
    double sum = -(b + copysign(sqrt(b * b - a * c), b)), roots[2] = {sum / a, c / sum};
    for (int i = 0; i < 2; i++)
        if (roots[i] > 0 && roots[i] < 1)
            include(box, spf_polynomial_point(f, roots[i]));
}

spf_box spf_path_box(spf_path path, const spf_transform *transform) {
    spf_box box = no_box;
    spf_path_walk walk;
    if (spf_path_walk_begin(path, transform, &walk) != SPF_OK)
        return box;
    while (walk.verb != walk.end) {
        spf_curve curve;
        spf_verb verb = spf_path_walk_next(&walk, &curve);
        if (verb == SPF_MOVE)
            continue;
        include(&box, curve.points[0]);
        include(&box, curve.points[3]);
        if (verb == SPF_LINE || verb == SPF_CLOSE)
            continue;
        spf_polynomial f = spf_curve_polynomial(&curve);
        spf_point term = spf_polynomial_heading_term(&f);
        include_turns(&box, &f, term.x, f.b.x, f.c.x);
        include_turns(&box, &f, term.y, f.b.y, f.c.y);
    }
    return box;
}

double spf_path_length(spf_path path) {
    double length = 0;
    spf_path_walk walk;
    if (spf_path_walk_begin(path, NULL, &walk) != SPF_OK)
        return 0;
    while (walk.verb != walk.end) {
        spf_curve curve;
        spf_verb verb = spf_path_walk_next(&walk, &curve);
        if (verb == SPF_LINE || verb == SPF_CLOSE)
            length += length_of(minus(curve.points[3], curve.points[0]));
        else if (verb != SPF_MOVE)
            length += spf_curve_length(&curve);
    }
    return length;
}
