#include "engine.h"
#include "support/measure.h"
#include "support/memory.h"

#include <stdlib.h>

typedef struct batch {
    spf_context *context;
    const spf_shape *shapes;
    size_t count;
} batch;

static void *load(const spf_shape *shapes, size_t count) {
    batch *loaded = must_allocate(1, sizeof *loaded);
    *loaded = (batch){NULL, shapes, count};
    require_ok(spf_context_create(NULL, &loaded->context), "context");
    return loaded;
}

static void unload(void *loaded) {
    spf_context_destroy(((batch *)loaded)->context);
    free(loaded);
}

static void finish(spf_region *region, double *check) {
    if (check)
        *check += region->area;
    spf_region_destroy(region);
}

static void combine(void *loaded, spf_operation operation, size_t a, size_t b, double *check) {
    const batch *it = loaded;
    spf_region *region;
    require_ok(spf_overlay(it->context, operation, &it->shapes[a], 1, &it->shapes[b], 1, NULL, &region),
               "overlay");
    finish(region, check);
}

static void unite(void *loaded, double *check) {
    const batch *it = loaded;
    spf_region *region;
    require_ok(spf_overlay(it->context, SPF_UNION, it->shapes, it->count, NULL, 0, NULL, &region), "union");
    finish(region, check);
}

static void layer(void *loaded, double *check) {
    const batch *it = loaded;
    spf_layers *layers;
    require_ok(spf_overlay_layers(it->context, it->shapes, it->count, NULL, &layers), "layers");
    if (check)
        *check += (double)layers->face_count;
    spf_layers_destroy(layers);
}

static void locate(void *loaded, const spf_point *points, size_t count, int64_t *found) {
    const batch *it = loaded;
    spf_locator *locator;
    require_ok(spf_locator_create(it->context, it->shapes, it->count, NULL, &locator), "locator");
    require_ok(spf_locate(it->context, locator, points, count, found), "locate");
    spf_locator_destroy(locator);
}

const engine spanfill_engine = {"spanfill", load, unload, combine, unite, layer, locate};
