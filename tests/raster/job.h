/* A call of spf_draw() or spf_burn() with any options, that can be repeated on any window. */
#ifndef TESTS_RASTER_JOB_H
#define TESTS_RASTER_JOB_H

#include "expect.h"
#include "support/scene.h"

typedef struct job {
    const scene *drawing;
    mode how;
    spf_format format;
    spf_merge merge;
    bool nodata, seamless, clipped;
    bool blank; /* The background is 0, and not the usual pattern. */
    const spf_transform *transform;
    const spf_prepared *prepared;
    uint8_t *reached;
} job;

job random_job(rng *random, const scene *drawing);

/* What a job burns for a shape. Sums of up to 60 fit a byte. */
double job_value(const job *work, size_t shape);

/* What a pixel of the grid holds before the job. `channel` is 0 to 3 for SPF_RGBA8, or else 0. */
double job_background(const job *work, int32_t x, int32_t y, int channel);

/* How much of a pixel the job's clip lets through, from 0 to 1. */
double job_clip(const job *work, int32_t x, int32_t y);

/* The job's background in a window. It is freed by free(image.pixels). */
spf_image job_canvas(const job *work, spf_window window);

spf_status run_job_on(spf_context *context, const job *work, spf_image image);

/* Runs the job on a new canvas, and expects success. */
spf_image run_job(spf_context *context, const job *work, spf_window window);

/* A pixel by its place on the grid. */
double pixel_at(spf_image image, int32_t x, int32_t y, int channel);

int channels_of(spf_format format);

/* Expects `part` to equal the same pixels of `whole`, bit for bit, and frees it. */
void expect_crop(const job *work, spf_image part, spf_image whole, const char *what);

/* Fails the test, with the job's options. */
void fail_at_pixel(const job *work, const char *what, int32_t x, int32_t y, double value, double expected);

#endif
