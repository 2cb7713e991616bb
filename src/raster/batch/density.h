#ifndef SPF_RASTER_BATCH_DENSITY_H
#define SPF_RASTER_BATCH_DENSITY_H

#include "raster/batch/survey.h"

/* Whether a shape is found to have over SPF_MAX_CROSSINGS, in close to linear time. It looks at the shape
 * alone, so no window, thread or transform changes the answer. */
spf_status spf_judge_density(spf_arena *scratch, spf_isa isa, const spf_shape *shape,
                             const spf_survey *survey, bool *dense);

#endif
