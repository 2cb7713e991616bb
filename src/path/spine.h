/* Stroking.
 *
 * A stroke is the area swept by a bar that moves along the path, square to it, plus joins and caps.
 *
 * 1. spine.c samples a subpath into stations: places where the bar stops, with the true tangent there.
 * 2. dash.c cuts the stations into dashes.
 * 3. offset.c traces the bar's left end along the stations and back. That ring is the sum of the borders
 *    of all the swept pieces, each running clockwise, so the nonzero rule gives their union. */
#ifndef SPF_PATH_SPINE_H
#define SPF_PATH_SPINE_H

#include "base/arena.h"
#include "path/curve.h"

/* How the bar gets from one station to the next. */
typedef enum spf_step {
    SPF_STEP_SWEEP,
    SPF_STEP_CORNER, /* It turns on the spot, with the stroke's join. */
    SPF_STEP_CUSP    /* It turns on the spot inside a curve, with a round join. */
} spf_step;

typedef struct spf_station {
    spf_point point, tangent;
    double length; /* Of the step that arrives here. For a curve, only if there are dashes. */
    spf_step step;
} spf_station;

typedef SPF_LIST(spf_station) spf_stations;

/* All lengths are in the path's own units. */
typedef struct spf_stroker {
    spf_outlines *outlines;
    spf_stroke stroke;
    double radius, tolerance;
    spf_point arc_step;             /* The cosine and sine of a step round a join or cap. */
    double smooth_sine;             /* A turn with a smaller sine needs no join. */
    const spf_transform *transform; /* To pixels, or NULL. */
    spf_box reach;                  /* The pixels from which the stroke could be seen. */
    double period;                  /* Of the dashes; 0 if there are none. */
    size_t dashes_made;
} spf_stroker;

spf_status spf_stations_add(spf_arena *arena, spf_stations *stations, spf_station station);

/* These extend the batch's spine. What has no length adds nothing. */
spf_status spf_spine_line(spf_stroker *stroker, spf_point from, spf_point to);
spf_status spf_spine_curve(spf_stroker *stroker, const spf_curve *curve);

/* Turns a spine that has come back to its start into its first direction. */
spf_status spf_spine_close(spf_stroker *stroker);

/* These add rings to the batch's shape. One station alone is a dot. */
spf_status spf_stroke_dashed(spf_stroker *stroker, const spf_station *stations, size_t count, bool closed);
spf_status spf_stroke_solid(const spf_stroker *stroker, const spf_station *stations, size_t count,
                            bool closed);

#endif
