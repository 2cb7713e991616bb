#include "support/testing.h"

enum { TASKS = 1000 };

static spf_status count_visit(void *user, size_t index, int thread) {
    (void)thread;
    ((int *)user)[index]++;
    return SPF_OK;
}

static spf_status visit_all(spf_context *context, void *user) {
    (void)user;
    int visits[TASKS] = {0};
    spf_status status = spf_parallel_for(context, TASKS, count_visit, visits);
    for (int i = 0; i < TASKS && status == SPF_OK; i++)
        assert_int_equal(visits[i], 1);
    return status;
}

TEST(every_task_runs_once_even_when_memory_is_short) {
    for (int threads = 1; threads <= 4; threads++)
        fail_each_allocation(threads, visit_all, NULL);
}

static spf_status fail_late(void *user, size_t index, int thread) {
    (void)user, (void)thread;
    return index < 500 ? SPF_OK : index == 500 ? SPF_ERROR_RANGE : SPF_ERROR_LIMIT;
}

TEST(the_lowest_failure_is_the_result) {
    spf_context *context = new_context(SPF_ISA_BEST, 4);
    for (int round = 0; round < rounds(50); round++)
        assert_status(spf_parallel_for(context, TASKS, fail_late, NULL), SPF_ERROR_RANGE);
    spf_context_destroy(context);
}

TEST(only_available_instruction_sets_are_accepted) {
    for (spf_isa isa = SPF_ISA_SCALAR; isa <= SPF_ISA_COUNT; isa++) {
        spf_context *context = NULL;
        spf_status status = spf_context_create(&(spf_context_options){.isa = isa}, &context);
        assert_status(status, spf_isa_available(isa) ? SPF_OK : SPF_ERROR_ARGUMENT);
        if (context)
            assert_int_equal(spf_context_isa(context), isa);
        spf_context_destroy(context);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_task_runs_once_even_when_memory_is_short),
        cmocka_unit_test(the_lowest_failure_is_the_result),
        cmocka_unit_test(only_available_instruction_sets_are_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
