/* The threads behind spf_parallel_for(). */
#ifndef SPF_BASE_POOL_H
#define SPF_BASE_POOL_H

#include "base/context.h"

/* How many threads a request in spf_context_options comes to. */
int spf_pool_size(int requested);

void spf_pool_destroy(spf_context *context);

#endif
