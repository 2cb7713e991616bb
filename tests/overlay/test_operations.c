#include "helpers.h"
#include "support/generate.h"
#include "support/reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static spf_context *context;

static void expect_result(spf_operation operation, spf_shape a, spf_shape b, double area, size_t polygons,
                          size_t rings, size_t points) {
    spf_region *region;
    assert_ok(spf_overlay(context, operation, &a, 1, &b, 1, NULL, &region));
    assert_valid(&region->shape);
    assert_near(region->area, area, 0);
    assert_int_equal(region->shape.polygon_count, polygons);
    assert_int_equal(region->shape.ring_count, rings);
    assert_int_equal(region->shape.point_count, points);
    spf_region_destroy(region);
}

TEST(two_squares) {
    spf_shape a = BOX(0, 0, 2, 2), b = BOX(1, 1, 3, 3);
    expect_result(SPF_INTERSECTION, a, b, 1, 1, 1, 4);
    expect_result(SPF_UNION, a, b, 7, 1, 1, 8);
    expect_result(SPF_DIFFERENCE, a, b, 3, 1, 1, 6);
    expect_result(SPF_XOR, a, b, 6, 2, 2, 12);
}

TEST(touching_shares_no_area) {
    expect_result(SPF_INTERSECTION, BOX(0, 0, 1, 1), BOX(1, 0, 2, 1), 0, 0, 0, 0);
    expect_result(SPF_UNION, BOX(0, 0, 1, 1), BOX(1, 0, 2, 1), 2, 1, 1, 6);
    expect_result(SPF_UNION, BOX(0, 0, 1, 1), BOX(1, 1, 2, 2), 2, 2, 2, 8);
    expect_result(SPF_XOR, BOX(0, 0, 1, 1), BOX(0, 0, 1, 1), 0, 0, 0, 0);
}

TEST(holes_are_rings_of_their_own) {
    expect_result(SPF_DIFFERENCE, BOX(0, 0, 4, 4), BOX(1, 1, 2, 2), 15, 1, 2, 8);
    expect_result(SPF_DIFFERENCE, BOX(0, 0, 4, 4), RING({0, 0}, {3, 1}, {1, 3}), 12, 1, 2, 7);
    /* A hole that touches twice cuts the polygon in two. */
    expect_result(SPF_DIFFERENCE, BOX(0, 0, 4, 4), RING({0, 2}, {2, 1}, {4, 2}, {2, 3}), 12, 2, 2, 10);
}

TEST(spikes_leave_nothing_behind) {
    expect_result(SPF_UNION, BOX(0, 0, 3, 3), RING({-1, 1}, {5, 2}), 9, 1, 1, 4);
    expect_result(SPF_UNION, (spf_shape){0}, RING({1, 1}, {1, 1}, {1, 1}), 0, 0, 0, 0);
}

TEST(the_rule_decides_an_overlap) {
    spf_shape twice = RING({0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1});
    expect_result(SPF_UNION, twice, (spf_shape){0}, 0, 0, 0, 0);
    twice.rule = SPF_NONZERO;
    expect_result(SPF_UNION, twice, (spf_shape){0}, 1, 1, 1, 4);
}

TEST(a_speck_survives_beside_a_continent) {
    spf_shape speck = BOX(1e-30, 1e-30, 2e-30, 2e-30),
              continent = RING({-1e9, -2e9}, {3e9, -1e9}, {0.1, 7e9});
    assert_near(area_of(context, SPF_INTERSECTION, &continent, 1, &speck, 1), 1e-60, 1e-75);
}

static bool has_point(const spf_shape *shape, spf_point point) {
    for (size_t i = 0; i < shape->point_count; i++)
        if (shape->points[i].x == point.x && shape->points[i].y == point.y)
            return true;
    return false;
}

TEST(vertices_come_back_unchanged) {
    rng random = {1};
    for (int round = rounds(200); round--;) {
        scene made = tangles(&random, TANGLE_RANDOM, 8, 1);
        const spf_shape *shape = made.shapes;
        spf_region *region;
        assert_ok(spf_repair(context, shape, NULL, &region));
        for (size_t i = 0; i < shape->point_count; i++)
            if (test_point(context, shape, shape->points[i]).place == SPF_ON_BOUNDARY)
                assert_true(has_point(&region->shape, shape->points[i]));
        spf_region_destroy(region);
        scene_free(&made);
    }
}

