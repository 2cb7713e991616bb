/* Which pixels faces claim. */
#include "mesh/models.h"
#include "support/reference.h"

#include <math.h>
#include <stdlib.h>

enum { SIDE = 96 };

typedef struct tally {
    uint8_t counts[SIDE][SIDE];
} tally;

static bool count_span(void *user, const spf_mesh_span *span) {
    tally *hits = user;
    for (int32_t x = span->x0; x < span->x1; x++)
        hits->counts[span->y][x]++;
    return true;
}

static tally count_hits(spf_context *context, const spf_mesh *mesh, const spf_camera *camera) {
    tally hits = {0};
    assert_ok(spf_mesh_spans(context, (spf_window){0, 0, SIDE, SIDE}, mesh, camera, NULL, count_span, &hits));
    return hits;
}

/* Compares rows from `top` with SPF_PIXELS_CENTER, for a face that lies in the screen. */
static void assert_centres(const tally *hits, const spf_vec3 *points, size_t count, int top, int rows) {
    spf_point *flat = must_allocate(count, sizeof *flat);
    for (size_t i = 0; i < count; i++)
        flat[i] = (spf_point){points[i].x, points[i].y};
    double *expected =
        reference_pixels(&(spf_shape){flat, count}, 1, SPF_PIXELS_CENTER, (spf_window){0, top, SIDE, rows});
    int wrong = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < SIDE; x++)
            wrong += hits->counts[top + y][x] != expected[y * SIDE + x];
    assert_int_equal(wrong, 0);
    free(flat);
    free(expected);
}

/* Lays the face in the plane that starts at `axis`, and views it square on. */
static void check_face(spf_context *context, const spf_vec3 *points, size_t count, int axis) {
    spf_vec3 model[64];
    uint32_t corners[64];
    spf_matrix turn = {.m[3][3] = 1};
    for (int row = 0; row < 3; row++)
        turn.m[row][(row + axis) % 3] = 1;
    for (uint32_t i = 0; i < count; i++) {
        double numbers[3] = {0};
        numbers[axis] = points[i].x;
        numbers[(axis + 1) % 3] = points[i].y;
        model[i] = (spf_vec3){numbers[0], numbers[1], numbers[2]};
        corners[i] = i;
    }
    tally hits = count_hits(context, &(spf_mesh){model, count, corners, count, &count, 1},
                            &(spf_camera){.matrix = &turn});
    assert_centres(&hits, points, count, 0, SIDE);
}

/* Mostly on the centres of pixels or a hair from them, so that edges tie. */
static double awkward_coordinate(rng *random) {
    static const double nudges[] = {0, 0, 0, 0.5, 0x1p-20, -0x1p-20, 0x1p-22, 0.3};
    double far = rng_int(random, 0, 9) ? 0 : rng_int(random, -1, 1) * 0x1p30;
    return far + 8 * rng_int(random, -2, 14) + 0.5 + nudges[rng_int(random, 0, COUNT_OF(nudges) - 1)];
}

TEST(triangles_follow_the_centre_rule_exactly) {
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    rng random = {1};
    for (int round = rounds(2000); round--;) {
        spf_vec3 points[3] = {0};
        for (int i = 0; i < 3; i++) {
            points[i].x = awkward_coordinate(&random);
            points[i].y = awkward_coordinate(&random);
        }
        check_face(context, points, 3, 0);
    }
    spf_context_destroy(context);
}

static void reverse(spf_vec3 *points, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        spf_vec3 kept = points[i];
        points[i] = points[count - 1 - i];
        points[count - 1 - i] = kept;
    }
}

static size_t make_star(rng *random, spf_vec3 *points) {
    size_t count = (size_t)rng_int(random, 4, 60);
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * M_PI * i / count, radius = rng_real(random, 3, 60);
        points[i] = (spf_vec3){48 + radius * cos(angle), 48 + radius * sin(angle)};
    }
    return count;
}

/* Bars of random heights and depths, so that many corners repeat or lie in line. */
static size_t make_bars(rng *random, spf_vec3 *points) {
    size_t bars = (size_t)rng_int(random, 1, 14);
    for (size_t i = 0; i < bars; i++) {
        double top = 10 * rng_int(random, 1, 4), bottom = 10 * rng_int(random, 5, 8);
        for (size_t side = 0; side < 2; side++) {
            points[2 * i + side] = (spf_vec3){6.0 * (i + side), top};
            points[4 * bars - 1 - 2 * i - side] = (spf_vec3){6.0 * (i + side), bottom};
        }
    }
    return 4 * bars;
}

