#include "job.h"

#include <stdlib.h>
#include <string.h>

/* It leaves out some of each canvas, and reaches beyond the small ones. */
static const spf_window clip_window = {3, -2, 150, 111};

job random_job(rng *random, const scene *drawing) {
    job work = {drawing, (mode)rng_int(random, 0, MODE_COUNT - 1)};
    if (work.how < MODE_EXACT) {
        work.format = (spf_format)rng_int(random, SPF_UINT8, SPF_FLOAT64);
        work.merge = (spf_merge)rng_int(random, SPF_MERGE_REPLACE, SPF_MERGE_MIN);
        work.nodata = rng_int(random, 0, 1);
    } else {
        work.format = rng_int(random, 0, 2) ? SPF_RGBA8 : SPF_UINT8;
        int extra = rng_int(random, 0, 3);
        work.seamless = extra == 0;
        work.clipped = extra == 1;
    }
    return work;
}

double job_value(const job *work, size_t shape) {
    int small = work->drawing->paints[shape].color.g % 5;
    switch (work->format) {
    case SPF_UINT8:
        return small;
    case SPF_UINT16:
        return 250 * small;
    case SPF_UINT32:
        return 70000 * small;
    case SPF_INT32:
        return 70000 * (small - 2);
    default:
        return 0.75 * small - 1;
    }
}

static uint64_t noise_at(int32_t x, int32_t y) {
    return rng_next(&(rng){(uint64_t)(uint32_t)x << 32 | (uint32_t)y});
}

double job_background(const job *work, int32_t x, int32_t y, int channel) {
    if (work->blank)
        return 0;
    uint64_t noise = noise_at(x, y);
    if (work->how < MODE_EXACT)
        return (double)(noise % 8);
    unsigned alpha = noise & 256 ? 255 : noise & 255;
    bool is_alpha = channel == channels_of(work->format) - 1;
    return is_alpha ? alpha : (unsigned)(noise >> (16 + 16 * channel)) % (alpha + 1);
}

static uint8_t clip_byte(int32_t x, int32_t y) {
    int stripe = (x / 11 + y / 5) % 3;
    return stripe == 0 ? 0 : stripe == 1 ? 255 : (uint8_t)(x * 37 + y * 101);
}

double job_clip(const job *work, int32_t x, int32_t y) {
    if (!work->clipped)
        return 1;
    bool within = x >= clip_window.x && x < clip_window.x + clip_window.width && y >= clip_window.y &&
                  y < clip_window.y + clip_window.height;
    return within ? clip_byte(x, y) / 255.0 : 0;
}

int channels_of(spf_format format) {
    return format == SPF_RGBA8 ? 4 : 1;
}

static void *address_of(spf_image image, int32_t x, int32_t y) {
    ptrdiff_t size = (ptrdiff_t)spf_format_size(image.format);
    return (char *)image.pixels + (y - image.y) * (image.stride ? image.stride : image.width * size) +
           (x - image.x) * size;
}

double pixel_at(spf_image image, int32_t x, int32_t y, int channel) {
    const void *pixel = address_of(image, x, y);
    switch (image.format) {
    case SPF_UINT16:
        return *(const uint16_t *)pixel;
    case SPF_UINT32:
        return *(const uint32_t *)pixel;
    case SPF_INT32:
        return *(const int32_t *)pixel;
    case SPF_FLOAT32:
        return *(const float *)pixel;
    case SPF_FLOAT64:
        return *(const double *)pixel;
    default:
        return ((const uint8_t *)pixel)[channel];
    }
}

/* `value` is a small whole number. */
static void set_pixel(spf_image image, int32_t x, int32_t y, int channel, double value) {
    void *pixel = address_of(image, x, y);
    switch (image.format) {
    case SPF_UINT16:
        *(uint16_t *)pixel = (uint16_t)value;
        break;
    case SPF_UINT32:
    case SPF_INT32:
        *(int32_t *)pixel = (int32_t)value;
        break;
    case SPF_FLOAT32:
        *(float *)pixel = (float)value;
        break;
    case SPF_FLOAT64:
        *(double *)pixel = value;
        break;
    default:
        ((uint8_t *)pixel)[channel] = (uint8_t)value;
    }
}

