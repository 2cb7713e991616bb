#include "mesh/view.h"

static const double DEFAULT_LEAST_W = 1.0 / 1024;

/* W = (focal + z) / focal, which is 1 / scale. */
static spf_matrix perspective(const spf_camera *camera) {
    double per_z = camera->focal > 0 ? 1 / camera->focal : 0;
    spf_point centre = camera->vanishing_point;
    return (spf_matrix){{{1, 0, centre.x * per_z, centre.x},
                         {0, 1, centre.y * per_z, centre.y},
                         {0, 0, 1, 0},
                         {0, 0, per_z, 1}}};
}

static double determinant(const spf_matrix *matrix) {
    double sum = 0;
    for (int row = 0; row < 4; row++) {
        spf_vec3 across =
            vec3_cross(vec3_from_row(matrix, (row + 2) % 4), vec3_from_row(matrix, (row + 3) % 4));
        sum +=
            (row % 2 ? 1 : -1) * matrix->m[row][3] * vec3_dot(vec3_from_row(matrix, (row + 1) % 4), across);
    }
    return sum;
}

spf_status spf_view_from_camera(const spf_camera *camera, int zoom, spf_view *view) {
    if (!camera || !(camera->focal >= 0) || !(camera->near_distance >= 0))
        return SPF_ERROR_ARGUMENT;
    spf_matrix projection = camera->projection ? *camera->projection : perspective(camera);
    view->mirrored = determinant(&projection) < 0;
    view->to_camera = camera->matrix ? *camera->matrix : spf_matrix_identity();
    view->to_screen =
        spf_matrix_then(spf_matrix_then(view->to_camera, projection), spf_matrix_scaling(zoom, zoom, 1));
    view->least_w = camera->projection  ? camera->near_distance
                    : camera->focal > 0 ? camera->near_distance / camera->focal
                                        : 0;
    if (!(view->least_w > 0))
        view->least_w = DEFAULT_LEAST_W;
    /* Every number of the matrix takes part in this point. */
    bool finite = spf_ray_point_is_finite(spf_view_apply(view, (spf_vec3){0})) && isfinite(view->least_w);
    return finite ? SPF_OK : SPF_ERROR_NOT_FINITE;
}

bool spf_view_divide(const spf_view *view, spf_ray_point point, spf_projected *projected) {
    if (!spf_ray_point_is_finite(point) || point.w < view->least_w)
        return false;
    spf_projected divided = {{point.x / point.w, point.y / point.w}, point.depth, 1 / point.w};
    if (!isfinite(divided.point.x) || !isfinite(divided.point.y) || !isfinite(divided.scale))
        return false;
    *projected = divided;
    return true;
}

bool spf_project(const spf_camera *camera, spf_vec3 point, spf_projected *projected) {
    spf_view view;
    return projected && spf_view_from_camera(camera, 1, &view) == SPF_OK &&
           spf_view_divide(&view, spf_view_apply(&view, point), projected);
}

spf_vec3 spf_light_direction(spf_vec3 light) {
    spf_vec3 unit = vec3_unit(light);
    return vec3_dot(unit, unit) > 0 ? unit : vec3_unit((spf_vec3){-2, -6, -7});
}
