/* What the caller asks of a sweep besides its answer: limits, progress, and the chance to stop it. */
#ifndef SPF_OVERLAY_JOB_H
#define SPF_OVERLAY_JOB_H

#include <spanfill/overlay.h>

#include "overlay/graph.h"

typedef struct spf_job {
    spf_context *context;
    spf_overlay_options options; /* Its limit is never 0. */
    int sweeps_done;
} spf_job;

/* `options` may be NULL. */
static inline spf_job spf_job_for(spf_context *context, const spf_overlay_options *options) {
    spf_job job = {context, options ? *options : (spf_overlay_options){0}};
    job.options.limit = job.options.limit ? job.options.limit : SPF_DEFAULT_OVERLAY_LIMIT;
    return job;
}

/* The limit on crossings and on members, which cost less than edges do. */
static inline uint64_t spf_job_wider_limit(const spf_job *job) {
    return 10 * (uint64_t)(job->options.limit < UINT32_MAX ? job->options.limit : UINT32_MAX);
}

/* The number of sweeps is not known beforehand, so each counts as half of what remains. */
static inline spf_status spf_job_poll(const spf_job *job, double fraction_of_sweep) {
    if (job->options.progress)
        job->options.progress(job->options.user, 1 - ldexp(1 - fraction_of_sweep / 2, -job->sweeps_done));
    return spf_context_poll(job->context);
}

#endif
