/* Values across faces, and the pictures made of them. */
#include "mesh/models.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 300, HEIGHT = 150, VALUES = 40 };
static const spf_window WHOLE = {0, 0, WIDTH, HEIGHT};

/* A floor that rises with z, and passes behind the eye. */
static const spf_camera FLOOR_CAMERA = {200, {150, 40}};
static const spf_vec3 FLOOR[] = {
    {-400, 90, -300}, {400, 90, -300}, {400, 10, 500}, {0, 30, 300}, {-400, 10, 500}};
static const spf_mesh FLOOR_MESH = {FLOOR, 5, IN_ORDER, 5, (const size_t[]){5}, 1};

/* Where the ray through a pixel's centre meets the plane y = 60 - z / 10. */
static spf_vec3 floor_at(int x, int y) {
    double down = y + 0.5 - 40, z = (60 - down) / (down / 200 + 0.1);
    return (spf_vec3){(x + 0.5 - 150) * (200 + z) / 200, 60 - z / 10, z};
}

static double value_at(spf_vec3 point, int k) {
    return k + point.x * sin(k) + point.z * cos(k);
}

static bool check_floor_span(void *user, const spf_mesh_span *span) {
    for (int32_t x = span->x0; x < span->x1; x++, ++*(int *)user) {
        spf_vec3 point = floor_at(x, span->y);
        assert_near(span->depths[x - span->x0], point.z, 0.001);
        for (int k = 0; k < VALUES; k += 3)
            assert_near(span->values[k * span->stride + x - span->x0], value_at(point, k), 0.001);
    }
    return true;
}

TEST(values_are_correct_in_perspective_across_a_concave_clipped_face) {
    float values[5][VALUES];
    for (int i = 0; i < 5 * VALUES; i++)
        values[i / VALUES][i % VALUES] = (float)value_at(FLOOR[i / VALUES], i % VALUES);
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    spf_mesh_span_options options = {{*values, 5}, VALUES};
    int pixels = 0;
    assert_ok(
        spf_mesh_spans(context, WHOLE, &FLOOR_MESH, &FLOOR_CAMERA, &options, check_floor_span, &pixels));
    assert_in_range(pixels, WIDTH * 95, WIDTH * 108);
    spf_context_destroy(context);
}

/* Texels alternate, so along one axis bilinear filtering gives a triangle wave. */
static double wave(double coordinate) {
    double phase = 2 * coordinate - 0.5;
    return fabs(phase - 2 * round(phase / 2));
}

TEST(a_tilted_checkerboard_and_its_depths_match_their_formulas) {
    spf_color texels[4] = {WHITE, {0, 0, 0, 255}, {0, 0, 0, 255}, WHITE};
    spf_image texture = {texels, 2, 2, SPF_RGBA8};
    float uvs[5][2];
    for (int i = 0; i < 5; i++) {
        uvs[i][0] = (float)(FLOOR[i].x / 64);
        uvs[i][1] = (float)(FLOOR[i].z / 64);
    }
    spf_mesh mesh = FLOOR_MESH;
    mesh.uvs = (spf_attribute){*uvs, 5};
    mesh.materials = &(spf_material){WHITE, &texture};
    mesh.material_count = 1;
    spf_context *context = new_context(SPF_ISA_BEST, 2);
    for (int samples = 1; samples <= 2; samples++) {
        spf_image image = new_image(SPF_RGBA8, WHOLE), depth = new_image(SPF_FLOAT32, WHOLE);
        spf_mesh_options options = {SPF_SHADE_UNLIT, samples, .depth = &depth};
        assert_ok(spf_draw_mesh(context, image, &mesh, &FLOOR_CAMERA, &options));
        for (int i = WIDTH * 53; i < WIDTH * HEIGHT; i++) {
            int x = i % WIDTH, y = i / WIDTH;
            spf_vec3 point = floor_at(x, y);
            double right = wave(point.x / 64), up = wave(point.z / 64);
            assert_near(depth_at(depth, x, y), point.z, 0.001);
            if (samples == 1)
                assert_near(color_at(image, x, y).g, 255 * (up + right - 2 * up * right), 0.51);
        }
        assert_true(isinf(depth_at(depth, 150, 40)));
        free(image.pixels);
        free(depth.pixels);
    }
    spf_context_destroy(context);
}

