#include "core.h"

static PyMethodDef functions[] = {{"read_shapes", core_read_shapes, METH_O},
                                  {"burn", core_burn, METH_VARARGS},
                                  {"draw", core_draw, METH_VARARGS},
                                  {"parse_color", core_parse_color, METH_VARARGS},
                                  {"flood", core_flood, METH_VARARGS},
                                  {"locate", core_locate, METH_VARARGS},
                                  {"overlay", core_overlay, METH_VARARGS},
                                  {"polygons_to_mask", core_polygons_to_mask, METH_VARARGS},
                                  {"polygons_to_text", core_polygons_to_text, METH_VARARGS},
                                  {"mask_to_text", core_mask_to_text, METH_VARARGS},
                                  {"counts_to_mask", core_counts_to_mask, METH_VARARGS},
                                  {"counts_to_text", core_counts_to_text, METH_VARARGS},
                                  {"text_to_counts", core_text_to_counts, METH_VARARGS},
                                  {NULL}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "spanfill._core", NULL, -1, functions};

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddType(module, &core_batch_type) < 0 ||
                   PyModule_AddStringConstant(module, "VERSION", SPF_VERSION) < 0 ||
                   PyModule_AddIntConstant(module, "MAX_SIDE", SPF_MAX_SIDE) < 0))
        Py_CLEAR(module);
    return module;
}
