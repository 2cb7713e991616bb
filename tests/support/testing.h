/* What every C test includes. */
#ifndef TESTS_TESTING_H
#define TESTS_TESTING_H

#include "support/memory.h"
#include "support/random.h"

#include <spanfill/spanfill.h>

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define assert_status(call, expected) assert_string_equal(spf_status_text(call), spf_status_text(expected))
#define assert_ok(call) assert_status(call, SPF_OK)
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, __FILE__, __LINE__)

void check_near(double value, double expected, double tolerance, const char *file, int line);

/* Loops over the instruction sets that can run here, scalar first. */
#define FOR_EACH_ISA(isa) for (spf_isa isa = SPF_ISA_SCALAR; (isa) < SPF_ISA_COUNT; (isa) = next_isa(isa))

spf_isa next_isa(spf_isa isa);

spf_context *new_context(spf_isa isa, int threads);

/* How many rounds of a property test to run: `usual` times $SPANFILL_TEST_EFFORT, and at least one.
 * Sanitizers and emulators turn the effort down; a long hunt turns it up. */
int rounds(int usual);

/* The path of a file of real data (see shared.h). Skips the test if it is not there. */
const char *shared_or_skip(const char *name);

/* Runs `job` on fresh contexts, refusing its first allocation, then its second, and so on until none is
 * refused. Each refusal must give SPF_ERROR_MEMORY or succeed anyway, leave a context on which the job
 * then succeeds, and leak nothing. The job frees what it made, and may check its result on SPF_OK. */
void fail_each_allocation(int threads, spf_status (*job)(spf_context *context, void *user), void *user);

#endif