/* The picture lasts until the next call. */
static spf_image draw(const spf_mesh *mesh, spf_camera camera, spf_mesh_options options) {
    static spf_color pixels[HEIGHT][WIDTH];
    memset(pixels, 0, sizeof pixels);
    spf_image image = {pixels, WIDTH, HEIGHT, SPF_RGBA8};
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    assert_ok(spf_draw_mesh(context, image, mesh, &camera, &options));
    spf_context_destroy(context);
    return image;
}

static void assert_color(spf_color found, spf_color expected) {
    assert_memory_equal(&found, &expected, sizeof found);
}

/* Two squares that pass through each other at x = 50. */
static const spf_vec3 CROSSED[] = {{0, 0, -50}, {100, 0, 50},  {100, 100, 50},  {0, 100, -50},
                                   {0, 0, 50},  {100, 0, -50}, {100, 100, -50}, {0, 100, 50}};
static const spf_mesh CROSSED_MESH = {CROSSED, 8, IN_ORDER, 8, (const size_t[]){4, 8}, 2};

static bool note_face(void *user, const spf_mesh_span *span) {
    for (int32_t x = span->x0; x < span->x1; x++)
        ((size_t *)user)[x] += span->face + 1;
    return true;
}

TEST(the_nearest_surface_shows) {
    spf_mesh mesh = CROSSED_MESH;
    const spf_material materials[] = {{{255, 0, 0}}, {{0, 0, 255}}};
    mesh.materials = materials;
    mesh.material_count = 2;
    mesh.face_materials = IN_ORDER;
    spf_image image = draw(&mesh, (spf_camera){0}, (spf_mesh_options){SPF_SHADE_UNLIT});
    assert_color(color_at(image, 49, 9), (spf_color){255, 0, 0, 255});
    assert_color(color_at(image, 50, 9), (spf_color){0, 0, 255, 255});
    assert_color(color_at(image, 100, 9), (spf_color){0});

    spf_window row = {0, 9, 100, 1};
    spf_image depth = new_image(SPF_FLOAT32, row);
    size_t faces[100] = {0};
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    spf_mesh_span_options options = {.depth = &depth};
    assert_ok(spf_mesh_spans(context, row, &mesh, &(spf_camera){0}, &options, note_face, faces));
    for (int x = 0; x < 100; x++) {
        assert_int_equal(faces[x], x < 50 ? 1 : 1 + 2);
        assert_near(depth_at(depth, x, 9), -fabs(x + 0.5 - 50), 1e-4);
    }
    spf_context_destroy(context);
    free(depth.pixels);
}

TEST(a_depth_buffer_carries_over_between_calls) {
    for (int samples = 1; samples <= 3; samples++) {
        spf_image depth = new_image(SPF_FLOAT32, WHOLE);
        ((float *)depth.pixels)[9 * WIDTH + 20] = -100;
        spf_image image =
            draw(&CROSSED_MESH, (spf_camera){0}, (spf_mesh_options){.samples = samples, .depth = &depth});
        for (int i = 0; i < 9; i++)
            assert_int_equal(color_at(image, 19 + i % 3, 8 + i / 3).a, i == 4 ? 0 : 255);
        free(depth.pixels);
    }
}

TEST(each_shading_has_its_value_from_either_side) {
    const float backward[3] = {-0.70710678f, 0, 0.70710678f};
    const uint32_t reversed[8] = {3, 2, 1, 0, 7, 6, 5, 4}, all_first[8] = {0};
    for (int variant = 0; variant < 8; variant++) {
        spf_mesh mesh = CROSSED_MESH;
        if (variant & 1)
            mesh.corners = reversed;
        if (variant & 2)
            mesh.normals = (spf_attribute){backward, 1, all_first};
        spf_matrix mirror = spf_matrix_then(spf_matrix_scaling(1, -1, 1), spf_matrix_translation(0, 100, 0));
        spf_camera camera = {.matrix = variant == 4 || variant == 5 ? &mirror : NULL,
                             .projection = variant > 5 ? &mirror : NULL};
        spf_color normal = color_at(draw(&mesh, camera, (spf_mesh_options){SPF_SHADE_NORMALS}), 10, 10);
        assert_color(normal, (spf_color){218, 128, 218, 255});
        /* 214, 218 and 224, times 0.24 + 0.56 * cos(45) + 0.24 * cos(45). */
        for (spf_shading shading = SPF_SHADE_SMOOTH; shading <= SPF_SHADE_FLAT; shading++)
            assert_color(
                color_at(draw(&mesh, camera, (spf_mesh_options){shading, .light = {5, 0, 0}}), 10, 10),
                (spf_color){172, 176, 180, 255});
        assert_int_equal(color_at(draw(&mesh, camera, (spf_mesh_options){SPF_SHADE_DEPTH}), 10, 10).r, 232);
    }
}

