/* Relations and classification. */
#include "helpers.h"

#include <math.h>

static spf_context *context;

enum { INTERSECTS = 1, OVERLAPS = 3, CONTAINS = 7, WITHIN = 11, EQUAL = 15 };

static int relation_of(spf_shape a, spf_shape b) {
    spf_relation found;
    assert_ok(spf_relate(context, &a, 1, &b, 1, &found));
    return found.intersects | found.overlaps << 1 | found.contains << 2 | found.within << 3;
}

TEST(plain_relations) {
    assert_int_equal(relation_of(BOX(0, 2, 5, 3), BOX(2, 0, 3, 5)), OVERLAPS);
    assert_int_equal(relation_of(BOX(0, 0, 1, 1), BOX(1, 1, 2, 2)), INTERSECTS);
    assert_int_equal(relation_of(BOX(0, 0, 1, 1), BOX(2, 0, 3, 1)), 0);
    assert_int_equal(relation_of(BOX(0, 0, 3, 3), BOX(0, 1, 2, 2)), CONTAINS);
    assert_int_equal(relation_of(BOX(1, 1, 2, 2), BOX(0, 0, 3, 3)), WITHIN);
    assert_int_equal(relation_of(BOX(0, 0, 1, 1), BOX(1, 1, 0, 0)), EQUAL);
    assert_int_equal(relation_of(BOX(0, 0, 3, 3), RING({1, 1}, {2, 2})), 0);
}

TEST(the_last_place_decides) {
    spf_shape below = RING({0, 0}, {3, 0}, {3, 1});
    double third = 1.0 / 3; /* It is a little less than a third. */
    assert_int_equal(relation_of(below, RING({1, third}, {1, 5}, {0, 5})), OVERLAPS);
    assert_int_equal(relation_of(below, RING({1, nextafter(third, 1)}, {1, 5}, {0, 5})), 0);
    assert_int_equal(relation_of(below, RING({1.5, 0.5}, {1, 5}, {0, 5})), INTERSECTS);
}

/* Edges on a grid of 0 to 3 cross at fractions whose denominators all divide this. */
static const double common_denominator = 12252240;

static bool both_reach(const scene *made, spf_point point) {
    return test_point(context, &made->shapes[0], point).place != SPF_OUTSIDE &&
           test_point(context, &made->shapes[1], point).place != SPF_OUTSIDE;
}

/* Regions that only touch do so at a vertex of theirs. */
static bool touch_somewhere(const scene *made) {
    bool touch = false;
    for (size_t i = 0; i < 2; i++) {
        spf_region *region;
        assert_ok(spf_repair(context, &made->shapes[i], NULL, &region));
        for (size_t j = 0; j < region->shape.point_count; j++)
            touch |= both_reach(made, region->shape.points[j]);
        spf_region_destroy(region);
    }
    return touch;
}

TEST(relations_agree_with_operations_and_point_tests) {
    rng random = {1};
    int seen[EQUAL + 1] = {0};
    for (int round = rounds(2000) + 1000; round--;) {
        scene made = tangles(&random, TANGLE_GRID, rng_int(&random, 1, 3), 2);
        for (size_t i = 0; i < made.point_count; i++)
            made.points[i] =
                (spf_point){made.points[i].x * common_denominator, made.points[i].y * common_denominator};
        const spf_shape *a = made.shapes, *b = a + 1;
        int expected = touch_somewhere(&made) ? INTERSECTS : 0;
        if (area_of(context, SPF_INTERSECTION, a, 1, b, 1) > 0)
            expected = (area_of(context, SPF_DIFFERENCE, b, 1, a, 1) > 0 ? OVERLAPS : CONTAINS) |
                       (area_of(context, SPF_DIFFERENCE, a, 1, b, 1) > 0 ? OVERLAPS : WITHIN);
        assert_int_equal(relation_of(*a, *b), expected);
        seen[expected]++;
        scene_free(&made);
    }
    assert_true(seen[0] && seen[INTERSECTS] && seen[OVERLAPS] && seen[CONTAINS] && seen[WITHIN] &&
                seen[EQUAL]);
}

