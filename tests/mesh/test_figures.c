/* Points, lines, wireframes, balls and sprites. */
#include "mesh/models.h"

#include <math.h>
#include <stdlib.h>

static const spf_window WHOLE = {0, 0, 64, 64};

/* The sum of alpha, in whole pixels. It also frees the image. */
static double ink_of(spf_image image) {
    double sum = 0;
    for (size_t i = 0; i < area_of(image); i++)
        sum += ((spf_color *)image.pixels)[i].a / 255.0;
    free(image.pixels);
    return sum;
}

TEST(points_shrink_toward_the_vanishing_point) {
    spf_camera camera = {250, {100, 50}};
    spf_projected at;
    assert_true(spf_project(&camera, (spf_vec3){40, -20, 750}, &at));
    assert_near(at.scale, 0.25, 1e-12);
    assert_near(at.point.x, 110, 1e-12);
    assert_near(at.point.y, 45, 1e-12);
    assert_near(at.depth, 750, 0);
    assert_false(spf_project(&camera, (spf_vec3){1, 1, -250}, &at));
    assert_false(spf_project(&camera, (spf_vec3){1, 1, -900}, &at));
    assert_false(spf_project(&camera, (spf_vec3){NAN, 1, 0}, &at));
    camera.near_distance = 50;
    assert_true(spf_project(&camera, (spf_vec3){1, 1, -199}, &at));
    assert_false(spf_project(&camera, (spf_vec3){1, 1, -201}, &at));
    camera =
        (spf_camera){.projection = &(spf_matrix){{{8, 0, 3, 0}, {0, 8, 0, 0}, {0, 0, 1, -1}, {0, 0, 1, 0}}}};
    assert_true(spf_project(&camera, (spf_vec3){1, 2, 4}, &at));
    assert_memory_equal(&at, (&(spf_projected){{5, 4}, 3, 0.25}), sizeof at);
}

TEST(rotations_go_about_x_then_y_then_z) {
    const double quarters[][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}};
    const spf_vec3 expected[] = {{1, -3, 2}, {3, 2, -1}, {-2, 1, 3}, {3, 2, -1}};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        spf_matrix matrix =
            spf_matrix_rotation(quarters[i][0] * M_PI_2, quarters[i][1] * M_PI_2, quarters[i][2] * M_PI_2);
        spf_projected at;
        assert_true(spf_project(&(spf_camera){.matrix = &matrix}, (spf_vec3){1, 2, 3}, &at));
        assert_near(at.point.x, expected[i].x, 1e-12);
        assert_near(at.point.y, expected[i].y, 1e-12);
        assert_near(at.depth, expected[i].z, 1e-12);
    }
}

static spf_image line_image(spf_window window, spf_point from, spf_point to, spf_line_style style) {
    spf_image image = new_image(SPF_RGBA8, window);
    assert_ok(spf_draw_line(image, from, to, WHITE, style));
    return image;
}

static spf_point random_point(rng *random) {
    double x = rng_real(random, 1, 63);
    return (spf_point){x, rng_real(random, 1, 63)};
}

TEST(a_sharp_line_has_the_nearest_pixel_at_each_step) {
    rng random = {1};
    for (int round = rounds(500); round--;) {
        spf_point from = random_point(&random), to = random_point(&random);
        spf_image image = line_image(WHOLE, from, to, SPF_LINE_SHARP);
        int x0 = (int)from.x, y0 = (int)from.y, dx = (int)to.x - x0, dy = (int)to.y - y0;
        int steps = abs(dx) > abs(dy) ? abs(dx) : abs(dy);
        for (int i = 0; i < 64 * 64; i++)
            if (color_at(image, i % 64, i / 64).a)
                assert_true(2 * abs((i % 64 - x0) * dy - (i / 64 - y0) * dx) <= steps);
        assert_int_equal(color_at(image, x0, y0).a & color_at(image, x0 + dx, y0 + dy).a, 255);
        assert_near(ink_of(image), steps + 1, 0);
    }
}

