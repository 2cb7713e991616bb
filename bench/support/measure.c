#include "support/measure.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { DEFAULT_BUDGET_MS = 300, FEWEST_RUNS = 3, VERY_SLOW_MS = 2000 };

double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

double least_ms(timed_job job) {
    double budget = job.budget_ms > 0 ? job.budget_ms : DEFAULT_BUDGET_MS;
    double least = INFINITY, began = now_ms();
    for (int runs = 1;; runs++) {
        if (job.reset)
            job.reset(job.user);
        double start = now_ms();
        job.run(job.user);
        double end = now_ms();
        least = fmin(least, end - start);
        bool enough = runs >= FEWEST_RUNS || least > VERY_SLOW_MS;
        if (runs == job.most_runs || (enough && end - began >= budget))
            return least;
    }
}

double geometric_mean(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log(values[i]);
    return exp(sum / (double)count);
}

void require_ok(spf_status status, const char *what) {
    if (status == SPF_OK)
        return;
    fprintf(stderr, "%s: %s\n", what, spf_status_text(status));
    exit(EXIT_FAILURE);
}
