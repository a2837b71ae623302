#include "tests/methods/variants.h"

#include "core/vec3.h"
#include "tests/support/gpu.h"

void for_each_variant(void (*body)(const variant *), unsigned methods, fc_memory memory,
                      fc_precision precision)
{
    static const variant kinds[] = {
        {.name = "ewald", .tuning = ""},
        {.name = "p3m ik", .is_p3m = true, .tuning = ""},
        {.name = "p3m ad", .is_p3m = true, .is_ad = true, .tuning = ""},
        {.name = "p3m ik deterministic", .is_p3m = true, .tuning = "deterministic=1"},
        {.name = "p3m ad tiled", .is_p3m = true, .is_ad = true, .tuning = "kernel=tiled"},
        {.name = "p3m ad atomic", .is_p3m = true, .is_ad = true, .tuning = "kernel=atomic"},
    };
    if (memory == FC_DEVICE)
        test_need_gpu();
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        variant v = kinds[i];
        const fc_method *gpu = v.is_p3m ? fc_p3m_gpu() : fc_ewald_gpu();
        v.twin = v.is_p3m ? fc_p3m_cpu() : fc_ewald_cpu();
        v.method = memory == FC_DEVICE ? gpu : v.twin;
        v.precision = precision;
        v.rounding = precision == FC_SINGLE ? 1e-5 : 1e-11; /* as in docs/verdicts.md */
        const bool offered =
            (v.method->precisions & 1U << precision) && (memory == FC_DEVICE || !*v.tuning);
        if (offered && (methods & (v.is_p3m ? P3M : EWALD)))
            body(&v);
    }
}

fc_params *rough_params(const variant *v, const char *text)
{
    fc_params *params = test_params(NULL, v->is_p3m ? "mesh=18,20,21 order=5" : "kcut=5");
    if (v->is_ad)
        fc_params_set_text(params, "diff", "ad");
    return test_params(params, test_text("alpha=0.8 cutoff=4 %s", text));
}

fc_params *fine_params(const variant *v, const fc_box *box, const char *text)
{
    /* alpha cutoff = kcut / (2 alpha) = 6 leaves exp(-36). The mesh has alpha h <= 1/4. */
    fc_params *params = rough_params(v, test_text("cutoff=7.5 %s", text));
    const double alpha = fc_params_number(params, "alpha", 0);
    const double slab = fc_params_number(params, "slab", 1);
    if (!v->is_p3m)
        return test_params(params, test_text("kcut=%g", 12 * alpha));
    fc_params_set3(params, "mesh", ceil(4 * alpha * fc_norm(box->cell[0])),
                   ceil(4 * alpha * fc_norm(box->cell[1])),
                   ceil(4 * alpha * fc_norm(box->cell[2]) * slab));
    return test_params(params, "order=7");
}

double fine_error(const variant *v)
{
    /* At order 7 and alpha h = 1/4, Hockney and Eastwood's estimate is below this for ik and ad. */
    return v->is_p3m ? 1e-5 : 0;
}

fc_setup variant_setup(const variant *v, const fc_system *system, const fc_params *params)
{
    return test_setup(system, test_params(params, v->tuning), v->precision);
}

test_solver variant_solver(const variant *v, const fc_system *system, const fc_params *params)
{
    const fc_setup setup = variant_setup(v, system, params);
    return test_solver_create(v->method, &setup);
}

test_result variant_evaluate(const variant *v, const fc_system *system, const fc_params *params)
{
    return test_evaluate(v->method, v->precision, system, test_params(params, v->tuning));
}

test_limits variant_limits(const test_result *expected, double tolerance)
{
    test_limits limits = test_relative_limits(expected, tolerance);
    limits.force = tolerance > limits.force ? tolerance : limits.force;
    return limits;
}

const char *variant_label(const variant *v, const char *what)
{
    return test_text("%s, %s", v->name, what);
}

void expect_equal_results(const variant *v, const test_result *actual, const test_result *expected,
                          const char *what)
{
    test_expect_within(actual, expected, variant_limits(expected, v->rounding),
                       variant_label(v, what));
}

test_result evaluate_beside_twin(const variant *v, const fc_system *system, const fc_params *params,
                                 const char *what)
{
    const test_result result = variant_evaluate(v, system, params);
    if (v->method != v->twin) {
        const test_result twin =
            test_evaluate(v->twin, FC_DOUBLE, test_rounded(system, v->precision), params);
        expect_equal_results(v, &result, &twin, test_text("%s, against the twin", what));
    }
    return result;
}

test_result expect_textbook_result(const variant *v, const fc_system *system,
                                   const fc_params *params, const char *what)
{
    const test_result result = evaluate_beside_twin(v, system, params, what);
    const test_result exact = textbook_ewald(test_rounded(system, v->precision), params);
    const bool has_mesh = fc_params_choice(params, &fc_param_part) != FC_PART_REAL;
    const double tolerance = v->rounding + (has_mesh ? fine_error(v) : 0);
    test_expect_within(&result, &exact, variant_limits(&exact, tolerance), variant_label(v, what));
    return result;
}
