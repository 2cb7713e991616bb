#ifndef SPF_GEOMETRY_TRANSFORM_H
#define SPF_GEOMETRY_TRANSFORM_H

#include "base/minmax.h"

#include <spanfill/shape.h>

#include <math.h>

/* In this file a NULL transform is the identity. */

spf_status spf_transform_check(const spf_transform *transform);

static inline spf_point spf_transformed(const spf_transform *transform, spf_point point) {
    if (!transform)
        return point;
    double x = point.x - transform->origin.x, y = point.y - transform->origin.y;
    return (spf_point){transform->xx * x + transform->xy * y + transform->dx,
                       transform->yx * x + transform->yy * y + transform->dy};
}

/* Holds every point of `box` as spf_transformed() rounds it. It is the whole plane on overflow. */
static inline spf_box spf_transformed_box(const spf_transform *transform, spf_box box) {
    if (!transform)
        return box;
    double left = box.min_x - transform->origin.x, right = box.max_x - transform->origin.x;
    double top = box.min_y - transform->origin.y, bottom = box.max_y - transform->origin.y;
    double xx0 = transform->xx * left, xx1 = transform->xx * right;
    double xy0 = transform->xy * top, xy1 = transform->xy * bottom;
    double yx0 = transform->yx * left, yx1 = transform->yx * right;
    double yy0 = transform->yy * top, yy1 = transform->yy * bottom;
    if (!isfinite(xx0 + xx1 + xy0 + xy1 + yx0 + yx1 + yy0 + yy1))
        return (spf_box){-INFINITY, -INFINITY, INFINITY, INFINITY};
    return (spf_box){SPF_MIN(xx0, xx1) + SPF_MIN(xy0, xy1) + transform->dx,
                     SPF_MIN(yx0, yx1) + SPF_MIN(yy0, yy1) + transform->dy,
                     SPF_MAX(xx0, xx1) + SPF_MAX(xy0, xy1) + transform->dx,
                     SPF_MAX(yx0, yx1) + SPF_MAX(yy0, yy1) + transform->dy};
}

#endif
