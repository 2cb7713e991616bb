#include "geometry/transform.h"

spf_status spf_transform_check(const spf_transform *transform) {
    bool finite =
        !transform || (isfinite(transform->xx) && isfinite(transform->xy) && isfinite(transform->dx) &&
                       isfinite(transform->yx) && isfinite(transform->yy) && isfinite(transform->dy) &&
                       isfinite(transform->origin.x) && isfinite(transform->origin.y));
    return finite ? SPF_OK : SPF_ERROR_NOT_FINITE;
}

spf_transform spf_transform_identity(void) {
    return (spf_transform){.xx = 1, .yy = 1};
}

spf_transform spf_transform_from_bounds(spf_box bounds, double width, double height) {
    return (spf_transform){.xx = width / (bounds.max_x - bounds.min_x),
                           .yy = -height / (bounds.max_y - bounds.min_y),
                           .origin = {bounds.min_x, bounds.max_y}};
}

spf_point spf_transform_point(spf_transform transform, spf_point point) {
    return spf_transformed(&transform, point);
}

spf_transform spf_transform_then(spf_transform first, spf_transform second) {
    spf_point shift = spf_transform_point(second, (spf_point){first.dx, first.dy});
    return (spf_transform){.xx = second.xx * first.xx + second.xy * first.yx,
                           .xy = second.xx * first.xy + second.xy * first.yy,
                           .dx = shift.x,
                           .yx = second.yx * first.xx + second.yy * first.yx,
                           .yy = second.yx * first.xy + second.yy * first.yy,
                           .dy = shift.y,
                           .origin = first.origin};
}

bool spf_transform_invert(spf_transform transform, spf_transform *inverse) {
    double determinant = transform.xx * transform.yy - transform.xy * transform.yx;
    if (determinant == 0 || !isfinite(determinant))
        return false;
    spf_transform result = {.xx = transform.yy / determinant,
                            .xy = -transform.xy / determinant,
                            .dx = transform.origin.x,
                            .yx = -transform.yx / determinant,
                            .yy = transform.xx / determinant,
                            .dy = transform.origin.y,
                            .origin = {transform.dx, transform.dy}};
    if (!isfinite(result.xx) || !isfinite(result.xy) || !isfinite(result.yx) || !isfinite(result.yy))
        return false;
    *inverse = result;
    return true;
}
