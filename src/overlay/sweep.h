/* Bentley and Ottmann's sweep, exact on doubles, in time (n + crossings) log n.
 *
 * A line moves through the points in the order of x and then y, so it leans a hair, and a vertical edge is
 * no special case: its left side counts as above it. The line stops at every vertex and crossing. However
 * many edges meet there, that is one event, in which one run of the front gives way to another. No edge is
 * ever cut or moved, so every decision rests on the input's own coordinates. */
#ifndef SPF_OVERLAY_SWEEP_H
#define SPF_OVERLAY_SWEEP_H

#include "overlay/front.h"
#include "overlay/job.h"

typedef enum spf_event_kind {
    /* One edge gives way to the next, and nothing else is there. The one strand between `below` and
     * `above` keeps all but its edge, and `before` is not set. */
    SPF_BEND,
    SPF_VERTEX,
    SPF_CROSSING /* No edge starts or ends there. */
} spf_event_kind;

typedef struct spf_event {
    spf_event_kind kind;
    spf_point point;
    int excess_x, excess_y; /* As in spf_crossing: 0 if the coordinate is exact. */
    /* The strands that reach the event from the left, from the bottom up. */
    const spf_strand *before;
    size_t before_count;
    /* Those that leave it lie between these two. */
    spf_slot *below, *above;
} spf_event;

/* Any status but SPF_OK ends the sweep. */
typedef spf_status (*spf_visitor)(void *user, const spf_event *event);

/* Visits the events in order. */
spf_status spf_sweep(spf_job *job, spf_arena *arena, const spf_graph *graph, spf_visitor visit, void *user);

#endif
