/* NumPy's arrays as the library's views, through the buffer protocol. */
#include "core.h"

#include <string.h>

bool core_require(bool condition) {
    if (!condition)
        PyErr_SetString(PyExc_ValueError, "an array has the wrong type, size or layout");
    return condition;
}

static bool has_format(const Py_buffer *view, const char *letters, size_t size) {
    return view->format[0] && !view->format[1] && strchr(letters, view->format[0]) &&
           (size_t)view->itemsize == size;
}

static int to_array(PyObject *object, core_array *array, const char *letters, size_t number_size,
                    size_t numbers) {
    Py_buffer view;
    if (PyObject_GetBuffer(object, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0)
        return 0;
    *array = (core_array){view.buf, (size_t)view.len / number_size / numbers};
    bool suits = has_format(&view, letters, number_size);
    PyBuffer_Release(&view);
    return core_require(suits);
}

int core_to_doubles(PyObject *object, void *array) {
    *(core_array *)array = (core_array){0};
    return object == Py_None || to_array(object, array, "d", sizeof(double), 1);
}

int core_to_points(PyObject *object, void *array) {
    return to_array(object, array, "d", sizeof(double), 2);
}

int core_to_sizes(PyObject *object, void *array) {
    return to_array(object, array, "ilq", sizeof(size_t), 1);
}

int core_to_colors(PyObject *object, void *array) {
    return to_array(object, array, "B", 1, sizeof(spf_color));
}

static int to_image(PyObject *object, core_image *result, int flags) {
    static const char *const letters[] = {[SPF_UINT8] = "B",  [SPF_UINT16] = "H",  [SPF_UINT32] = "IL",
                                          [SPF_INT32] = "il", [SPF_FLOAT32] = "f", [SPF_FLOAT64] = "d"};
    Py_buffer view;
    if (PyObject_GetBuffer(object, &view, flags | PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) < 0)
        return 0;
    spf_format format = SPF_UINT8;
    while (format <= SPF_FLOAT64 && !has_format(&view, letters[format], spf_format_size(format)))
        format++;
    bool suits = format <= SPF_FLOAT64 &&
                 (view.ndim == 2 || (view.ndim == 3 && view.shape[2] <= SPF_MAX_CHANNELS)) &&
                 view.shape[0] <= SPF_MAX_SIDE && view.shape[1] <= SPF_MAX_SIDE;
    if (suits)
        *result = (core_image){{view.buf, (int32_t)view.shape[1], (int32_t)view.shape[0], format},
                               view.ndim == 3 ? (int)view.shape[2] : 1};
    PyBuffer_Release(&view);
    return core_require(suits && result->channels > 0);
}

int core_to_image(PyObject *object, void *image) {
    return to_image(object, image, 0);
}

int core_to_writable_image(PyObject *object, void *image) {
    return to_image(object, image, PyBUF_WRITABLE);
}

int core_to_transform(PyObject *object, void *transform) {
    core_transform *result = transform;
    spf_transform *t = &result->value;
    result->pointer = object == Py_None ? NULL : t;
    return object == Py_None || PyArg_Parse(object, "(dddddddd)", &t->xx, &t->xy, &t->dx, &t->yx, &t->yy,
                                            &t->dy, &t->origin.x, &t->origin.y);
}