static spf_classification expect_kind(spf_shape shape, spf_kind kind, int orientation, size_t crossings) {
    spf_classification found;
    assert_ok(spf_classify(context, &shape, &found));
    assert_string_equal(spf_kind_name(found.kind), spf_kind_name(kind));
    assert_int_equal(found.orientation, orientation);
    assert_int_equal(found.crossing_count, crossings);
    return found;
}

TEST(kinds_of_one_ring) {
    assert_near(expect_kind(BOX(0, 0, 2, 3), SPF_CONVEX, 1, 0).area, 6, 0);
    expect_kind(RING({0, 0}, {0, 0}, {0, 1}, {0, 2}, {0, 2}, {2, 0}, {0, 0}), SPF_CONVEX, -1, 0);
    expect_kind(RING({0, 0}, {4, 0}, {1, 1}, {1, 1}, {0, 4}), SPF_CONCAVE, 1, 0);
    expect_kind(RING({0, 0}, {3, 0}, {3, 1}, {1, 1.0 / 3}), SPF_CONCAVE, 1, 0);
    expect_kind(RING({0, 0}, {1, 1}, {2, 2}), SPF_DEGENERATE, 0, 3);
    expect_kind(RING({1, 1}), SPF_DEGENERATE, 0, 0);
    expect_kind((spf_shape){0}, SPF_DEGENERATE, 0, 0);
    expect_kind(RING({0, 0}, {4, 0}, {4, 4}, {2, 0}, {0, 4}), SPF_SELF_INTERSECTING, 1, 1);
    expect_kind(RING({0, 0}, {2, 0}, {3, 0}, {2, 0}, {0, 2}), SPF_SELF_INTERSECTING, 1, 2);
}

TEST(a_bow_tie_has_area_and_one_crossing) {
    spf_classification found = expect_kind(RING({0, 0}, {2, 2}, {2, 0}, {0, 2}), SPF_SELF_INTERSECTING, 0, 1);
    assert_near(found.area, 2, 0);
    assert_true(found.crossings[0].x == 1 && found.crossings[0].y == 1);
}

TEST(a_pentagram_is_not_convex) {
    expect_kind(RING({0, 10}, {-6, -8}, {10, 3}, {-10, 3}, {6, -8}), SPF_SELF_INTERSECTING, 1, 5);
}

static spf_shape square_and(spf_point a, spf_point b, spf_point c, spf_point points[7]) {
    static const size_t ring_ends[] = {4, 7};
    const spf_point all[] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, a, b, c};
    for (int i = 0; i < 7; i++)
        points[i] = all[i];
    return (spf_shape){points, 7, ring_ends, 2};
}

TEST(rings_may_touch_but_not_cross) {
    spf_point points[7];
    expect_kind(square_and((spf_point){1, 1}, (spf_point){2, 1}, (spf_point){1, 2}, points), SPF_CONCAVE, 1,
                0);
    expect_kind(square_and((spf_point){0, 2}, (spf_point){2, 1}, (spf_point){2, 3}, points), SPF_CONCAVE, 1,
                0);
    expect_kind(square_and((spf_point){0, 0}, (spf_point){5, -1}, (spf_point){5, 5}, points),
                SPF_SELF_INTERSECTING, 1, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_relations),
        cmocka_unit_test(the_last_place_decides),
        cmocka_unit_test(relations_agree_with_operations_and_point_tests),
        cmocka_unit_test(kinds_of_one_ring),
        cmocka_unit_test(a_bow_tie_has_area_and_one_crossing),
        cmocka_unit_test(a_pentagram_is_not_convex),
        cmocka_unit_test(rings_may_touch_but_not_cross),
    };
    context = new_context(SPF_ISA_BEST, 1);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    spf_context_destroy(context);
    return failures;
}
