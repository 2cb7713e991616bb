/* What follows from the pixel rules: tilings, nesting and symmetries. */
#include "job.h"
#include "shapes.h"

#include <math.h>
#include <stdlib.h>

enum { TILING_SIDE = 24, TILING_CELLS = 8, TILING_PIXELS = TILING_SIDE * TILING_SIDE };

static const spf_window tiled_window = {0, 0, TILING_SIDE, TILING_SIDE};

static void add_tile(scene *made, rng *random, const spf_point *corners, int count) {
    int start = rng_int(random, 0, count - 1), step = rng_int(random, 0, 1) ? 1 : count - 1;
    for (int i = 0; i < count; i++)
        scene_add_point(made, corners[(start + i * step) % count].x, corners[(start + i * step) % count].y);
    scene_end_ring(made);
    scene_end_shape(made, (spf_rule)rng_int(random, 0, 1), (spf_color){10, 121, 200, 255});
}

/* A grid of cells 4 pixels wide, whose corners move too little to fold it, over all of `tiled_window`. */
static scene random_tiling(rng *random, double step) {
    spf_point corners[TILING_CELLS + 1][TILING_CELLS + 1];
    for (int row = 0; row <= TILING_CELLS; row++) {
        for (int column = 0; column <= TILING_CELLS; column++) {
            corners[row][column].x = 4 * column - 3.5 + step * round(rng_real(random, -0.7, 0.7) / step);
            corners[row][column].y = 4 * row - 3.5 + step * round(rng_real(random, -0.7, 0.7) / step);
        }
    }
    scene made = {.width = TILING_SIDE, .height = TILING_SIDE};
    for (int row = 0; row < TILING_CELLS; row++) {
        for (int column = 0; column < TILING_CELLS; column++) {
            spf_point cell[] = {corners[row][column], corners[row][column + 1], corners[row + 1][column + 1],
                                corners[row + 1][column], corners[row][column]};
            bool halved = rng_int(random, 0, 1);
            add_tile(&made, random, cell, halved ? 3 : 4);
            if (halved)
                add_tile(&made, random, cell + 2, 3);
        }
    }
    scene_finish(&made);
    return made;
}

static double *burn_tiling(const scene *tiling, spf_pixels rule, spf_merge merge) {
    double *values = must_allocate(TILING_PIXELS, sizeof *values);
    spf_image image = {values, TILING_SIDE, TILING_SIDE, SPF_FLOAT64};
    assert_ok(spf_burn(shared_context, image, tiling->shapes, tiling->count,
                       &(spf_burn_options){.pixels = rule, .merge = merge}));
    return values;
}

static double tiling_step(int round) {
    static const double steps[] = {0.5, 0.25, 0x1p-21, 0x1p-40};
    return steps[round % COUNT_OF(steps)];
}

TEST(a_tiling_claims_each_pixel_once) {
    rng random = {1};
    for (int round = 0; round < rounds(200); round++) {
        scene tiling = random_tiling(&random, tiling_step(round));
        double *centres = burn_tiling(&tiling, SPF_PIXELS_CENTER, SPF_MERGE_ADD);
        double *tiles = burn_tiling(&tiling, SPF_PIXELS_TOUCHED, SPF_MERGE_ADD);
        double *sums = burn_tiling(&tiling, SPF_PIXELS_FRACTION, SPF_MERGE_ADD);
        double *united = burn_tiling(&tiling, SPF_PIXELS_FRACTION, SPF_MERGE_REPLACE);
        for (int i = 0; i < TILING_PIXELS; i++) {
            assert_near(centres[i], 1, 0);
            assert_near(sums[i], 1, 0.00001 * tiles[i]);
            assert_near(united[i], 1, 0);
        }
        free(centres);
        free(tiles);
        free(sums);
        free(united);
        scene_free(&tiling);
    }
}

TEST(a_tiling_drawn_seamless_has_no_seam) {
    rng random = {2};
    for (int round = 0; round < rounds(200); round++) {
        scene tiling = random_tiling(&random, tiling_step(round));
        job work = {&tiling, MODE_EXACT, SPF_RGBA8, .seamless = true, .blank = round % 3};
        spf_image image = run_job(shared_context, &work, tiled_window);
        for (int i = 0; i < TILING_PIXELS; i++)
            assert_memory_equal((spf_color *)image.pixels + i, &tiling.paints->color, sizeof(spf_color));
        free(image.pixels);
        scene_free(&tiling);
    }
}

