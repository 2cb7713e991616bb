#include "raster/sweep/order.h"

#include <stddef.h>

static spf_slot **link_to(spf_order *order, const spf_slot *slot) {
    return slot->parent ? &slot->parent->children[slot->parent->children[SPF_RIGHT] == slot] : &order->root;
}

static void rotate_up(spf_order *order, spf_slot *slot) {
    spf_slot *parent = slot->parent;
    int side = parent->children[SPF_RIGHT] == slot;
    spf_slot *inner = slot->children[!side];
    *link_to(order, parent) = slot;
    slot->parent = parent->parent;
    slot->children[!side] = parent;
    parent->parent = slot;
    parent->children[side] = inner;
    if (inner)
        inner->parent = parent;
}

void spf_order_insert(spf_order *order, spf_slot *slot, spf_slot *parent, int side) {
    order->random = order->random * 1664525u + 1013904223u;
    *slot = (spf_slot){.strand = slot->strand, .parent = parent, .priority = order->random};
    if (!parent) {
        order->root = slot;
        return;
    }
    spf_slot *beyond = parent->neighbours[side];
    slot->neighbours[side] = beyond;
    slot->neighbours[!side] = parent;
    parent->neighbours[side] = parent->children[side] = slot;
    if (beyond)
        beyond->neighbours[!side] = slot;
    while (slot->parent && slot->parent->priority < slot->priority)
        rotate_up(order, slot);
}

void spf_order_remove(spf_order *order, spf_slot *slot) {
    spf_slot **children = slot->children;
    while (children[SPF_LEFT] && children[SPF_RIGHT])
        rotate_up(order, children[children[SPF_RIGHT]->priority > children[SPF_LEFT]->priority]);
    spf_slot *only = children[SPF_LEFT] ? children[SPF_LEFT] : children[SPF_RIGHT];
    *link_to(order, slot) = only;
    if (only)
        only->parent = slot->parent;
    for (int side = SPF_LEFT; side <= SPF_RIGHT; side++)
        if (slot->neighbours[side])
            slot->neighbours[side]->neighbours[!side] = slot->neighbours[!side];
}
