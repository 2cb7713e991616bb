/* Threads start and end within one call, so none is ever lost to a fork. Small jobs run on the caller's
 * thread, in a context that is kept warm. */
#include "core.h"

#include <stdlib.h>
#include <time.h>

static const double small_work = 1e6, seconds_between_polls = 0.05;

struct core_runner {
    spf_context *context;
    PyThreadState *python;
    double last_poll;
    bool reusable;
};

/* Guarded by the GIL. */
static core_runner *idle;

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Runs Python's signal handlers now and then. Ctrl-C's raises, and the exception waits for core_end(). */
static bool should_stop(void *user) {
    core_runner *runner = user;
    if (seconds_now() - runner->last_poll < seconds_between_polls)
        return false;
    PyEval_RestoreThread(runner->python);
    bool raised = PyErr_Occurred() || PyErr_CheckSignals() < 0;
    runner->python = PyEval_SaveThread();
    if (!raised)
        runner->last_poll = seconds_now();
    return raised;
}

static core_runner *new_runner(int threads) {
    core_runner *runner = calloc(1, sizeof *runner);
    spf_context_options options = {.threads = threads, .should_stop = should_stop, .user = runner};
    spf_status status = runner ? spf_context_create(&options, &runner->context) : SPF_ERROR_MEMORY;
    if (status == SPF_OK)
        return runner;
    free(runner);
    if (status == SPF_ERROR_MEMORY)
        PyErr_NoMemory();
    else
        PyErr_SetString(PyExc_ValueError, "SPANFILL_ISA names instructions that are unknown or unavailable");
    return NULL;
}

static bool count_threads(PyObject *threads, bool small, int *count) {
    if (threads == Py_None) {
        *count = small ? 1 : SPF_ALL_CORES;
        return true;
    }
    Py_ssize_t asked = PyNumber_AsSsize_t(threads, NULL);
    if (asked < 1) {
        PyErr_Clear();
        PyErr_Format(PyExc_ValueError, "threads must be None or a whole number from 1, not %R", threads);
        return false;
    }
    *count = asked < SPF_MAX_THREADS ? (int)asked : SPF_MAX_THREADS;
    return true;
}

bool core_begin(core_call *call, PyObject *threads, double work) {
    int count;
    if (!count_threads(threads, work < small_work, &count))
        return false;
    bool reusable = count == 1 && work < small_work;
    core_runner *runner = reusable && idle ? idle : new_runner(count);
    if (!runner)
        return false;
    if (runner == idle)
        idle = NULL;
    runner->reusable = reusable;
    runner->last_poll = seconds_now();
    runner->python = PyEval_SaveThread();
    *call = (core_call){runner->context, runner};
    return true;
}

bool core_fail_shape(size_t index, const char *reason) {
    PyObject *module = PyImport_ImportModule("spanfill._errors");
    PyObject *error =
        module ? PyObject_CallMethod(module, "ShapeError", "ns", (Py_ssize_t)index, reason) : NULL;
    if (error)
        PyErr_SetObject((PyObject *)Py_TYPE(error), error);
    Py_XDECREF(error);
    Py_XDECREF(module);
    return false;
}

static void raise_status(spf_status status, size_t shape) {
    /* Single values were checked before the call. */
    const char *reason = status == SPF_ERROR_RANGE ? "the dtype cannot hold a sum" : spf_status_text(status);
    if (status == SPF_ERROR_LIMIT && shape != SPF_NO_SHAPE)
        reason = "it has too many crossings or vertices; pixels='center' takes any number of crossings";
    if (status == SPF_ERROR_MEMORY)
        PyErr_NoMemory();
    else if (shape != SPF_NO_SHAPE)
        core_fail_shape(shape, reason);
    else
        PyErr_SetString(PyExc_ValueError, reason);
}

bool core_end(core_call *call, spf_status status) {
    core_runner *runner = call->runner;
    size_t shape = spf_context_failed_shape(runner->context);
    PyEval_RestoreThread(runner->python);
    if (runner->reusable && !idle) {
        idle = runner;
    } else {
        spf_context_destroy(runner->context);
        free(runner);
    }
    if (status != SPF_OK && !PyErr_Occurred())
        raise_status(status, shape);
    return !PyErr_Occurred();
}
