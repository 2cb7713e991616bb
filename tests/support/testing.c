#include "support/testing.h"

#include "support/shared.h"

#include <math.h>
#include <stdlib.h>

void check_near(double value, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%s:%d: %.17g is not within %g of %.17g", file, line, value, tolerance, expected);
}

spf_isa next_isa(spf_isa isa) {
    do
        isa++;
    while (isa < SPF_ISA_COUNT && !spf_isa_available(isa));
    return isa;
}

spf_context *new_context(spf_isa isa, int threads) {
    spf_context *context = NULL;
    assert_ok(spf_context_create(&(spf_context_options){.threads = threads, .isa = isa}, &context));
    return context;
}

int rounds(int usual) {
    const char *effort = getenv("SPANFILL_TEST_EFFORT");
    return effort ? (int)fmax(1, usual * strtod(effort, NULL)) : usual;
}

const char *shared_or_skip(const char *name) {
    const char *path = shared_path(name);
    if (!path) {
        print_message("There is no shared file %s\n", name);
        skip();
    }
    return path;
}

void fail_each_allocation(int threads, spf_status (*job)(spf_context *context, void *user), void *user) {
    bool refused = true;
    for (size_t turn = 1; refused; turn++) {
        memory_meter meter = {.fail_at = turn};
        spf_context_options options = {.threads = threads, .allocator = metered_allocator(&meter)};
        spf_context *context = NULL;
        spf_status status = spf_context_create(&options, &context);
        if (status == SPF_OK)
            status = job(context, user);
        refused = meter.allocations >= turn;
        if (status != SPF_OK) {
            assert_status(status, refused ? SPF_ERROR_MEMORY : SPF_OK);
            if (context)
                assert_ok(job(context, user));
        }
        spf_context_destroy(context);
        assert_int_equal(meter.live_bytes, 0);
    }
}
