#include "raster/batch/density.h"

#include "base/minmax.h"
#include "base/sort.h"
#include "raster/smooth/box_tree.h"

#include <spanfill/burn.h>

#include <string.h>

enum {
    FEWEST_EDGES = 6325, /* Fewer cannot make SPF_MAX_CROSSINGS pairs. */
    SCALE = 1 << 30,
    /* With no more pairs of meeting chunks than this for each, crossings are linear in the vertices. */
    CALM_PAIRS_A_CHUNK = 8,
    /* A rough count finds about half of the crossings, and a fine one nearly all. */
    ROUGH_SLABS = 4,
    FINE_SLABS = 64
};

typedef struct frame {
    spf_point half_origin, scale; /* Halving keeps the widest box finite. */
} frame;

static frame frame_of(spf_box box) {
    spf_point half = {box.min_x / 2, box.min_y / 2};
    return (frame){
        half,
        {SCALE / SPF_MAX(box.max_x / 2 - half.x, 1e-290), SCALE / SPF_MAX(box.max_y / 2 - half.y, 1e-290)}};
}

static spf_point framed(const frame *f, double x, double y) {
    return (spf_point){(x / 2 - f->half_origin.x) * f->scale.x, (y / 2 - f->half_origin.y) * f->scale.y};
}

static spf_status chunks_are_calm(spf_arena *scratch, spf_isa isa, const frame *f, const spf_survey *survey,
                                  size_t chunks, bool *calm) {
    spf_box_tree tree;
    SPF_TRY(spf_box_tree_reserve(scratch, chunks, &tree));
    for (size_t i = 0; i < chunks; i++) {
        spf_point low = framed(f, survey->chunks[i].min_x, survey->chunks[i].min_y);
        spf_point high = framed(f, survey->chunks[i].max_x, survey->chunks[i].max_y);
        tree.levels[0].min_x[i] = (int32_t)low.x;
        tree.levels[0].min_y[i] = (int32_t)low.y;
        tree.levels[0].max_x[i] = (int32_t)high.x;
        tree.levels[0].max_y[i] = (int32_t)high.y;
    }
    const spf_box_tree_kernels *kernels = spf_box_tree_kernels_for(isa);
    kernels->build(&tree);
    spf_pairs pairs;
    spf_status status = kernels->join(scratch, &tree, CALM_PAIRS_A_CHUNK * chunks, &pairs);
    *calm = status == SPF_OK;
    return status == SPF_ERROR_LIMIT ? SPF_OK : status;
}

typedef struct ranked_edge {
    spf_point top, bottom;
    size_t top_rank, bottom_rank; /* Among the heights of all vertices. */
} ranked_edge;

typedef struct census {
    spf_arena *scratch;
    ranked_edge *edges;
    spf_keyed *heights; /* Of the vertices, sorted. */
    size_t count;
    size_t *spanning; /* The edges that span the slab in hand. */
    spf_keyed *order;
    int64_t *ends, *spare;
} census;

static spf_status rank_edges(census *c, const spf_shape *shape, const frame *f, size_t *ranks) {
    for (size_t i = 0; i < c->count; i++)
        c->heights[i] = (spf_keyed){(int64_t)framed(f, shape->points[i].x, shape->points[i].y).y, i};
    SPF_TRY(spf_sort_keyed(c->scratch, c->heights, c->count));
    for (size_t i = 0, rank = 0; i < c->count; i++) {
        rank = c->heights[i].key == c->heights[rank].key ? rank : i;
        ranks[c->heights[i].index] = rank;
    }
    for (size_t ring = 0; ring < spf_ring_count(shape); ring++) {
        size_t start = spf_ring_start(shape, ring), end = spf_ring_end(shape, ring);
        for (size_t i = start; i < end; i++) {
            size_t next = i + 1 < end ? i + 1 : start, top = ranks[i] < ranks[next] ? i : next,
                   bottom = i + next - top;
            c->edges[i] = (ranked_edge){framed(f, shape->points[top].x, shape->points[top].y),
                                        framed(f, shape->points[bottom].x, shape->points[bottom].y),
                                        ranks[top], ranks[bottom]};
        }
    }
    return SPF_OK;
}

/* Sorts by merging, and counts the pairs that were out of order. */
static uint64_t count_inversions(int64_t *values, int64_t *spare, size_t count) {
    uint64_t inversions = 0;
    for (size_t run = 1; run < count; run *= 2) {
        for (size_t start = 0; start < count; start += 2 * run) {
            size_t middle = SPF_MIN(start + run, count), end = SPF_MIN(middle + run, count);
            size_t left = start, right = middle, out = start;
            while (left < middle && right < end) {
                bool inverted = values[right] < values[left];
                inversions += inverted * (middle - left);
                spare[out++] = values[inverted ? right : left];
                right += inverted;
                left += !inverted;
            }
            memcpy(spare + out, values + left, (middle - left) * sizeof *spare);
            memcpy(spare + right, values + right, (end - right) * sizeof *spare);
        }
        int64_t *sorted = spare;
        spare = values;
        values = sorted;
    }
    return inversions;
}

