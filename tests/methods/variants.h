/* The tests in this folder hold every Coulomb method to one standard on every back end. */
#pragma once

#include "core/box.h"
#include "core/coulomb_params.h"
#include "core/params.h"
#include "tests/methods/textbook.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

/* One way of computing: a method, a precision and a kernel. */
typedef struct variant {
    const char *name;
    const fc_method *method, *twin;
    fc_precision precision;
    bool is_p3m, is_ad;
    const char *tuning; /* parameters that the twin does not have */
    double rounding;    /* the relative limit of implementation error */
} variant;

enum { EWALD = 1, P3M = 2 };

/* Calls `body` with each variant of those methods; skips if they need a GPU and there is none. */
void for_each_variant(void (*body)(const variant *), unsigned methods, fc_memory memory,
                      fc_precision precision);

#define VARIANT_TEST(suite, name, backend, methods, memory, precision)                             \
    Test(suite, name##_on_##backend)                                                               \
    {                                                                                              \
        for_each_variant(name, methods, memory, precision);                                        \
    }

/* Each of these starts a function of `const variant *v`, and makes a test of it per back end. */
#define DOUBLE_TEST(methods, suite, name)                                                          \
    static void name(const variant *v);                                                            \
    VARIANT_TEST(suite, name, cpu, methods, FC_HOST, FC_DOUBLE)                                    \
    VARIANT_TEST(suite, name, gpu_double, methods, FC_DEVICE, FC_DOUBLE)                           \
    static void name(const variant *v)

#define METHOD_TEST(methods, suite, name)                                                          \
    static void name(const variant *v);                                                            \
    VARIANT_TEST(suite, name, gpu_single, methods, FC_DEVICE, FC_SINGLE)                           \
    DOUBLE_TEST(methods, suite, name)

/* Cheap settings for a cell of side 10, changed by `text`. */
fc_params *rough_params(const variant *v, const char *text);

/* Settings for this box whose reciprocal part is within fine_error of converged. */
fc_params *fine_params(const variant *v, const fc_box *box, const char *text);
double fine_error(const variant *v);

/* With the variant's tuning. */
fc_setup variant_setup(const variant *v, const fc_system *system, const fc_params *params);
test_solver variant_solver(const variant *v, const fc_system *system, const fc_params *params);
test_result variant_evaluate(const variant *v, const fc_system *system, const fc_params *params);

/* Relative limits. The forces of a few charges can cancel, so their size counts as at least that
 * between unit charges a unit apart. */
test_limits variant_limits(const test_result *expected, double tolerance);

/* Equal but for rounding. */
void expect_equal_results(const variant *v, const test_result *actual, const test_result *expected,
                          const char *what);

/* Evaluates and, on a GPU, compares with the twin. */
test_result evaluate_beside_twin(const variant *v, const fc_system *system, const fc_params *params,
                                 const char *what);

/* The same, and compares with the textbook sum. `params` come from fine_params. */
test_result expect_textbook_result(const variant *v, const fc_system *system,
                                   const fc_params *params, const char *what);

/* "p3m ad, WHAT" */
const char *variant_label(const variant *v, const char *what);
