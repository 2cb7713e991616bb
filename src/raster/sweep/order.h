/* The sweep line's slots from left to right: a linked list for neighbours, and a treap for searching. */
#ifndef SPF_RASTER_SWEEP_ORDER_H
#define SPF_RASTER_SWEEP_ORDER_H

#include <stdint.h>

enum { SPF_LEFT, SPF_RIGHT };

typedef struct spf_slot spf_slot;
struct spf_slot {
    struct spf_strand *strand;
    spf_slot *neighbours[2], *children[2], *parent;
    uint32_t priority;
};

typedef struct spf_order {
    spf_slot *root;
    uint32_t random;
} spf_order;

/* Makes `slot` the missing child on that side of `parent`, or the first slot if `parent` is NULL. */
void spf_order_insert(spf_order *order, spf_slot *slot, spf_slot *parent, int side);

void spf_order_remove(spf_order *order, spf_slot *slot);

#endif
