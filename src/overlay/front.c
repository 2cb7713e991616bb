#include "overlay/front.h"

enum { SLOTS_PER_BATCH = 16 };

void spf_front_init(spf_front *front, spf_arena *arena) {
    front->arena = arena;
    front->bottom = (spf_slot){.strand = {.min_y = -INFINITY, .max_y = -INFINITY}, .up = &front->top};
    front->top = (spf_slot){.strand = {.min_y = INFINITY, .max_y = INFINITY}, .down = &front->bottom};
    front->tree = (spf_treap){0};
    front->spare = NULL;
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
    if (below != &front->bottom && !below->node.children[1])
        spf_treap_insert(&front->tree, &slot->node, &below->node, 1);
    else
        spf_treap_insert(&front->tree, &slot->node, above != &front->top ? &above->node : NULL, 0);
    return slot;
}

void spf_front_remove(spf_front *front, spf_slot *slot) {
    spf_treap_remove(&front->tree, &slot->node);
    slot->down->up = slot->up;
    slot->up->down = slot->down;
    slot->up = front->spare;
    front->spare = slot;
}

spf_slot *spf_front_find_below(spf_front *front, spf_point point) {
    spf_slot *below = &front->bottom;
    for (spf_slot *slot = (spf_slot *)front->tree.root; slot;) {
        bool passes_below = spf_orientation(slot->strand.left, slot->strand.right, point) > 0;
        below = passes_below ? slot : below;
        slot = (spf_slot *)slot->node.children[passes_below];
    }
    return below;
}
