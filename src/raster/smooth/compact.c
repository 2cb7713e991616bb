#include "raster/smooth/compact.h"

#include "geometry/transform.h"

#include <string.h>

typedef struct scaling {
    const spf_transform *transform;
    spf_point corner;
    double scale;
} scaling;

static inline __attribute__((always_inline)) size_t snap_ring(scaling by, const spf_point *points,
                                                              size_t count, int32_t *x, int32_t *y) {
    size_t kept = 0;
    int32_t last_x = -1, last_y = -1;
    for (size_t i = 0; i < count; i++) {
        spf_point point = spf_transformed(by.transform, points[i]);
        int32_t next_x = (int32_t)lrint((point.x - by.corner.x) * by.scale);
        int32_t next_y = (int32_t)lrint((point.y - by.corner.y) * by.scale);
        x[kept] = next_x;
        y[kept] = next_y;
        kept += ((next_x ^ last_x) | (next_y ^ last_y)) != 0;
        last_x = next_x;
        last_y = next_y;
    }
    return kept && last_x == x[0] && last_y == y[0] ? kept - 1 : kept;
}

spf_status spf_compact_snap(spf_arena *arena, const spf_shape *shape, const spf_transform *transform,
                            const spf_placed *placed, int most_shift, spf_compact *compact) {
    size_t rings = spf_ring_count(shape);
    size_t room = (shape->point_count + rings + 2 * (size_t)SPF_MOST_LANES) & ~(size_t)(SPF_MOST_LANES - 1);
    int32_t *x = spf_arena_take(arena, room, 3 * sizeof *x);
    size_t *ring_ends = SPF_NEW(arena, size_t, rings);
    if (!x || !ring_ends)
        return SPF_ERROR_MEMORY;
    int32_t *y = x + room, *weight = y + room;
    int pixel_bits = 31 - __builtin_clz(2 * (uint32_t)spf_placed_extent(placed) - 1);
    int shift = SPF_MIN(most_shift, SPF_COMPACT_BITS - pixel_bits);
    scaling by = {transform, {placed->left, placed->top}, 1 << shift};

    static const int32_t ones[SPF_MOST_LANES] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    for (size_t i = 0; i < room; i += SPF_MOST_LANES)
        memcpy(weight + i, ones, sizeof ones);
    size_t slots = 0, full_rings = 0;
    for (size_t ring = 0, start = 0, end; ring < rings; ring++, start = end) {
        end = spf_ring_end(shape, ring);
        const spf_point *points = shape->points + start;
        size_t edges = transform ? snap_ring(by, points, end - start, x + slots, y + slots)
                                 : snap_ring((scaling){NULL, by.corner, by.scale}, points, end - start,
                                             x + slots, y + slots);
        if (edges >= 3) {
            x[slots + edges] = x[slots];
            y[slots + edges] = y[slots];
            weight[slots + edges] = 0;
            slots += edges + 1;
            full_rings++;
        }
        ring_ends[ring] = slots;
    }
    memset(x + slots, 0, SPF_MOST_LANES * sizeof *x);
    memset(y + slots, 0, SPF_MOST_LANES * sizeof *y);
    memset(weight + slots, 0, SPF_MOST_LANES * sizeof *weight);
    *compact = (spf_compact){x, y, weight, slots, ring_ends, rings, full_rings, shift, pixel_bits + shift};
    return SPF_OK;
}
