#include "support/memory.h"
#include "support/reference_outline.h"

#include <math.h>
#include <stdlib.h>

static bool selects(polygon_state polygon) {
    return polygon.rule == SPF_NONZERO ? polygon.winding != 0 : polygon.winding % 2 != 0;
}

void outline_cross(outline *shape, size_t polygon, int change) {
    shape->covering -= selects(shape->polygons[polygon]);
    shape->polygons[polygon].winding += change;
    shape->covering += selects(shape->polygons[polygon]);
}

static grid_point snap(spf_point point, spf_window window) {
    return (grid_point){llrint(point.x * STEPS_PER_PIXEL) - (int64_t)window.x * STEPS_PER_PIXEL,
                        llrint(point.y * STEPS_PER_PIXEL) - (int64_t)window.y * STEPS_PER_PIXEL};
}

static void add_ring(outline *made, const spf_point *points, size_t count, size_t polygon,
                     spf_window window) {
    for (size_t i = 0; i < count; i++) {
        grid_edge edge = {snap(points[i], window), snap(points[(i + 1) % count], window), polygon};
        if (edge.from.x != edge.to.x || edge.from.y != edge.to.y)
            made->edges[made->edge_count++] = edge;
    }
}

static outline make_outline(const spf_shape *shapes, size_t count, spf_window window) {
    size_t points = 0, polygons = 0;
    for (size_t i = 0; i < count; i++) {
        points += shapes[i].point_count;
        polygons += shapes[i].polygon_count + 1;
    }
    outline made = {.width = window.width,
                    .height = window.height,
                    .edges = must_allocate(points, sizeof(grid_edge)),
                    .polygons = must_allocate(polygons, sizeof(polygon_state))};
    size_t first_polygon = 0;
    for (const spf_shape *shape = shapes; shape < shapes + count; shape++) {
        size_t start = 0, polygon = 0;
        for (size_t ring = 0; ring < (shape->ring_ends ? shape->ring_count : 1); ring++) {
            while (shape->polygon_ends && shape->polygon_ends[polygon] <= ring)
                polygon++;
            size_t end = shape->ring_ends ? shape->ring_ends[ring] : shape->point_count;
            made.polygons[first_polygon + polygon].rule = shape->rule;
            if (end > start)
                add_ring(&made, shape->points + start, end - start, first_polygon + polygon, window);
            start = end;
        }
        first_polygon += polygon + 1;
    }
    return made;
}

/* An edge that crosses a row of centres, and the first centre on it or to its right. */
typedef struct row_crossing {
    int64_t column;
    size_t polygon;
    int change;
} row_crossing;

static int by_column(const void *a, const void *b) {
    int64_t left = ((const row_crossing *)a)->column, right = ((const row_crossing *)b)->column;
    return (left > right) - (left < right);
}

static size_t cross_row(const outline *shape, int row, row_crossing *crossings) {
    int64_t y = (int64_t)row * STEPS_PER_PIXEL + STEPS_PER_PIXEL / 2;
    size_t count = 0;
    for (const grid_edge *edge = shape->edges; edge < shape->edges + shape->edge_count; edge++) {
        if ((edge->from.y <= y) == (edge->to.y <= y))
            continue;
        bool down = edge->from.y < edge->to.y;
        grid_point top = down ? edge->from : edge->to, bottom = down ? edge->to : edge->from;
        __int128 rise = bottom.y - top.y;
        __int128 past_centre =
            (top.x - STEPS_PER_PIXEL / 2) * rise + (__int128)(y - top.y) * (bottom.x - top.x);
        crossings[count++] =
            (row_crossing){-floor_divide(-past_centre, rise * STEPS_PER_PIXEL), edge->polygon, down ? 1 : -1};
    }
    qsort(crossings, count, sizeof *crossings, by_column);
    return count;
}

/* Sets to 1 each pixel whose centre is in the region (if `covered`) or out of it (if not). */
static void mark_centres(outline *shape, bool covered, double *marks) {
    row_crossing *crossings = must_allocate(shape->edge_count, sizeof *crossings);
    for (int row = 0; row < shape->height; row++) {
        size_t count = cross_row(shape, row, crossings), next = 0;
        for (int column = 0; column < shape->width; column++) {
            for (; next < count && crossings[next].column <= column; next++)
                outline_cross(shape, crossings[next].polygon, crossings[next].change);
            if ((shape->covering > 0) == covered)
                marks[(size_t)row * shape->width + column] = 1;
        }
        for (; next < count; next++)
            outline_cross(shape, crossings[next].polygon, crossings[next].change);
    }
    free(crossings);
}

double *reference_pixels(const spf_shape *shapes, size_t count, spf_pixels rule, spf_window window) {
    size_t size = (size_t)window.width * window.height;
    double *values = must_allocate(size, sizeof *values);
    outline shape = make_outline(shapes, count, window);
    if (rule == SPF_PIXELS_FRACTION) {
        reference_areas(&shape, values);
    } else {
        /* A pixel is inside when the region's complement does not touch it. A pixel that no edge
         * enters is one face, for which its centre speaks. */
        bool covered = rule != SPF_PIXELS_INSIDE;
        mark_centres(&shape, covered, values);
        if (rule != SPF_PIXELS_CENTER)
            reference_mark_faces(&shape, covered, values);
        for (size_t i = 0; i < size && !covered; i++)
            values[i] = 1 - values[i];
    }
    free(shape.edges);
    free(shape.polygons);
    return values;
}

static int32_t clamp_to(double value, int32_t start, int32_t length) {
    return (int32_t)fmin(fmax(value, start), start + length);
}

spf_window window_round(const spf_shape *shape, int margin, spf_window within) {
    if (shape->point_count == 0)
        return (spf_window){within.x, within.y, 0, 0};
    spf_box box = spf_shape_box(shape);
    int32_t x = clamp_to(floor(box.min_x) - margin, within.x, within.width);
    int32_t y = clamp_to(floor(box.min_y) - margin, within.y, within.height);
    return (spf_window){x, y, clamp_to(ceil(box.max_x) + margin, within.x, within.width) - x,
                        clamp_to(ceil(box.max_y) + margin, within.y, within.height) - y};
}
