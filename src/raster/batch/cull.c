/* A stretch of a ring that stays on one side of a window can be replaced by the chord between its ends:
 * both lie in the same half plane, so no winding number in the window changes. */
#include "geometry/transform.h"
#include "raster/batch/survey.h"

#include <string.h>

enum side { ABOVE = 1, BELOW = 2, LEFT = 4, RIGHT = 8 };

/* Drawing spreads an edge's area over up to four pixels. */
enum { SIDE_MARGIN = 8 };

static uint8_t sides_beyond(spf_box box, spf_box near) {
    return (uint8_t)(ABOVE * (box.max_y <= near.min_y) | BELOW * (box.min_y >= near.max_y) |
                     LEFT * (box.max_x < near.min_x - SIDE_MARGIN) |
                     RIGHT * (box.min_x > near.max_x + SIDE_MARGIN));
}

/* Returns how many chunks are near. */
static size_t find_sides(const spf_survey *survey, size_t chunks, const spf_transform *transform,
                         spf_box near, bool with_crossers, uint8_t *sides) {
    spf_box wider = near;
    size_t near_count = 0;
    uint8_t all_sides = 0;
    for (size_t i = 0; i < chunks; i++) {
        spf_box box = spf_transformed_box(transform, survey->chunks[i]);
        sides[i] = sides_beyond(box, near);
        all_sides |= sides[i];
        if (sides[i])
            continue;
        near_count++;
        wider.min_x = SPF_MIN(wider.min_x, box.min_x);
        wider.max_x = SPF_MAX(wider.max_x, box.max_x);
    }
    if (!with_crossers || !(all_sides & (LEFT | RIGHT)))
        return near_count;
    for (size_t i = 0; i < chunks; i++) {
        if (sides[i] && !(sides[i] & (ABOVE | BELOW))) {
            sides[i] = sides_beyond(spf_transformed_box(transform, survey->chunks[i]), wider);
            near_count += !sides[i];
        }
    }
    return near_count;
}

/* Copies the start of each edge that is near, and of each run of far ones. Returns their number. */
static size_t cull_ring(const spf_point *points, size_t start, size_t end, const uint8_t *sides,
                        spf_point *kept) {
    size_t count = 0;
    uint8_t run_sides = 0;
    for (size_t at = start, next; at < end; at = next) {
        size_t chunk = at / SPF_CHUNK_POINTS;
        next = SPF_MIN((chunk + 1) * SPF_CHUNK_POINTS, end);
        run_sides &= sides[chunk];
        if (run_sides)
            continue;
        run_sides = sides[chunk];
        size_t copied = run_sides ? 1 : next - at;
        memcpy(kept + count, points + at, copied * sizeof *kept);
        count += copied;
    }
    return count > 1 ? count : 0;
}

spf_status spf_cull(spf_arena *arena, const spf_shape *shape, const spf_survey *survey,
                    const spf_transform *transform, spf_window window, bool with_crossers, spf_shape *near) {
    *near = *shape;
    spf_box whole = spf_transformed_box(transform, survey->box);
    spf_box box = {window.x, window.y, window.x + window.width, window.y + window.height};
    if (whole.min_x >= box.min_x && whole.max_x <= box.max_x && whole.min_y >= box.min_y &&
        whole.max_y <= box.max_y)
        return SPF_OK;

    size_t chunks = spf_chunk_count(shape), rings = spf_ring_count(shape);
    uint8_t *sides = SPF_NEW(arena, uint8_t, chunks);
    if (!sides)
        return SPF_ERROR_MEMORY;
    size_t near_chunks = find_sides(survey, chunks, transform, box, with_crossers, sides);
    if (near_chunks == chunks)
        return SPF_OK;
    spf_point *points = SPF_NEW(arena, spf_point, near_chunks * SPF_CHUNK_POINTS + chunks + rings);
    size_t *ring_ends = SPF_NEW(arena, size_t, rings);
    if (!points || !ring_ends)
        return SPF_ERROR_MEMORY;
    size_t count = 0;
    for (size_t ring = 0; ring < rings; ring++) {
        count += cull_ring(shape->points, spf_ring_start(shape, ring), spf_ring_end(shape, ring), sides,
                           points + count);
        ring_ends[ring] = count;
    }
    near->points = points;
    near->point_count = count;
    near->ring_ends = ring_ends;
    near->ring_count = rings;
    return SPF_OK;
}
