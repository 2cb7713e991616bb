#ifndef TESTS_PATH_HELPERS_H
#define TESTS_PATH_HELPERS_H

#include "support/testing.h"

/* One pen and one batch serve all tests. Each call here clears the one that it uses. */
spf_path path_of(const char *data);
spf_shape fill_of(spf_path path, const spf_flatten_options *options);
spf_shape stroke_of(spf_path path, spf_stroke stroke, const spf_flatten_options *options);
spf_pen *clear_pen(void);
spf_outlines *clear_outlines(void);

int winding_at(const spf_shape *shape, spf_point point);
double signed_area(const spf_shape *shape);
double distance_to_segment(spf_point point, spf_point from, spf_point to);
double distance_to_edges(const spf_shape *shape, spf_point point);

spf_point random_point(rng *random, double size);

/* By de Casteljau's method. `tangent` may be NULL. */
spf_point cubic_at(const spf_point controls[4], double t, spf_point *tangent);

#endif
