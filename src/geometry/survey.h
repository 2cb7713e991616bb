#ifndef SPF_GEOMETRY_SURVEY_H
#define SPF_GEOMETRY_SURVEY_H

#include <spanfill/shape.h>

#include "base/context.h"

/* Checks a batch and finds the box round it. A shape at fault is reported at `first` plus its position. */
spf_status spf_survey_shapes(spf_context *context, const spf_shape *shapes, size_t count, size_t first,
                             spf_box *box);

#endif
