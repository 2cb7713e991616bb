/* Testing a box tree's groups, for kernels. */
#ifndef SPF_RASTER_SMOOTH_BOX_VECTORS_H
#define SPF_RASTER_SMOOTH_BOX_VECTORS_H

#include "base/simd_lanes.h"
#include "raster/smooth/box_tree.h"

enum { GROUP = SPF_BOX_GROUP };

INLINE uint32_t groups_of(const spf_box_level *level) {
    return (level->count + GROUP - 1) / GROUP;
}

INLINE spf_int_box box_at(const spf_box_level *level, uint32_t i) {
    return (spf_int_box){level->min_x[i], level->min_y[i], level->max_x[i], level->max_y[i]};
}

typedef struct boxes {
    vi min_x, min_y, max_x, max_y;
} boxes;

INLINE boxes boxes_at(const spf_box_level *level, size_t at) {
    return (boxes){vi_load(level->min_x + at), vi_load(level->min_y + at), vi_load(level->max_x + at),
                   vi_load(level->max_y + at)};
}

INLINE boxes in_every_lane(spf_int_box box) {
    return (boxes){vi_all(box.min_x), vi_all(box.min_y), vi_all(box.max_x), vi_all(box.max_y)};
}

INLINE vmask meet(boxes a, boxes b) {
    return and_at_most(
        and_at_most(and_at_most(vi_at_most(a.min_x, b.max_x), b.min_x, a.max_x), a.min_y, b.max_y), b.min_y,
        a.max_y);
}

/* A bit for each box of the group that shares a point with `box`. */
INLINE unsigned meeting(const spf_box_level *level, uint32_t group, spf_int_box box) {
    unsigned bits = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < GROUP; i += LANES)
        bits |= mask_bits(meet(boxes_at(level, (size_t)group * GROUP + i), in_every_lane(box))) << i;
    return bits;
}

/* Stores the positions of the group's boxes whose bits are set, and returns their number. */
INLINE size_t store_members(uint32_t *to, uint32_t group, unsigned bits) {
    size_t count = 0;
#pragma GCC unroll 4
    for (int lane = 0; lane < GROUP; lane += LANES, bits >>= LANES) {
        vi_store_packed((int32_t *)to + count, vi_lane_numbers() + (int32_t)(group * GROUP) + lane,
                        packing_of(bits & ALL_LANES));
        count += (size_t)count_bits(bits & ALL_LANES);
    }
    return count;
}

#endif
