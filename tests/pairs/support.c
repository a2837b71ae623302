#include "tests/pairs/support.h"

#include "core/vec3.h"
#include "tests/support/nested.h"

fc_params *pair_params(const char *pairs, const char *text)
{
    fc_params *params = test_params(NULL, text);
    fc_params_put(params, test_nested("pairs", test_text("[%s]", pairs)));
    return params;
}

fc_system *typed_system(fc_box box, size_t count, int types, uint64_t seed)
{
    fc_system *system = test_random_charges(box, count, seed);
    system->types = test_alloc(count + 1, sizeof *system->types);
    for (int32_t t = 0, index = 0; t < types; t++)
        assert_ok(fc_system_type(system, t < 26 ? test_text("%c", 'A' + t) : test_text("T%d", t),
                                 &index, &err));
    for (size_t i = 0; i < count; i++)
        system->types[i] = (int32_t)(i % (size_t)types);
    return system;
}

fc_box sheared_plane(void)
{
    return (fc_box){{-1, 2, 0.5}, {{10, 1, 0}, {6.5, 10, 0}, {1, 2, 5}}, {1, 1, 0}};
}

const char *gaussian_table(int points, double last)
{
    const char *k = "0", *u = "1";
    for (int i = 1; i < points; i++) {
        const double x = last * i / (points - 1);
        k = test_text("%s, %.17g", k, x);
        u = test_text("%s, %.17g", u, exp(-x * x / 2));
    }
    return test_text("k: [%s], u: [%s]", k, u);
}

enum { STYLES = 5 };

const char *const *style_examples(void)
{
    const char **examples = (const char **)test_alloc(STYLES + 2, sizeof *examples);
    examples[0] = "{types: [A, A], style: gaussian, amplitude: 3, sigma: 1},"
                  "{types: [B, A], style: gaussian, amplitude: -2, sigma: 1.2}";
    examples[1] = "{types: [B, B], style: gaussian_erf, amplitude: 0.5, sigma: 1, radius: 1.5},"
                  "{types: [A, B], style: gaussian_erf, amplitude: 2, sigma: 1.1, radius: 0.7}";
    examples[2] = "{types: [A, A], style: erf, amplitude: 0.25, sigma: 1, radius: 1.25},"
                  "{types: [A, B], style: erf, amplitude: -0.1, sigma: 1, radius: 0.9}";
    examples[3] = "{style: charges, charges: {A: 1, B: -0.5}, amplitude: 0.7, sigma: 0.75}";
    examples[4] = test_text("{types: [A, A], style: table, amplitude: 4, %s},"
                            "{types: [A, B], style: table, %s}",
                            gaussian_table(25, 8), gaussian_table(41, 7.5));
    examples[STYLES] = examples[0];
    for (int style = 1; style < STYLES; style++)
        examples[STYLES] = test_text("%s, %s", examples[STYLES], examples[style]);
    return examples;
}

const char *all_styles(void)
{
    return style_examples()[STYLES];
}

const char *many_pairs(const fc_system *system)
{
    const char *pairs = "";
    for (int i = 0; i < system->type_count; i++) {
        const char *row = "";
        for (int j = i; j < system->type_count; j++)
            if ((i + 2 * j) % 7 != 3)
                row = test_text("%s{types: [%s, %s], style: gaussian, amplitude: %g, sigma: %g},",
                                row, system->type_names[j], system->type_names[i],
                                (3 * i + 5 * j) % 11 - 3.5, 1 + 0.05 * ((i + 3 * j) % 5));
        pairs = test_text("%s%s", pairs, row);
    }
    return pairs;
}

test_result exact_result(const fc_system *system, const char *pairs)
{
    return test_evaluate(fc_pair_direct_cpu(), FC_DOUBLE, system, pair_params(pairs, ""));
}

test_limits pair_limits(const test_result *expected, double tolerance)
{
    const double peak_force = 0.1; /* amplitude 3 and sigma 1 */
    test_limits limits = test_relative_limits(expected, tolerance);
    limits.force = fmax(limits.force, tolerance * peak_force);
    return limits;
}

/* r_a += strain r_b, for the cell and everything in it. */
static double strained_energy(const fc_method *method, const fc_system *system,
                              const fc_params *params, int a, int b, double strain)
{
    fc_system *strained = test_copy(system);
    strained->box.origin[a] += strain * system->box.origin[b];
    for (int v = 0; v < 3; v++)
        strained->box.cell[v][a] += strain * system->box.cell[v][b];
    for (size_t i = 0; i < system->count; i++)
        strained->positions[i][a] += strain * system->positions[i][b];
    const fc_setup setup = test_setup(strained, params, FC_DOUBLE);
    const test_solver solver = test_solver_create(method, &setup);
    const test_result result =
        test_compute(solver, strained, &(test_call){.omitted = ~(unsigned)FC_OUT_ENERGY});
    fc_solver_destroy(solver.handle);
    return *result.energy;
}

void expect_virial_is_derivative(const fc_method *method, const fc_system *system,
                                 const fc_params *params, const char *what)
{
    const test_result result = test_evaluate(method, FC_DOUBLE, system, params);
    const double limit = test_relative_limits(&result, DIFFERENCE_ERROR).virial;
    const int dimensions = system->box.periodic[2] ? 3 : 2;
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++) {
            double slope = 0;
            if (a < dimensions && b < dimensions)
                slope = (strained_energy(method, system, params, a, b, DIFFERENCE_STEP) -
                         strained_energy(method, system, params, a, b, -DIFFERENCE_STEP)) /
                        (2 * DIFFERENCE_STEP);
            expect_near(result.virial[3 * a + b], -slope, limit,
                        test_text("%.60s: virial %d %d", what, a, b));
        }
}
