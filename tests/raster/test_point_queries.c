/* A point query at a pixel's centre agrees with the `center` rule on the rounded vertices. */
#include "expect.h"
#include "shapes.h"

#include <math.h>
#include <stdlib.h>

static void round_vertices(scene *made) {
    for (size_t i = 0; i < made->point_count; i++) {
        spf_point point = made->points[i];
        made->points[i] = (spf_point){rint(point.x * 0x1p20) * 0x1p-20, rint(point.y * 0x1p20) * 0x1p-20};
    }
}

static void check_shape(scene *made, spf_window window) {
    double *centres = library_pixels(shared_context, made->shapes, MODE_CENTER, window);
    round_vertices(made);
    spf_locator *locator = NULL;
    assert_ok(spf_locator_create(shared_context, made->shapes, 1, NULL, &locator));
    for (int i = 0; i < window.width * window.height; i++) {
        int32_t x = window.x + i % window.width, y = window.y + i / window.width;
        spf_point centre = {x + 0.5, y + 0.5};
        int64_t found = 0;
        spf_point_test test;
        assert_ok(spf_locate(shared_context, locator, &centre, 1, &found));
        assert_ok(spf_test_point(shared_context, made->shapes, centre, &test));
        assert_int_equal(found == 0, test.held);
        expect_no_difference(made->shapes, MODE_CENTER, window,
                             (difference){test.held != centres[i], x, y, centres[i], test.held});
    }
    spf_locator_destroy(locator);
    free(centres);
}

TEST(point_queries_agree_with_center) {
    rng random = {1};
    for (int round = 0; round < rounds(600); round++) {
        scene made = random_shape(&random, round % 4 ? 16 : 1e6);
        check_shape(&made, random_window(&random, made.shapes));
        scene_free(&made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(point_queries_agree_with_center)};
    return cmocka_run_group_tests(tests, open_context, close_context);
}
