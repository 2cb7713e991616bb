/* COCO's polygons and run lengths. Each annotation takes one call, as training loops make millions. */
#include "core.h"

#include <math.h>
#include <stdlib.h>

static bool read_coordinates(io_geometry *geometry, PyObject *numbers, Py_ssize_t polygon) {
    Py_ssize_t count = PySequence_Fast_GET_SIZE(numbers);
    if (count % 2) {
        PyErr_Format(PyExc_ValueError, "polygon %zd has an odd count of numbers (%zd)", polygon, count);
        return false;
    }
    double xy[2];
    for (Py_ssize_t i = 0; i < PySequence_Fast_GET_SIZE(numbers); i++) {
        if (!core_number(PySequence_Fast_GET_ITEM(numbers, i), &xy[i % 2]))
            return false;
        if (!isfinite(xy[i % 2])) {
            PyErr_Format(PyExc_ValueError, "polygon %zd has a coordinate that is NaN or infinite", polygon);
            return false;
        }
        if (i % 2 && !io_geometry_add_point(geometry, (spf_point){xy[0], xy[1]}))
            return PyErr_NoMemory();
    }
    return io_geometry_end_polygon(geometry) || PyErr_NoMemory();
}

/* Gathers one shape. */
static bool read_polygons(io_geometry *geometry, PyObject *segmentation) {
    PyObject *polygons = core_items(segmentation, "a list of polygons, or run lengths");
    bool done = polygons != NULL;
    for (Py_ssize_t i = 0; done && i < PySequence_Fast_GET_SIZE(polygons); i++) {
        PyObject *polygon = Py_NewRef(PySequence_Fast_GET_ITEM(polygons, i));
        PyObject *numbers = core_items(polygon, "a polygon as [x, y, x, y, ...]");
        done = numbers && read_coordinates(geometry, numbers, i);
        Py_XDECREF(numbers);
        Py_DECREF(polygon);
    }
    Py_XDECREF(polygons);
    if (!done || !(io_geometry_end_shape(geometry) || PyErr_NoMemory()))
        return false;
    io_geometry_finish(geometry);
    return true;
}

static spf_status burn(spf_context *context, const spf_shape *shape, spf_image mask) {
    return spf_burn(context, mask, shape, 1, &(spf_burn_options){.pixels = SPF_PIXELS_COCO});
}

/* Most of an annotation's image is empty. */
static double work_on(int width, int height) {
    return (double)width * height / 16;
}

PyObject *core_polygons_to_mask(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *segmentation;
    core_image mask;
    io_geometry geometry = {0};
    core_call call;
    bool done = PyArg_ParseTuple(arguments, "OO&", &segmentation, core_to_writable_image, &mask) &&
                read_polygons(&geometry, segmentation) &&
                core_begin(&call, Py_None, work_on(mask.image.width, mask.image.height)) &&
                core_end(&call, burn(call.context, geometry.shapes.items, mask.image));
    io_geometry_free(&geometry);
    return done ? Py_NewRef(Py_None) : NULL;
}

/* From malloc. */
static char *new_text(spf_rle rle) {
    char *text = malloc(SPF_RLE_TEXT_PER_COUNT * rle.count + 1);
    if (text)
        spf_rle_to_text(rle, text);
    return text;
}

/* Frees `text`. */
static PyObject *to_bytes(char *text) {
    PyObject *bytes = PyErr_Occurred() ? NULL : text ? PyBytes_FromString(text) : PyErr_NoMemory();
    free(text);
    return bytes;
}

static spf_status encode(spf_context *context, spf_image mask, int width, int height, char **text) {
    spf_rle rle;
    spf_status status = spf_rle_encode(context, mask, width, height, &rle);
    if (status == SPF_OK)
        *text = new_text(rle);
    return status;
}

static int32_t clamp(double value, int32_t low, int32_t high) {
    return (int32_t)fmin(fmax(value, low), high);
}

