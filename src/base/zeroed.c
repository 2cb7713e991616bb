#include "base/zeroed.h"

#include <string.h>

void *spf_zeroed_clear_more(spf_zeroed *zeroed, uint64_t size) {
    if (size > SIZE_MAX / 4)
        return NULL;
    size_t wanted = (size_t)size + 1;
    if (zeroed->on_loan)
        zeroed->clean = 0;
    if (wanted > zeroed->capacity) {
        spf_arena_free(&zeroed->arena);
        zeroed->clean = zeroed->capacity = 0;
        zeroed->bytes = SPF_NEW(&zeroed->arena, char, 2 * wanted);
        if (!zeroed->bytes)
            return NULL;
        zeroed->capacity = 2 * wanted;
    }
    memset(zeroed->bytes + zeroed->clean, 0, wanted - zeroed->clean);
    zeroed->clean = wanted;
    zeroed->on_loan = true;
    return zeroed->bytes;
}
