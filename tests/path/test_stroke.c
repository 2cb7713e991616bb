#include "helpers.h"
#include "path/vector.h"

static const double TOLERANCE = 0.05;

static bool covers(const spf_shape *shape, spf_point point) {
    int winding = winding_at(shape, point);
    assert_true(winding >= 0);
    return winding;
}

static void assert_nearly_covers(const spf_shape *shape, spf_point point) {
    if (!covers(shape, point))
        assert_near(distance_to_edges(shape, point), 0, TOLERANCE);
}

/* Whole coordinates bring repeated points, cusps and straight curves. */
static spf_point random_control(rng *random, int round) {
    spf_point point = random_point(random, 4);
    return times(round % 3 ? point : (spf_point){floor(point.x), floor(point.y)}, round % 5 ? 20 : 1);
}

TEST(a_round_stroke_is_all_that_lies_near_its_path) {
    enum { MOST = 5, SAMPLES = 256 };
    rng random = {1};
    for (int round = 0; round < rounds(600); round++) {
        spf_point dense[MOST * SAMPLES + 2] = {random_control(&random, round)};
        size_t count = 1;
        spf_pen *pen = clear_pen();
        spf_pen_move(pen, dense[0]);
        for (int segments = rng_int(&random, 1, MOST); segments; segments--) {
            spf_point controls[4] = {dense[count - 1]};
            for (int i = 1; i < 4; i++)
                controls[i] = random_control(&random, round);
            if (rng_int(&random, 0, 1)) {
                spf_pen_line(pen, dense[count++] = controls[3]);
                continue;
            }
            spf_pen_cubic(pen, controls[1], controls[2], controls[3]);
            for (int i = 1; i <= SAMPLES; i++)
                dense[count++] = i < SAMPLES ? cubic_at(controls, (double)i / SAMPLES, NULL) : controls[3];
        }
        if (round % 2) {
            spf_pen_close(pen);
            dense[count++] = dense[0];
        }
        spf_path path;
        assert_ok(spf_pen_path(pen, &path));
        double radius = pow(10, rng_real(&random, -1, 1.8));
        spf_shape shape = stroke_of(path, (spf_stroke){2 * radius, SPF_CAP_ROUND, SPF_JOIN_ROUND}, NULL);
        for (int probe = 0; probe < 100; probe++) {
            double angle = rng_real(&random, 0, 7), distance = INFINITY;
            double reach = probe % 2 ? radius + rng_real(&random, -0.2, 0.2) : rng_real(&random, 0, radius);
            spf_point point = advance(dense[rng_int(&random, 0, (int)count - 1)],
                                      (spf_point){cos(angle), sin(angle)}, reach);
            for (size_t i = 1; i < count; i++)
                distance = least(distance, distance_to_segment(point, dense[i - 1], dense[i]));
            if (fabs(distance - radius) > TOLERANCE * 1.05)
                assert_int_equal(winding_at(&shape, point) != 0, distance < radius);
        }
    }
}

/* At the tips of a fold, an area swept backward would cancel one swept forward. */
TEST(a_round_stroke_has_no_pinholes_where_it_folds) {
    spf_stroke stroke = {85.589, SPF_CAP_ROUND, SPF_JOIN_ROUND};
    spf_shape shape = stroke_of(path_of("M1 2C2 0 2 2 2 1"), stroke, NULL);
    assert_true(covers(&shape, (spf_point){38.2511, 22.9943}));
    stroke.width = 17.7598;
    shape = stroke_of(path_of("M3 1C2 1 0 2 2 1C2 1 0 0 0 1"), stroke, NULL);
    assert_true(covers(&shape, (spf_point){8.84393, 1.71298}));
}

