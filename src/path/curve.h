/* Walking a path, and the mathematics of its curves. */
#ifndef SPF_PATH_CURVE_H
#define SPF_PATH_CURVE_H

#include "path/vector.h"

#include <spanfill/path.h>

/* A cubic; or a conic, whose control point is given twice; or, at its simplest, a line. */
typedef struct spf_curve {
    spf_point points[4];
    double weight; /* 0 for a cubic. */
} spf_curve;

typedef struct spf_path_walk {
    const uint8_t *verb, *end;
    const spf_point *point;
    const spf_transform *transform; /* Or NULL. */
    spf_point start, position;
} spf_path_walk;

/* Also checks the path. */
spf_status spf_path_walk_begin(spf_path path, const spf_transform *transform, spf_path_walk *walk);

static inline spf_point spf_path_walk_point(spf_path_walk *walk) {
    spf_point point = *walk->point++;
    return walk->transform ? transformed(walk->transform, point) : point;
}

/* Takes the next verb. Lines and moves are given as curves too. */
static inline spf_verb spf_path_walk_next(spf_path_walk *walk, spf_curve *curve) {
    spf_verb verb = *walk->verb++;
    spf_point *points = curve->points;
    points[0] = points[1] = points[2] = walk->position;
    curve->weight = 0;
    if (verb == SPF_QUAD || verb == SPF_CUBIC || verb == SPF_CONIC) {
        points[1] = spf_path_walk_point(walk);
        points[2] = verb == SPF_CUBIC ? spf_path_walk_point(walk) : points[1];
        if (verb != SPF_CUBIC)
            curve->weight = verb == SPF_CONIC ? walk->point++->x : 1;
    }
    walk->position = points[3] = verb == SPF_CLOSE ? walk->start : spf_path_walk_point(walk);
    if (verb == SPF_MOVE)
        walk->start = walk->position;
    return verb;
}

/* Either kind of curve, as start + (c t + b t^2 + a t^3) / (1 + bulge t (1 - t)). */
typedef struct spf_polynomial {
    spf_point start, a, b, c;
    double bulge;
} spf_polynomial;

static inline spf_polynomial spf_curve_polynomial(const spf_curve *curve) {
    const spf_point *p = curve->points;
    spf_point first = minus(p[1], p[0]), chord = minus(p[3], p[0]);
    if (curve->weight > 0) {
        spf_point c = times(first, 2 * curve->weight);
        return (spf_polynomial){
            .start = p[0], .b = minus(chord, c), .c = c, .bulge = 2 * (curve->weight - 1)};
    }
    spf_point middle = times(minus(p[2], p[1]), 3), c = times(first, 3);
    return (spf_polynomial){.start = p[0], .a = minus(chord, middle), .b = minus(middle, c), .c = c};
}

static inline spf_point spf_polynomial_point(const spf_polynomial *f, double t) {
    spf_point sum = advance(f->c, advance(f->b, f->a, t), t);
    return advance(f->start, sum, f->bulge == 0 ? t : t / (1 + f->bulge * t * (1 - t)));
}

/* The derivative times the denominator's square is c + 2 b t + this t^2. */
static inline spf_point spf_polynomial_heading_term(const spf_polynomial *f) {
    return advance(times(f->a, 3), plus(f->b, f->c), f->bulge);
}

static inline spf_point spf_polynomial_heading(const spf_polynomial *f, double t) {
    return advance(f->c, advance(times(f->b, 2), spf_polynomial_heading_term(f), t), t);
}

/* Cut into n equal steps of t, a curve strays from their chords by at most this over n^2. */
double spf_curve_bend(const spf_curve *curve);

double spf_curve_length(const spf_curve *curve);

void spf_curve_halve(const spf_curve *curve, spf_curve halves[2]);

/* Whether the curve, under a transform that may be NULL, is surely outside `box`. */
bool spf_curve_misses(const spf_curve *curve, const spf_transform *transform, const spf_box *box);

/* A curve that needs more steps than this is halved first, so that what is out of sight can be skipped. */
enum { SPF_MOST_CURVE_STEPS = 128, SPF_MOST_HALVINGS = 64 };

#endif