TEST(results_are_valid_and_areas_add_up) {
    rng random = {2};
    for (int round = rounds(2500); round--;) {
        size_t count = (size_t)rng_int(&random, 1, 2);
        scene made =
            tangles(&random, (tangle_kind)(round % TANGLE_KINDS), rng_int(&random, 2, 8), 2 * (int)count);
        const spf_shape *a = made.shapes, *b = a + count;
        double a_area = area_of(context, SPF_UNION, a, count, NULL, 0);
        double b_area = area_of(context, SPF_UNION, NULL, 0, b, count);
        double shared = area_of(context, SPF_INTERSECTION, a, count, b, count);
        assert_near(area_of(context, SPF_UNION, a, count, b, count), a_area + b_area - shared, 1e-10);
        assert_near(area_of(context, SPF_DIFFERENCE, a, count, b, count), a_area - shared, 1e-10);
        assert_near(area_of(context, SPF_XOR, a, count, b, count), a_area + b_area - 2 * shared, 1e-10);
        scene_free(&made);
    }
}

TEST(pixel_fractions_match_the_reference) {
    enum { SIDE = 6 };
    const spf_window window = {.width = SIDE, .height = SIDE};
    rng random = {3};
    for (int round = rounds(200); round--;) {
        scene made = tangles(&random, (tangle_kind)(round % TANGLE_LAST_PLACES), SIDE, 2);
        double *a = reference_pixels(made.shapes, 1, SPF_PIXELS_FRACTION, window);
        double *b = reference_pixels(made.shapes + 1, 1, SPF_PIXELS_FRACTION, window);
        double *either = reference_pixels(made.shapes, 2, SPF_PIXELS_FRACTION, window);
        for (spf_operation operation = SPF_INTERSECTION; operation <= SPF_XOR; operation++) {
            spf_region *region;
            assert_ok(spf_overlay(context, operation, made.shapes, 1, made.shapes + 1, 1, NULL, &region));
            double *got = reference_pixels(&region->shape, 1, SPF_PIXELS_FRACTION, window);
            for (int i = 0; i < SIDE * SIDE; i++) {
                double both = a[i] + b[i] - either[i];
                const double expected[] = {both, either[i], a[i] - both, either[i] - both};
                /* The reference moves each vertex by up to 2^-21. */
                assert_near(got[i], expected[operation], 1e-5);
            }
            free(got);
            spf_region_destroy(region);
        }
        free(a);
        free(b);
        free(either);
        scene_free(&made);
    }
}

TEST(any_finite_coordinates_give_valid_results) {
    const double sizes[] = {0, 0x1p-1074, 0x3p-1074, 1e-300,      1e-160, 1,
                            3, 1e160,     1e300,     DBL_MAX / 2, DBL_MAX};
    rng random = {4};
    for (int round = rounds(100); round--;) {
        spf_point points[10];
        int least = rng_int(&random, 0, COUNT_OF(sizes) - 2),
            most = rng_int(&random, least + 1, COUNT_OF(sizes) - 1);
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            points[i].x = sizes[rng_int(&random, least, most)] * (2 * rng_int(&random, 0, 1) - 1);
            points[i].y = sizes[rng_int(&random, least, most)] * (2 * rng_int(&random, 0, 1) - 1);
        }
        spf_shape a = {points, 5}, b = {points + 5, 5};
        assert_true(area_of(context, (spf_operation)(round % 4), &a, 1, &b, 1) >= 0);
    }
}

TEST(bad_input_is_named) {
    spf_shape shapes[] = {BOX(0, 0, 1, 1), BOX(0, 0, 1, 1), BOX(0, 0, NAN, 1)};
    spf_region *region;
    assert_status(spf_overlay(context, SPF_UNION, shapes, 1, shapes + 1, 2, NULL, &region),
                  SPF_ERROR_NOT_FINITE);
    assert_int_equal(spf_context_failed_shape(context), 2);
    assert_null(region);
    assert_status(spf_overlay(context, (spf_operation)4, shapes, 1, shapes, 1, NULL, &region),
                  SPF_ERROR_ARGUMENT);
    assert_status(spf_repair(context, NULL, NULL, &region), SPF_ERROR_ARGUMENT);
}

static spf_status repair_within(const spf_shape *shape, size_t limit) {
    spf_region *region;
    spf_status status = spf_repair(context, shape, &(spf_overlay_options){limit}, &region);
    spf_region_destroy(region);
    return status;
}

TEST(too_many_edges_or_crossings_are_refused) {
    scene made = star(100, 101); /* It has 4,949 crossings, and each adds two edges. */
    made.shapes[0].rule = SPF_EVENODD;
    assert_status(repair_within(made.shapes, 9800), SPF_ERROR_LIMIT);
    assert_ok(repair_within(made.shapes, 9898));
    made.shapes[0].rule = SPF_NONZERO;
    assert_status(repair_within(made.shapes, 494), SPF_ERROR_LIMIT);
    assert_ok(repair_within(made.shapes, 495));
    scene_free(&made);
}

