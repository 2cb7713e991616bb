/* What must change no bit: windows, threads, instruction sets, preparing, transforms and strides. */
#include "job.h"
#include "shapes.h"
#include "support/generate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef void job_check(const job *work, spf_image whole, rng *random);

static spf_window window_of(spf_image image) {
    return (spf_window){image.x, image.y, image.width, image.height};
}

static void check_scene(job_check *check, const scene *drawing, rng *random) {
    job work = random_job(random, drawing);
    if (drawing->count > 60 && work.format == SPF_UINT8 && work.merge == SPF_MERGE_ADD)
        work.format = SPF_UINT32;
    spf_image whole = run_job(shared_context, &work, (spf_window){0, 0, drawing->width, drawing->height});
    check(&work, whole, random);
    free(whole.pixels);
}

static void check_random_jobs(job_check *check, uint64_t seed) {
    static const int canvases[][2] = {{9, 7},     {40, 40},   {40, 40},   {70, 150}, {70, 150},
                                      {333, 270}, {1100, 24}, {12, 1500}, {21000, 3}};
    rng random = {seed};
    for (int round = 0; round < rounds(150); round++) {
        const int *canvas = canvases[round % COUNT_OF(canvases)];
        int count = rng_int(&random, 1, round % 5 ? 4 : 30);
        scene drawing = random_batch(&random, count, canvas[0], canvas[1]);
        check_scene(check, &drawing, &random);
        scene_free(&drawing);
    }
    /* Enough work for threads to share, within one shape and among many. */
    scene large[] = {islands(500, 1, 30000), looped_ring(500, 20000), buildings(500, 3000),
                     random_polygons(500, 1, 300, 500, SPF_EVENODD)};
    for (size_t i = 0; i < COUNT_OF(large); i++) {
        for (int round = 0; round < rounds(3); round++)
            check_scene(check, &large[i], &random);
        scene_free(&large[i]);
    }
}

static spf_window random_part(rng *random, spf_image whole) {
    spf_window part = {.x = rng_int(random, 0, whole.width - 1)};
    part.y = rng_int(random, 0, whole.height - 1);
    part.width = rng_int(random, 1, whole.width - part.x);
    part.height = rng_int(random, 1, whole.height - part.y);
    return part;
}

static void check_windows(const job *work, spf_image whole, rng *random) {
    for (int i = 0; i < 3; i++)
        expect_crop(work, run_job(shared_context, work, random_part(random, whole)), whole, "window");
}

TEST(a_window_is_a_crop_of_the_whole) {
    check_random_jobs(check_windows, 1);
}

static void check_context(const job *work, spf_image whole, spf_isa isa, int threads) {
    spf_context *context = new_context(isa, threads);
    expect_crop(work, run_job(context, work, window_of(whole)), whole,
                threads > 1 ? "threads" : spf_isa_name(isa));
    spf_context_destroy(context);
}

static void check_threads(const job *work, spf_image whole, rng *random) {
    check_context(work, whole, SPF_ISA_BEST, 2);
    check_context(work, whole, SPF_ISA_BEST, rng_int(random, 3, 9));
}

TEST(threads_change_no_bit) {
    check_random_jobs(check_threads, 2);
}

static void check_instruction_sets(const job *work, spf_image whole, rng *random) {
    (void)random;
    FOR_EACH_ISA(isa)
    check_context(work, whole, isa, 1);
}

TEST(instruction_sets_change_no_bit) {
    check_random_jobs(check_instruction_sets, 3);
}

/* It keeps the canvas's centre in place. */
static spf_transform random_transform(rng *random, spf_image whole) {
    spf_point centre = {whole.width / 2.0, whole.height / 2.0};
    double scale = exp2(rng_real(random, -3, 5)), angle = rng_real(random, 0, 2 * M_PI);
    switch (rng_int(random, 0, 4)) {
    case 0:
        return spf_transform_identity();
    case 1:
        return spf_transform_from_bounds((spf_box){0, 0, whole.width, whole.height}, whole.width,
                                         whole.height);
    case 2:
        return (spf_transform){scale, 0, centre.x, 0, -1 / scale, centre.y, centre};
    case 3: /* Nearly flat, so that its inverse is of little use. */
        return (spf_transform){1, 1, centre.x, 1, 1 + 1e-3 * scale * rng_int(random, 0, 1), centre.y, centre};
    default:
        return (spf_transform){scale * cos(angle),
                               -scale * sin(angle),
                               centre.x,
                               scale * sin(angle),
                               scale * cos(angle),
                               centre.y,
                               centre};
    }
}