TEST(a_smooth_line_has_the_area_of_its_length) {
    rng random = {2};
    for (int round = rounds(500); round--;) {
        spf_point from = random_point(&random), to = random_point(&random);
        assert_near(ink_of(line_image(WHOLE, from, to, SPF_LINE_SMOOTH)), hypot(to.x - from.x, to.y - from.y),
                    0.15);
    }
}

TEST(direction_and_window_change_no_line) {
    rng random = {3};
    for (int round = rounds(500); round--;) {
        spf_point from = random_point(&random), to = random_point(&random);
        spf_image whole = line_image(WHOLE, from, to, round % 2);
        spf_image part = line_image((spf_window){20, 15, 21, 30}, to, from, round % 2);
        assert_crop_equal(part, whole);
        free(whole.pixels);
        free(part.pixels);
    }
}

TEST(lines_from_far_away_keep_their_place) {
    const double reaches[] = {1e3, 1e9, 1e18, 1.7e308};
    for (size_t i = 0; i < 2 * COUNT_OF(reaches); i++) {
        double reach = reaches[i / 2];
        spf_image image = line_image(WHOLE, (spf_point){-reach, -reach}, (spf_point){reach, reach}, i % 2);
        assert_int_equal(color_at(image, 40, 40).a, 255);
        assert_near(ink_of(image), i % 2 ? 64 : 90, 0.5);
        assert_near(ink_of(line_image(WHOLE, (spf_point){-reach, reach}, (spf_point){reach, reach}, i % 2)),
                    0, 0);
    }
    spf_image none = {0};
    assert_status(spf_draw_line(none, (spf_point){NAN}, (spf_point){0}, WHITE, 0), SPF_ERROR_NOT_FINITE);
}

TEST(a_wireframe_draws_each_edge_once_and_can_hide_those_behind) {
    const spf_vec3 points[] = {{10.5, 10.5}, {30.5, 10.5}, {30.5, 50.5},   {10.5, 50.5},
                               {50.5, 10.5}, {50.5, 50.5}, {0.5, 20.5, 9}, {60.5, 20.5, 9}};
    const uint32_t corners[] = {0, 1, 2, 3, 1, 4, 5, 2, 6, 7};
    spf_mesh mesh = {points, 8, corners, 10, (const size_t[]){4, 8, 10}, 3};
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    spf_image depth = new_image(SPF_FLOAT32, WHOLE), surface = new_image(SPF_RGBA8, WHOLE);
    assert_ok(spf_draw_mesh(context, surface, &mesh, &(spf_camera){0}, &(spf_mesh_options){.depth = &depth}));
    for (int hiding = 0; hiding < 2; hiding++) {
        spf_image image = new_image(SPF_RGBA8, WHOLE);
        spf_wireframe_options options = {.depth = hiding ? &depth : NULL};
        assert_ok(
            spf_draw_wireframe(context, image, &mesh, &(spf_camera){0}, (spf_color){.a = 100}, &options));
        assert_int_equal(color_at(image, 30, 40).a, 100);
        assert_int_equal(color_at(image, 20, 30).a, 0);
        assert_int_equal(color_at(image, 5, 20).a, 100);
        assert_int_equal(color_at(image, 20, 20).a, hiding ? 0 : 100);
        free(image.pixels);
    }
    free(depth.pixels);
    free(surface.pixels);
    spf_context_destroy(context);
}

static spf_image hidden_line_image(spf_window window, spf_window depth_window, const spf_mesh *mesh,
                                   const spf_camera *camera, spf_line_style style) {
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    spf_image depth = new_image(SPF_FLOAT32, depth_window), surface = new_image(SPF_RGBA8, depth_window);
    spf_image image = new_image(SPF_RGBA8, window);
    assert_ok(spf_draw_mesh(context, surface, mesh, camera, &(spf_mesh_options){.depth = &depth}));
    assert_ok(
        spf_draw_wireframe(context, image, mesh, camera, WHITE, &(spf_wireframe_options){style, &depth}));
    free(depth.pixels);
    free(surface.pixels);
    spf_context_destroy(context);
    return image;
}