TEST(a_curve_covers_what_its_bar_sweeps) {
    rng random = {2};
    for (int round = 0; round < rounds(600); round++) {
        spf_point controls[4];
        for (int i = 0; i < 4; i++)
            controls[i] = random_point(&random, 60);
        if (least(length_of(minus(controls[1], controls[0])), length_of(minus(controls[3], controls[2]))) < 1)
            continue; /* It may count as a hair. */
        double radius = rng_real(&random, 1, 40);
        spf_shape shape = stroke_of((spf_path){(const uint8_t[]){SPF_MOVE, SPF_CUBIC}, 2, controls, 4},
                                    (spf_stroke){2 * radius}, NULL);
        for (int probe = 0; probe < 100; probe++) {
            spf_point tangent, center = cubic_at(controls, rng_real(&random, 0, 1), &tangent);
            double along = probe % 2 ? rng_real(&random, -1, 1) : probe % 4 - 1;
            assert_nearly_covers(&shape, advance(center, left_of(tangent), radius * along));
        }
    }
}

TEST(a_butt_cap_is_square_to_the_curve) {
    spf_shape shape = stroke_of(path_of("M100 0A100 100 0 0 1 0 100"), (spf_stroke){180}, NULL);
    spf_box box = spf_shape_box(&shape);
    assert_near(box.min_x, 0, 1e-9);
    assert_near(box.min_y, 0, 1e-9);
    assert_near(signed_area(&shape), 180 * M_PI * 50, 300 * TOLERANCE);
}

TEST(a_control_point_a_hair_from_its_end_turns_no_cap) {
    for (int zoom = 1; zoom <= 1000; zoom *= 10) {
        spf_shape shape = stroke_of(path_of("M0 0C0 .01 99 .01 99 0"), (spf_stroke){20},
                                    &(spf_flatten_options){.tolerance = 0.5 / zoom});
        assert_near(spf_shape_box(&shape).min_x, 0, 0.01);
        assert_near(spf_shape_box(&shape).max_x, 99, 0.01);
    }
}

static bool in_convex(const spf_point *corners, int count, spf_point point) {
    int left = 0;
    for (int i = 0; i < count; i++)
        left += cross(minus(corners[(i + 1) % count], corners[i]), minus(point, corners[i])) < 0;
    return left == 0 || left == count;
}

/* A rectangle for each edge, and a wedge outside each corner. */
static bool in_pieces(const spf_point *points, int count, bool closed, const spf_stroke *stroke,
                      spf_point point) {
    for (int i = 0; i < count - !closed; i++) {
        spf_point a = points[i], b = points[(i + 1) % count], c = points[(i + 2) % count];
        spf_point in = direction_of(minus(b, a), a), out = direction_of(minus(c, b), a);
        double reach = copysign(stroke->width / 2, cross(in, out));
        spf_point first = times(left_of(in), reach), second = times(left_of(out), reach);
        if (in_convex((spf_point[]){plus(a, first), plus(b, first), minus(b, first), minus(a, first)}, 4,
                      point))
            return true;
        spf_point miter = times(plus(first, second), 1 / (1 + dot(in, out)));
        if (stroke->join == SPF_JOIN_BEVEL || length_of(miter) > stroke->miter_limit * fabs(reach))
            miter = between(first, second, 0.5);
        if ((closed || i + 2 < count) &&
            in_convex((spf_point[]){b, plus(b, first), plus(b, miter), plus(b, second)}, 4, point))
            return true;
    }
    return false;
}

TEST(a_polyline_is_the_union_of_its_edges_and_joins) {
    rng random = {3};
    for (int round = 0; round < rounds(3000); round++) {
        spf_point points[7];
        int count = rng_int(&random, 3, 7);
        bool closed = round % 2;
        spf_pen *pen = clear_pen();
        for (int i = 0; i < count; i++) {
            spf_point regular = {50 + 30 * cos(2 * M_PI * i / count), 50 + 30 * sin(2 * M_PI * i / count)};
            points[i] = round % 3 ? random_point(&random, 100) : plus(regular, random_point(&random, 5));
            (i ? spf_pen_line : spf_pen_move)(pen, points[i]);
        }
        if (closed)
            spf_pen_close(pen);
        spf_path path;
        assert_ok(spf_pen_path(pen, &path));
        spf_stroke stroke = {rng_real(&random, 1, 90),
                             .join = round % 4 < 2 ? SPF_JOIN_MITER : SPF_JOIN_BEVEL, .miter_limit = 3};
        spf_shape shape = stroke_of(path, stroke, NULL);
        for (int probe = 0; probe < 100; probe++) {
            spf_point point = minus(random_point(&random, 140), (spf_point){20, 20});
            if (covers(&shape, point) != in_pieces(points, count, closed, &stroke, point))
                assert_near(distance_to_edges(&shape, point), 0, TOLERANCE);
        }
    }
}

