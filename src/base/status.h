#ifndef SPF_BASE_STATUS_H
#define SPF_BASE_STATUS_H

#include <spanfill/context.h>

/* Returns a failure to the caller. Scratch memory lives in arenas, so there is nothing to undo. */
#define SPF_TRY(call)                     \
    do {                                  \
        spf_status tried_status = (call); \
        if (tried_status != SPF_OK)       \
            return tried_status;          \
    } while (0)

#endif
