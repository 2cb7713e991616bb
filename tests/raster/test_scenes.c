/* The benchmark's scenes: every shape against the reference, and whole frames against each other. */
#include "job.h"
#include "support/generate.h"
#include "support/reference.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

/* Checks about `share` in 100 of the shapes. */
static void check_shapes(const scene *drawing, int share) {
    spf_window canvas = {0, 0, drawing->width, drawing->height};
    for (size_t i = 0; i < drawing->count; i++)
        if ((int)(i * 37 % 100) < share)
            expect_reference(&drawing->shapes[i], MODE_EXACT, window_round(&drawing->shapes[i], 1, canvas));
}

static void check_frame(const scene *drawing) {
    job work = {drawing, MODE_EXACT, SPF_RGBA8, .blank = true};
    spf_image whole = run_job(shared_context, &work, (spf_window){0, 0, drawing->width, drawing->height});
    /* Each instruction set draws its own overlapping window, on threads. */
    int step = 0;
    FOR_EACH_ISA(isa) {
        spf_context *context = new_context(isa, 2 + step);
        spf_window window = {whole.width * step / 7, whole.height * (3 - step) / 7, whole.width / 2,
                             whole.height / 2};
        expect_crop(&work, run_job(context, &work, window), whole, spf_isa_name(isa));
        spf_context_destroy(context);
        step++;
    }
    free(whole.pixels);
}

TEST(the_generated_scenes) {
    scene drawing;
    for (int i = 0; i < rounds(20) && standard_scene(i, &drawing); i++) {
        check_shapes(&drawing, rounds(2));
        scene_free(&drawing);
    }
}

TEST(the_shared_scenes) {
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/*.scene", shared_or_skip("scenes"));
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc && (int)i < rounds(20); i++) {
        scene drawing;
        assert_true(scene_read(found.gl_pathv[i], &drawing));
        check_shapes(&drawing, rounds(100));
        check_frame(&drawing);
        scene_free(&drawing);
    }
    globfree(&found);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_generated_scenes),
        cmocka_unit_test(the_shared_scenes),
    };
    return cmocka_run_group_tests(tests, open_context, close_context);
}