static int64_t x_at(const ranked_edge *edge, double y) {
    double along = (y - edge->top.y) / (edge->bottom.y - edge->top.y);
    return (int64_t)(edge->top.x + SPF_CLAMP(along, 0, 1) * (edge->bottom.x - edge->top.x));
}

/* Edges that span a slab cross in it if their order at its bottom is not that at its top. */
static spf_status count_in_slab(const census *c, size_t spanning, double top, double bottom,
                                uint64_t *crossings) {
    for (size_t i = 0; i < spanning; i++) {
        const ranked_edge *edge = &c->edges[c->spanning[i]];
        c->order[i] = (spf_keyed){x_at(edge, top) << 32 | x_at(edge, bottom), 0};
    }
    SPF_TRY(spf_sort_keyed(c->scratch, c->order, spanning));
    size_t distinct = 0;
    for (size_t i = 0; i < spanning; i++)
        if (!i || c->order[i].key != c->order[i - 1].key)
            c->ends[distinct++] = c->order[i].key & UINT32_MAX;
    *crossings += count_inversions(c->ends, c->spare, distinct);
    return SPF_OK;
}

/* Counts no crossing twice, and most of them once: slabs are thin enough that a usual edge spans several. */
static spf_status count_crossings(const census *c, size_t slabs_an_edge, uint64_t *crossings) {
    *crossings = 0;
    uint64_t spanned = 0;
    for (size_t i = 0; i < c->count; i++)
        spanned += c->edges[i].bottom_rank - c->edges[i].top_rank;
    size_t thickness = (size_t)(spanned / c->count / slabs_an_edge) + 1;
    for (size_t i = 0; i < c->count; i++)
        c->order[i] = (spf_keyed){(int64_t)c->edges[i].top_rank, i};
    SPF_TRY(spf_sort_keyed(c->scratch, c->order, c->count));
    for (size_t i = 0; i < c->count; i++)
        c->spanning[i] = c->order[i].index;

    size_t spanning = 0, next = 0;
    for (size_t top = 0; top + thickness < c->count && *crossings <= SPF_MAX_CROSSINGS; top += thickness) {
        int64_t top_y = c->heights[top].key, bottom_y = c->heights[top + thickness].key;
        if (top_y == bottom_y)
            continue;
        for (; next < c->count && c->edges[c->spanning[next]].top_rank <= top; next++)
            c->spanning[spanning++] = c->spanning[next];
        size_t kept = 0;
        for (size_t i = 0; i < spanning; i++)
            if (c->heights[c->edges[c->spanning[i]].bottom_rank].key >= bottom_y)
                c->spanning[kept++] = c->spanning[i];
        spanning = kept;
        SPF_TRY(count_in_slab(c, spanning, (double)top_y, (double)bottom_y, crossings));
    }
    return SPF_OK;
}

static spf_status judge(spf_arena *scratch, spf_isa isa, const spf_shape *shape, const spf_survey *survey,
                        bool *dense) {
    frame f = frame_of(survey->box);
    bool calm;
    SPF_TRY(chunks_are_calm(scratch, isa, &f, survey, spf_chunk_count(shape), &calm));
    if (calm)
        return SPF_OK;
    size_t count = shape->point_count;
    census c = {scratch,
                SPF_NEW(scratch, ranked_edge, count),
                SPF_NEW(scratch, spf_keyed, count),
                count,
                SPF_NEW(scratch, size_t, count),
                SPF_NEW(scratch, spf_keyed, count),
                SPF_NEW(scratch, int64_t, count),
                SPF_NEW(scratch, int64_t, count)};
    if (!c.edges || !c.heights || !c.spanning || !c.order || !c.ends || !c.spare)
        return SPF_ERROR_MEMORY;
    SPF_TRY(rank_edges(&c, shape, &f, c.spanning));
    uint64_t crossings;
    SPF_TRY(count_crossings(&c, ROUGH_SLABS, &crossings));
    if (crossings > SPF_MAX_CROSSINGS / 4 && crossings <= SPF_MAX_CROSSINGS)
        SPF_TRY(count_crossings(&c, FINE_SLABS, &crossings));
    *dense = crossings > SPF_MAX_CROSSINGS;
    return SPF_OK;
}

spf_status spf_judge_density(spf_arena *scratch, spf_isa isa, const spf_shape *shape,
                             const spf_survey *survey, bool *dense) {
    *dense = false;
    if (shape->point_count < FEWEST_EDGES)
        return SPF_OK;
    spf_arena_mark mark = spf_arena_save(scratch);
    spf_status status = judge(scratch, isa, shape, survey, dense);
    spf_arena_restore(scratch, mark);
    return status;
}
