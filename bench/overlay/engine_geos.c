/* GEOS needs valid input, so what is not is repaired on loading, outside the timing. */
#include "engine.h"

#ifdef HAVE_GEOS

#include "support/measure.h"
#include "support/memory.h"
#include "support/scene.h"

#include <geos_c.h>
#include <stdlib.h>

enum { TREE_NODE_CAPACITY = 10 };

typedef struct batch {
    GEOSContextHandle_t geos;
    GEOSGeometry *all, *outlines;
    size_t count;
} batch;

static GEOSGeometry *make_ring(GEOSContextHandle_t geos, const spf_shape *shape, size_t ring) {
    size_t count;
    const spf_point *points = ring_points(shape, ring, &count);
    unsigned size =
        (unsigned)count + (points[0].x != points[count - 1].x || points[0].y != points[count - 1].y);
    size = size < 4 ? 4 : size;
    GEOSCoordSequence *sequence = GEOSCoordSeq_create_r(geos, size, 2);
    for (unsigned i = 0; i < size; i++)
        GEOSCoordSeq_setXY_r(geos, sequence, i, points[i < count ? i : 0].x, points[i < count ? i : 0].y);
    return GEOSGeom_createLinearRing_r(geos, sequence);
}

static GEOSGeometry *convert(GEOSContextHandle_t geos, const spf_shape *shape) {
    size_t count = shape->polygon_ends ? shape->polygon_count : 1;
    GEOSGeometry **parts = must_allocate(shape->ring_count + 1, sizeof(GEOSGeometry *));
    for (size_t ring = 0; ring < shape->ring_count; ring++)
        parts[ring] = make_ring(geos, shape, ring);
    for (size_t polygon = 0, shell = 0, end; polygon < count; polygon++, shell = end) {
        end = shape->polygon_ends ? shape->polygon_ends[polygon] : shape->ring_count;
        parts[polygon] =
            GEOSGeom_createPolygon_r(geos, parts[shell], parts + shell + 1, (unsigned)(end - shell - 1));
    }
    GEOSGeometry *whole =
        count == 1 ? parts[0] : GEOSGeom_createCollection_r(geos, GEOS_MULTIPOLYGON, parts, (unsigned)count);
    free(parts);
    return whole;
}

static GEOSGeometry *convert_and_repair(GEOSContextHandle_t geos, const spf_shape *shape) {
    GEOSGeometry *geometry = convert(geos, shape);
    if (GEOSisValid_r(geos, geometry) == 1)
        return geometry;
    GEOSGeom_destroy_r(geos, geometry);
    spf_context *context;
    spf_region *region;
    require_ok(spf_context_create(NULL, &context), "context");
    require_ok(spf_repair(context, shape, NULL, &region), "repair");
    geometry = convert(geos, &region->shape);
    spf_region_destroy(region);
    spf_context_destroy(context);
    return geometry;
}

static void *load(const spf_shape *shapes, size_t count) {
    batch *it = must_allocate(1, sizeof *it);
    *it = (batch){GEOS_init_r(), .count = count};
    GEOSGeometry **parts = must_allocate(2 * count, sizeof(GEOSGeometry *));
    for (size_t i = 0; i < count; i++) {
        parts[i] = convert_and_repair(it->geos, &shapes[i]);
        parts[count + i] = GEOSBoundary_r(it->geos, parts[i]);
    }
    it->all = GEOSGeom_createCollection_r(it->geos, GEOS_GEOMETRYCOLLECTION, parts, (unsigned)count);
    it->outlines =
        GEOSGeom_createCollection_r(it->geos, GEOS_GEOMETRYCOLLECTION, parts + count, (unsigned)count);
    free(parts);
    return it;
}

static void unload(void *loaded) {
    batch *it = loaded;
    GEOSGeom_destroy_r(it->geos, it->all);
    GEOSGeom_destroy_r(it->geos, it->outlines);
    GEOS_finish_r(it->geos);
    free(it);
}

static const GEOSGeometry *member(const batch *it, size_t index) {
    return GEOSGetGeometryN_r(it->geos, it->all, (int)index);
}

