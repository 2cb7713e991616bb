#include "path/outlines.h"

#include "path/allocator.h"

#include <string.h>

spf_status spf_outlines_create(const spf_context *context, spf_outlines **outlines) {
    if (!outlines)
        return SPF_ERROR_ARGUMENT;
    spf_allocator allocator = spf_allocator_of(context);
    *outlines = allocator.allocate(allocator.user, sizeof **outlines);
    if (!*outlines)
        return SPF_ERROR_MEMORY;
    **outlines = (spf_outlines){.finished.allocator = allocator, .lists.allocator = allocator};
    return SPF_OK;
}

void spf_outlines_destroy(spf_outlines *outlines) {
    if (!outlines)
        return;
    spf_arena_free(&outlines->finished);
    spf_arena_free(&outlines->lists);
    spf_allocator allocator = outlines->lists.allocator;
    if (outlines->points.items)
        allocator.release(allocator.user, outlines->points.items);
    allocator.release(allocator.user, outlines);
}

void spf_outlines_clear(spf_outlines *outlines) {
    outlines->shapes.count = 0;
    spf_arena_restore(&outlines->finished, (spf_arena_mark){0});
}

const spf_shape *spf_outlines_shapes(const spf_outlines *outlines, size_t *count) {
    *count = outlines->shapes.count;
    return outlines->shapes.items;
}

spf_status spf_outlines_begin(spf_outlines *outlines, const spf_flatten_options *given,
                              spf_flatten_options *options) {
    *options = given ? *given : (spf_flatten_options){0};
    if (!outlines || !isfinite(options->tolerance) || options->tolerance < 0)
        return SPF_ERROR_ARGUMENT;
    if (options->tolerance == 0)
        options->tolerance = SPF_DEFAULT_TOLERANCE;
    outlines->points.count = outlines->ring_ends.count = 0;
    return SPF_OK;
}

spf_status spf_outlines_grow(spf_outlines *outlines, size_t extra) {
    size_t count = outlines->points.count, capacity = 1024;
    if (count + extra > SPF_MAX_OUTLINE_POINTS)
        return SPF_ERROR_LIMIT;
    while (capacity < count + extra)
        capacity *= 2;
    spf_allocator allocator = outlines->lists.allocator;
    spf_point *points = allocator.allocate(allocator.user, capacity * sizeof *points);
    if (!points)
        return SPF_ERROR_MEMORY;
    if (outlines->points.items) {
        memcpy(points, outlines->points.items, count * sizeof *points);
        allocator.release(allocator.user, outlines->points.items);
    }
    outlines->points.items = points;
    outlines->points.capacity = capacity;
    return SPF_OK;
}

spf_status spf_outlines_end_ring(spf_outlines *outlines) {
    size_t rings = outlines->ring_ends.count, start = rings ? outlines->ring_ends.items[rings - 1] : 0;
    const spf_point *points = outlines->points.items;
    if (outlines->points.count > start && same(points[start], points[outlines->points.count - 1]))
        outlines->points.count--;
    if (outlines->points.count - start < 3) {
        outlines->points.count = start;
        return SPF_OK;
    }
    if (!SPF_RESERVE(&outlines->lists, outlines->ring_ends, 1))
        return SPF_ERROR_MEMORY;
    outlines->ring_ends.items[outlines->ring_ends.count++] = outlines->points.count;
    return SPF_OK;
}

spf_status spf_outlines_end_shape(spf_outlines *outlines, spf_rule rule, const spf_transform *transform) {
    size_t count = outlines->points.count, rings = outlines->ring_ends.count;
    size_t ring_bytes = rings > 1 ? rings * sizeof(size_t) : 0;
    spf_point *points = spf_arena_take(&outlines->finished, 1, count * sizeof *points + ring_bytes);
    if (!points || !SPF_RESERVE(&outlines->lists, outlines->shapes, 1))
        return SPF_ERROR_MEMORY;
    spf_transform to_pixels = transform ? *transform : spf_transform_identity();
    bool finite = true;
    for (size_t i = 0; i < count; i++) {
        spf_point point = outlines->points.items[i];
        points[i] = point = transform ? transformed(&to_pixels, point) : point;
        finite &= point.x * 0 == point.y * 0;
    }
    if (!finite)
        return SPF_ERROR_NOT_FINITE;
    spf_shape shape = {.points = points, .point_count = count, .rule = rule};
    if (ring_bytes) {
        shape.ring_ends = memcpy(points + count, outlines->ring_ends.items, ring_bytes);
        shape.ring_count = rings;
    }
    outlines->shapes.items[outlines->shapes.count++] = shape;
    return SPF_OK;
}
