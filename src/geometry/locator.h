/* A locator is a k-d tree of cells. A cell keeps the edges that pass through it, and the winding number of
 * their polygons at its lowest corner. Walking from that corner to a point, and counting the edges crossed,
 * gives the winding number at the point. A polygon that covers a whole cell hides all earlier ones there.
 *
 * In front of the tree lies a grid, whose squares know the answer if no edge is near them.
 *
 * Every point of a walk is moved by the tie rule's hairs, so it is never on an edge or on a cell's border. */
#ifndef SPF_GEOMETRY_LOCATOR_H
#define SPF_GEOMETRY_LOCATOR_H

#include <spanfill/geometry.h>

#include "geometry/predicates.h"

typedef struct spf_segment {
    spf_point from, to;
} spf_segment;

/* What a cell holds of one polygon. Later polygons come first. */
typedef struct spf_share {
    uint32_t shape;
    uint32_t edge_count; /* Its edges follow those of the share before. */
    int32_t winding;     /* At the cell's lowest corner. */
    spf_rule rule;
} spf_share;

typedef struct spf_leaf {
    spf_point corner;
    uint32_t first_share, share_count, first_edge;
    int32_t background; /* The shape that holds what no share does, or -1. */
} spf_leaf;

enum { SPF_SPLIT_X, SPF_SPLIT_Y, SPF_LEAF };

typedef struct spf_cell {
    double split;   /* The second child holds this coordinate and all beyond. */
    uint32_t index; /* Of the first child, or of the leaf. */
    uint32_t kind;
} spf_cell;

enum { SPF_ASK_THE_TREE = -2 };

typedef struct spf_locator_grid {
    uint32_t columns, rows;
    spf_point scale;  /* Squares to a unit. */
    int32_t *answers; /* A shape, -1, or SPF_ASK_THE_TREE. */
} spf_locator_grid;

/* One block with all its arrays. With `north_up`, every y in it is negated. */
struct spf_locator {
    spf_allocator allocator;
    bool north_up;
    spf_box box;
    spf_locator_grid grid;
    const spf_segment *segments;
    const spf_cell *cells; /* The root is first. */
    const spf_leaf *leaves;
    const spf_share *shares;
    const uint32_t *edges; /* Segments, by their positions. */
};

/* The grid's column or row at a distance from the box's low side. It never falls as the distance grows. */
static inline uint32_t spf_grid_line(double distance, double scale, uint32_t count) {
    return (uint32_t)spf_lesser(distance * scale, count - 1);
}

/* Chooses a grid's size, and leaves `answers` to be set. */
spf_locator_grid spf_locator_plan_grid(spf_box box, size_t segment_count);

/* Sets the answers, once the tree is complete. */
void spf_locator_fill_grid(spf_locator *locator, size_t segment_count);

/* The answer for a point within the box. */
int32_t spf_locator_ask_tree(const spf_locator *locator, spf_point point);

/* What the winding number gains from an edge, on a walk from `start` along y and then along x to `end`. */
static inline int spf_winding_gain(const spf_segment *edge, spf_point start, spf_point end) {
    spf_point a = edge->from, b = edge->to, turn = {start.x, end.y};
    bool spans_first = (a.x > start.x) != (b.x > start.x), spans_second = (a.y > end.y) != (b.y > end.y);
    if (!(spans_first | spans_second))
        return 0;
    return spf_lies_left(a, b, spans_second ? end : turn) - spf_lies_left(a, b, spans_first ? start : turn);
}

#endif
