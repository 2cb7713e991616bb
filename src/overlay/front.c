#include "overlay/front.h"

enum { SLOTS_PER_BATCH = 16 };

void spf_front_init(spf_front *front, spf_arena *arena) {
    front->arena = arena;
    front->bottom = (spf_slot){.strand = {.min_y = -INFINITY, .max_y = -INFINITY}, .up = &front->top};
    front->top = (spf_slot){.strand = {.min_y = INFINITY, .max_y = INFINITY}, .down = &front->bottom};
    front->root = front->spare = NULL;
    front->random = 1;
}

static spf_slot **link_to(spf_front *front, const spf_slot *slot) {
    spf_slot *parent = slot->parent;
    return parent ? &parent->children[parent->children[1] == slot] : &front->root;
}

static void rotate_up(spf_front *front, spf_slot *slot) {
    spf_slot *parent = slot->parent;
    int side = parent->children[1] == slot;
    spf_slot *inner = slot->children[!side];
    *link_to(front, parent) = slot;
    slot->parent = parent->parent;
    slot->children[!side] = parent;
    parent->parent = slot;
    parent->children[side] = inner;
    if (inner)
        inner->parent = parent;
}

static spf_slot *take_slot(spf_front *front) {
    if (!front->spare) {
        spf_slot *batch = SPF_NEW(front->arena, spf_slot, SLOTS_PER_BATCH);
        if (!batch)
            return NULL;
        for (int i = 0; i < SLOTS_PER_BATCH; i++)
            batch[i].up = i + 1 < SLOTS_PER_BATCH ? &batch[i + 1] : NULL;
        front->spare = batch;
    }
    spf_slot *slot = front->spare;
    front->spare = slot->up;
    return slot;
}

spf_slot *spf_front_insert(spf_front *front, spf_slot *below) {
    spf_slot *slot = take_slot(front), *above = below->up;
    if (!slot)
        return NULL;
    slot->down = below;
    slot->up = above;
    below->up = above->down = slot;

    /* Of two neighbours in a search tree, one has a free link that faces the other. */
    slot->children[0] = slot->children[1] = NULL;
    if (below != &front->bottom && !below->children[1]) {
        slot->parent = below;
        below->children[1] = slot;
    } else if (above != &front->top) {
        slot->parent = above;
        above->children[0] = slot;
    } else {
        slot->parent = NULL;
        front->root = slot;
    }
    slot->priority = front->random = front->random * 1664525 + 1013904223;
    while (slot->parent && slot->parent->priority < slot->priority)
        rotate_up(front, slot);
    return slot;
}

void spf_front_remove(spf_front *front, spf_slot *slot) {
    while (slot->children[0] && slot->children[1])
        rotate_up(front, slot->children[slot->children[1]->priority > slot->children[0]->priority]);
    spf_slot *child = slot->children[!slot->children[0]];
    *link_to(front, slot) = child;
    if (child)
        child->parent = slot->parent;
    slot->down->up = slot->up;
    slot->up->down = slot->down;
    slot->up = front->spare;
    front->spare = slot;
}

spf_slot *spf_front_find_below(spf_front *front, spf_point point) {
    spf_slot *below = &front->bottom;
    for (spf_slot *slot = front->root; slot;) {
        bool passes_below = spf_orientation(slot->strand.left, slot->strand.right, point) > 0;
        below = passes_below ? slot : below;
        slot = slot->children[passes_below];
    }
    return below;
}