TEST(inside_is_within_center_is_within_touched) {
    rng random = {3};
    for (int round = 0; round < rounds(1500); round++) {
        scene made = random_shape(&random, 40000);
        spf_window window = random_window(&random, made.shapes);
        double *inside = library_pixels(shared_context, made.shapes, MODE_INSIDE, window);
        double *center = library_pixels(shared_context, made.shapes, MODE_CENTER, window);
        double *touched = library_pixels(shared_context, made.shapes, MODE_TOUCHED, window);
        for (int i = 0; i < window.width * window.height; i++)
            assert_true(inside[i] <= center[i] && center[i] <= touched[i]);
        free(inside);
        free(center);
        free(touched);
        scene_free(&made);
    }
}

typedef struct symmetry {
    bool moves, restarts, reverses, reorders;
} symmetry;

/* Counts from 0 to `count` - 1 in another order: from a random start, and forwards or backwards. */
typedef struct cycle {
    size_t count, start, step;
} cycle;

static cycle make_cycle(rng *random, size_t count, bool restarts, bool reverses) {
    return (cycle){count, restarts && count ? rng_next(random) % count : 0, reverses ? count - 1 : 1};
}

static size_t cycle_at(cycle order, size_t i) {
    return (order.start + i * order.step) % order.count;
}

static void add_changed_ring(scene *made, rng *random, const spf_shape *shape, size_t ring, symmetry change,
                             spf_point shift) {
    size_t count = 0;
    const spf_point *points = shape->points ? ring_points(shape, ring, &count) : NULL;
    cycle order = make_cycle(random, count, change.restarts, change.reverses);
    for (size_t i = 0; i < count; i++)
        scene_add_point(made, points[cycle_at(order, i)].x + shift.x, points[cycle_at(order, i)].y + shift.y);
    scene_end_ring(made);
}

static scene changed_shape(rng *random, const spf_shape *shape, symmetry change, spf_point shift) {
    scene made = {0};
    const size_t *ends = shape->polygon_ends ? shape->polygon_ends : &shape->ring_count;
    bool backwards = change.reorders && rng_int(random, 0, 1);
    cycle polygons =
        make_cycle(random, shape->polygon_ends ? shape->polygon_count : 1, change.reorders, backwards);
    for (size_t i = 0; i < polygons.count; i++) {
        size_t polygon = cycle_at(polygons, i), first = polygon ? ends[polygon - 1] : 0;
        cycle rings = make_cycle(random, ends[polygon] - first, change.reorders, backwards);
        for (size_t j = 0; j < rings.count; j++)
            add_changed_ring(&made, random, shape, first + cycle_at(rings, j), change, shift);
        scene_end_polygon(&made);
    }
    scene_end_shape(&made, shape->rule, (spf_color){0});
    scene_finish(&made);
    return made;
}

/* Far enough to matter, and near enough that doubles hold the sum with a step of 2^-24. */
static int32_t random_shift(rng *random) {
    int most = 1 << rng_int(random, 1, 27);
    return rng_int(random, -most, most);
}

static void check_symmetry(symmetry change, uint64_t seed) {
    rng random = {seed};
    for (int round = 0; round < rounds(4000); round++) {
        mode how = (mode)(round % MODE_COUNT);
        scene made = random_shape(&random, round % 3 ? 40 : 40000);
        spf_window window = random_window(&random, made.shapes), moved = window;
        if (change.moves) {
            moved.x += random_shift(&random);
            moved.y += random_shift(&random);
        }
        scene changed =
            changed_shape(&random, made.shapes, change, (spf_point){moved.x - window.x, moved.y - window.y});
        double *before = library_pixels(shared_context, made.shapes, how, window);
        double *after = library_pixels(shared_context, changed.shapes, how, moved);
        difference wrong = first_difference(after, before, moved, 0);
        if (wrong.found)
            print_difference(made.shapes, how, window, first_difference(before, after, window, 0));
        expect_no_difference(changed.shapes, how, moved, wrong);
        free(before);
        free(after);
        scene_free(&made);
        scene_free(&changed);
    }
}

TEST(moving_by_whole_pixels_changes_nothing_else) {
    check_symmetry((symmetry){.moves = true}, 4);
}

TEST(starting_at_another_vertex_changes_nothing) {
    check_symmetry((symmetry){.restarts = true}, 5);
}

TEST(reversing_all_rings_changes_nothing) {
    check_symmetry((symmetry){.reverses = true}, 6);
}

TEST(reordering_the_rings_changes_nothing) {
    check_symmetry((symmetry){.reorders = true}, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tiling_claims_each_pixel_once),
        cmocka_unit_test(a_tiling_drawn_seamless_has_no_seam),
        cmocka_unit_test(inside_is_within_center_is_within_touched),
        cmocka_unit_test(moving_by_whole_pixels_changes_nothing_else),
        cmocka_unit_test(starting_at_another_vertex_changes_nothing),
        cmocka_unit_test(reversing_all_rings_changes_nothing),
        cmocka_unit_test(reordering_the_rings_changes_nothing),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
