#include "support/memory.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef union block_header {
    size_t size;
    max_align_t alignment;
} block_header;

static pthread_mutex_t meter_lock = PTHREAD_MUTEX_INITIALIZER;

static void *metered_allocate(void *user, size_t size) {
    memory_meter *meter = user;
    pthread_mutex_lock(&meter_lock);
    bool refused = ++meter->allocations == meter->fail_at || size > SIZE_MAX / 2;
    block_header *header = refused ? NULL : malloc(sizeof *header + size);
    if (header) {
        header->size = size;
        meter->live_bytes += size;
        if (meter->live_bytes > meter->peak_bytes)
            meter->peak_bytes = meter->live_bytes;
    }
    pthread_mutex_unlock(&meter_lock);
    return header ? memset(header + 1, 0xa5, size) : NULL;
}

static void metered_release(void *user, void *block) {
    if (!block)
        return;
    memory_meter *meter = user;
    block_header *header = (block_header *)block - 1;
    pthread_mutex_lock(&meter_lock);
    meter->live_bytes -= header->size;
    pthread_mutex_unlock(&meter_lock);
    free(header);
}

spf_allocator metered_allocator(memory_meter *meter) {
    return (spf_allocator){metered_allocate, metered_release, meter};
}

static void *require_memory(void *block) {
    if (!block) {
        fputs("out of memory\n", stderr);
        abort();
    }
    return block;
}

void *must_allocate(size_t count, size_t size) {
    return require_memory(calloc(count ? count : 1, size));
}

void *must_resize(void *block, size_t count, size_t size) {
    return require_memory(realloc(block, (count ? count : 1) * size));
}
