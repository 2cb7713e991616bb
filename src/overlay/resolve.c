#include "overlay/resolve.h"

#include "overlay/snap.h"

/* How many sweeps come before each kind of snapping. */
enum { PLAIN_SWEEPS = 4, SWEEPS_BEFORE_CENTRES = 8 };

static spf_arena *emptied(spf_arena *arena) {
    spf_arena_restore(arena, (spf_arena_mark){0});
    return arena;
}

spf_graph spf_graph_begin(spf_context *context) {
    return (spf_graph){.arena = emptied(&context->workers[0].results)};
}

spf_status spf_resolve(spf_job *job, spf_graph *graph, int subject, spf_resolution *result) {
    spf_arena *scratch = &job->context->workers[0].scratch;
    for (int sweeps = 1;; sweeps++) {
        SPF_TRY(spf_map_build(job, emptied(scratch), graph, subject, &result->map));
        if (!result->map.rounded)
            return spf_rings_trace(scratch, &result->map, &result->rings);

        *graph = spf_graph_begin(job->context);
        SPF_TRY(spf_map_outlines(&result->map, graph));
        subject = subject == SPF_LAYERS ? SPF_LAYERS : SPF_UNION;
        if (sweeps >= PLAIN_SWEEPS)
            SPF_TRY(spf_snap(job, emptied(scratch), graph,
                             sweeps < SWEEPS_BEFORE_CENTRES ? SPF_SNAP_TO_VERTICES : SPF_SNAP_TO_CENTRES));
    }
}