TEST(samples_give_a_silhouette_its_coverage) {
    spf_image image = draw(&CROSSED_MESH, (spf_camera){0, {0.25, 0.5}}, (spf_mesh_options){.samples = 4});
    assert_int_equal(color_at(image, 0, 9).a, 191);
    assert_int_equal(color_at(image, 100, 9).a, 64);
    assert_int_equal(color_at(image, 100, 100).a, 32);
    assert_int_equal(color_at(image, 50, 50).a, 255);
}

TEST(clear_texels_are_holes) {
    spf_color texels[2] = {{0}, {0, 200, 0, 200}};
    spf_mesh mesh = CROSSED_MESH;
    mesh.uvs =
        (spf_attribute){(const float[]){0.25f, 0, 0.75f, 0}, 2, (const uint32_t[]){0, 0, 0, 0, 1, 1, 1, 1}};
    mesh.materials = &(spf_material){WHITE, &(spf_image){texels, 2, 1, SPF_RGBA8}};
    mesh.material_count = 1;
    assert_color(color_at(draw(&mesh, (spf_camera){0}, (spf_mesh_options){SPF_SHADE_UNLIT}), 10, 10),
                 (spf_color){0, 255, 0, 255});
}

TEST(normals_are_smooth_across_seams_but_not_creases) {
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    for (int steep = 0; steep < 2; steep++) {
        double drop = steep ? 1 : 0.25;
        const spf_vec3 roof[] = {{0, 0, 0}, {0, 1, 0}, {-1, 0, drop}, {-0.0, 1, 0}, {0, 0, 0}, {1, 0, drop}};
        float normals[6][3];
        assert_ok(spf_mesh_normals(context, &(spf_mesh){roof, 6, IN_ORDER, 6}, *normals));
        assert_near(normals[1][0], steep ? sqrt(0.5) : 0, 1e-6);
        assert_near(normals[1][2], steep ? sqrt(0.5) : 1, 1e-6);
        assert_near(normals[5][0], -drop / hypot(1, drop), 1e-6);
    }
    spf_context_destroy(context);
}

/* A textured, coloured torus that reaches past the near plane. */
static spf_status draw_busy(spf_context *context, spf_image image, spf_mesh_options options) {
    enum { VERTICES = 100 * 50 };
    static float numbers[3 * VERTICES];
    static uint8_t texels[5 * 3 * 4];
    rng random = {4};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = (float)rng_real(&random, -0.2, 1.2);
    for (size_t i = 0; i < sizeof texels; i++)
        texels[i] = (uint8_t)rng_int(&random, i % 4 == 3 ? 100 : 0, 255);
    spf_mesh mesh = make_torus(100, 50);
    mesh.uvs = mesh.colors = (spf_attribute){numbers, VERTICES};
    mesh.materials = &(spf_material){WHITE, &(spf_image){texels, 5, 3, SPF_RGBA8}};
    mesh.material_count = 1;
    spf_matrix matrix = spf_matrix_then(spf_matrix_rotation(1.2, 0.3, 0), spf_matrix_scaling(120, 120, 120));
    spf_status status = spf_draw_mesh(context, image, &mesh, &(spf_camera){90, {150, 60}, &matrix}, &options);
    free_mesh(mesh);
    return status;
}

TEST(windows_threads_and_instructions_change_no_bit) {
    spf_context *plain = new_context(SPF_ISA_SCALAR, 1);
    rng random = {5};
    for (int round = 0; round < rounds(10); round++) {
        spf_image whole = new_image(SPF_RGBA8, (spf_window){-50, -20, 360, 170});
        spf_image whole_depth = new_image(SPF_FLOAT32, (spf_window){-50, -20, 360, 170});
        spf_mesh_options options = {round % (SPF_SHADE_UNLIT + 1), 1 + round % 3, .depth = &whole_depth};
        assert_ok(draw_busy(plain, whole, options));
        assert_int_not_equal(color_at(whole, 150, 100).a + color_at(whole, 100, 80).a, 0);
        FOR_EACH_ISA(isa) {
            spf_window window = {rng_int(&random, -50, 50), rng_int(&random, -20, 30), 257, 113};
            spf_image part = new_image(SPF_RGBA8, window), depth = new_image(SPF_FLOAT32, window);
            spf_context *context = new_context(isa, rng_int(&random, 1, 4));
            options.depth = &depth;
            assert_ok(draw_busy(context, part, options));
            assert_crop_equal(part, whole);
            assert_crop_equal(depth, whole_depth);
            spf_context_destroy(context);
            free(part.pixels);
            free(depth.pixels);
        }
        free(whole.pixels);
        free(whole_depth.pixels);
    }
    spf_context_destroy(plain);
}

