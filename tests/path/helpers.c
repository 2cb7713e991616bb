#include "helpers.h"

#include "geometry/shape.h"
#include "path/vector.h"

#include <string.h>

spf_pen *clear_pen(void) {
    static spf_pen *pen;
    if (!pen)
        assert_ok(spf_pen_create(NULL, &pen));
    spf_pen_clear(pen);
    return pen;
}

spf_outlines *clear_outlines(void) {
    static spf_outlines *outlines;
    if (!outlines)
        assert_ok(spf_outlines_create(NULL, &outlines));
    spf_outlines_clear(outlines);
    return outlines;
}

spf_path path_of(const char *data) {
    spf_pen *pen = clear_pen();
    spf_path path;
    assert_int_equal(spf_pen_svg(pen, data, strlen(data)), strlen(data));
    assert_ok(spf_pen_path(pen, &path));
    return path;
}

static spf_shape only_shape(const spf_outlines *outlines) {
    size_t count;
    const spf_shape *shapes = spf_outlines_shapes(outlines, &count);
    assert_int_equal(count, 1);
    assert_ok(spf_shape_check(shapes));
    return *shapes;
}

spf_shape fill_of(spf_path path, const spf_flatten_options *options) {
    spf_outlines *outlines = clear_outlines();
    assert_ok(spf_outlines_fill(outlines, path, SPF_NONZERO, options));
    return only_shape(outlines);
}

spf_shape stroke_of(spf_path path, spf_stroke stroke, const spf_flatten_options *options) {
    spf_outlines *outlines = clear_outlines();
    assert_ok(spf_outlines_stroke(outlines, path, &stroke, options));
    return only_shape(outlines);
}

typedef struct survey {
    int winding;
    double area, distance;
} survey;

static survey survey_from(const spf_shape *shape, spf_point point, bool with_distance) {
    survey found = {0, 0, INFINITY};
    for (size_t ring = 0; ring < spf_ring_count(shape); ring++) {
        size_t start = spf_ring_start(shape, ring), end = spf_ring_end(shape, ring);
        for (size_t i = start; i < end; i++) {
            spf_point from = shape->points[i], to = shape->points[i + 1 < end ? i + 1 : start];
            double turn = cross(minus(from, point), minus(to, point));
            found.winding += (from.y <= point.y && to.y > point.y && turn > 0) -
                             (to.y <= point.y && from.y > point.y && turn < 0);
            found.area += turn / 2;
            if (with_distance)
                found.distance = least(found.distance, distance_to_segment(point, from, to));
        }
    }
    return found;
}

int winding_at(const spf_shape *shape, spf_point point) {
    return survey_from(shape, point, false).winding;
}

double signed_area(const spf_shape *shape) {
    return survey_from(shape, (spf_point){0, 0}, false).area;
}

double distance_to_edges(const spf_shape *shape, spf_point point) {
    return survey_from(shape, point, true).distance;
}

double distance_to_segment(spf_point point, spf_point from, spf_point to) {
    spf_point edge = minus(to, from);
    double share = dot(edge, edge) > 0 ? dot(minus(point, from), edge) / dot(edge, edge) : 0;
    return length_of(minus(point, between(from, to, least(greatest(share, 0), 1))));
}

spf_point random_point(rng *random, double size) {
    double x = rng_real(random, 0, size);
    return (spf_point){x, rng_real(random, 0, size)};
}

spf_point cubic_at(const spf_point controls[4], double t, spf_point *tangent) {
    spf_point middle = between(controls[1], controls[2], t);
    spf_point first = between(between(controls[0], controls[1], t), middle, t);
    spf_point second = between(middle, between(controls[2], controls[3], t), t);
    if (tangent)
        *tangent = direction_of(minus(second, first), (spf_point){1, 0});
    return between(first, second, t);
}
