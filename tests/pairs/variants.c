#include "tests/pairs/variants.h"

#include "tests/support/gpu.h"

void for_each_mesh_variant(void (*body)(const mesh_variant *), const fc_method *method,
                           fc_precision precision)
{
    static const char *const TUNINGS[] = {"kernel=tiled", "kernel=atomic",
                                          "kernel=tiled deterministic=1 unsort=always"};
    const bool on_gpu = method->memory == FC_DEVICE;
    if (on_gpu)
        test_need_gpu();
    const size_t count = on_gpu ? sizeof TUNINGS / sizeof *TUNINGS : 1;
    const double rounding = precision == FC_SINGLE ? 1e-5 : 1e-11; /* as in docs/verdicts.md */
    for (size_t i = 0; i < count; i++)
        body(&(mesh_variant){method, precision, on_gpu ? TUNINGS[i] : "", rounding});
}

fc_setup mesh_setup(const mesh_variant *v, const fc_system *system, const fc_params *params)
{
    return test_setup(system, test_params(params, v->tuning), v->precision);
}

test_solver mesh_solver(const mesh_variant *v, const fc_system *system, const fc_params *params)
{
    const fc_setup setup = mesh_setup(v, system, params);
    return test_solver_create(v->method, &setup);
}

test_result mesh_result(const mesh_variant *v, const fc_system *system, const fc_params *params,
                        const char *what)
{
    const test_result result =
        test_evaluate(v->method, v->precision, system, test_params(params, v->tuning));
    if (v->method != fc_pair_mesh_cpu()) {
        const test_result twin = test_evaluate(fc_pair_mesh_cpu(), FC_DOUBLE,
                                               test_rounded(system, v->precision), params);
        expect_mesh_result(v, &result, &twin, 0, test_text("against the twin, %s", what));
    }
    return result;
}

void expect_mesh_result(const mesh_variant *v, const test_result *actual,
                        const test_result *expected, double method_error, const char *what)
{
    test_expect_within(actual, expected, pair_limits(expected, v->rounding + method_error),
                       test_text("%s %.90s", v->tuning, what));
}
