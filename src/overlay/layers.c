#include <spanfill/overlay.h>

#include "geometry/survey.h"
#include "overlay/resolve.h"

/* One block: this, then the faces, their points, their ring and polygon ends, and their members. */
typedef struct owned_layers {
    spf_layers layers;
    spf_allocator allocator;
    _Alignas(spf_point) spf_face faces[];
} owned_layers;

/* A face's members are those of the face below its floor, with the floor's changes. */
static void list_members(uint32_t *members, const spf_face *below, const spf_change *changes, size_t count) {
    size_t kept = 0, depth = below ? below->depth : 0;
    for (size_t i = 0; i < count; i++) {
        while (kept < depth && below->members[kept] < changes[i].shape)
            *members++ = below->members[kept++];
        if (changes[i].step > 0)
            *members++ = changes[i].shape;
        else
            kept++;
    }
    while (kept < depth)
        *members++ = below->members[kept++];
}

/* `made` is zeroed, with room for a pointer for each part of the map. */
static void write_faces(const spf_resolution *result, spf_face *face, const spf_face **made) {
    const spf_map *map = &result->map;
    const spf_rings *rings = &result->rings;
    spf_point *points = (spf_point *)(face + rings->face_count);
    size_t *ends = (size_t *)(points + rings->corner_count);
    uint32_t *members = (uint32_t *)(ends + rings->rings.count + rings->face_count);
    for (size_t index = 0; index < map->parts.count; index++) {
        if (rings->shells[index] == SPF_NONE)
            continue;
        spf_part part = map->parts.items[index];
        spf_outline outline = {points, ends + 1};
        double area = spf_rings_write(rings, map, rings->shells[index], &outline);
        ends[0] = outline.ring_count;
        const spf_piece *floor = &map->pieces.items[part.floor];
        list_members(members, made[spf_map_face_below(map, index)], map->changes.items + floor->first_change,
                     floor->change_count);
        *face = (spf_face){
            {points, outline.point_count, outline.ring_ends, outline.ring_count, ends, 1, SPF_EVENODD},
            area,
            part.depth,
            members};
        made[index] = face++;
        points += outline.point_count;
        ends += 1 + outline.ring_count;
        members += part.depth;
    }
}

static spf_status make_layers(spf_context *context, const spf_resolution *result, uint64_t most_members,
                              spf_layers **layers) {
    const spf_rings *rings = &result->rings;
    uint64_t members = 0;
    for (size_t part = 0; part < result->map.parts.count; part++)
        members += rings->shells[part] != SPF_NONE ? result->map.parts.items[part].depth : 0;
    if (members > most_members)
        return SPF_ERROR_LIMIT;

    uint64_t size = sizeof(owned_layers) + (uint64_t)rings->face_count * (sizeof(spf_face) + sizeof(size_t)) +
                    (uint64_t)rings->corner_count * sizeof(spf_point) +
                    (uint64_t)rings->rings.count * sizeof(size_t) + members * sizeof(uint32_t);
    const spf_face **made = SPF_NEW_ZEROED(&context->arena, const spf_face *, result->map.parts.count);
    owned_layers *owned =
        made && size < SIZE_MAX ? context->allocator.allocate(context->allocator.user, (size_t)size) : NULL;
    if (!owned)
        return SPF_ERROR_MEMORY;
    write_faces(result, owned->faces, made);
    owned->layers = (spf_layers){owned->faces, rings->face_count};
    owned->allocator = context->allocator;
    *layers = &owned->layers;
    return SPF_OK;
}

spf_status spf_overlay_layers(spf_context *context, const spf_shape *shapes, size_t count,
                              const spf_overlay_options *options, spf_layers **layers) {
    if (layers)
        *layers = NULL;
    if (!context || !layers)
        return SPF_ERROR_ARGUMENT;
    spf_context_begin(context);
    spf_box box;
    SPF_TRY(spf_survey_shapes(context, shapes, count, 0, &box));
    spf_graph graph = spf_graph_begin(context);
    graph.counts_shapes = true;
    SPF_TRY(spf_graph_add_shapes(&graph, shapes, count, 0, NULL));
    spf_resolution result;
    spf_job job = spf_job_for(context, options);
    SPF_TRY(spf_resolve(&job, &graph, SPF_LAYERS, &result));
    return make_layers(context, &result, spf_job_wider_limit(&job), layers);
}

void spf_layers_destroy(spf_layers *layers) {
    owned_layers *owned = (owned_layers *)layers;
    if (owned)
        owned->allocator.release(owned->allocator.user, owned);
}
