#include "support/testing.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 75, HEIGHT = 20, MOST_STOPS = 40 };

typedef uint8_t picture[HEIGHT][WIDTH][4];

static spf_status draw(spf_context *context, spf_image image, const spf_gradient *gradient, uint8_t opacity) {
    static const spf_point everything[] = {{-2e9, -2e9}, {2e9, -2e9}, {2e9, 2e9}, {-2e9, 2e9}};
    spf_paint paint = {{.a = opacity}, gradient};
    return spf_draw(context, image, &(spf_shape){everything, 4}, 1, &(spf_draw_options){&paint});
}

/* NaN where nothing is painted. */
static double offset_at(const spf_gradient *g, spf_point pixel) {
    spf_transform inverse;
    assert_true(spf_transform_invert(*g->transform, &inverse));
    spf_point p = spf_transform_point(inverse, pixel);
    double x = p.x - g->start.x, y = p.y - g->start.y, dx = g->end.x - g->start.x, dy = g->end.y - g->start.y;
    if (g->kind == SPF_LINEAR)
        return (x * dx + y * dy) / (dx * dx + dy * dy);
    double r = g->start_radius, dr = g->end_radius - r;
    double a = dx * dx + dy * dy - dr * dr, b = x * dx + y * dy + r * dr,
           root = sqrt(b * b - a * (x * x + y * y - r * r));
    double high = fmax((b + root) / a, (b - root) / a), low = fmin((b + root) / a, (b - root) / a);
    return r + high * dr >= 0 ? high : r + low * dr >= 0 ? low : NAN;
}

static void color_at(const spf_gradient *g, spf_point pixel, uint8_t opacity, double color[4]) {
    double t = offset_at(g, pixel);
    t = g->spread == SPF_REPEAT ? t - floor(t) : g->spread == SPF_REFLECT ? fabs(t - 2 * round(t / 2)) : t;
    size_t next = 0;
    while (next < g->stop_count && g->stops[next].offset <= t)
        next++;
    const spf_stop *from = &g->stops[next ? next - 1 : 0], *to = &g->stops[next - (next == g->stop_count)];
    double share = from == to ? 0 : (t - from->offset) / (to->offset - from->offset);
    double alpha =
        isnan(t) ? 0 : (from->color.a + share * (to->color.a - from->color.a)) * opacity / 255 / 255;
    color[0] = alpha * (from->color.r + share * (to->color.r - from->color.r));
    color[1] = alpha * (from->color.g + share * (to->color.g - from->color.g));
    color[2] = alpha * (from->color.b + share * (to->color.b - from->color.b));
    color[3] = alpha * 255;
}

static spf_gradient random_gradient(rng *random, spf_stop *stops, spf_transform *transform) {
    spf_gradient g = {.stops = stops, .transform = transform};
    g.kind = rng_int(random, 0, 2) ? SPF_RADIAL : SPF_LINEAR;
    g.spread = (spf_spread)rng_int(random, 0, 2);
    double *numbers[] = {&g.start.x, &g.start.y, &g.end.x, &g.end.y, &g.start_radius, &g.end_radius};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        *numbers[i] = rng_real(random, 0, 40);
    g.start_radius *= rng_int(random, 0, 1);
    if (g.kind == SPF_RADIAL && !rng_int(random, 0, 2))
        g.end = g.start;
    g.stop_count = (size_t)rng_int(random, 1, rng_int(random, 0, 3) ? 5 : MOST_STOPS);
    bool opaque = rng_int(random, 0, 1);
    for (size_t i = 0; i < g.stop_count; i++) {
        uint64_t bits = rng_next(random);
        bool step = i && !rng_int(random, 0, 4);
        stops[i].offset =
            step ? stops[i - 1].offset : ((double)i + rng_real(random, 0, 1)) / (double)g.stop_count;
        memcpy(&stops[i].color, &bits, 4);
        stops[i].color.a |= opaque ? 255 : 0;
    }
    *transform = (spf_transform){.xx = 1.5, .xy = rng_real(random, -1, 1), .yx = 0.3, .yy = -0.7};
    return g;
}

