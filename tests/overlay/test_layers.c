#include "helpers.h"

#include <string.h>

static spf_context *context;

TEST(three_boxes_in_a_row) {
    spf_shape shapes[] = {BOX(0, 0, 3, 1), BOX(1, 0, 4, 1), BOX(2, 0, 5, 1)};
    const uint32_t members[][3] = {{0}, {0, 1}, {0, 1, 2}, {1, 2}, {2}};
    const size_t depths[] = {1, 2, 3, 2, 1};
    spf_layers *layers;
    assert_ok(spf_overlay_layers(context, shapes, 3, NULL, &layers));
    assert_int_equal(layers->face_count, 5);
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(layers->faces[i].depth, depths[i]);
        assert_memory_equal(layers->faces[i].members, members[i], depths[i] * sizeof(uint32_t));
        assert_near(layers->faces[i].area, 1, 0);
    }
    spf_layers_destroy(layers);
}

TEST(a_shape_counts_once_however_its_polygons_overlap) {
    spf_shape shape = RING({0, 0}, {2, 0}, {2, 2}, {0, 2}, {1, 1}, {3, 1}, {3, 3}, {1, 3});
    shape.ring_ends = (size_t[]){4, 8};
    shape.polygon_ends = (size_t[]){1, 2};
    shape.ring_count = shape.polygon_count = 2;
    spf_layers *layers;
    assert_ok(spf_overlay_layers(context, &shape, 1, NULL, &layers));
    assert_int_equal(layers->face_count, 1);
    assert_int_equal(layers->faces[0].depth, 1);
    assert_near(layers->faces[0].area, 7, 0);
    spf_layers_destroy(layers);
}

TEST(no_shapes_have_no_faces) {
    spf_layers *layers;
    assert_ok(spf_overlay_layers(context, NULL, 0, NULL, &layers));
    assert_int_equal(layers->face_count, 0);
    spf_layers_destroy(layers);
}

enum { MOST_SHAPES = 5 };

static void check_members_at(const scene *made, const spf_layers *layers, spf_point point) {
    uint32_t members[MOST_SHAPES];
    size_t depth = 0, holders = 0;
    for (uint32_t i = 0; i < made->count; i++)
        if (test_point(context, &made->shapes[i], point).held)
            members[depth++] = i;
    for (const spf_face *face = layers->faces; face < layers->faces + layers->face_count; face++)
        if (test_point(context, &face->shape, point).held) {
            holders++;
            assert_int_equal(face->depth, depth);
            assert_memory_equal(face->members, members, depth * sizeof *members);
        }
    assert_int_equal(holders, depth > 0);
}

TEST(faces_make_up_each_shape) {
    rng random = {1};
    for (int round = rounds(1000); round--;) {
        int count = rng_int(&random, 1, MOST_SHAPES);
        scene made = tangles(&random, (tangle_kind)(round % TANGLE_KINDS), 5, count);
        spf_layers *layers;
        assert_ok(spf_overlay_layers(context, made.shapes, made.count, NULL, &layers));
        double areas[MOST_SHAPES] = {0};
        for (const spf_face *face = layers->faces; face < layers->faces + layers->face_count; face++) {
            assert_valid(&face->shape);
            for (size_t i = 0; i < face->depth; i++)
                areas[face->members[i]] += face->area;
        }
        for (size_t i = 0; i < made.count; i++)
            assert_near(areas[i], area_of(context, SPF_UNION, &made.shapes[i], 1, NULL, 0), 1e-10);
        for (int i = 0; i < 10; i++)
            check_members_at(&made, layers, (spf_point){rng_real(&random, 0, 5), rng_real(&random, 0, 5)});
        spf_layers_destroy(layers);
        scene_free(&made);
    }
}

/* Rounding such a bundle again and again would multiply its crossings without end. */
TEST(a_bundle_of_edges_settles_and_spares_the_rest) {
    enum { COPIES = 40, CORNERS = 5 };
    const double noises[] = {3e-16, 2e-15, 2e-14, 2e-13, 2e-12};
    rng random = {2};
    for (int round = rounds(COUNT_OF(noises)); round--;) {
        double noise = noises[round % COUNT_OF(noises)];
        spf_point points[COPIES][CORNERS];
        spf_shape shapes[COPIES + 1] = {[COPIES] = RING({3.1, 0.1}, {3.7, 0.2}, {3.3, 0.9})};
        for (int i = 0; i < COPIES; i++) {
            for (int j = 0; j < CORNERS; j++) {
                points[i][j].x = 1 + cos(j * 1.3) + rng_real(&random, 0, noise);
                points[i][j].y = 1 + sin(j * 1.3) + rng_real(&random, 0, noise);
            }
            shapes[i] = (spf_shape){points[i], CORNERS};
        }
        spf_layers *layers;
        assert_ok(spf_overlay_layers(context, shapes, COPIES + 1, &(spf_overlay_options){300000}, &layers));
        const spf_shape *last = &layers->faces[layers->face_count - 1].shape;
        assert_int_equal(last->point_count, 3);
        assert_memory_equal(last->points, shapes[COPIES].points, 3 * sizeof(spf_point));
        spf_layers_destroy(layers);
    }
}

TEST(too_many_members_are_refused) {
    enum { COUNT = 100 };
    spf_point points[COUNT][3];
    spf_shape nested[COUNT];
    for (int i = 0; i < COUNT; i++) {
        double size = i + 1;
        memcpy(points[i], (spf_point[]){{-size, -size}, {size, -size}, {0, size}}, sizeof points[i]);
        nested[i] = (spf_shape){points[i], 3};
    }
    spf_layers *layers;
    assert_status(spf_overlay_layers(context, nested, COUNT, &(spf_overlay_options){504}, &layers),
                  SPF_ERROR_LIMIT);
    assert_ok(spf_overlay_layers(context, nested, COUNT, &(spf_overlay_options){505}, &layers));
    spf_layers_destroy(layers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_boxes_in_a_row),
        cmocka_unit_test(a_shape_counts_once_however_its_polygons_overlap),
        cmocka_unit_test(no_shapes_have_no_faces),
        cmocka_unit_test(faces_make_up_each_shape),
        cmocka_unit_test(a_bundle_of_edges_settles_and_spares_the_rest),
        cmocka_unit_test(too_many_members_are_refused),
    };
    context = new_context(SPF_ISA_BEST, 1);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    spf_context_destroy(context);
    return failures;
}
