/* COCO's pixel rule. The Python package's tests compare it with pycocotools itself. */
#include "support/testing.h"

#include <float.h>
#include <string.h>

enum { SIDE = 150, MAX_POINTS = 12 };

static const spf_burn_options coco = {.pixels = SPF_PIXELS_COCO};

static void burn(spf_context *context, spf_shape shape, spf_window window, uint8_t *pixels) {
    memset(pixels, 0, (size_t)window.width * (size_t)window.height);
    spf_image image = {pixels, window.width, window.height, SPF_UINT8, 0, window.x, window.y};
    assert_ok(spf_burn(context, image, &shape, 1, &coco));
}

TEST(rings_are_united_whatever_the_rule) {
    spf_point points[] = {{0, 0}, {3, 0}, {3, 1}, {0, 1}, {1, 0}, {1, 1}, {4, 1}, {4, 0}};
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    uint8_t row[5];
    burn(context, (spf_shape){points, 8, (size_t[]){4, 8}, 2}, (spf_window){0, 0, 5, 1}, row);
    assert_memory_equal(row, ((uint8_t[]){1, 1, 1, 1, 0}), sizeof row);
    spf_context_destroy(context);
}

TEST(a_window_is_the_crop_however_far_the_vertices) {
    static const double reaches[] = {100, 300, 1e4, 1e9, 6e10, 1e11, 1e18, 1e200, DBL_MAX};
    static uint8_t whole[SIDE * SIDE], part[SIDE * SIDE];
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    rng random = {1};
    for (int round = 0; round < rounds(1000); round++) {
        spf_point points[MAX_POINTS];
        for (int i = 0; i < MAX_POINTS; i++) {
            double x = reaches[rng_int(&random, 0, round % (int)COUNT_OF(reaches))];
            double y = reaches[rng_int(&random, 0, round % (int)COUNT_OF(reaches))];
            points[i] = (spf_point){x * rng_real(&random, -1, 1), y * rng_real(&random, -1, 1)};
        }
        spf_shape shape = {points, MAX_POINTS,
                           (size_t[]){(size_t)rng_int(&random, 0, MAX_POINTS), MAX_POINTS}, 2};
        int x = rng_int(&random, 0, SIDE - 1), y = rng_int(&random, 0, SIDE - 1);
        spf_window window = {x - 20, y - 20, rng_int(&random, 1, SIDE - x), rng_int(&random, 1, SIDE - y)};
        burn(context, shape, (spf_window){-20, -20, SIDE, SIDE}, whole);
        burn(context, shape, window, part);
        for (int row = 0; row < window.height; row++)
            assert_memory_equal(&part[row * window.width], &whole[(y + row) * SIDE + x],
                                (size_t)window.width);
    }
    spf_context_destroy(context);
}

TEST(a_far_edge_passes_where_it_should) {
    spf_point points[] = {{-0x1p900, -0x1p901}, {0x1p1000, 0x1p1001}, {-0x1p900, 0x1p1001}};
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    uint8_t pixels[20][10];
    burn(context, (spf_shape){points, 3}, (spf_window){0, 0, 10, 20}, *pixels);
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 10; x++)
            assert_int_equal(pixels[y][x], y > 2 * x);
    spf_context_destroy(context);
}

static spf_status burn_and_encode(spf_context *context, void *user) {
    (void)user;
    uint8_t pixels[64] = {0};
    spf_image mask = {pixels, 8, 8, SPF_UINT8};
    spf_shape square = {(spf_point[]){{1, 1}, {5, 1}, {5, 4}, {1, 4}}, 4};
    spf_rle rle;
    spf_status status = spf_burn(context, mask, &square, 1, &coco);
    if (status == SPF_OK)
        status = spf_rle_encode(context, mask, 8, 8, &rle);
    if (status == SPF_OK)
        assert_int_equal(spf_rle_area(rle), 12);
    return status;
}

TEST(allocations_may_fail) {
    fail_each_allocation(1, burn_and_encode, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(rings_are_united_whatever_the_rule),
                                       cmocka_unit_test(a_window_is_the_crop_however_far_the_vertices),
                                       cmocka_unit_test(a_far_edge_passes_where_it_should),
                                       cmocka_unit_test(allocations_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
