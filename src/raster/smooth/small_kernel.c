#include "base/simd_doubles.h"
#include "base/simd_lanes.h"
#include "raster/smooth/small.h"

static bool turns_once(const spf_compact *compact, int32_t x, int32_t y) {
    unsigned not_one_way = 0, not_other_way = 0;
    int passes = 0;
    for (size_t at = 0; at < compact->slots - 1 && !(not_one_way && not_other_way); at += LANES) {
        unsigned edges = mask_bits(vi_less(vi_all(0), vi_load(compact->weight + at)));
        vi ya = vi_load(compact->y + at) - y, yb = vi_load(compact->y + at + 1) - y;
        vf forward = vf_from_ints(vi_load(compact->x + at) - x) * vf_from_ints(yb);
        vf backward = vf_from_ints(vi_load(compact->x + at + 1) - x) * vf_from_ints(ya);
        vf doubt = vf_abs(forward) * 0x1p-20f;
        not_one_way |= edges & mask_bits(vf_at_most(forward - backward, doubt));
        not_other_way |= edges & mask_bits(vf_at_most(backward - forward, doubt));
        passes += count_bits(edges & mask_bits(vi_less(ya ^ yb, vi_all(0))));
    }
    return !(not_one_way && not_other_way) && passes == 2;
}

/* Every pair of edges.
 *
 * Walk down an edge's whole line, a hair to its left: the winding number starts at 0 and changes wherever
 * the line is crossed. So each edge is weighed alone, with no carrying and no ties. Which side of the line
 * a vertex is on is found in doubles. The heights of crossings are floats, and a slightly wrong one puts a
 * wrong weight on no more than that sliver of height: under 1/8,000 of a pixel. */

enum { ROOM = SPF_SMALL_SLOTS + SPF_MOST_LANES, HEIGHT_BITS = 24 };

typedef struct crossed_edge {
    _Alignas(64) float sides[ROOM];
    /* A key is a crossing's height and then the crosser's slot, so that no two are equal. The first is the
     * edge's top, and its change is the winding number there. */
    int32_t keys[ROOM], changes[ROOM];
    int32_t count, direction;
    spf_line line;
} crossed_edge;

INLINE void find_sides(crossed_edge *edge, const double *x, const double *y, size_t slots) {
    double x0 = (double)edge->line.x0, y0 = (double)edge->line.y0;
    double dx = (double)(edge->line.x1 - edge->line.x0), dy = (double)(edge->line.y1 - edge->line.y0);
    for (size_t at = 0; at < slots; at += LANES) {
        size_t half = at + LANES / 2;
        vf_store(edge->sides + at,
                 vf_from_doubles((vd_load(x + at) - x0) * dy - (vd_load(y + at) - y0) * dx,
                                 (vd_load(x + half) - x0) * dy - (vd_load(y + half) - y0) * dx));
    }
}

/* Heights lose their last `coarse` bits. Returns how many edges lie along this one, itself included. */
INLINE int find_crossings(crossed_edge *edge, const spf_compact *compact, int coarse, float nearly_on) {
    const int32_t y0 = (int32_t)edge->line.y0, dy = (int32_t)(edge->line.y1 - y0);
    /* Rounding must not turn the next edge's start into a crossing. */
    const vi end = vi_all((dy - (dy >> 21)) >> coarse);
    const float scale = 1.0f / (float)(1 << coarse);
    int32_t count = 1, winding = 0;
    int along = 0;
    for (size_t at = 0; at < compact->slots - 1; at += LANES) {
        vmask present = vi_less(vi_all(0), vi_load(compact->weight + at));
        vf a = vf_load(edge->sides + at), b = vf_load(edge->sides + at + 1);
        vi ya = vi_load(compact->y + at) - y0, yb = vi_load(compact->y + at + 1) - y0;
        vmask level = vi_less(vi_min(ya, yb), vi_all(dy)) & vi_less(vi_all(0), vi_max(ya, yb));
        along +=
            count_bits(mask_bits(present & level & vf_at_most(vf_abs(a) + vf_abs(b), vf_all(nearly_on))));

        vmask from_left = vf_less(a, vf_all(0)), crosses = present & (from_left ^ vf_less(b, vf_all(0)));
        vi y = vi_round((a * vf_from_ints(yb) - b * vf_from_ints(ya)) / (a - b) * scale);
        vmask above = crosses & vi_at_most(y, vi_all(0));
        winding += count_bits(mask_bits(above)) - 2 * count_bits(mask_bits(above & from_left));
        unsigned within = mask_bits((crosses ^ above) & vi_less(y, end));
        vpacking packing = packing_of(within);
        vi_store_packed(edge->keys + count,
                        (vi)((vu)y << SPF_SMALL_SLOT_BITS) | (vi_lane_numbers() + (int32_t)at), packing);
        vi_store_packed(edge->changes + count, vi_select(from_left, vi_all(-1), vi_all(1)), packing);
        count += count_bits(within);
    }
    edge->keys[0] = 0;
    edge->changes[0] = winding;
    edge->count = count;
    return along;
}