static void note_progress(void *user, double fraction) {
    assert_true(fraction >= *(double *)user && fraction < 1);
    *(double *)user = fraction;
}

TEST(a_hopeless_tangle_is_refused_early) {
    scene made = star(100, 3001); /* It has 4.5 million crossings, and a tenth of them are allowed. */
    made.shapes[0].rule = SPF_NONZERO;
    double fraction = 0;
    spf_region *region;
    spf_overlay_options options = {45000, note_progress, &fraction};
    assert_status(spf_repair(context, made.shapes, &options, &region), SPF_ERROR_LIMIT);
    assert_true(fraction < 0.05);
    scene_free(&made);
}

TEST(edges_through_one_point_are_not_taken_for_a_tangle) {
    enum { SPOKES = 3000, TEETH = 200 };
    spf_point points[2 * SPOKES + 2 * TEETH];
    for (int i = 0; i < SPOKES; i++) {
        points[2 * i + i % 2] = (spf_point){1000, i};
        points[2 * i + 1 - i % 2] = (spf_point){-1000, -i};
    }
    /* A lattice beside them has enough crossings to call for a forecast. */
    for (int i = 0; i < TEETH; i++) {
        points[2 * SPOKES + i] = (spf_point){2000 + i % 2 * 1000, i + 1};
        points[2 * SPOKES + TEETH + i] = (spf_point){2001 + i, i % 2 * 1000};
    }
    spf_shape shape = {points, COUNT_OF(points), (size_t[]){(size_t)2 * SPOKES, COUNT_OF(points)}, 2};
    shape.rule = SPF_NONZERO;
    assert_ok(repair_within(&shape, 100000));
}

TEST(progress_only_grows) {
    scene made = star(100, 301);
    double fraction = 0;
    spf_region *region;
    assert_ok(spf_repair(context, made.shapes, &(spf_overlay_options){0, note_progress, &fraction}, &region));
    assert_true(fraction >= 0.5);
    spf_region_destroy(region);
    scene_free(&made);
}

static bool always(void *user) {
    (void)user;
    return true;
}

TEST(the_caller_can_stop_it) {
    spf_context *impatient;
    spf_region *region;
    assert_ok(spf_context_create(&(spf_context_options){.should_stop = always}, &impatient));
    assert_status(spf_repair(impatient, &BOX(0, 0, 1, 1), NULL, &region), SPF_STOPPED);
    spf_context_destroy(impatient);
}

static spf_status use_everything(spf_context *own, void *user) {
    const scene *made = user;
    spf_region *region = NULL;
    spf_layers *layers = NULL;
    spf_status status =
        spf_overlay(own, SPF_XOR, made->shapes, 1, made->shapes + 1, made->count - 1, NULL, &region);
    if (status == SPF_OK)
        status = spf_overlay_layers(own, made->shapes, made->count, NULL, &layers);
    if (status == SPF_OK)
        status = spf_relate(own, made->shapes, 1, made->shapes + 1, 1, &(spf_relation){0});
    if (status == SPF_OK)
        status = spf_classify(own, made->shapes, &(spf_classification){0});
    spf_region_destroy(region);
    spf_layers_destroy(layers);
    return status;
}

TEST(survives_each_failed_allocation) {
    rng random = {5};
    for (tangle_kind kind = 0; kind < TANGLE_KINDS; kind++) {
        scene made = tangles(&random, kind, 8, 8);
        fail_each_allocation(1, use_everything, &made);
        scene_free(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_squares),
        cmocka_unit_test(touching_shares_no_area),
        cmocka_unit_test(holes_are_rings_of_their_own),
        cmocka_unit_test(spikes_leave_nothing_behind),
        cmocka_unit_test(the_rule_decides_an_overlap),
        cmocka_unit_test(a_speck_survives_beside_a_continent),
        cmocka_unit_test(vertices_come_back_unchanged),
        cmocka_unit_test(results_are_valid_and_areas_add_up),
        cmocka_unit_test(pixel_fractions_match_the_reference),
        cmocka_unit_test(any_finite_coordinates_give_valid_results),
        cmocka_unit_test(bad_input_is_named),
        cmocka_unit_test(too_many_edges_or_crossings_are_refused),
        cmocka_unit_test(a_hopeless_tangle_is_refused_early),
        cmocka_unit_test(edges_through_one_point_are_not_taken_for_a_tangle),
        cmocka_unit_test(progress_only_grows),
        cmocka_unit_test(the_caller_can_stop_it),
        cmocka_unit_test(survives_each_failed_allocation),
    };
    context = new_context(SPF_ISA_BEST, 1);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    spf_context_destroy(context);
    return failures;
}
