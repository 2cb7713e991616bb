#ifndef SPF_PATH_ALLOCATOR_H
#define SPF_PATH_ALLOCATOR_H

#include "base/context.h"

#include <stdlib.h>

static inline void *allocate_plainly(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static inline void release_plainly(void *user, void *block) {
    (void)user;
    free(block);
}

/* Pens and outlines need no context but for its allocator, so it may be NULL. */
static inline spf_allocator spf_allocator_of(const spf_context *context) {
    return context ? context->allocator : (spf_allocator){allocate_plainly, release_plainly};
}

#endif