static double area_of(const char *data, spf_stroke stroke) {
    spf_shape shape = stroke_of(path_of(data), stroke, &(spf_flatten_options){.tolerance = 1e-5});
    return signed_area(&shape);
}

TEST(caps_and_joins_have_their_areas) {
    assert_near(area_of("M0 0h10", (spf_stroke){2}), 20, 1e-9);
    assert_near(area_of("M0 0h10", (spf_stroke){2, SPF_CAP_SQUARE}), 24, 1e-9);
    assert_near(area_of("M0 0h10", (spf_stroke){2, SPF_CAP_ROUND}), 20 + M_PI, 1e-3);
    assert_near(area_of("M0 0h10v10h-10z", (spf_stroke){2}), 80, 1e-9);
    assert_near(area_of("M0 0h10v10h-10z", (spf_stroke){2, .miter_limit = 1.4}), 78, 1e-9);
    assert_near(area_of("M0 0h10v10", (spf_stroke){2, .join = SPF_JOIN_MITER_CLIP, .miter_limit = 1}),
                40 - pow(M_SQRT2 - 1, 2), 1e-9);
    assert_near(area_of("M0 0h10", (spf_stroke){0, SPF_CAP_ROUND}), 0, 0);
}

TEST(a_subpath_without_length_is_a_dot) {
    assert_near(area_of("M5 5z M9 9h0 M20 20c0 0 0 0 0 0 M30 30", (spf_stroke){2, SPF_CAP_SQUARE}), 12, 1e-9);
    assert_near(area_of("M5 5z", (spf_stroke){2, SPF_CAP_ROUND}), M_PI, 1e-3);
    assert_near(area_of("M5 5z", (spf_stroke){2}), 0, 0);
}

TEST(a_stroke_is_made_before_the_transform) {
    spf_flatten_options options = {&(spf_transform){.xx = 10, .yy = 2}};
    spf_shape shape = stroke_of(path_of("M0 0v5"), (spf_stroke){1}, &options);
    assert_near(spf_shape_box(&shape).max_x, 5, 1e-12);
    shape = stroke_of(path_of("M0 0v5"), (spf_stroke){1, .non_scaling = true}, &options);
    assert_near(spf_shape_box(&shape).max_x, 0.5, 1e-12);
    assert_near(spf_shape_box(&shape).max_y, 10, 1e-12);
}

TEST(dashes_fall_where_the_pattern_says) {
    rng random = {4};
    spf_box visible = {0, 0, 300, 300};
    for (int round = 0; round < rounds(300); round++) {
        double dashes[5], radius = pow(10, rng_real(&random, 2, 6)), period = 0;
        spf_stroke stroke = {4, .dashes = dashes, .dash_count = (size_t)rng_int(&random, 1, 5)};
        stroke.dash_offset = rng_real(&random, -500, 500);
        for (size_t i = 0; i < stroke.dash_count; i++)
            period += 2 * (dashes[i] = rng_real(&random, 1, 20));
        /* Half way round, the circle passes through the visible box. */
        spf_point center = {150 + radius, 150};
        spf_pen *pen = clear_pen();
        spf_pen_ellipse(pen, center, (spf_point){radius, radius});
        spf_path path;
        assert_ok(spf_pen_path(pen, &path));
        spf_shape shape = stroke_of(path, stroke, &(spf_flatten_options){.visible = &visible});
        assert_in_range(shape.point_count, 4, 100000);
        for (int probe = 0; probe < 50; probe++) {
            double distance = M_PI * radius + rng_real(&random, -100, 100);
            double rest = fmod(distance + stroke.dash_offset + 500 * period, period);
            size_t entry = 0;
            for (; rest >= dashes[entry % stroke.dash_count]; entry++)
                rest -= dashes[entry % stroke.dash_count];
            spf_point point =
                advance(center, (spf_point){cos(distance / radius), sin(distance / radius)}, radius);
            if (least(rest, dashes[entry % stroke.dash_count] - rest) > TOLERANCE)
                assert_int_equal(covers(&shape, point), entry % 2 == 0);
        }
    }
}

