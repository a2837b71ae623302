/* Settings are read, and rescaled, by what their parameters declare. */
#include "core/coulomb_params.h"
#include "runner/judge/judging.h"
#include "runner/methods/plugin.h"
#include "runner/random/draw.h"
#include "tests/runner/jobs.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"

static fc_settings settings_of(const char *method)
{
    return point_of(
               test_text("system: {generate: uniform, n: 8, box: 4, types: 2}\nmethod: {name: %s}",
                         method))
        ->method;
}

Test(settings, a_parameter_that_is_not_set_reads_as_its_default_or_as_zero)
{
    const fc_settings p3m = settings_of("p3m, mesh: [4, 5, 6], slab: auto");
    cr_expect_eq(fc_setting(p3m, &fc_param_prefactor), 1);
    cr_expect_eq(fc_setting(p3m, &fc_param_alpha), 0);
    cr_expect(fc_setting_is(p3m, &fc_param_part, FC_PART_TOTAL));
    cr_expect(fc_is_padded(p3m) && fc_setting(p3m, &fc_param_slab) == 0);
    cr_expect_eq(fc_setting_along(p3m, &fc_param_mesh, 2), 6);
}

/* The types are named like a length and a strength, and their charges are neither. */
Test(settings, a_change_of_units_reaches_nested_values_by_their_dimension)
{
    static const char PAIRS[] =
        "pair-direct, step: 3, pairs: [{style: charges, amplitude: %g, sigma: %g, "
        "charges: {sigma: 1, amplitude: -1}}, {types: [A, B], style: table, amplitude: %g, "
        "k: [0, %g, %g], u: [3, 2, 1], ramp: {to: %g, steps: 7}}]";
    const fc_settings scaled = settings_of(test_text(PAIRS, 1.0, 1.0, 2.0, 1.0, 2.0, 4.0));
    fc_settings_scale_lengths(scaled, 2);
    fc_settings_scale(scaled, FC_STRENGTH, -3);
    cr_expect(json_equal(scaled.values,
                         settings_of(test_text(PAIRS, -3.0, 2.0, -6.0, 0.5, 1.0, -12.0)).values));
}

Test(registry, every_algorithm_is_drawn_with_the_inputs_that_it_needs)
{
    const fc_registry *registry = test_registry();
    for (const fc_algorithm *const *algorithm = registry->algorithms; *algorithm; algorithm++) {
        const fc_method *twin = (*algorithm)->twin();
        cr_expect_str_eq(twin->family, (*algorithm)->family->name);
        const fc_judging *judging = (*algorithm)->family->judging;
        cr_assert(judging && judging->scales && judging->exact, "%s cannot be judged", twin->name);
        cr_assert((*algorithm)->odds > 0 && (*algorithm)->draw, "%s", twin->name);
        uint64_t seed = 1;
        while (seed < 1000 && fc_draw_algorithm(registry, seed, 0) != *algorithm)
            seed++;
        cr_expect(seed < 1000, "%s is never drawn", twin->name);
        fc_drawn drawn;
        assert_ok(fc_draw_case(*algorithm, seed, &drawn, &err));
        cr_expect_eq(fc_system_arrays(&drawn.system) & twin->required_inputs,
                     twin->required_inputs);
        fc_drawn_free(&drawn);
    }
}

Test(settings, a_plugin_may_leave_unread_only_what_changes_no_result)
{
    const fc_method plugin = {.size = sizeof plugin,
                              .name = "p3m",
                              .backend = "mine",
                              .params = (const fc_param_spec *const[]){&fc_param_mesh, NULL}};
    fc_error err;
    const fc_settings harmless =
        settings_of("p3m, mesh: 8, accuracy: 1e-3, skin: 1, for_gpu: true");
    cr_expect_eq(fc_plugin_reads(&plugin, harmless, &err), FC_OK, "%s", err.message);
    cr_expect_eq(fc_plugin_reads(&plugin, settings_of("p3m, mesh: 8, alpha: 2"), &err),
                 FC_ERR_UNSUPPORTED);
    cr_expect_str_eq(err.message, "mine's p3m does not read `alpha`");
}