static spf_image blank_image(spf_format format, spf_window window) {
    void *pixels = must_allocate((size_t)window.width * window.height, spf_format_size(format));
    return (spf_image){pixels, window.width, window.height, format, .x = window.x, .y = window.y};
}

spf_image job_canvas(const job *work, spf_window window) {
    spf_image image = blank_image(work->format, window);
    for (int32_t y = window.y; y < window.y + window.height && !work->blank; y++)
        for (int32_t x = window.x; x < window.x + window.width; x++)
            for (int channel = 0; channel < channels_of(work->format); channel++)
                set_pixel(image, x, y, channel, job_background(work, x, y, channel));
    return image;
}

static spf_status run_draw(spf_context *context, const job *work, spf_image image) {
    spf_draw_options options = {.paints = work->drawing->paints,
                                .antialias = (spf_antialias)(work->how - MODE_EXACT),
                                .transform = work->transform,
                                .prepared = work->prepared,
                                .seamless = work->seamless,
                                .reached = work->reached};
    spf_image clip = {0};
    if (work->clipped) {
        clip = blank_image(SPF_UINT8, clip_window);
        for (int32_t y = clip.y; y < clip.y + clip.height; y++)
            for (int32_t x = clip.x; x < clip.x + clip.width; x++)
                set_pixel(clip, x, y, 0, clip_byte(x, y));
        options.clip = &clip;
    }
    spf_status status = spf_draw(context, image, work->drawing->shapes, work->drawing->count, &options);
    free(clip.pixels);
    return status;
}

spf_status run_job_on(spf_context *context, const job *work, spf_image image) {
    if (work->how >= MODE_EXACT)
        return run_draw(context, work, image);
    double *values = must_allocate(work->drawing->count, sizeof *values);
    for (size_t i = 0; i < work->drawing->count; i++)
        values[i] = job_value(work, i);
    spf_burn_options options = {.values = values,
                                .pixels = (spf_pixels)work->how,
                                .merge = work->merge,
                                .transform = work->transform,
                                .prepared = work->prepared,
                                .background_is_nodata = work->nodata,
                                .reached = work->reached};
    spf_status status = spf_burn(context, image, work->drawing->shapes, work->drawing->count, &options);
    free(values);
    return status;
}

spf_image run_job(spf_context *context, const job *work, spf_window window) {
    spf_image image = job_canvas(work, window);
    assert_ok(run_job_on(context, work, image));
    return image;
}

void fail_at_pixel(const job *work, const char *what, int32_t x, int32_t y, double value, double expected) {
    const scene *drawing = work->drawing;
    for (size_t i = 0; i < drawing->count && drawing->count <= 4; i++)
        print_difference(&drawing->shapes[i], work->how, (spf_window){0, 0, drawing->width, drawing->height},
                         (difference){true, x, y, value, expected});
    fail_msg("%s: pixel (%d, %d) is %.17g, not %.17g, with %zu shapes %s, %s, format %d, merge %d%s%s%s",
             what, x, y, value, expected, drawing->count, drawing->name, mode_name(work->how), work->format,
             work->merge, work->nodata ? ", nodata" : "", work->seamless ? ", seamless" : "",
             work->clipped ? ", clipped" : "");
}

static void report_row(const job *work, spf_image part, spf_image whole, int32_t y, const char *what) {
    for (int32_t x = part.x; x < part.x + part.width; x++)
        for (int channel = 0; channel < channels_of(part.format); channel++)
            if (pixel_at(part, x, y, channel) != pixel_at(whole, x, y, channel))
                fail_at_pixel(work, what, x, y, pixel_at(part, x, y, channel),
                              pixel_at(whole, x, y, channel));
    fail_msg("%s: row %d differs in the sign of a zero", what, y);
}

void expect_crop(const job *work, spf_image part, spf_image whole, const char *what) {
    size_t row_size = part.width * spf_format_size(part.format);
    for (int32_t y = part.y; y < part.y + part.height; y++)
        if (memcmp(address_of(part, part.x, y), address_of(whole, part.x, y), row_size) != 0)
            report_row(work, part, whole, y, what);
    free(part.pixels);
}
