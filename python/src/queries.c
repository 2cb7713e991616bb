/* Locating points, and overlays. */
#include "core.h"

static spf_status locate(spf_context *context, const core_batch *batch, bool north_up, core_array points,
                         int64_t *found) {
    spf_locator *locator = NULL;
    spf_status status =
        spf_locator_create(context, batch->shapes, batch->count, &(spf_locator_options){north_up}, &locator);
    if (status == SPF_OK)
        status = spf_locate(context, locator, points.items, points.count, found);
    spf_locator_destroy(locator);
    return status;
}

PyObject *core_locate(PyObject *module, PyObject *arguments) {
    (void)module;
    core_batch *batch;
    core_array points;
    int north_up;
    PyObject *threads;
    if (!PyArg_ParseTuple(arguments, "O!O&pO", &core_batch_type, &batch, core_to_points, &points, &north_up,
                          &threads))
        return NULL;
    PyObject *found = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(points.count * sizeof(int64_t)));
    if (!found)
        return NULL;
    int64_t *positions = (int64_t *)PyByteArray_AS_STRING(found);
    core_call call;
    if (!core_begin(&call, threads, 100.0 * (double)(points.count + batch->point_count)) ||
        !core_end(&call, locate(call.context, batch, north_up, points, positions)))
        Py_CLEAR(found);
    return found;
}

PyObject *core_overlay(PyObject *module, PyObject *arguments) {
    (void)module;
    core_batch *a, *b;
    int operation;
    core_call call;
    if (!PyArg_ParseTuple(arguments, "iO!O!", &operation, &core_batch_type, &a, &core_batch_type, &b) ||
        !core_begin(&call, Py_None, 1000.0 * (double)(a->point_count + b->point_count)))
        return NULL;
    spf_region *region = NULL;
    spf_status status = spf_overlay(call.context, (spf_operation)operation, a->shapes, a->count, b->shapes,
                                    b->count, NULL, &region);
    PyObject *arrays = core_end(&call, status) ? core_flatten(&region->shape, 1) : NULL;
    spf_region_destroy(region);
    return arrays;
}
