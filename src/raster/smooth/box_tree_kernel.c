#include "base/simd_lanes.h"
#include "raster/smooth/box_tree.h"

enum { GROUP = SPF_BOX_GROUP, WHOLE_GROUP = (1 << GROUP) - 1, MEETINGS = 256 };

INLINE uint32_t groups_of(const spf_box_level *level) {
    return (level->count + GROUP - 1) / GROUP;
}

INLINE spf_int_box box_at(const spf_box_level *level, uint32_t i) {
    return (spf_int_box){level->min_x[i], level->min_y[i], level->max_x[i], level->max_y[i]};
}

INLINE void store_boxes(const spf_box_level *level, uint32_t at, vmask present, vi min_x, vi min_y, vi max_x,
                        vi max_y) {
    vi_store(level->min_x + at, vi_select(present, min_x, vi_all(INT32_MAX)));
    vi_store(level->min_y + at, vi_select(present, min_y, vi_all(INT32_MAX)));
    vi_store(level->max_x + at, vi_select(present, max_x, vi_all(INT32_MIN)));
    vi_store(level->max_y + at, vi_select(present, max_y, vi_all(INT32_MIN)));
}

INLINE void fill_last_group(const spf_box_level *level) {
    for (uint32_t at = level->count / LANES * LANES; at < groups_of(level) * GROUP; at += LANES)
        store_boxes(level, at, mask_first((int32_t)level->count - (int32_t)at), vi_load(level->min_x + at),
                    vi_load(level->min_y + at), vi_load(level->max_x + at), vi_load(level->max_y + at));
}

/* With `flip` -1, the greatest. */
INLINE int32_t least_of_group(const int32_t *values, int32_t flip) {
    vi least = vi_load(values) ^ flip;
    for (int i = LANES; i < GROUP; i += LANES)
        least = vi_min(least, vi_load(values + i) ^ flip);
    return vi_least(least) ^ flip;
}

static void build_upper_levels(spf_box_tree *tree) {
    for (int height = 1; height <= tree->top; height++) {
        const spf_box_level below = tree->levels[height - 1], level = tree->levels[height];
        for (size_t i = 0; i < level.count; i++) {
            level.min_x[i] = least_of_group(below.min_x + i * GROUP, 0);
            level.min_y[i] = least_of_group(below.min_y + i * GROUP, 0);
            level.max_x[i] = least_of_group(below.max_x + i * GROUP, -1);
            level.max_y[i] = least_of_group(below.max_y + i * GROUP, -1);
        }
        fill_last_group(&level);
    }
}

static void build(spf_box_tree *tree) {
    fill_last_group(&tree->levels[0]);
    build_upper_levels(tree);
}

static void build_on_edges(spf_box_tree *tree, const spf_compact *compact) {
    const spf_box_level level = tree->levels[0];
    const int32_t *x = compact->x, *y = compact->y, *weight = compact->weight;
    for (uint32_t at = 0; at < groups_of(&level) * GROUP; at += LANES) {
        vi xa = vi_load(x + at), xb = vi_load(x + at + 1), ya = vi_load(y + at), yb = vi_load(y + at + 1);
        store_boxes(&level, at, vi_less(vi_all(0), vi_load(weight + at)), vi_min(xa, xb), vi_min(ya, yb),
                    vi_max(xa, xb), vi_max(ya, yb));
    }
    build_upper_levels(tree);
}

/* A bit for each box of the group that shares a point with `box`. */
INLINE unsigned meeting(const spf_box_level *level, uint32_t group, spf_int_box box) {
    unsigned bits = 0;
#pragma GCC unroll 4
    for (uint32_t i = 0; i < GROUP; i += LANES) {
        size_t at = (size_t)group * GROUP + i;
        vmask across = vi_at_most(vi_max(vi_load(level->min_x + at), vi_all(box.min_x)),
                                  vi_min(vi_load(level->max_x + at), vi_all(box.max_x)));
        vmask down = vi_at_most(vi_max(vi_load(level->min_y + at), vi_all(box.min_y)),
                                vi_min(vi_load(level->max_y + at), vi_all(box.max_y)));
        bits |= mask_bits(across & down) << i;
    }
    return bits;
}

/* Hits are noted without a branch, and spelled out as pairs only now and then. */
typedef struct joining {
    spf_arena *arena;
    spf_pairs pairs;
    size_t most;
    struct {
        uint32_t box, group, bits;
    } meetings[MEETINGS + GROUP];
} joining;

static spf_status spell_out(joining *j, size_t count) {
    if (!SPF_RESERVE(j->arena, j->pairs, count * GROUP + 1))
        return SPF_ERROR_MEMORY;
    spf_pair *pair = j->pairs.items + j->pairs.count;
    /* A round takes one bit from each, so that no loop's length is a surprise. */
    while (count) {
        size_t left = 0;
        for (size_t i = 0; i < count; i++) {
            uint32_t box = j->meetings[i].box, group = j->meetings[i].group, bits = j->meetings[i].bits;
            *pair++ = (spf_pair){box, group * GROUP + (uint32_t)__builtin_ctz(bits)};
            j->meetings[left].box = box;
            j->meetings[left].group = group;
            j->meetings[left].bits = bits &= bits - 1;
            left += bits != 0;
        }
        count = left;
    }
    j->pairs.count = (size_t)(pair - j->pairs.items);
    return j->pairs.count > j->most ? SPF_ERROR_LIMIT : SPF_OK;
}

