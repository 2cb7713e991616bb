#ifndef SPF_GEOMETRY_BOX_H
#define SPF_GEOMETRY_BOX_H

#include "base/minmax.h"

#include <spanfill/shape.h>

static inline spf_box spf_box_union(spf_box a, spf_box b) {
    return (spf_box){SPF_MIN(a.min_x, b.min_x), SPF_MIN(a.min_y, b.min_y), SPF_MAX(a.max_x, b.max_x),
                     SPF_MAX(a.max_y, b.max_y)};
}

#endif