TEST(a_tile_of_hidden_lines_equals_the_whole_when_its_depths_have_a_margin) {
    spf_mesh torus = make_torus(12, 7);
    rng random = {4};
    for (int round = rounds(200); round--;) {
        spf_matrix matrix = random_turn(&random, 20);
        spf_camera camera = {150, {32, 32}, &matrix};
        spf_image whole = hidden_line_image(WHOLE, WHOLE, &torus, &camera, round % 2);
        spf_image tile = hidden_line_image((spf_window){20, 15, 21, 30}, (spf_window){18, 13, 25, 34}, &torus,
                                           &camera, round % 2);
        assert_crop_equal(tile, whole);
        free(whole.pixels);
        free(tile.pixels);
    }
    free_mesh(torus);
}

TEST(an_edge_that_passes_the_eye_does_not_flip) {
    spf_mesh mesh = {(const spf_vec3[]){{10, 0, 0}, {10, 0, -500}}, 2, IN_ORDER, 2, (const size_t[]){2}, 1};
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    spf_image image = new_image(SPF_RGBA8, WHOLE);
    assert_ok(spf_draw_wireframe(context, image, &mesh, &(spf_camera){100, {32, 9.5}}, WHITE, NULL));
    assert_int_equal(color_at(image, 63, 9).a, 255);
    assert_near(ink_of(image), 22, 0);
    spf_context_destroy(context);
}

static spf_image sprite_image(const spf_sprite *sprites, size_t count, spf_sprite_options options) {
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    spf_image image = new_image(SPF_RGBA8, WHOLE);
    assert_ok(spf_draw_sprites(context, image, sprites, count, &(spf_camera){250, {32, 32}}, &options));
    spf_context_destroy(context);
    return image;
}

TEST(balls_shrink_and_fade_with_depth) {
    const spf_sprite_options clear = {0}, foggy = {0, 1000};
    assert_near(ink_of(sprite_image(&(spf_sprite){{0, 0, 0}, 20, WHITE}, 1, foggy)), M_PI * 400, 1);
    assert_near(ink_of(sprite_image(&(spf_sprite){{0, 0, 250}, 20, WHITE}, 1, clear)), M_PI * 100, 1);
    assert_near(ink_of(sprite_image(&(spf_sprite){{0, 0, 250}, 20, WHITE}, 1, foggy)), M_PI * 75, 1);
    assert_near(ink_of(sprite_image(&(spf_sprite){{0, 0, -250}, 20, WHITE}, 1, clear)), 0, 0);
    assert_near(ink_of(sprite_image(&(spf_sprite){{0, 0, -400}, 20, WHITE}, 1, clear)), 0, 0);
}

TEST(sprites_are_drawn_from_back_to_front) {
    spf_color texels[] = {{0, 255, 0, 255}, WHITE};
    const spf_sprite sprites[] = {{{0, 0, 0}, 10, {0, 255, 255, 255}, &(spf_image){texels, 2, 1, SPF_RGBA8}},
                                  {{0, 0, 250}, 60, {255, 0, 0, 255}}};
    spf_image image = sprite_image(sprites, 2, (spf_sprite_options){0});
    spf_color left = color_at(image, 22, 27), right = color_at(image, 41, 36),
              below = color_at(image, 41, 37);
    assert_memory_equal(&left, (&(spf_color){0, 255, 0, 255}), 4);
    assert_memory_equal(&right, (&(spf_color){0, 255, 255, 255}), 4);
    assert_true(below.r > 80 && below.g == 0);
    free(image.pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_shrink_toward_the_vanishing_point),
        cmocka_unit_test(rotations_go_about_x_then_y_then_z),
        cmocka_unit_test(a_sharp_line_has_the_nearest_pixel_at_each_step),
        cmocka_unit_test(a_smooth_line_has_the_area_of_its_length),
        cmocka_unit_test(direction_and_window_change_no_line),
        cmocka_unit_test(lines_from_far_away_keep_their_place),
        cmocka_unit_test(a_wireframe_draws_each_edge_once_and_can_hide_those_behind),
        cmocka_unit_test(a_tile_of_hidden_lines_equals_the_whole_when_its_depths_have_a_margin),
        cmocka_unit_test(an_edge_that_passes_the_eye_does_not_flip),
        cmocka_unit_test(balls_shrink_and_fade_with_depth),
        cmocka_unit_test(sprites_are_drawn_from_back_to_front),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