INLINE size_t note(joining *j, size_t count, uint32_t box, uint32_t group, unsigned bits) {
    j->meetings[count].box = box;
    j->meetings[count].group = group;
    j->meetings[count].bits = bits;
    return count + (bits != 0);
}

/* `gap` is the least difference in position that makes a pair. */
INLINE size_t join_within(joining *j, size_t count, const spf_box_level *level, uint32_t group,
                          uint32_t gap) {
    uint32_t first = group * GROUP, size = SPF_MIN(level->count - first, GROUP);
    for (uint32_t i = 0; i + gap < size; i++)
        count = note(j, count, first + i, group,
                     meeting(level, group, box_at(level, first + i)) & WHOLE_GROUP << (i + gap));
    return count;
}

/* `candidates` are the boxes of the first group that are worth trying. */
INLINE size_t join_between(joining *j, size_t count, const spf_box_level *level, spf_pair groups,
                           unsigned candidates, uint32_t gap) {
    for (; candidates; candidates &= candidates - 1) {
        uint32_t box = groups.first * GROUP + (uint32_t)__builtin_ctz(candidates);
        unsigned too_near = groups.second * GROUP - box < gap;
        count =
            note(j, count, box, groups.second, meeting(level, groups.second, box_at(level, box)) & ~too_near);
    }
    return count;
}

INLINE spf_status make_room(joining *j, size_t *count) {
    if (*count < MEETINGS)
        return SPF_OK;
    SPF_TRY(spell_out(j, *count));
    *count = 0;
    return SPF_OK;
}

/* Replaces the pairs of the level above with this level's. */
static spf_status join_level(joining *j, const spf_box_tree *tree, int height) {
    const spf_box_level level = tree->levels[height];
    const spf_pairs above = j->pairs;
    j->pairs = (spf_pairs){0};
    uint32_t gap = height ? 1 : 2;
    size_t count = 0;
    for (uint32_t group = 0; group < groups_of(&level); group++) {
        count = join_within(j, count, &level, group, gap);
        SPF_TRY(make_room(j, &count));
        for (uint32_t later = group + 1; height == tree->top && later < groups_of(&level); later++) {
            count = join_between(j, count, &level, (spf_pair){group, later}, WHOLE_GROUP, gap);
            SPF_TRY(make_room(j, &count));
        }
    }
    for (size_t i = 0; i < above.count; i++) {
        spf_pair groups = above.items[i];
        unsigned candidates = meeting(&level, groups.first, box_at(&tree->levels[height + 1], groups.second));
        count = join_between(j, count, &level, groups, candidates, gap);
        SPF_TRY(make_room(j, &count));
    }
    return spell_out(j, count);
}

static spf_status join(spf_arena *arena, const spf_box_tree *tree, size_t most, spf_pairs *pairs) {
    joining j;
    j.arena = arena;
    j.pairs = (spf_pairs){0};
    for (int height = tree->top; height >= 0; height--) {
        /* A pair of groups costs as much as many pairs of boxes, whatever comes of it. */
        j.most = height ? most / 8 + (size_t)SPF_MOST_TOP_BOXES * SPF_MOST_TOP_BOXES : most;
        SPF_TRY(join_level(&j, tree, height));
    }
    *pairs = j.pairs;
    return SPF_OK;
}

static spf_status search(spf_arena *arena, const spf_box_tree *tree, spf_int_box box, spf_indices *found) {
    /* Level by level in one list: the groups to look in, then the boxes found in them. */
    found->count = 0;
    if (!SPF_RESERVE(arena, *found, GROUP))
        return SPF_ERROR_MEMORY;
    for (; found->count < groups_of(&tree->levels[tree->top]); found->count++)
        found->items[found->count] = (uint32_t)found->count;
    size_t start = 0;
    for (int height = tree->top; height >= 0; height--) {
        size_t end = found->count;
        if (!SPF_RESERVE(arena, *found, (end - start + 1) * GROUP))
            return SPF_ERROR_MEMORY;
        uint32_t *items = found->items, *next = items + end;
        for (size_t i = start; i < end; i++) {
            uint32_t group = items[i];
            unsigned bits = meeting(&tree->levels[height], group, box);
#pragma GCC unroll 4
            for (int lane = 0; lane < GROUP; lane += LANES, bits >>= LANES) {
                vi_store_packed((int32_t *)next, vi_lane_numbers() + (int32_t)(group * GROUP) + lane,
                                packing_of(bits & ALL_LANES));
                next += count_bits(bits & ALL_LANES);
            }
        }
        start = end;
        found->count = (size_t)(next - items);
    }
    found->count -= start;
    memmove(found->items, found->items + start, found->count * sizeof *found->items);
    return SPF_OK;
}

SPF_DEFINE_KERNELS(spf_box_tree_kernels) = {build, build_on_edges, join, search};