/* Each crossing starts a piece. Comparing it with all the others gives its winding number and its end,
 * which is quicker than sorting so few. */
INLINE void add_pieces(const crossed_edge *edge, int coarse, int32_t rule_mask, spf_pieces *pieces) {
    const int32_t y0 = (int32_t)edge->line.y0, y1 = (int32_t)edge->line.y1;
    const vi none = vi_all(((1 << HEIGHT_BITS) + 1) << SPF_SMALL_SLOT_BITS);
    for (int32_t first = 0; first < edge->count; first += LANES) {
        vmask present = mask_first(edge->count - first);
        vi key = vi_keep(present, vi_load(edge->keys + first)), winding = {0}, next = none;
        for (int32_t i = 0; i < edge->count; i++) {
            vi other = vi_all(edge->keys[i]);
            vmask passed = vi_at_most(other, key);
            winding += vi_keep(passed, vi_all(edge->changes[i]));
            next = vi_min(next, vi_select(passed, none, other));
        }
        vmask left_out = vi_equal(winding & rule_mask, vi_all(0));
        vmask right_out = vi_equal((winding + edge->direction) & rule_mask, vi_all(0));
        unsigned boundary = mask_bits(present & (left_out ^ right_out));
        vpacking packing = packing_of(boundary);
        size_t at = pieces->count;
        vi_store(pieces->x0 + at, vi_all((int32_t)edge->line.x0));
        vi_store(pieces->y0 + at, vi_all(y0));
        vi_store(pieces->x1 + at, vi_all((int32_t)edge->line.x1));
        vi_store(pieces->y1 + at, vi_all(y1));
        vi_store_packed(pieces->weight + at, vi_select(left_out, vi_all(1), vi_all(-1)), packing);
        vi_store_packed(pieces->top + at, (key >> SPF_SMALL_SLOT_BITS << coarse) + y0, packing);
        vi_store_packed(pieces->bottom + at, vi_min((next >> SPF_SMALL_SLOT_BITS << coarse) + y0, vi_all(y1)),
                        packing);
        pieces->count += (size_t)count_bits(boundary);
        if (pieces->count >= SPF_PIECE_BUFFER)
            spf_pieces_flush(pieces);
    }
}

static spf_status cut_all_pairs(spf_arena *arena, const spf_compact *compact, spf_rule rule,
                                spf_pieces *pieces) {
    crossed_edge *edges = SPF_NEW(arena, crossed_edge, compact->slots);
    if (!edges)
        return SPF_ERROR_MEMORY;
    _Alignas(64) double x[ROOM], y[ROOM];
    for (size_t at = 0; at < (compact->slots + LANES - 1) / LANES * LANES; at += HALF_LANES) {
        vd_store(x + at, vd_from_ints(compact->x + at));
        vd_store(y + at, vd_from_ints(compact->y + at));
    }
    crossed_edge *end = edges;
    for (size_t slot = 0; slot < compact->slots - 1; slot++) {
        end->direction = spf_edge_direction(compact, slot);
        end->line = spf_edge_line(compact, slot);
        find_sides(end, x, y, compact->slots);
        end += end->direction && compact->weight[slot];
    }
    int coarse = SPF_MAX(compact->extent_bits - HEIGHT_BITS, 0), along = 0;
    float nearly_on = (float)((int64_t)1 << 2 * compact->extent_bits) * 0x1p-30f;
    for (crossed_edge *edge = edges; edge < end; edge++)
        along += find_crossings(edge, compact, coarse, nearly_on);
    if (along > end - edges)
        return SPF_ERROR_LIMIT;
    for (const crossed_edge *edge = edges; edge < end; edge++)
        add_pieces(edge, coarse, rule == SPF_EVENODD ? 1 : -1, pieces);
    return SPF_OK;
}

SPF_DEFINE_KERNELS(spf_small_kernels) = {turns_once, cut_all_pairs};
