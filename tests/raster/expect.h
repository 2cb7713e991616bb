/* Assertions on one shape's pixels, which cut a failing shape down before they print it. */
#ifndef TESTS_RASTER_EXPECT_H
#define TESTS_RASTER_EXPECT_H

#include "support/agreement.h"
#include "support/testing.h"

/* Group set-up and tear-down, for a warm context on the best instruction set. */
extern spf_context *shared_context;
int open_context(void **state);
int close_context(void **state);

void expect_reference(const spf_shape *shape, mode how, spf_window window);

/* Fails the test if there is a difference. */
void expect_no_difference(const spf_shape *shape, mode how, spf_window window, difference wrong);

#endif
