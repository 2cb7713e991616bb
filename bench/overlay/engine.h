/* What the benchmark asks of spanfill and of each peer. Converting the input is not timed. */
#ifndef BENCH_OVERLAY_ENGINE_H
#define BENCH_OVERLAY_ENGINE_H

#ifdef __cplusplus
extern "C" {
#endif

#include <spanfill/geometry.h>
#include <spanfill/overlay.h>

/* Each job makes its whole result and frees it. If `check` is not NULL, it also adds a measure of the
 * result there, by which the engines are compared. A job that an engine lacks is NULL. */
typedef struct engine {
    const char *name;
    void *(*load)(const spf_shape *shapes, size_t count);
    void (*unload)(void *loaded);
    /* These measure the area. */
    void (*combine)(void *loaded, spf_operation operation, size_t a, size_t b, double *check);
    void (*unite)(void *loaded, double *check);
    /* The number of faces that something covers. */
    void (*layer)(void *loaded, double *check);
    /* Builds its index too. */
    void (*locate)(void *loaded, const spf_point *points, size_t count, int64_t *found);
} engine;

extern const engine spanfill_engine, geos_engine, clipper2_engine;

/* Prints how the time grows with ten times the vertices. */
void report_growth(void);

#ifdef __cplusplus
}
#endif

#endif