TEST(dashes_join_round_corners_and_across_a_closed_start) {
    const char *square = "M0 0h10v10h-10z";
    assert_near(area_of(square, (spf_stroke){2, .dashes = (double[]){6, 4}, 2, 3}), 4 * 12, 1e-9);
    assert_near(area_of(square, (spf_stroke){2, .dashes = (double[]){10}, 1}), 2 * 20, 1e-9);
    assert_near(area_of(square, (spf_stroke){2, .dashes = (double[]){99}, 1}), 80, 1e-9);
    assert_near(area_of(square, (spf_stroke){2, .dashes = (double[]){0, 0}, 2}), 80, 1e-9);
    assert_near(area_of("M0 0h11", (spf_stroke){2, SPF_CAP_SQUARE, .dashes = (double[]){0, 5}, 2}), 3 * 4,
                1e-9);
    /* The usual way to hide a line that is about to be drawn in. */
    assert_near(area_of("M0 0h10", (spf_stroke){2, SPF_CAP_ROUND, .dashes = (double[]){10}, 1, 10}), 0, 0);
}

TEST(every_ring_of_a_shape_is_stroked) {
    spf_point points[] = {{0, 0}, {10, 0}, {10, 10}, {0, 10}, {20, 0}, {30, 0}, {30, 10}, {20, 10}, {20, 0}};
    spf_shape rings = {points, 9, (size_t[]){4, 4, 9}, 3};
    spf_outlines *outlines = clear_outlines();
    size_t count;
    assert_ok(spf_outlines_stroke_shape(outlines, &rings, &(spf_stroke){2}, NULL));
    assert_near(signed_area(spf_outlines_shapes(outlines, &count)), 160, 1e-9);
}

TEST(bad_strokes_are_refused) {
    spf_outlines *outlines = clear_outlines();
    spf_path path = path_of("M0 0h1000");
    const spf_stroke wrong[] = {
        {-1}, {1, 9}, {1, .miter_limit = 0.5}, {1, .dashes = (double[]){1, -1}, 2}, {1, .dash_count = 1}};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_status(spf_outlines_stroke(outlines, path, &wrong[i], NULL), SPF_ERROR_ARGUMENT);
    assert_status(spf_outlines_stroke(outlines, path, &(spf_stroke){NAN}, NULL), SPF_ERROR_NOT_FINITE);
    assert_status(spf_outlines_stroke(outlines, path, &(spf_stroke){1, .dashes = (double[]){1e-7}, 1}, NULL),
                  SPF_ERROR_LIMIT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_stroke_is_all_that_lies_near_its_path),
        cmocka_unit_test(a_round_stroke_has_no_pinholes_where_it_folds),
        cmocka_unit_test(a_curve_covers_what_its_bar_sweeps),
        cmocka_unit_test(a_butt_cap_is_square_to_the_curve),
        cmocka_unit_test(a_control_point_a_hair_from_its_end_turns_no_cap),
        cmocka_unit_test(a_polyline_is_the_union_of_its_edges_and_joins),
        cmocka_unit_test(caps_and_joins_have_their_areas),
        cmocka_unit_test(a_subpath_without_length_is_a_dot),
        cmocka_unit_test(a_stroke_is_made_before_the_transform),
        cmocka_unit_test(dashes_fall_where_the_pattern_says),
        cmocka_unit_test(dashes_join_round_corners_and_across_a_closed_start),
        cmocka_unit_test(every_ring_of_a_shape_is_stroked),
        cmocka_unit_test(bad_strokes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
