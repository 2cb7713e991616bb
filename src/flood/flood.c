/* Seed fills: what matches, and what becomes of the region once it is found. */
#include "base/image.h"
#include "flood/search.h"

#include <math.h>
#include <string.h>

typedef union channel {
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    int32_t i32;
    float f32;
    double f64;
} channel;

static double read_channel(spf_format format, const uint8_t *from) {
    channel read = {0};
    memcpy(&read, from, spf_format_size(format));
    switch (format) {
    case SPF_UINT8:
        return read.u8;
    case SPF_UINT16:
        return read.u16;
    case SPF_UINT32:
        return read.u32;
    case SPF_INT32:
        return read.i32;
    case SPF_FLOAT32:
        return read.f32;
    default:
        return read.f64;
    }
}

/* A whole number past the format's range becomes the end of that range. */
static channel to_channel(spf_format format, double value) {
    switch (format) {
    case SPF_UINT8:
        return (channel){.u8 = (uint8_t)fmin(fmax(value, 0), UINT8_MAX)};
    case SPF_UINT16:
        return (channel){.u16 = (uint16_t)fmin(fmax(value, 0), UINT16_MAX)};
    case SPF_UINT32:
        return (channel){.u32 = (uint32_t)fmin(fmax(value, 0), UINT32_MAX)};
    case SPF_INT32:
        return (channel){.i32 = (int32_t)fmin(fmax(value, INT32_MIN), INT32_MAX)};
    case SPF_FLOAT32:
        return (channel){.f32 = (float)value};
    default:
        return (channel){.f64 = value};
    }
}

static void make_pattern(spf_format format, size_t channels, const double *value, spf_pattern *pattern) {
    size_t size = spf_format_size(format);
    pattern->pixel_size = channels * size;
    for (size_t i = 0; i < channels; i++) {
        channel converted = to_channel(format, value[i]);
        memcpy(pattern->bytes + i * size, &converted, size);
    }
    for (size_t made = pattern->pixel_size; made < SPF_WORD_PIXELS * pattern->pixel_size; made *= 2)
        memcpy(pattern->bytes + made, pattern->bytes, made);
}

static spf_status check_value(spf_format format, size_t channels, const double *value) {
    for (size_t i = 0; i < channels; i++)
        if (!spf_format_holds(format, value[i]))
            return SPF_ERROR_RANGE;
    return SPF_OK;
}

static void make_matcher(spf_format format, size_t channels, const uint8_t *seed,
                         const spf_flood_options *options, spf_matcher *matcher) {
    bool whole = format != SPF_FLOAT32 && format != SPF_FLOAT64;
    double tolerance = whole ? floor(options->tolerance) : options->tolerance;
    double low[SPF_MAX_CHANNELS], high[SPF_MAX_CHANNELS];
    for (size_t i = 0; i < channels; i++) {
        double middle = options->boundary ? options->boundary[i]
                                          : read_channel(format, seed + i * spf_format_size(format));
        if (format == SPF_FLOAT32)
            middle = (float)middle;
        if (isinf(tolerance) && isinf(middle))
            middle = 0;
        low[i] = middle - tolerance;
        high[i] = middle + tolerance;
    }
    matcher->format = format;
    matcher->flip = options->boundary ? UINT64_MAX : 0;
    make_pattern(format, channels, low, &matcher->low);
    make_pattern(format, channels, high, &matcher->high);
}

/* Like spf_image_check(), for pixels of several channels. SPF_RGBA8 becomes four of SPF_UINT8. */
static spf_status check_image(spf_image *image, int *channels) {
    if (image->format == SPF_RGBA8 && (*channels == 0 || *channels == 4)) {
        image->format = SPF_UINT8;
        *channels = 4;
    }
    if (image->format == SPF_RGBA8 || *channels < 0 || *channels > SPF_MAX_CHANNELS)
        return SPF_ERROR_ARGUMENT;
    *channels += *channels == 0;
    int64_t row_bytes = (int64_t)spf_format_size(image->format) * *channels * image->width;
    if (!image->stride)
        image->stride = (ptrdiff_t)row_bytes;
    SPF_TRY(spf_image_check(image));
    return image->stride < row_bytes && image->stride > -row_bytes ? SPF_ERROR_ARGUMENT : SPF_OK;
}

/* What one of the public calls was asked. */
typedef struct request {
    spf_image image;
    int32_t x, y;
    const spf_flood_options *options;
    const double *value;   /* To fill the image with, or NULL. */
    const spf_image *mask; /* Checked, or NULL. */
    spf_span_callback callback;
    void *user;
} request;

typedef struct extent {
    uint64_t count;
    int32_t x0, y0, x1, y1;
} extent;