TEST(gradients_match_their_definition_on_every_back_end_and_window) {
    FOR_EACH_ISA(isa) {
        spf_context *context = new_context(isa, 1), *scalar = new_context(SPF_ISA_SCALAR, 1);
        rng random = {1};
        size_t wrong = 0, total = 0;
        for (int round = 0; round < rounds(200); round++) {
            spf_stop stops[MOST_STOPS];
            spf_transform transform;
            spf_gradient gradient = random_gradient(&random, stops, &transform);
            int32_t left = round % 4 ? 0 : 100000000, cut = rng_int(&random, 1, WIDTH - 1);
            transform.dx = left;
            uint8_t opacity = round % 3 ? 255 : 130;
            picture whole = {0}, parts = {0};
            assert_ok(draw(scalar, (spf_image){whole, WIDTH, HEIGHT, .x = left}, &gradient, opacity));
            assert_ok(draw(context, (spf_image){parts, cut, HEIGHT, SPF_RGBA8, sizeof *parts, left},
                           &gradient, opacity));
            assert_ok(
                draw(context,
                     (spf_image){parts[0][cut], WIDTH - cut, HEIGHT, SPF_RGBA8, sizeof *parts, left + cut},
                     &gradient, opacity));
            assert_memory_equal(whole, parts, sizeof whole);
            for (int y = 0; y < HEIGHT && isa == SPF_ISA_SCALAR; y++)
                for (int x = 0; x < WIDTH; x++, total++) {
                    double expected[4], error = 0;
                    color_at(&gradient, (spf_point){left + x + 0.5, y + 0.5}, opacity, expected);
                    for (int channel = 0; channel < 4; channel++)
                        error = fmax(error, fabs(whole[y][x][channel] - expected[channel]));
                    wrong += error > 2;
                }
        }
        /* Floats may put a pixel on the other side of a step. */
        assert_in_range(wrong, 0, total / 2000);
        spf_context_destroy(context);
        spf_context_destroy(scalar);
    }
}

static const spf_stop red_then_blue[] = {{0.3, {255, 0, 0, 255}}, {0.3, {0, 0, 255, 255}}};

TEST(a_step_is_sharp_in_a_long_gradient) {
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    uint8_t pixels[2][4] = {0};
    spf_gradient gradient = {.end = {100000, 0}, .stops = red_then_blue, .stop_count = 2};
    assert_ok(draw(context, (spf_image){pixels, 2, 1, .x = 29999}, &gradient, 255));
    assert_memory_equal(pixels, ((uint8_t[]){255, 0, 0, 255, 0, 0, 255, 255}), 8);
    spf_context_destroy(context);
}

TEST(degenerate_gradients_paint_the_last_stop_or_nothing) {
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    uint8_t pixel[4] = {0};
    spf_image image = {pixel, 1, 1};
    assert_ok(draw(context, image, &(spf_gradient){.end = {1, 1}}, 255));
    assert_ok(draw(context, image,
                   &(spf_gradient){.end = {1, 1}, .stops = red_then_blue, 2, &(spf_transform){0}}, 255));
    assert_int_equal(pixel[3], 0);
    assert_ok(draw(context, image, &(spf_gradient){.stops = red_then_blue, 2}, 255));
    assert_memory_equal(pixel, &red_then_blue[1].color, 4);
    assert_status(draw(context, image, &(spf_gradient){.end = {NAN}}, 255), SPF_ERROR_NOT_FINITE);
    assert_status(draw(context, image, &(spf_gradient){SPF_RADIAL, .end_radius = -1}, 255),
                  SPF_ERROR_ARGUMENT);
    spf_context_destroy(context);
}

static spf_status draw_many_stops(spf_context *context, void *user) {
    static const spf_stop stops[5000];
    return draw(context, (spf_image){user, WIDTH, HEIGHT},
                &(spf_gradient){.end = {9, 9}, .stops = stops, COUNT_OF(stops)}, 255);
}

TEST(every_allocation_may_fail) {
    picture pixels = {0};
    fail_each_allocation(1, draw_many_stops, pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_their_definition_on_every_back_end_and_window),
        cmocka_unit_test(a_step_is_sharp_in_a_long_gradient),
        cmocka_unit_test(degenerate_gradients_paint_the_last_stop_or_nothing),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
