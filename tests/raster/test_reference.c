/* The reference itself, against answers worked out on paper and against its own other methods. */
#include "shapes.h"
#include "support/reference.h"
#include "support/testing.h"

#include <stdlib.h>

static void expect_pixels(spf_shape shape, spf_pixels rule, spf_window window, const double *expected) {
    double *values = reference_pixels(&shape, 1, rule, window);
    for (int i = 0; i < window.width * window.height; i++)
        assert_near(values[i], expected[i], 1e-12);
    free(values);
}

TEST(a_triangle_with_its_long_side_through_centres) {
    spf_shape shape = {(spf_point[]){{0, 0}, {2, 0}, {0, 2}}, 3};
    spf_window window = {0, 0, 2, 2};
    expect_pixels(shape, SPF_PIXELS_FRACTION, window, (double[]){1, 0.5, 0.5, 0});
    expect_pixels(shape, SPF_PIXELS_CENTER, window, (double[]){1, 0, 0, 0});
    expect_pixels(shape, SPF_PIXELS_TOUCHED, window, (double[]){1, 1, 1, 0});
    expect_pixels(shape, SPF_PIXELS_INSIDE, window, (double[]){1, 0, 0, 0});
}

TEST(top_and_left_edges_win_ties) {
    spf_shape shape = {(spf_point[]){{0.5, 0.5}, {1.5, 0.5}, {1.5, 1.5}, {0.5, 1.5}}, 4};
    expect_pixels(shape, SPF_PIXELS_CENTER, (spf_window){0, 0, 2, 2}, (double[]){1, 0, 0, 0});
}

TEST(a_bow_tie_has_both_halves_and_a_spike_has_nothing) {
    spf_shape shape = {(spf_point[]){{0, 0}, {1, 1}, {3, 0.5}, {1, 1}, {1, 0}, {0, 1}}, 6};
    spf_window window = {0, 0, 3, 1};
    expect_pixels(shape, SPF_PIXELS_FRACTION, window, (double[]){0.5, 0, 0});
    expect_pixels(shape, SPF_PIXELS_TOUCHED, window, (double[]){1, 0, 0});
}

TEST(overlaps_follow_the_rule_within_a_polygon_and_unite_between_them) {
    spf_point bars[] = {{0, 0}, {1.5, 0}, {1.5, 1}, {0, 1}, {1.25, 0}, {3, 0}, {3, 1}, {1.25, 1}};
    spf_shape shape = {bars, 8, (size_t[]){4, 8}, 2};
    spf_window window = {0, 0, 3, 1};
    expect_pixels(shape, SPF_PIXELS_FRACTION, window, (double[]){1, 0.75, 1});
    expect_pixels(shape, SPF_PIXELS_INSIDE, window, (double[]){1, 0, 1});
    shape.rule = SPF_NONZERO;
    expect_pixels(shape, SPF_PIXELS_INSIDE, window, (double[]){1, 1, 1});
    spf_shape united = {bars, 8, shape.ring_ends, 2, (size_t[]){1, 2}, 2, SPF_EVENODD};
    expect_pixels(united, SPF_PIXELS_FRACTION, window, (double[]){1, 1, 1});
}

/* With vertices on half pixels of a small box, no face is smaller than the areas' rounding error. */
TEST(faces_in_integers_agree_with_areas_in_doubles) {
    rng random = {1};
    spf_window window = {-1, -1, 7, 7};
    for (int round = 0; round < rounds(1000); round++) {
        scene made = {0};
        add_shape(&made, &random, (shape_kind)(round % KIND_WALK), (shape_space){{0, 0, 5, 5}, 0.5});
        scene_finish(&made);
        double *areas = reference_pixels(made.shapes, 1, SPF_PIXELS_FRACTION, window);
        double *touched = reference_pixels(made.shapes, 1, SPF_PIXELS_TOUCHED, window);
        double *inside = reference_pixels(made.shapes, 1, SPF_PIXELS_INSIDE, window);
        for (int i = 0; i < window.width * window.height; i++) {
            assert_int_equal(touched[i], areas[i] > 1e-11);
            assert_int_equal(inside[i], areas[i] > 1 - 1e-11);
        }
        free(areas);
        free(touched);
        free(inside);
        scene_free(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_triangle_with_its_long_side_through_centres),
        cmocka_unit_test(top_and_left_edges_win_ties),
        cmocka_unit_test(a_bow_tie_has_both_halves_and_a_spike_has_nothing),
        cmocka_unit_test(overlaps_follow_the_rule_within_a_polygon_and_unite_between_them),
        cmocka_unit_test(faces_in_integers_agree_with_areas_in_doubles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
