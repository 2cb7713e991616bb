/* An allocator that counts, and can fail on demand. */
#ifndef TESTS_MEMORY_H
#define TESTS_MEMORY_H

#include <spanfill/context.h>

/* Start from zero. Threads may share it. */
typedef struct memory_meter {
    size_t fail_at; /* The allocation to refuse, counted from 1; 0 for none. */
    size_t allocations;
    size_t live_bytes, peak_bytes;
} memory_meter;

/* Its blocks are filled with a pattern, so that nothing can rely on fresh memory being zero. */
spf_allocator metered_allocator(memory_meter *meter);

/* Like calloc and realloc, but they end the program rather than fail. */
void *must_allocate(size_t count, size_t size);
void *must_resize(void *block, size_t count, size_t size);

#endif