/* A ring, whose hole is joined to its outline by a slit. */
static size_t make_keyhole(rng *random, spf_vec3 *points) {
    size_t sides = (size_t)rng_int(random, 4, 30), count = 2 * sides + 2;
    for (size_t i = 0; i < sides; i++) {
        double angle = 2 * M_PI * i / sides, outer = rng_real(random, 32, 48),
               inner = rng_real(random, 5, 28);
        points[i] = (spf_vec3){48 + outer * cos(angle), 48 + outer * sin(angle)};
        points[count - 1 - i] = (spf_vec3){48 + inner * cos(angle), 48 + inner * sin(angle)};
    }
    points[sides] = points[0];
    points[sides + 1] = points[count - 1];
    return count;
}

TEST(concave_faces_claim_their_region_once) {
    size_t (*const makers[])(rng *, spf_vec3 *) = {make_star, make_bars, make_keyhole};
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    rng random = {2};
    for (int round = rounds(600); round--;) {
        spf_vec3 points[64];
        size_t count = makers[round % 3](&random, points),
               start = (size_t)rng_int(&random, 0, (int)count - 1);
        reverse(points, start);
        reverse(points + start, count - start);
        if (round % 2)
            reverse(points, count);
        check_face(context, points, count, rng_int(&random, 0, 2));
    }
    spf_context_destroy(context);
}

/* From outside a closed surface, every ray leaves as often as it enters. From inside, once more. A crack, or
 * a pixel drawn twice, breaks that parity. */
static void check_parity(bool from_inside) {
    spf_context *context = new_context(SPF_ISA_BEST, 2);
    spf_mesh torus = make_torus(40, 18);
    rng random = {3};
    for (int round = 0; round < rounds(100); round++) {
        spf_matrix matrix = random_turn(&random, 45);
        if (from_inside)
            matrix = spf_matrix_then(spf_matrix_then(spf_matrix_translation(-0.7, 0, 0), matrix),
                                     spf_matrix_translation(0, 0, -20));
        spf_camera camera = {from_inside ? 20 : 150, {SIDE / 2.0, SIDE / 2.0}, &matrix, round % 2 ? 1e-9 : 0};
        tally hits = count_hits(context, &torus, &camera);
        int covered = 0;
        for (int i = 0; i < SIDE * SIDE; i++) {
            assert_int_equal(hits.counts[i / SIDE][i % SIDE] % 2, from_inside);
            covered += hits.counts[i / SIDE][i % SIDE] > 0;
        }
        assert_true(covered > 1500);
    }
    free_mesh(torus);
    spf_context_destroy(context);
}

TEST(a_closed_mesh_has_no_crack_at_100_rotations) {
    check_parity(false);
}

TEST(nor_from_inside_where_the_near_plane_cuts_it) {
    check_parity(true);
}

TEST(what_is_at_or_behind_the_eye_is_not_drawn) {
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    for (int z = -250; z >= -750; z -= 250) {
        const spf_vec3 points[] = {{-40, -40, z}, {40, -40, z}, {0, 40, -250}};
        tally hits = count_hits(context, &(spf_mesh){points, 3, IN_ORDER, 3}, &(spf_camera){250, {48, 48}});
        assert_memory_equal(&hits, &(tally){0}, sizeof hits);
    }
    spf_context_destroy(context);
}

TEST(a_face_with_the_most_corners_is_drawn_and_one_more_is_refused) {
    size_t count = SPF_MAX_FACE_CORNERS;
    spf_vec3 *points = must_allocate(count, sizeof *points);
    uint32_t *corners = must_allocate(count + 1, sizeof *corners);
    for (uint32_t i = 0; i < count; i++) {
        double angle = 2 * M_PI * i / count, radius = 35 + 10 * sin(7 * angle);
        points[i] = (spf_vec3){48 + radius * cos(angle), 48 + radius * sin(angle)};
        corners[i] = i;
    }
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    spf_mesh mesh = {points, count, corners, count, &count, 1};
    tally hits = count_hits(context, &mesh, &(spf_camera){0});
    assert_centres(&hits, points, count, 30, 2);
    mesh.corner_count = ++count;
    assert_status(spf_mesh_spans(context, (spf_window){0}, &mesh, &(spf_camera){0}, NULL, count_span, &hits),
                  SPF_ERROR_LIMIT);
    spf_context_destroy(context);
    free(points);
    free(corners);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triangles_follow_the_centre_rule_exactly),
        cmocka_unit_test(concave_faces_claim_their_region_once),
        cmocka_unit_test(a_closed_mesh_has_no_crack_at_100_rotations),
        cmocka_unit_test(nor_from_inside_where_the_near_plane_cuts_it),
        cmocka_unit_test(what_is_at_or_behind_the_eye_is_not_drawn),
        cmocka_unit_test(a_face_with_the_most_corners_is_drawn_and_one_more_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
