/* Between flat arrays, whose ends count from the start of the batch, and the library's shapes. */
#include "core.h"

#include <stdlib.h>

enum { RINGS, POLYGONS, SHAPES, LEVELS };

static size_t start_of(core_array ends, size_t group) {
    return group ? ((const size_t *)ends.items)[group - 1] : 0;
}

static bool ascends_to(core_array ends, size_t total) {
    for (size_t i = 0; i < ends.count; i++)
        if (start_of(ends, i + 1) < start_of(ends, i))
            return false;
    return start_of(ends, ends.count) == total;
}

/* Copies the ends of groups `first` to `end` - 1, counted from the start of the first. */
static size_t *copy_ends(size_t *copy, core_array ends, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        copy[i] = start_of(ends, i + 1) - start_of(ends, first);
    return copy + first;
}

/* A `rule` below 0 keeps the polygons apart. Otherwise it applies to all of a shape's rings. */
static bool make_shapes(core_batch *batch, const spf_point *points, const core_array ends[LEVELS], int rule) {
    batch->shapes = calloc(batch->count + 1, sizeof *batch->shapes);
    batch->ends = calloc(ends[RINGS].count + ends[POLYGONS].count + 1, sizeof *batch->ends);
    if (!batch->shapes || !batch->ends)
        return PyErr_NoMemory();
    for (size_t i = 0; i < batch->count; i++) {
        size_t polygon = start_of(ends[SHAPES], i), polygon_end = start_of(ends[SHAPES], i + 1);
        size_t ring = start_of(ends[POLYGONS], polygon), ring_end = start_of(ends[POLYGONS], polygon_end);
        size_t point = start_of(ends[RINGS], ring);
        spf_shape *shape = &batch->shapes[i];
        *shape = (spf_shape){.points = points + point,
                             .point_count = start_of(ends[RINGS], ring_end) - point,
                             .ring_ends = copy_ends(batch->ends, ends[RINGS], ring, ring_end),
                             .ring_count = ring_end - ring,
                             .rule = rule < 0 ? SPF_EVENODD : (spf_rule)rule};
        if (rule < 0) {
            shape->polygon_ends =
                copy_ends(batch->ends + ends[RINGS].count, ends[POLYGONS], polygon, polygon_end);
            shape->polygon_count = polygon_end - polygon;
        }
    }
    return true;
}

static bool prepare(core_batch *batch) {
    core_call call;
    return core_begin(&call, Py_None, 20.0 * (double)batch->point_count) &&
           core_end(&call, spf_prepare(call.context, batch->shapes, batch->count, &batch->prepared));
}

static PyObject *batch_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    core_array points, ends[LEVELS];
    int rule, indexed;
    if (!PyArg_ParseTuple(arguments, "O&O&O&O&ip", core_to_points, &points, core_to_sizes, &ends[RINGS],
                          core_to_sizes, &ends[POLYGONS], core_to_sizes, &ends[SHAPES], &rule, &indexed) ||
        !core_require(ascends_to(ends[RINGS], points.count) &&
                      ascends_to(ends[POLYGONS], ends[RINGS].count) &&
                      ascends_to(ends[SHAPES], ends[POLYGONS].count)))
        return NULL;
    core_batch *batch = (core_batch *)type->tp_alloc(type, 0);
    if (!batch)
        return NULL;
    batch->points = Py_NewRef(PyTuple_GET_ITEM(arguments, 0));
    batch->count = ends[SHAPES].count;
    batch->point_count = points.count;
    if (make_shapes(batch, points.items, ends, rule) && (!indexed || prepare(batch)))
        return (PyObject *)batch;
    Py_DECREF(batch);
    return NULL;
}

static void batch_free(PyObject *object) {
    core_batch *batch = (core_batch *)object;
    spf_prepared_destroy(batch->prepared);
    free(batch->shapes);
    free(batch->ends);
    Py_XDECREF(batch->points);
    Py_TYPE(object)->tp_free(object);
}

static PyObject *may_pass_crossing_limit(PyObject *object, PyObject *nothing) {
    (void)nothing;
    const core_batch *batch = (core_batch *)object;
    for (size_t i = 0; i < batch->count; i++) {
        double edges = (double)batch->shapes[i].point_count;
        if (edges * edges / 2 > SPF_MAX_CROSSINGS)
            Py_RETURN_TRUE;
    }
    Py_RETURN_FALSE;
}

static PyMethodDef methods[] = {{"may_pass_crossing_limit", may_pass_crossing_limit, METH_NOARGS}, {NULL}};

PyTypeObject core_batch_type = {.ob_base = PyVarObject_HEAD_INIT(NULL, 0).tp_name = "spanfill._core.Batch",
                                .tp_basicsize = sizeof(core_batch),
                                .tp_flags = Py_TPFLAGS_DEFAULT,
                                .tp_methods = methods,
                                .tp_new = batch_new,
                                .tp_dealloc = batch_free};

static void *new_bytes_in(PyObject *tuple, Py_ssize_t position, size_t size) {
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)size);
    PyTuple_SET_ITEM(tuple, position, bytes);
    return bytes ? PyBytes_AS_STRING(bytes) : NULL;
}

PyObject *core_flatten(const spf_shape *shapes, size_t count) {
    size_t points = 0, rings = 0, polygons = 0;
    for (size_t i = 0; i < count; i++) {
        points += shapes[i].point_count;
        rings += shapes[i].ring_count;
        polygons += shapes[i].polygon_count;
    }
    PyObject *arrays = PyTuple_New(1 + LEVELS);
    spf_point *all_points = arrays ? new_bytes_in(arrays, 0, points * sizeof(spf_point)) : NULL;
    size_t *ring_ends = all_points ? new_bytes_in(arrays, 1, rings * sizeof(size_t)) : NULL;
    size_t *polygon_ends = ring_ends ? new_bytes_in(arrays, 2, polygons * sizeof(size_t)) : NULL;
    size_t *shape_ends = polygon_ends ? new_bytes_in(arrays, 3, count * sizeof(size_t)) : NULL;
    if (!shape_ends) {
        Py_XDECREF(arrays);
        return NULL;
    }
    points = rings = polygons = 0;
    for (size_t i = 0; i < count; i++) {
        const spf_shape *shape = &shapes[i];
        for (size_t j = 0; j < shape->polygon_count; j++)
            polygon_ends[polygons++] = rings + shape->polygon_ends[j];
        for (size_t j = 0; j < shape->ring_count; j++)
            ring_ends[rings++] = points + shape->ring_ends[j];
        for (size_t j = 0; j < shape->point_count; j++)
            all_points[points++] = shape->points[j];
        shape_ends[i] = polygons;
    }
    return arrays;
}
