#include "base/arena.h"

#include <string.h>

struct spf_arena_block {
    spf_arena_block *next;
    char *start;
    size_t size;
};

enum { SMALLEST_BLOCK = 64 << 10, LARGEST_DOUBLED_BLOCK = 8 << 20, SMALLEST_LIST = 16 };

static spf_arena_block *new_block(const spf_allocator *allocator, size_t size) {
    size_t margins = (size_t)3 * SPF_ARENA_ALIGNMENT;
    spf_arena_block *block = allocator->allocate(allocator->user, sizeof *block + margins + size);
    if (!block)
        return NULL;
    char *start = (char *)(block + 1) + SPF_ARENA_ALIGNMENT;
    *block =
        (spf_arena_block){.start = start + (-(uintptr_t)start & (SPF_ARENA_ALIGNMENT - 1)), .size = size};
    return block;
}

void *spf_arena_take_from_next_block(spf_arena *arena, size_t bytes) {
    spf_arena_block *current = arena->top.block;
    spf_arena_block **link = current ? &current->next : &arena->first;
    size_t size = current ? 2 * current->size : SMALLEST_BLOCK;
    /* Spare blocks that are too small go, so that growing requests leave no trail of them. */
    while (*link && (*link)->size < bytes) {
        spf_arena_block *spare = *link;
        *link = spare->next;
        size = 2 * spare->size > size ? 2 * spare->size : size;
        arena->allocator.release(arena->allocator.user, spare);
    }
    if (!*link) {
        size = size < LARGEST_DOUBLED_BLOCK ? size : LARGEST_DOUBLED_BLOCK;
        *link = new_block(&arena->allocator, size > bytes ? size : bytes);
        if (!*link)
            return NULL;
    }
    spf_arena_block *block = *link;
    arena->top = (spf_arena_mark){block, block->start + bytes, block->start + block->size};
    return block->start;
}

void *spf_arena_take_zeroed(spf_arena *arena, size_t count, size_t item_size) {
    void *items = spf_arena_take(arena, count, item_size);
    return items ? memset(items, 0, count * item_size) : NULL;
}

void spf_arena_free(spf_arena *arena) {
    while (arena->first) {
        spf_arena_block *block = arena->first;
        arena->first = block->next;
        arena->allocator.release(arena->allocator.user, block);
    }
    arena->top = (spf_arena_mark){0};
}

void *spf_arena_grow(spf_arena *arena, void *items, size_t *capacity, size_t count, size_t extra,
                     size_t item_size) {
    size_t wanted;
    if (__builtin_add_overflow(count, extra, &wanted))
        return items;
    wanted = wanted > 2 * *capacity ? wanted : 2 * *capacity;
    wanted = wanted > SMALLEST_LIST ? wanted : SMALLEST_LIST;
    void *larger = spf_arena_take(arena, wanted, item_size);
    if (!larger)
        return items;
    if (count)
        memcpy(larger, items, count * item_size);
    *capacity = wanted;
    return larger;
}
