/* A buffer that its users leave as they found it, all zero, so that a shape clears only what it marked. */
#ifndef SPF_BASE_ZEROED_H
#define SPF_BASE_ZEROED_H

#include "base/arena.h"

typedef struct spf_zeroed {
    spf_arena arena;
    char *bytes;
    size_t capacity;
    size_t clean; /* How many leading bytes are zero when the buffer is not on loan. */
    bool on_loan;
} spf_zeroed;

void *spf_zeroed_clear_more(spf_zeroed *zeroed, uint64_t size);

/* `size` zero bytes, or NULL. A loan that was never returned, after a failure, is wiped. */
static inline void *spf_zeroed_borrow(spf_zeroed *zeroed, uint64_t size) {
    if (zeroed->on_loan || size >= zeroed->clean)
        return spf_zeroed_clear_more(zeroed, size);
    zeroed->on_loan = true;
    return zeroed->bytes;
}

static inline void spf_zeroed_return(spf_zeroed *zeroed) {
    zeroed->on_loan = false;
}

#endif
