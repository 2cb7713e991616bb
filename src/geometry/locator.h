/* A locator is a k-d tree of cells. A cell keeps the edges that pass through it, and the winding number of
 * their polygons at its lowest corner. Walking from that corner to a point, and counting the edges crossed,
 * gives the winding number at the point. A polygon that covers a whole cell hides all earlier ones there.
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

/* One block with all its arrays. With `north_up`, every y in it is negated. */
struct spf_locator {
    spf_allocator allocator;
    bool north_up;
    spf_box box;
    const spf_segment *segments;
    const spf_cell *cells; /* The root is first. */
    const spf_leaf *leaves;
    const spf_share *shares;
    const uint32_t *edges; /* Segments, by their positions. */
};

/* What the winding number gains from an edge, on a walk from `start` along y and then along x to `end`. */
static inline int spf_winding_gain(const spf_segment *edge, spf_point start, spf_point end) {
    spf_point a = edge->from, b = edge->to, turn = {start.x, end.y};
    bool spans_first = (a.x > start.x) != (b.x > start.x), spans_second = (a.y > end.y) != (b.y > end.y);
    if (!(spans_first | spans_second))
        return 0;
    return spf_lies_left(a, b, spans_second ? end : turn) - spf_lies_left(a, b, spans_first ? start : turn);
}

#endif
