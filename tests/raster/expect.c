#include "expect.h"

#include <stdlib.h>

enum { MOST_POINTS_TO_SHRINK = 1000 };

spf_context *shared_context;

int open_context(void **state) {
    (void)state;
    return spf_context_create(NULL, &shared_context) != SPF_OK;
}

int close_context(void **state) {
    (void)state;
    spf_context_destroy(shared_context);
    return 0;
}

void expect_no_difference(const spf_shape *shape, mode how, spf_window window, difference wrong) {
    if (wrong.found) {
        print_difference(shape, how, window, wrong);
        fail();
    }
}

/* A copy without the points from `first` up to `end`, in arrays that the caller frees. */
static spf_shape without_points(const spf_shape *shape, size_t first, size_t end) {
    spf_point *points = must_allocate(shape->point_count, sizeof *points);
    size_t *ring_ends = shape->ring_ends ? must_allocate(shape->ring_count, sizeof *ring_ends) : NULL;
    spf_shape copy = *shape;
    copy.points = points;
    copy.ring_ends = ring_ends;
    copy.point_count = 0;
    for (size_t i = 0; i < shape->point_count; i++)
        if (i < first || i >= end)
            points[copy.point_count++] = shape->points[i];
    for (size_t i = 0; ring_ends && i < shape->ring_count; i++) {
        size_t old = shape->ring_ends[i];
        ring_ends[i] = old <= first ? old : old <= end ? first : old - (end - first);
    }
    return copy;
}

static void free_copy(spf_shape copy) {
    free((void *)copy.points);
    free((void *)copy.ring_ends);
}

/* Drops ever shorter runs of points, for as long as the shape still fails. */
static void print_smallest(const spf_shape *shape, mode how, spf_window window, difference wrong) {
    spf_shape smallest = without_points(shape, 0, 0);
    for (size_t run = smallest.point_count / 2; run > 0; run -= 1 + run / 8) {
        for (size_t first = 0; first + run <= smallest.point_count;) {
            spf_shape trial = without_points(&smallest, first, first + run);
            difference still = compare_with_reference(shared_context, &trial, &trial, how, window);
            free_copy(still.found ? smallest : trial);
            if (still.found) {
                smallest = trial;
                wrong = still;
            } else {
                first += 1 + run / 4;
            }
        }
    }
    print_difference(&smallest, how, window, wrong);
    free_copy(smallest);
}

void expect_reference(const spf_shape *shape, mode how, spf_window window) {
    difference wrong = compare_with_reference(shared_context, shape, shape, how, window);
    if (wrong.found && shape->point_count <= MOST_POINTS_TO_SHRINK) {
        print_smallest(shape, how, window, wrong);
        fail();
    }
    expect_no_difference(shape, how, window, wrong);
}