/* Burns only the part of the image that the shape can reach. */
static spf_status encode_shape(spf_context *context, const spf_shape *shape, int width, int height,
                               char **text) {
    spf_box box = spf_shape_box(shape);
    spf_image mask = {
        .format = SPF_UINT8, .x = clamp(box.min_x - 1, 0, width), .y = clamp(box.min_y - 1, 0, height)};
    mask.width = clamp(box.max_x + 2, mask.x, width) - mask.x;
    mask.height = clamp(box.max_y + 2, mask.y, height) - mask.y;
    mask.pixels = calloc((size_t)mask.width * (size_t)mask.height + 1, 1);
    spf_status status = mask.pixels ? burn(context, shape, mask) : SPF_ERROR_MEMORY;
    if (status == SPF_OK)
        status = encode(context, mask, width, height, text);
    free(mask.pixels);
    return status;
}

PyObject *core_polygons_to_text(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *segmentation;
    int height, width;
    io_geometry geometry = {0};
    core_call call;
    char *text = NULL;
    if (PyArg_ParseTuple(arguments, "Oii", &segmentation, &height, &width) &&
        core_require(height >= 0 && width >= 0) && read_polygons(&geometry, segmentation) &&
        core_begin(&call, Py_None, work_on(width, height)))
        core_end(&call, encode_shape(call.context, geometry.shapes.items, width, height, &text));
    io_geometry_free(&geometry);
    return to_bytes(text);
}

PyObject *core_mask_to_text(PyObject *module, PyObject *arguments) {
    (void)module;
    core_image mask;
    core_call call;
    char *text = NULL;
    if (PyArg_ParseTuple(arguments, "O&", core_to_image, &mask) &&
        core_begin(&call, Py_None, work_on(mask.image.width, mask.image.height)))
        core_end(&call, encode(call.context, mask.image, mask.image.width, mask.image.height, &text));
    return to_bytes(text);
}

/* `counts` is the contents of a bytes object, which are aligned. */
static bool make_rle(const char *counts, Py_ssize_t size, int height, int width, spf_rle *rle) {
    *rle = (spf_rle){width, height, (const uint32_t *)counts, (size_t)size / sizeof *rle->counts};
    if (spf_rle_valid(*rle))
        return true;
    PyErr_Format(PyExc_ValueError, "the run lengths do not add up to %d by %d pixels", height, width);
    return false;
}

PyObject *core_counts_to_mask(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *counts;
    Py_ssize_t size;
    core_image mask;
    spf_rle rle;
    core_call call;
    bool done = PyArg_ParseTuple(arguments, "y#O&", &counts, &size, core_to_writable_image, &mask) &&
                make_rle(counts, size, mask.image.height, mask.image.width, &rle) &&
                core_begin(&call, Py_None, 0) && core_end(&call, spf_rle_decode(rle, mask.image));
    return done ? Py_NewRef(Py_None) : NULL;
}

PyObject *core_counts_to_text(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *counts;
    Py_ssize_t size;
    int height, width;
    spf_rle rle;
    bool valid = PyArg_ParseTuple(arguments, "y#ii", &counts, &size, &height, &width) &&
                 make_rle(counts, size, height, width, &rle);
    return valid ? to_bytes(new_text(rle)) : NULL;
}

PyObject *core_text_to_counts(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *text;
    Py_ssize_t length;
    if (!PyArg_ParseTuple(arguments, "s#", &text, &length))
        return NULL;
    uint32_t *counts = calloc((size_t)length + 1, sizeof *counts);
    if (!counts)
        return PyErr_NoMemory();
    size_t count;
    PyObject *result =
        spf_rle_from_text(text, (size_t)length, counts, &count)
            ? PyBytes_FromStringAndSize((const char *)counts, (Py_ssize_t)(count * sizeof *counts))
            : PyErr_Format(PyExc_ValueError, "the compressed run lengths are malformed");
    free(counts);
    return result;
}