static void add_to_extent(extent *region, const uint64_t *words, int32_t word_count, int32_t x, int32_t y) {
    int32_t first = 0, last = word_count - 1;
    while (!words[first])
        first++;
    while (!words[last])
        last--;
    int32_t x0 = x + first * SPF_WORD_PIXELS + __builtin_ctzll(words[first]);
    int32_t x1 = x + last * SPF_WORD_PIXELS + (SPF_WORD_PIXELS - __builtin_clzll(words[last]));
    region->x0 = x0 < region->x0 ? x0 : region->x0;
    region->x1 = x1 > region->x1 ? x1 : region->x1;
    region->y0 = y < region->y0 ? y : region->y0;
    region->y1 = y + 1;
}

/* Measures the region, and sets it to `value` in `target` unless that is NULL. This cannot fail. */
static spf_flood_result finish(const spf_search *search, const spf_image *target, const spf_pattern *value) {
    enum { PIECE = 256 };
    spf_word_box known = search->known;
    extent region = {.x0 = INT32_MAX, .y0 = INT32_MAX};
    for (int32_t y = known.top; y < known.bottom; y++) {
        for (int32_t left = known.left; left < known.right; left += PIECE) {
            int32_t word_count = known.right - left < PIECE ? known.right - left : PIECE;
            const uint64_t *open = spf_search_row(search, y) + left;
            uint64_t words[PIECE];
            spf_search_match(search, y, left, left + word_count, words);
            for (int32_t i = 0; i < word_count; i++)
                words[i] &= ~open[i];
            uint64_t count = search->kernels->count_bits(words, (size_t)word_count);
            if (!count)
                continue;
            region.count += count;
            add_to_extent(&region, words, word_count, left * SPF_WORD_PIXELS, y);
            if (target)
                search->kernels->paint(value, words, spf_search_pixel_count(search, left, left + word_count),
                                       spf_image_row(target, target->y + y) +
                                           (size_t)left * SPF_WORD_PIXELS * value->pixel_size);
        }
    }
    if (!region.count)
        return (spf_flood_result){0};
    return (spf_flood_result){region.count,
                              {search->image.x + region.x0, search->image.y + region.y0,
                               region.x1 - region.x0, region.y1 - region.y0}};
}

static spf_status flood(spf_context *context, request asked, spf_flood_result *result) {
    spf_flood_options options = asked.options ? *asked.options : (spf_flood_options){0};
    spf_image image = asked.image;
    SPF_TRY(check_image(&image, &options.channels));
    size_t channels = (size_t)options.channels;
    int64_t x = (int64_t)asked.x - image.x, y = (int64_t)asked.y - image.y;
    if (!context || x < 0 || x >= image.width || y < 0 || y >= image.height || !(options.tolerance >= 0) ||
        (options.connectivity != 0 && options.connectivity != 4 && options.connectivity != 8))
        return SPF_ERROR_ARGUMENT;
    if (options.boundary)
        SPF_TRY(check_value(image.format, channels, options.boundary));

    spf_pattern value;
    const spf_image *target = asked.value ? &image : asked.mask;
    if (asked.value) {
        SPF_TRY(check_value(image.format, channels, asked.value));
        make_pattern(image.format, channels, asked.value, &value);
    } else {
        make_pattern(SPF_UINT8, 1, &(double){1}, &value);
    }

    spf_context_begin(context);
    spf_search search = {.context = context,
                         .kernels = spf_flood_kernels_for(context->isa),
                         .image = image,
                         .diagonal = options.connectivity == 8,
                         .callback = asked.callback,
                         .user = asked.user};
    const uint8_t *seed =
        spf_image_row(&image, asked.y) + (size_t)x * channels * spf_format_size(image.format);
    make_matcher(image.format, channels, seed, &options, &search.matcher);
    SPF_TRY(spf_search_run(&search, (int32_t)x, (int32_t)y));
    spf_flood_result found = finish(&search, target, &value);
    if (result)
        *result = found;
    return SPF_OK;
}

spf_status spf_flood_fill(spf_context *context, spf_image image, int32_t x, int32_t y, const double *value,
                          const spf_flood_options *options, spf_flood_result *result) {
    return value ? flood(context, (request){image, x, y, options, .value = value}, result)
                 : SPF_ERROR_ARGUMENT;
}

spf_status spf_flood_mask(spf_context *context, spf_image image, int32_t x, int32_t y, spf_image mask,
                          const spf_flood_options *options, spf_flood_result *result) {
    SPF_TRY(spf_image_check(&mask));
    if (mask.format != SPF_UINT8 || mask.x != image.x || mask.y != image.y || mask.width != image.width ||
        mask.height != image.height)
        return SPF_ERROR_ARGUMENT;
    return flood(context, (request){image, x, y, options, .mask = &mask}, result);
}

spf_status spf_flood_spans(spf_context *context, spf_image image, int32_t x, int32_t y,
                           const spf_flood_options *options, spf_span_callback callback, void *user,
                           spf_flood_result *result) {
    return flood(context, (request){image, x, y, options, .callback = callback, .user = user}, result);
}
