#ifndef SPF_BASE_SORT_H
#define SPF_BASE_SORT_H

#include "base/arena.h"

typedef struct spf_keyed {
    int64_t key;
    size_t index;
} spf_keyed;

/* A stable sort by key, in linear time. */
spf_status spf_sort_keyed(spf_arena *scratch, spf_keyed *items, size_t count);

#endif
