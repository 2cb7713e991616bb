/* A distribution sort: vertices are dealt into as many buckets as there are vertices, crowded buckets
 * are dealt again over their own range, and one insertion sort finishes all the small ones. */
#include "overlay/vertices.h"

#include <string.h>

enum { SMALL_BUCKET = 16 };

typedef struct run {
    uint32_t start, count;
} run;

typedef struct sorter {
    spf_vertex *sorted, *spare;
    uint32_t *buckets, *offsets;
    run *crowded;
    size_t crowded_count;
} sorter;

/* Chooses a bucket for each vertex by x, or by y if all x are equal. False if they are all one point. */
static bool choose_buckets(const spf_vertex *items, uint32_t count, uint32_t *buckets) {
    spf_point low = items[0].point, high = low;
    for (uint32_t i = 1; i < count; i++) {
        spf_point point = items[i].point;
        low = (spf_point){spf_lesser(low.x, point.x), spf_lesser(low.y, point.y)};
        high = (spf_point){spf_greater(high.x, point.x), spf_greater(high.y, point.y)};
    }
    if (spf_same_point(low, high))
        return false;
    bool by_x = low.x < high.x;
    double least = by_x ? low.x : low.y, most = by_x ? high.x : high.y;
    /* Keeps the range, and its reciprocal, finite. */
    double unit = most - least > 0x1p900 ? 0x1p-200 : most - least < 0x1p-900 ? 0x1p200 : 1;
    double scale = (count - 0.5) / (most * unit - least * unit);
    for (uint32_t i = 0; i < count; i++)
        buckets[i] = (uint32_t)(((by_x ? items[i].point.x : items[i].point.y) * unit - least * unit) * scale);
    return true;
}

/* Moves a run from `spare` to its place in `sorted`. */
static void deal(sorter *sort, run part) {
    spf_vertex *into = sort->sorted + part.start;
    if (!choose_buckets(sort->spare, part.count, sort->buckets)) {
        memcpy(into, sort->spare, part.count * sizeof *into);
        return;
    }
    memset(sort->offsets, 0, part.count * sizeof *sort->offsets);
    for (uint32_t i = 0; i < part.count; i++)
        sort->offsets[sort->buckets[i]]++;
    for (uint32_t bucket = 0, offset = 0; bucket < part.count; bucket++) {
        uint32_t size = sort->offsets[bucket];
        if (size > SMALL_BUCKET)
            sort->crowded[sort->crowded_count++] = (run){part.start + offset, size};
        sort->offsets[bucket] = offset;
        offset += size;
    }
    for (uint32_t i = 0; i < part.count; i++)
        into[sort->offsets[sort->buckets[i]]++] = sort->spare[i];
}

static void insertion_sort(spf_vertex *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        if (!spf_point_precedes(items[i].point, items[i - 1].point))
            continue;
        spf_vertex moving = items[i];
        size_t place = i;
        for (; place && spf_point_precedes(moving.point, items[place - 1].point); place--)
            items[place] = items[place - 1];
        items[place] = moving;
    }
}

/* Fills `items` with the points that have an edge, and returns how many there are. */
static uint32_t attach_edges(const spf_graph *graph, spf_vertex *items, uint32_t *next_leaving) {
    for (size_t i = 0; i < graph->points.count; i++)
        items[i] = (spf_vertex){graph->points.items[i], SPF_NONE, SPF_NONE};
    for (uint32_t i = (uint32_t)graph->edges.count; i--;) {
        spf_edge edge = graph->edges.items[i];
        next_leaving[i] = items[edge.left].leaving;
        items[edge.left].leaving = items[edge.right].arriving = i;
    }
    uint32_t count = (uint32_t)graph->points.count;
    for (uint32_t i = count; i--;)
        if (items[i].leaving == SPF_NONE && items[i].arriving == SPF_NONE)
            items[i] = items[--count];
    return count;
}

spf_status spf_vertices_sort(spf_arena *arena, const spf_graph *graph, spf_vertices *vertices) {
    size_t most = graph->points.count;
    vertices->items = SPF_NEW(arena, spf_vertex, most + 1);
    vertices->next_leaving = SPF_NEW(arena, uint32_t, graph->edges.count);
    spf_arena_mark mark = spf_arena_save(arena);
    sorter sort = {vertices->items, SPF_NEW(arena, spf_vertex, most), SPF_NEW(arena, uint32_t, most),
                   SPF_NEW(arena, uint32_t, most), SPF_NEW(arena, run, most / SMALL_BUCKET + 1)};
    if (!sort.sorted || !vertices->next_leaving || !sort.spare || !sort.buckets || !sort.offsets ||
        !sort.crowded)
        return SPF_ERROR_MEMORY;

    uint32_t count = attach_edges(graph, sort.spare, vertices->next_leaving);
    if (count)
        deal(&sort, (run){0, count});
    while (sort.crowded_count) {
        run part = sort.crowded[--sort.crowded_count];
        memcpy(sort.spare, sort.sorted + part.start, part.count * sizeof *sort.spare);
        deal(&sort, part);
    }
    insertion_sort(sort.sorted, count);
    vertices->items[count] = (spf_vertex){{INFINITY, INFINITY}, SPF_NONE, SPF_NONE};
    vertices->count = count;
    spf_arena_restore(arena, mark);
    return SPF_OK;
}
