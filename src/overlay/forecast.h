/* Tells from a sample of edges that a sweep would pass its limit, long before the sweep finds out. */
#ifndef SPF_OVERLAY_FORECAST_H
#define SPF_OVERLAY_FORECAST_H

#include "overlay/graph.h"

/* True if the edges clearly pass through more than `most_passes` crossings, summed over the edges. It
 * costs about as much as sweeping a few crossings for each edge. */
bool spf_forecast_exceeds(const spf_graph *graph, uint64_t most_passes);

#endif
