/* Timing and memory for the benchmarks. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#ifdef __cplusplus
extern "C" {
#endif

#include <spanfill/context.h>

/* A shared machine's speed drifts from second to second, so jobs that are compared take several turns. */
enum { TURNS = 5 };

/* Milliseconds of wall time since some fixed moment. */
double now_ms(void);

typedef struct timed_job {
    void (*run)(void *user);
    void (*reset)(void *user); /* Optional: called before each run, outside the timing. */
    void *user;
    double budget_ms; /* Runs stop once they have taken this long in all. 0: 300. */
    int most_runs;    /* 0: no limit. */
} timed_job;

/* The least wall time of the job's runs. Unless it is very slow, it runs at least three times. */
double least_ms(timed_job job);

double geometric_mean(const double *values, size_t count);

/* Ends the program with a message if `status` is a failure. */
void require_ok(spf_status status, const char *what);

#ifdef __cplusplus
}
#endif

#endif