static void check_transform(const job *work, spf_image whole, rng *random) {
    spf_transform transform = random_transform(random, whole);
    scene moved = *work->drawing;
    moved.points = must_allocate(moved.point_count, sizeof *moved.points);
    moved.shapes =
        memcpy(must_allocate(moved.count, sizeof(spf_shape)), moved.shapes, moved.count * sizeof(spf_shape));
    for (size_t i = 0; i < moved.point_count; i++)
        moved.points[i] = spf_transform_point(transform, work->drawing->points[i]);
    scene_finish(&moved);

    job beforehand = *work, in_the_call = *work;
    beforehand.drawing = &moved;
    in_the_call.transform = &transform;
    spf_image expected = run_job(shared_context, &beforehand, window_of(whole));
    expect_crop(work, run_job(shared_context, &in_the_call, window_of(whole)), expected, "transform");
    free(expected.pixels);
    free(moved.points);
    free(moved.shapes);
}

TEST(a_transform_is_the_same_as_moving_the_points) {
    check_random_jobs(check_transform, 4);
}

static void check_prepared(const job *work, spf_image whole, rng *random) {
    spf_context *maker = new_context(SPF_ISA_BEST, rng_int(random, 1, 2));
    spf_prepared *prepared = NULL;
    assert_ok(spf_prepare(maker, work->drawing->shapes, work->drawing->count, &prepared));
    spf_context_destroy(maker);

    spf_transform transform = random_transform(random, whole);
    job indexed = *work;
    indexed.transform = rng_int(random, 0, 3) ? &transform : NULL;
    spf_image expected = run_job(shared_context, &indexed, window_of(whole));
    indexed.prepared = prepared;
    expect_crop(work, run_job(shared_context, &indexed, window_of(whole)), expected, "prepared");
    check_windows(&indexed, expected, random);
    free(expected.pixels);
    spf_prepared_destroy(prepared);
}

TEST(preparing_changes_no_bit_under_any_transform) {
    check_random_jobs(check_prepared, 5);
}

static void check_stride(const job *work, spf_image whole, rng *random) {
    enum { GUARD = 0xc3 };
    size_t size = spf_format_size(whole.format), alignment = size / channels_of(whole.format);
    size_t row = whole.width * size, gap = alignment * rng_int(random, 1, 9),
           total = (row + gap) * whole.height + gap;
    bool bottom_up = rng_int(random, 0, 1);
    uint8_t *memory = memset(must_allocate(total, 1), GUARD, total);
    spf_image packed = job_canvas(work, window_of(whole)), padded = packed;
    padded.stride = (ptrdiff_t)(row + gap) * (bottom_up ? -1 : 1);
    uint8_t *first_row = memory + gap + (bottom_up ? (row + gap) * (whole.height - 1) : 0);
    padded.pixels = first_row;

    for (int y = 0; y < whole.height; y++)
        memcpy(first_row + y * padded.stride, (uint8_t *)packed.pixels + y * row, row);
    assert_ok(run_job_on(shared_context, work, padded));
    for (int y = 0; y < whole.height; y++)
        memcpy((uint8_t *)packed.pixels + y * row, first_row + y * padded.stride, row);
    expect_crop(work, packed, whole, "stride");
    for (size_t start = 0; start < total; start += row + gap)
        for (size_t i = 0; i < gap; i++)
            assert_int_equal(memory[start + i], GUARD);
    free(memory);
}

TEST(padded_and_bottom_up_rows_get_the_same_pixels_and_nothing_between) {
    check_random_jobs(check_stride, 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_is_a_crop_of_the_whole),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(instruction_sets_change_no_bit),
        cmocka_unit_test(a_transform_is_the_same_as_moving_the_points),
        cmocka_unit_test(preparing_changes_no_bit_under_any_transform),
        cmocka_unit_test(padded_and_bottom_up_rows_get_the_same_pixels_and_nothing_between),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
