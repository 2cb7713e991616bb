/* Scratch memory: a stack that keeps its blocks, so that a warm context allocates nothing. */
#ifndef SPF_BASE_ARENA_H
#define SPF_BASE_ARENA_H

#include <spanfill/context.h>

/* Allocations start on this boundary. They end on it too, and as many bytes on each side may be read, so that
 * a vector may overhang an array. */
enum { SPF_ARENA_ALIGNMENT = 64 };

typedef struct spf_arena_block spf_arena_block;

typedef struct spf_arena_mark {
    spf_arena_block *block;
    char *next, *end;
} spf_arena_mark;

/* Empty when all but `allocator` is zero. */
typedef struct spf_arena {
    spf_allocator allocator;
    spf_arena_block *first;
    spf_arena_mark top;
} spf_arena;

void *spf_arena_take_from_next_block(spf_arena *arena, size_t bytes);

/* `count` uninitialised items, or NULL if memory or size_t runs out. */
static inline void *spf_arena_take(spf_arena *arena, size_t count, size_t item_size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, item_size, &bytes) || bytes > SIZE_MAX / 4)
        return NULL;
    bytes = (bytes + SPF_ARENA_ALIGNMENT - 1) & ~(size_t)(SPF_ARENA_ALIGNMENT - 1);
    if (bytes >= (uintptr_t)arena->top.end - (uintptr_t)arena->top.next)
        return spf_arena_take_from_next_block(arena, bytes);
    char *start = arena->top.next;
    arena->top.next += bytes;
    return start;
}

void *spf_arena_take_zeroed(spf_arena *arena, size_t count, size_t item_size);

#define SPF_NEW(arena, type, count) ((type *)spf_arena_take(arena, count, sizeof(type)))
#define SPF_NEW_ZEROED(arena, type, count) ((type *)spf_arena_take_zeroed(arena, count, sizeof(type)))

static inline spf_arena_mark spf_arena_save(const spf_arena *arena) {
    return arena->top;
}

/* Gives back all that was taken since `mark`. */
static inline void spf_arena_restore(spf_arena *arena, spf_arena_mark mark) {
    arena->top = mark;
}

/* Returns every block to the allocator, leaving the arena empty and usable. */
void spf_arena_free(spf_arena *arena);

/* A growing array in an arena; its zero value is empty. */
#define SPF_LIST(type)          \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* A larger copy of `items`, or `items` with `capacity` unchanged if memory runs out. */
void *spf_arena_grow(spf_arena *arena, void *items, size_t *capacity, size_t count, size_t extra,
                     size_t item_size);

/* Whether `list` now has room for `extra` more items. Its arguments are evaluated more than once. */
#define SPF_RESERVE(arena, list, extra)                                                           \
    ((list).capacity - (list).count >= (size_t)(extra) ||                                         \
     ((list).items = spf_arena_grow(arena, (list).items, &(list).capacity, (list).count, (extra), \
                                    sizeof *(list).items),                                        \
      (list).capacity - (list).count >= (size_t)(extra)))

#endif
