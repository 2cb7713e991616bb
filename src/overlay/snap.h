/* Snap rounding (Greene and Yao; Hobby), for outlines that plain rounding keeps leaving crossed.
 *
 * The plane is cut into square cells of about 2^-42 of the graph's extent. A cell is hot if a vertex or
 * crossing lies in it, and every edge is led through the centre of each hot cell that it passes. */
#ifndef SPF_OVERLAY_SNAP_H
#define SPF_OVERLAY_SNAP_H

#include "overlay/job.h"

typedef enum spf_snap_scope {
    /* A vertex that is alone in its cell stays where it is, if its edges pass no other hot cell. So a few
     * edges may still cross. */
    SPF_SNAP_TANGLES,
    /* Then no edges cross. */
    SPF_SNAP_EVERYTHING
} spf_snap_scope;

/* Replaces the graph's points and edges. Works in `scratch`, which must not be the graph's arena. */
spf_status spf_snap(spf_job *job, spf_arena *scratch, spf_graph *graph, spf_snap_scope scope);

/* Moves all vertices in a cell to one of them. Near copies of an outline then coincide, where snapping
 * would lead each through every crossing of the others. */
spf_status spf_weld(spf_arena *scratch, spf_graph *graph);

#endif
