#include <spanfill/overlay.h>

#include "geometry/survey.h"
#include "overlay/resolve.h"

/* One block: this, then the points, the ring ends and the polygon ends. */
typedef struct owned_region {
    spf_region region;
    spf_allocator allocator;
    spf_point points[];
} owned_region;

static spf_status make_region(const spf_context *context, const spf_resolution *result, spf_region **region) {
    const spf_rings *rings = &result->rings;
    uint64_t size = sizeof(owned_region) + (uint64_t)rings->corner_count * sizeof(spf_point) +
                    ((uint64_t)rings->rings.count + rings->face_count) * sizeof(size_t);
    owned_region *owned =
        size < SIZE_MAX ? context->allocator.allocate(context->allocator.user, (size_t)size) : NULL;
    if (!owned)
        return SPF_ERROR_MEMORY;
    spf_outline outline = {owned->points, (size_t *)(owned->points + rings->corner_count)};
    size_t *polygon_ends = outline.ring_ends + rings->rings.count, polygon_count = 0;
    double area = 0;
    for (size_t part = 0; part < result->map.parts.count; part++)
        if (rings->shells[part] != SPF_NONE) {
            area += spf_rings_write(rings, &result->map, rings->shells[part], &outline);
            polygon_ends[polygon_count++] = outline.ring_count;
        }
    owned->allocator = context->allocator;
    owned->region = (spf_region){{outline.points, outline.point_count, outline.ring_ends, outline.ring_count,
                                  polygon_ends, polygon_count, SPF_EVENODD},
                                 area};
    *region = &owned->region;
    return SPF_OK;
}

spf_status spf_overlay(spf_context *context, spf_operation operation, const spf_shape *a, size_t a_count,
                       const spf_shape *b, size_t b_count, const spf_overlay_options *options,
                       spf_region **region) {
    if (region)
        *region = NULL;
    if (!context || !region || (unsigned)operation > SPF_XOR)
        return SPF_ERROR_ARGUMENT;
    spf_context_begin(context);
    spf_box a_box, b_box;
    SPF_TRY(spf_survey_shapes(context, a, a_count, 0, &a_box));
    SPF_TRY(spf_survey_shapes(context, b, b_count, a_count, &b_box));

    /* Where the result lies within one operand, the other matters only in that one's box. */
    bool within_b = operation == SPF_INTERSECTION, within_a = within_b || operation == SPF_DIFFERENCE;
    spf_graph graph = spf_graph_begin(context);
    SPF_TRY(spf_graph_add_shapes(&graph, a, a_count, 0, within_b ? &b_box : NULL));
    SPF_TRY(spf_graph_add_shapes(&graph, b, b_count, 1, within_a ? &a_box : NULL));
    spf_resolution result;
    spf_job job = spf_job_for(context, options);
    SPF_TRY(spf_resolve(&job, &graph, (int)operation, &result));
    return make_region(context, &result, region);
}

spf_status spf_repair(spf_context *context, const spf_shape *shape, const spf_overlay_options *options,
                      spf_region **region) {
    return spf_overlay(context, SPF_UNION, shape, 1, NULL, 0, options, region);
}

void spf_region_destroy(spf_region *region) {
    owned_region *owned = (owned_region *)region;
    if (owned)
        owned->allocator.release(owned->allocator.user, owned);
}
