/* Burning: shapes to arrays of numbers, or to spans. */
#ifndef SPANFILL_BURN_H
#define SPANFILL_BURN_H

#include <spanfill/image.h>
#include <spanfill/shape.h>

/* Which pixels a shape claims. Vertices are first rounded to 2^-20 of a pixel, except for COCO's rule. */
typedef enum spf_pixels {
    SPF_PIXELS_CENTER,   /* Those whose centre is in the region; top and left edges win ties. */
    SPF_PIXELS_TOUCHED,  /* Those that share a positive area with it. */
    SPF_PIXELS_INSIDE,   /* Those that it covers whole. */
    SPF_PIXELS_FRACTION, /* Each by the area covered, within 0.00001; exactly 0 or 1 if empty or full. */
    SPF_PIXELS_COCO      /* Those that pycocotools gives. */
} spf_pixels;

/* Past this many crossings in one shape, TOUCHED, INSIDE and FRACTION give SPF_ERROR_LIMIT, and
 * SPF_ANTIALIAS_EXACT samples the true winding number, within 16/255. */
enum { SPF_MAX_CROSSINGS = 20000000 };

typedef enum spf_merge {
    SPF_MERGE_REPLACE, /* Later shapes hide earlier ones. Fractions weigh each value by its visible area. */
    SPF_MERGE_ADD,     /* A sum that the type cannot hold is SPF_ERROR_RANGE. */
    SPF_MERGE_MAX,     /* MAX and MIN compare this call's shapes alone, never the background. */
    SPF_MERGE_MIN
} spf_merge;

typedef struct spf_burn_options {
    const double *values; /* One for each shape. NULL: each burns 1. */
    spf_pixels pixels;
    spf_merge merge;
    const spf_transform *transform; /* To pixels. NULL: the coordinates are pixels. */
    const spf_prepared *prepared;   /* Optional: from spf_prepare() on the same batch. */
    /* The image's present pixels mean "no data": sums and fractions start from 0 where a shape reaches.
     * Otherwise sums add to them, and they show through the uncovered part of a pixel. */
    bool background_is_nodata;
    /* Optional: a byte for each shape, set to 1 if it claims a pixel of the image, and never cleared. */
    uint8_t *reached;
} spf_burn_options;

/* Burns `shapes`, in order, into an image of any numeric format. `options` may be NULL.
 *
 * A value that the format cannot hold is SPF_ERROR_RANGE. In integer formats, SPF_PIXELS_FRACTION is rounded
 * to the nearest: under SPF_MERGE_ADD, after each shape.
 * Only the image's window is written, and it equals the same crop of the whole grid.
 * On failure the image may be partly written; nothing else changes. */
SPF_API spf_status spf_burn(spf_context *context, spf_image image, const spf_shape *shapes, size_t count,
                            const spf_burn_options *options);

/* Pixels x0 to x1 - 1 of row y, all with the same coverage. */
typedef struct spf_span {
    int32_t y, x0, x1;
    float coverage; /* Above 0. It is 1 except under SPF_PIXELS_FRACTION. */
} spf_span;

/* Receives some spans of the shape at position `shape`. False stops the call with SPF_STOPPED. */
typedef bool (*spf_span_callback)(void *user, size_t shape, const spf_span *spans, size_t count);

typedef struct spf_span_options {
    spf_pixels pixels;
    const spf_transform *transform;
    const spf_prepared *prepared;
} spf_span_options;

/* Reports each shape's maximal spans within `window`, ordered by shape, row and column, on the calling
 * thread. The callback must not use the context. `options` may be NULL. */
SPF_API spf_status spf_spans(spf_context *context, spf_window window, const spf_shape *shapes, size_t count,
                             const spf_span_options *options, spf_span_callback callback, void *user);

#endif
