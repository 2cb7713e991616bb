/* A graph's points in the order of the sweep. */
#ifndef SPF_OVERLAY_VERTICES_H
#define SPF_OVERLAY_VERTICES_H

#include "overlay/graph.h"

typedef struct spf_vertex {
    spf_point point;
    uint32_t leaving;  /* The first edge that starts here, or SPF_NONE. */
    uint32_t arriving; /* Any edge that ends here, or SPF_NONE. */
} spf_vertex;

typedef struct spf_vertices {
    /* By x and then y, followed by one at infinity. Several may lie at one place; each has an edge. */
    spf_vertex *items;
    size_t count;
    uint32_t *next_leaving; /* For each edge: the next that starts at the same vertex, or SPF_NONE. */
} spf_vertices;

spf_status spf_vertices_sort(spf_arena *arena, const spf_graph *graph, spf_vertices *vertices);

#endif
