#include "support/testing.h"

#include <stdlib.h>
#include <string.h>

static spf_image random_image(rng *random, spf_format format) {
    spf_image image = {.format = format};
    image.width = rng_int(random, 1, 150);
    image.height = rng_int(random, 1, 6);
    image.x = rng_int(random, -9, 9);
    image.y = rng_int(random, -1, 1);
    size_t size = spf_format_size(format), count = (size_t)image.width * (size_t)image.height;
    uint8_t *bytes = image.pixels = must_allocate(count, size);
    for (size_t i = 0; i < count; i++) {
        int alpha = i / 40 % 3 == 0 ? 0 : rng_int(random, 0, 1) ? 255 : rng_int(random, 0, 255);
        for (size_t channel = 0; channel < size; channel++)
            bytes[i * size + channel] = (uint8_t)(channel + 1 == size ? alpha : rng_int(random, 0, alpha));
    }
    return image;
}

/* NULL outside the image. */
static uint8_t *pixel_at(const spf_image *image, int x, int y) {
    x -= image->x;
    y -= image->y;
    bool inside = x >= 0 && y >= 0 && x < image->width && y < image->height;
    return inside ? (uint8_t *)image->pixels + (size_t)(y * image->width + x) * spf_format_size(image->format)
                  : NULL;
}

static int times(int a, int b) {
    return (2 * a * b + 255) / 510;
}

TEST(layers_are_composited_where_all_windows_meet) {
    FOR_EACH_ISA(isa) {
        spf_context *context = new_context(isa, 1);
        rng random = {1};
        for (int round = 0; round < rounds(300); round++) {
            spf_format format = round % 2 ? SPF_RGBA8 : SPF_UINT8;
            rng again = random;
            spf_image image = random_image(&random, format), expected = random_image(&again, format);
            spf_image layer = random_image(&random, format), mask = random_image(&random, SPF_UINT8);
            uint8_t opacity = round % 5 ? (uint8_t)rng_int(&random, 0, 255) : 255, full = 255;
            bool masked = round % 3;
            size_t size = spf_format_size(format);
            for (int y = image.y; y < image.y + image.height; y++)
                for (int x = image.x; x < image.x + image.width; x++) {
                    uint8_t *below = pixel_at(&expected, x, y), *above = pixel_at(&layer, x, y);
                    const uint8_t *cover = masked ? pixel_at(&mask, x, y) : &full;
                    for (size_t i = 0; i < size && above && cover; i++) {
                        int factor = times(*cover, opacity);
                        below[i] = (uint8_t)(times(above[i], factor) +
                                             times(below[i], 255 - times(above[size - 1], factor)));
                    }
                }
            assert_ok(spf_composite(context, image, layer, opacity, masked ? &mask : NULL));
            assert_memory_equal(image.pixels, expected.pixels,
                                (size_t)image.width * (size_t)image.height * size);
            free(image.pixels);
            free(expected.pixels);
            free(layer.pixels);
            free(mask.pixels);
        }
        spf_context_destroy(context);
    }
}

TEST(formats_must_agree) {
    spf_context *context = new_context(SPF_ISA_BEST, 1);
    uint32_t pixel = 0;
    spf_image color = {&pixel, 1, 1, SPF_RGBA8}, alpha = {&pixel, 1, 1, SPF_UINT8};
    assert_status(spf_composite(context, color, alpha, 255, NULL), SPF_ERROR_ARGUMENT);
    assert_status(spf_composite(context, color, color, 255, &color), SPF_ERROR_ARGUMENT);
    spf_context_destroy(context);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(layers_are_composited_where_all_windows_meet),
        cmocka_unit_test(formats_must_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
