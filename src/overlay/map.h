/* The result of a sweep as a planar map: the pieces of edge that bound something, and the faces between. */
#ifndef SPF_OVERLAY_MAP_H
#define SPF_OVERLAY_MAP_H

#include "overlay/job.h"

/* What a map shows: one of spf_operation, or this. */
enum { SPF_LAYERS = SPF_XOR + 1 };

/* A shape that begins (1) or ends (-1) above a piece. An operation's result is shape 0. */
typedef struct spf_change {
    uint32_t shape;
    int32_t step;
} spf_change;

/* A piece has two halves, each with its face on its left. Half 2i runs along piece i from left to right
 * and so has the face above; half 2i + 1 runs back. */
typedef struct spf_half {
    uint32_t origin; /* A point. */

    uint32_t face;
} spf_half;

typedef struct spf_piece {
    spf_half halves[2];
    uint32_t first_change, change_count; /* In the order of their shapes. */
} spf_piece;

/* The sweep may open several parts of a face before it finds that they join. */
typedef struct spf_part {
    uint32_t face;  /* The first part of its face. (During the sweep: any earlier part, or itself.) */
    uint32_t floor; /* The piece that it opened above. For a first part, that is on the face's shell. */
    uint32_t depth; /* 0 where the result has nothing. */
} spf_part;

typedef struct spf_map {
    SPF_LIST(spf_point) points;
    SPF_LIST(spf_piece) pieces;
    /* For each half, the one that follows it round its face. They lie apart so that more fit in the cache. */
    SPF_LIST(uint32_t) links;
    SPF_LIST(spf_change) changes;
    SPF_LIST(spf_part) parts; /* Part 0 is the outside. */
    size_t shape_count;
    /* How many points had to be rounded. If none had, the map is exact, and so its faces are valid. */
    size_t rounded;
} spf_map;

/* On failure, `map` is unchanged. */
spf_status spf_map_build(spf_job *job, spf_arena *arena, const spf_graph *graph, int subject, spf_map *map);

/* Fills an empty graph with the outline of each of the map's shapes. */
spf_status spf_map_outlines(const spf_map *map, spf_graph *graph);

static inline spf_half *spf_map_half(const spf_map *map, uint32_t half) {
    return &map->pieces.items[half / 2].halves[half % 2];
}

static inline uint32_t spf_map_face(const spf_map *map, uint32_t half) {
    return map->parts.items[spf_map_half(map, half)->face].face;
}

#endif
