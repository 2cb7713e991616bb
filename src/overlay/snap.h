/* Snap rounding (Greene and Yao; Hobby), for outlines that plain rounding keeps leaving crossed.
 *
 * The plane is cut into square cells of about 2^-44 of the graph's extent. A cell is hot if a vertex or
 * crossing lies in it, and every edge is led through one point of each hot cell that it passes. */
#ifndef SPF_OVERLAY_SNAP_H
#define SPF_OVERLAY_SNAP_H

#include "overlay/job.h"

typedef enum spf_snap_target {
    /* A vertex in the cell, so that lone vertices stay where they are. Edges may still cross. */
    SPF_SNAP_TO_VERTICES,
    /* The cell's centre. Then no edges cross. */
    SPF_SNAP_TO_CENTRES
} spf_snap_target;

/* Replaces the graph's points and edges. Works in `scratch`, which must not be the graph's arena. */
spf_status spf_snap(spf_job *job, spf_arena *scratch, spf_graph *graph, spf_snap_target target);

#endif
