/* What the two hash tables here share. Both probe linearly, and are at most half full. */
#ifndef SPF_MESH_TABLE_H
#define SPF_MESH_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* A power of two. */
static inline size_t spf_table_size(size_t keys) {
    size_t size = 2;
    while (size / 2 < keys)
        size *= 2;
    return size;
}

static inline uint64_t spf_table_hash(uint64_t key) {
    key = (key ^ key >> 32) * 0x9e3779b97f4a7c15;
    key = (key ^ key >> 32) * 0x9e3779b97f4a7c15;
    return key ^ key >> 32;
}

#endif
