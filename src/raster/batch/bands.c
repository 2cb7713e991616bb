#include "raster/batch/batch.h"

enum {
    CACHED_PIXELS = 1 << 18, /* A band of this size stays in the second-level cache. */
    /* A small shape is worked out again in each band that it reaches, so bands are this many shapes tall. */
    SHAPES_TALL = 8,
    BANDS_A_THREAD = 4,
    /* In pixels, the work of a vertex, and the least that is worth waking a thread for. */
    VERTEX_WORK = 64,
    SHARED_WORK = 1 << 18,
    SHAPES_BETWEEN_POLLS = 256
};

typedef struct banding {
    const spf_batch *batch;
    spf_band_task task;
    void *user;
    int32_t rows;
    size_t count;
    spf_band *bands;
} banding;

static int32_t rows_in_a_band(const spf_batch *batch, const spf_placement *placement) {
    spf_window window = batch->window;
    int threads = batch->context->threads;
    if (threads == 1 && (int64_t)window.width * window.height <= 2 * (int64_t)CACHED_PIXELS)
        return window.height;
    double work = 0, points = 0, point_rows = 0;
    size_t step = placement->count / 256 + 1;
    for (size_t i = 0; i < placement->count; i += step) {
        const spf_placed *placed = &placement->shapes[i];
        spf_window part = spf_placed_within(placed, window);
        double shape_points = (double)batch->shapes[placed->index].point_count;
        work += (double)step * ((double)part.width * part.height + VERTEX_WORK * shape_points);
        points += shape_points;
        point_rows += shape_points * part.height;
    }
    double rows = SPF_MAX((double)CACHED_PIXELS / window.width, SHAPES_TALL * point_rows / points);
    rows = SPF_MIN(rows, (double)SPF_MOST_BAND_PIXELS / window.width);
    rows = SPF_CLAMP(rows, 1, window.height);
    int64_t bands = (window.height + (int64_t)rows - 1) / (int64_t)rows;
    if (threads > 1 && work > SHARED_WORK)
        bands = SPF_MAX(bands, (int64_t)threads * BANDS_A_THREAD);
    return (int32_t)((window.height + bands - 1) / bands);
}

static size_t band_at(const banding *job, int32_t y) {
    spf_window window = job->batch->window;
    return (uint32_t)(SPF_CLAMP(y, window.y, window.y + window.height - 1) - window.y) / (uint32_t)job->rows;
}

/* Each band gets its own copy of its shapes' places, to read in order. */
static spf_status deal_shapes(const banding *job, const spf_placement *placement) {
    spf_arena *arena = &job->batch->context->arena;
    size_t *next = SPF_NEW_ZEROED(arena, size_t, job->count + 1);
    if (!next)
        return SPF_ERROR_MEMORY;
    const spf_placed *end = placement->shapes + placement->count;
    for (const spf_placed *placed = placement->shapes; placed < end; placed++) {
        next[band_at(job, placed->top)]++;
        next[band_at(job, placed->bottom - 1) + 1]--;
    }
    uint64_t total = 0;
    for (size_t band = 0, count = 0; band < job->count; band++) {
        count += next[band];
        job->bands[band].count = count;
        next[band] = (size_t)total;
        total += count;
    }
    spf_placed *dealt = total < SIZE_MAX ? SPF_NEW(arena, spf_placed, (size_t)total) : NULL;
    if (!dealt)
        return SPF_ERROR_MEMORY;
    for (size_t band = 0; band < job->count; band++)
        job->bands[band].shapes = dealt + next[band];
    for (const spf_placed *placed = placement->shapes; placed < end; placed++)
        for (size_t band = band_at(job, placed->top), last = band_at(job, placed->bottom - 1); band <= last;
             band++)
            dealt[next[band]++] = *placed;
    return SPF_OK;
}

static spf_status run_band(void *user, size_t index, int thread) {
    const banding *job = user;
    spf_band *band = &job->bands[index];
    band->worker = &job->batch->context->workers[thread];
    spf_arena_restore(&band->worker->scratch, (spf_arena_mark){0});
    return band->count ? job->task(job->user, band) : SPF_OK;
}

spf_status spf_run_bands(const spf_batch *batch, const spf_placement *placement, spf_band_task task,
                         void *user) {
    if (!placement->count)
        return SPF_OK;
    spf_window window = batch->window;
    banding job = {batch, task, user, rows_in_a_band(batch, placement)};
    job.count = band_at(&job, window.y + window.height) + 1;
    job.bands = SPF_NEW(&batch->context->arena, spf_band, job.count);
    if (!job.bands)
        return SPF_ERROR_MEMORY;
    for (size_t i = 0; i < job.count; i++) {
        int32_t above = (int32_t)i * job.rows;
        spf_window rows = {window.x, window.y + above, window.width,
                           SPF_MIN(job.rows, window.height - above)};
        job.bands[i] = (spf_band){batch, NULL, rows, placement->shapes, placement->count, SPF_NO_SHAPE};
    }
    if (job.count > 1)
        SPF_TRY(deal_shapes(&job, placement));
    spf_status status = spf_parallel_for(batch->context, job.count, run_band, &job);
    for (size_t i = 0; i < job.count && status != SPF_OK && batch->context->failed_shape == SPF_NO_SHAPE; i++)
        batch->context->failed_shape = job.bands[i].failed_shape;
    return status;
}

spf_status spf_run_shapes(spf_band *band, spf_shape_task task, void *user) {
    spf_arena *scratch = &band->worker->scratch;
    /* Taking something first keeps each shape from having to find the arena's first block. */
    if (!SPF_NEW(scratch, char, 1))
        return SPF_ERROR_MEMORY;
    spf_arena_mark mark = spf_arena_save(scratch);

    for (size_t i = 0; i < band->count; i++) {
        if ((i + 1) % SHAPES_BETWEEN_POLLS == 0)
            SPF_TRY(spf_worker_poll(band->worker));
        spf_fetch_ahead(band, i);
        spf_status status = task(user, band, &band->shapes[i]);
        if (status != SPF_OK) {
            band->failed_shape = status == SPF_STOPPED ? SPF_NO_SHAPE : band->shapes[i].index;
            return status;
        }
        spf_arena_restore(scratch, mark);
    }
    return SPF_OK;
}
