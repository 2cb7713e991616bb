#include "mesh/blend.h"
#include "mesh/line.h"
#include "mesh/scene.h"
#include "mesh/table.h"

/* An edge in a valley lies behind the centres of all the pixels round it, by about this many of their widths.
 */
static const double VALLEY_DEPTH = 1.5;

typedef struct wire {
    spf_view view;
    spf_image depths;
    double depth_per_pixel; /* Where the scale is 1. */
    spf_projected from, to;
} wire;

/* An edge lies on its faces, so it is hidden only if it is behind all four centres round it. */
static bool hides(void *user, double share) {
    const wire *edge = user;
    const spf_projected *from = &edge->from, *to = &edge->to;
    double near_weight = (1 - share) * from->scale, far_weight = share * to->scale;
    double depth =
        (near_weight * from->depth + far_weight * to->depth - VALLEY_DEPTH * edge->depth_per_pixel) /
        (near_weight + far_weight);
    double x = from->point.x + share * (to->point.x - from->point.x);
    double y = from->point.y + share * (to->point.y - from->point.y);
    const spf_image *buffer = &edge->depths;
    spf_pixel_range columns = spf_pixels_reached(x - 0.5, x + 0.5, buffer->x, buffer->width);
    spf_pixel_range rows = spf_pixels_reached(y - 0.5, y + 0.5, buffer->y, buffer->height);
    for (int32_t row = rows.first; row < rows.end; row++)
        for (int32_t column = columns.first; column < columns.end; column++)
            if ((float)depth <= ((const float *)spf_image_row(buffer, row))[column - buffer->x])
                return false;
    return true;
}

static spf_ray_point cut_at_near_plane(const spf_view *view, spf_ray_point end, spf_ray_point other) {
    if (end.w >= view->least_w || other.w < view->least_w)
        return end;
    end = spf_ray_point_between(other, end, (other.w - view->least_w) / (other.w - end.w));
    end.w = view->least_w;
    return end;
}

static void draw_edge(const spf_plotter *plotter, wire *edge, spf_vec3 from, spf_vec3 to) {
    const spf_view *view = &edge->view;
    spf_ray_point a = spf_view_apply(view, from), b = spf_view_apply(view, to);
    if (spf_view_divide(view, cut_at_near_plane(view, a, b), &edge->from) &&
        spf_view_divide(view, cut_at_near_plane(view, b, a), &edge->to))
        spf_plot_line(plotter, edge->from.point, edge->to.point);
}

/* Adds the edge between two different vertices to the table, unless it is there. */
static bool is_new(uint64_t *slots, size_t size, uint64_t a, uint64_t b) {
    uint64_t key = a < b ? a << 32 | b : b << 32 | a;
    size_t slot = spf_table_hash(key) & (size - 1);
    while (slots[slot] && slots[slot] != key)
        slot = (slot + 1) & (size - 1);
    bool added = !slots[slot];
    slots[slot] = key;
    return added;
}

/* Across the screen, a step of the model moves X and Y, less what W makes of it at the vanishing point. */
static double find_depth_per_pixel(const spf_matrix *to_screen) {
    spf_vec3 inward = vec3_from_row(to_screen, 2);
    return vec3_dot(inward, inward) / vec3_length(vec3_cross(vec3_from_row(to_screen, 0), inward));
}

static spf_status check_depths(const spf_image *depth, const spf_image *image, spf_image *checked) {
    SPF_TRY(spf_depth_check(depth, spf_image_window(depth ? depth : image), checked));
    return !depth || (depth->x <= image->x && depth->x + depth->width >= image->x + image->width &&
                      depth->y <= image->y && depth->y + depth->height >= image->y + image->height)
               ? SPF_OK
               : SPF_ERROR_ARGUMENT;
}

spf_status spf_draw_wireframe(spf_context *context, spf_image image, const spf_mesh *mesh,
                              const spf_camera *camera, spf_color color,
                              const spf_wireframe_options *options) {
    enum { FACES_PER_POLL = 4096 };
    spf_wireframe_options chosen = options ? *options : (spf_wireframe_options){0};
    if (!context || (unsigned)chosen.style > SPF_LINE_SHARP)
        return SPF_ERROR_ARGUMENT;
    wire edge;
    SPF_TRY(spf_picture_check(&image));
    SPF_TRY(check_depths(chosen.depth, &image, &edge.depths));
    SPF_TRY(spf_mesh_check(mesh));
    SPF_TRY(spf_view_from_camera(camera, 1, &edge.view));
    edge.depth_per_pixel = find_depth_per_pixel(&edge.view.to_screen);
    spf_plotter plotter = {image, color, chosen.style, chosen.depth ? hides : NULL, &edge};

    spf_context_begin(context);
    size_t size = spf_table_size(mesh->corner_count);
    uint64_t *drawn = SPF_NEW_ZEROED(&context->arena, uint64_t, size);
    if (!drawn)
        return SPF_ERROR_MEMORY;
    for (size_t face = 0; face < spf_face_count(mesh); face++) {
        if (face % FACES_PER_POLL == 0)
            SPF_TRY(spf_context_poll(context));
        size_t start = spf_face_start(mesh, face), end = spf_face_start(mesh, face + 1);
        for (size_t corner = start; corner < end; corner++) {
            uint32_t a = mesh->corners[corner], b = mesh->corners[corner + 1 < end ? corner + 1 : start];
            if (a != b && is_new(drawn, size, a, b))
                draw_edge(&plotter, &edge, mesh->vertices[a], mesh->vertices[b]);
        }
    }
    return SPF_OK;
}
