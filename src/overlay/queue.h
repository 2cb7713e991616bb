/* The crossings ahead of the sweep line, nearest first: a binary heap. */
#ifndef SPF_OVERLAY_QUEUE_H
#define SPF_OVERLAY_QUEUE_H

#include "overlay/crossing.h"

/* items[0] is the nearest. */
typedef SPF_LIST(spf_crossing) spf_queue;

static inline bool spf_queue_precedes(const spf_graph *graph, const spf_crossing *a, const spf_crossing *b) {
    return a->point.x != b->point.x ? a->point.x < b->point.x : spf_crossing_compare(graph, a, b) < 0;
}

static inline void spf_queue_lift(spf_queue *queue, const spf_graph *graph, size_t hole,
                                  const spf_crossing *crossing) {
    for (; hole && spf_queue_precedes(graph, crossing, &queue->items[(hole - 1) / 2]); hole = (hole - 1) / 2)
        queue->items[hole] = queue->items[(hole - 1) / 2];
    queue->items[hole] = *crossing;
}

static inline spf_status spf_queue_push(spf_queue *queue, spf_arena *arena, const spf_graph *graph,
                                        spf_crossing crossing) {
    if (!SPF_RESERVE(arena, *queue, 1))
        return SPF_ERROR_MEMORY;
    spf_queue_lift(queue, graph, queue->count++, &crossing);
    return SPF_OK;
}

static inline spf_crossing spf_queue_pop(spf_queue *queue, const spf_graph *graph) {
    spf_crossing *items = queue->items, nearest = items[0], last = items[--queue->count];
    size_t hole = 0;
    for (size_t child = 1; child < queue->count; hole = child, child = 2 * child + 1) {
        if (child + 1 < queue->count)
            child += spf_queue_precedes(graph, &items[child + 1], &items[child]);
        items[hole] = items[child];
    }
    spf_queue_lift(queue, graph, hole, &last);
    return nearest;
}

#endif