static bool keep_going(void *user, const spf_mesh_span *span) {
    (void)span;
    return !user;
}

static spf_status use_every_call(spf_context *context, void *user) {
    const spf_image *image = user;
    spf_mesh torus = make_torus(50, 20);
    spf_matrix matrix = spf_matrix_scaling(50, 50, 50);
    spf_camera camera = {300, {60, 60}, &matrix};
    spf_status status =
        spf_draw_sprites(context, *image, &(spf_sprite){.radius = 3, WHITE}, 1, &camera, NULL);
    if (status == SPF_OK)
        status = spf_draw_wireframe(context, *image, &torus, &camera, WHITE, NULL);
    if (status == SPF_OK)
        status = spf_mesh_spans(context, WHOLE, &torus, &camera, NULL, keep_going, NULL);
    for (spf_shading shading = SPF_SHADE_SMOOTH; status == SPF_OK && shading <= SPF_SHADE_FLAT; shading++)
        status = spf_draw_mesh(context, *image, &torus, &camera, &(spf_mesh_options){shading, 2});
    free_mesh(torus);
    return status;
}

TEST(any_allocation_may_fail) {
    spf_image image = new_image(SPF_RGBA8, WHOLE);
    fail_each_allocation(1, use_every_call, &image);
    fail_each_allocation(2, use_every_call, &image);
    free(image.pixels);
}

TEST(bad_meshes_and_cameras_are_refused) {
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    spf_image image = new_image(SPF_RGBA8, WHOLE);
    const spf_camera camera = {0};
    const spf_mesh bad[] = {
        {CROSSED, 2, IN_ORDER, 3},
        {CROSSED, 8, IN_ORDER, 4},
        {CROSSED, 8, IN_ORDER, 8, (const size_t[]){5, 4, 8}, 3},
        {CROSSED, 8, IN_ORDER, 8, (const size_t[]){4}, 1},
        {CROSSED, 8, IN_ORDER, 3, .normals = {(const float[6]){1}, 2}},
        {CROSSED, 8, IN_ORDER, 3, .uvs = {(const float[2]){1}, 1, IN_ORDER}},
        {CROSSED, 8, IN_ORDER, 6, .materials = &(spf_material){WHITE}, 1, IN_ORDER},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_status(spf_draw_mesh(context, image, &bad[i], &camera, NULL), SPF_ERROR_ARGUMENT);
    spf_mesh infinite = {(const spf_vec3[3]){{0, INFINITY}}, 3, IN_ORDER, 3};
    assert_status(spf_draw_mesh(context, image, &infinite, &camera, NULL), SPF_ERROR_NOT_FINITE);
    assert_status(spf_draw_mesh(context, image, &CROSSED_MESH, &(spf_camera){-1}, NULL), SPF_ERROR_ARGUMENT);
    assert_status(spf_draw_mesh(context, image, &CROSSED_MESH, &(spf_camera){1, {NAN}}, NULL),
                  SPF_ERROR_NOT_FINITE);
    assert_status(spf_draw_mesh(context, image, &CROSSED_MESH, &camera, &(spf_mesh_options){.depth = &image}),
                  SPF_ERROR_ARGUMENT);
    assert_status(spf_mesh_spans(context, WHOLE, &CROSSED_MESH, &camera, NULL, keep_going, context),
                  SPF_STOPPED);
    assert_ok(spf_draw_mesh(context, image, &(spf_mesh){0}, &camera, NULL));
    spf_context_destroy(context);
    free(image.pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_correct_in_perspective_across_a_concave_clipped_face),
        cmocka_unit_test(a_tilted_checkerboard_and_its_depths_match_their_formulas),
        cmocka_unit_test(the_nearest_surface_shows),
        cmocka_unit_test(a_depth_buffer_carries_over_between_calls),
        cmocka_unit_test(each_shading_has_its_value_from_either_side),
        cmocka_unit_test(samples_give_a_silhouette_its_coverage),
        cmocka_unit_test(clear_texels_are_holes),
        cmocka_unit_test(normals_are_smooth_across_seams_but_not_creases),
        cmocka_unit_test(windows_threads_and_instructions_change_no_bit),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(bad_meshes_and_cameras_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
