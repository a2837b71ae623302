/* Holds pair-mesh to one standard on every back end. */
#pragma once

#include "tests/pairs/support.h"

/* One way of computing: a back end, a precision and a kernel. */
typedef struct mesh_variant {
    const fc_method *method;
    fc_precision precision;
    const char *tuning; /* parameters that the twin does not have */
    double rounding;    /* the relative limit of implementation error */
} mesh_variant;

/* Calls `body` with each variant; skips if they need a GPU and there is none. */
void for_each_mesh_variant(void (*body)(const mesh_variant *), const fc_method *method,
                           fc_precision precision);

#define MESH_VARIANT_TEST(suite, name, backend, method, precision)                                 \
    Test(suite, name##_on_##backend)                                                               \
    {                                                                                              \
        for_each_mesh_variant(name, method, precision);                                            \
    }

/* Each of these starts a function of `const mesh_variant *v`, and makes a test of it per back end.
 */
#define DOUBLE_MESH_TEST(suite, name)                                                              \
    static void name(const mesh_variant *v);                                                       \
    MESH_VARIANT_TEST(suite, name, cpu, fc_pair_mesh_cpu(), FC_DOUBLE)                             \
    MESH_VARIANT_TEST(suite, name, gpu_double, fc_pair_mesh_gpu(), FC_DOUBLE)                      \
    static void name(const mesh_variant *v)

#define MESH_TEST(suite, name)                                                                     \
    static void name(const mesh_variant *v);                                                       \
    MESH_VARIANT_TEST(suite, name, gpu_single, fc_pair_mesh_gpu(), FC_SINGLE)                      \
    DOUBLE_MESH_TEST(suite, name)

/* With the variant's tuning. */
fc_setup mesh_setup(const mesh_variant *v, const fc_system *system, const fc_params *params);
test_solver mesh_solver(const mesh_variant *v, const fc_system *system, const fc_params *params);

/* Evaluates and, on a GPU, compares with the twin. */
test_result mesh_result(const mesh_variant *v, const fc_system *system, const fc_params *params,
                        const char *what);

/* Equal to within rounding and `method_error`, both relative. */
void expect_mesh_result(const mesh_variant *v, const test_result *actual,
                        const test_result *expected, double method_error, const char *what);