static void finish(const batch *it, GEOSGeometry *result, double *check) {
    double area;
    if (check && result && GEOSArea_r(it->geos, result, &area))
        *check += area;
    GEOSGeom_destroy_r(it->geos, result);
}

static void combine(void *loaded, spf_operation operation, size_t a, size_t b, double *check) {
    static GEOSGeometry *(*const operations[])(GEOSContextHandle_t, const GEOSGeometry *,
                                               const GEOSGeometry *) = {
        GEOSIntersection_r, GEOSUnion_r, GEOSDifference_r, GEOSSymDifference_r};
    const batch *it = loaded;
    finish(it, operations[operation](it->geos, member(it, a), member(it, b)), check);
}

static void unite(void *loaded, double *check) {
    const batch *it = loaded;
    finish(it, GEOSUnaryUnion_r(it->geos, it->all), check);
}

static size_t count_covered(const batch *it, const GEOSGeometry *faces) {
    GEOSGeometry *covered = GEOSUnaryUnion_r(it->geos, it->all);
    const GEOSPreparedGeometry *prepared = GEOSPrepare_r(it->geos, covered);
    size_t count = 0;
    for (int i = 0; i < GEOSGetNumGeometries_r(it->geos, faces); i++) {
        GEOSGeometry *point = GEOSPointOnSurface_r(it->geos, GEOSGetGeometryN_r(it->geos, faces, i));
        count += GEOSPreparedIntersects_r(it->geos, prepared, point) == 1;
        GEOSGeom_destroy_r(it->geos, point);
    }
    GEOSPreparedGeom_destroy_r(it->geos, prepared);
    GEOSGeom_destroy_r(it->geos, covered);
    return count;
}

/* A union of lines nodes them, and faster than GEOSNode does. This leaves out finding the members. */
static void layer(void *loaded, double *check) {
    const batch *it = loaded;
    GEOSGeometry *noded = GEOSUnaryUnion_r(it->geos, it->outlines);
    GEOSGeometry *faces = GEOSPolygonize_r(it->geos, (const GEOSGeometry *const[]){noded}, 1);
    if (check)
        *check += (double)count_covered(it, faces);
    GEOSGeom_destroy_r(it->geos, faces);
    GEOSGeom_destroy_r(it->geos, noded);
}

typedef struct query {
    GEOSContextHandle_t geos;
    const GEOSPreparedGeometry **prepared;
    GEOSGeometry *point;
    int64_t found;
} query;

static void try_candidate(void *item, void *user) {
    query *ask = user;
    int64_t index = (const GEOSPreparedGeometry **)item - ask->prepared;
    if (index > ask->found && GEOSPreparedIntersects_r(ask->geos, ask->prepared[index], ask->point) == 1)
        ask->found = index;
}

static void locate(void *loaded, const spf_point *points, size_t count, int64_t *found) {
    const batch *it = loaded;
    query ask = {it->geos, must_allocate(it->count, sizeof(GEOSPreparedGeometry *))};
    GEOSSTRtree *tree = GEOSSTRtree_create_r(it->geos, TREE_NODE_CAPACITY);
    for (size_t i = 0; i < it->count; i++) {
        ask.prepared[i] = GEOSPrepare_r(it->geos, member(it, i));
        GEOSSTRtree_insert_r(it->geos, tree, member(it, i), &ask.prepared[i]);
    }
    for (size_t i = 0; i < count; i++) {
        ask.point = GEOSGeom_createPointFromXY_r(it->geos, points[i].x, points[i].y);
        ask.found = -1;
        GEOSSTRtree_query_r(it->geos, tree, ask.point, try_candidate, &ask);
        found[i] = ask.found;
        GEOSGeom_destroy_r(it->geos, ask.point);
    }
    GEOSSTRtree_destroy_r(it->geos, tree);
    for (size_t i = 0; i < it->count; i++)
        GEOSPreparedGeom_destroy_r(it->geos, ask.prepared[i]);
    free(ask.prepared);
}

const engine geos_engine = {"GEOS " GEOS_VERSION, load, unload, combine, unite, layer, locate};

#else

const engine geos_engine = {"GEOS"};

#endif
