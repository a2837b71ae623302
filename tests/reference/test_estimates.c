#include "core/box.h"
#include "tests/reference/errors.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

/* The measured errors over the estimated ones, none of which may exceed `most`. */
static fc_errors expect_covered(const fc_method *method, const fc_system *system, const char *text,
                                fc_estimate_kind kind, double most)
{
    const fc_params *params = test_params(NULL, text);
    const fc_estimate estimate = test_estimate(method, system, params);
    const test_result result = test_evaluate(method, FC_DOUBLE, system, params);
    const test_result exact = test_exact(system, params);
    const fc_errors error = test_measure(&result, &exact);
    const fc_errors ratio = {error.force / estimate.force_error,
                             error.energy / estimate.energy_error,
                             error.virial / estimate.virial_error};
    cr_expect(estimate.kind == kind, "%s: kind %d, %s", text, (int)estimate.kind, estimate.basis);
    cr_expect(ratio.force <= most && ratio.energy <= most && ratio.virial <= most,
              "%s: force %.3g, energy %.3g and virial %.3g times the estimate", text, ratio.force,
              ratio.energy, ratio.virial);
    return ratio;
}

/* The factor of 2 is what FC_ESTIMATE_EXPECTED promises. */
static void expect_within_factor_two(const fc_system *system, const char *text)
{
    const fc_errors ratio = expect_covered(fc_p3m_cpu(), system, text, FC_ESTIMATE_EXPECTED, 2);
    cr_expect(ratio.force >= 0.5, "%s: force %.3g times the estimate", text, ratio.force);
}

Test(p3m_estimate, mesh_error_is_within_a_factor_two_at_every_order)
{
    const fc_system *systems[] = {test_uniform(200, 1),
                                  test_random_charges(test_triclinic_box(), 200, 2)};
    for (int s = 0; s < 2; s++)
        for (int order = 2; order <= FC_MAX_ORDER; order++)
            for (int ad = 0; ad < 2; ad++)
                expect_within_factor_two(
                    systems[s],
                    test_text("part=reciprocal alpha=0.9 mesh=24,27,32 order=%d diff=%s", order,
                              ad ? "ad" : "ik"));
}

Test(p3m_estimate, covers_every_part_and_option)
{
    const char *const cases[] = {
        "part=real alpha=0.8 cutoff=3",
        "part=real alpha=0.4 cutoff=7",
        "alpha=0.8 cutoff=4 mesh=32 order=5 prefactor=-332",
        "alpha=0.8 cutoff=4 mesh=16,16,48 order=4 slab=3",
        "part=reciprocal alpha=1 mesh=16 order=1",
        "part=reciprocal alpha=1 mesh=8 order=3 aliases=0 diff=ad",
        "part=reciprocal alpha=1 mesh=90 order=4",
    };
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++)
        expect_within_factor_two(test_uniform(300, c), cases[c]);
}

Test(p3m_estimate, covers_prolates_and_dispersion)
{
    const char *const cases[] = {
        "splitting=prolate bandwidth=10 cutoff=3 mesh=32 order=7",
        "splitting=prolate bandwidth=10 cutoff=3 mesh=12 order=4 part=reciprocal",
        test_text("splitting=prolate bandwidth=14 cutoff=3 mesh=16 order=6 diff=ad %s",
                  "window=prolate window_bandwidth=16"),
        "splitting=prolate bandwidth=9 cutoff=3 mesh=10,10,30 order=5 slab=3 influence=plain",
        "part=reciprocal alpha=1 mesh=16 order=5 window=prolate window_bandwidth=12",
        "part=reciprocal alpha=1 mesh=32 order=4 window=prolate window_bandwidth=12 diff=ad",
        "power=6 part=real alpha=0.8 cutoff=3",
        "power=6 part=reciprocal alpha=1 mesh=16 order=4",
        "power=6 alpha=1 cutoff=3 mesh=24 order=5 diff=ad",
    };
    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        fc_system *system = test_uniform(300, c);
        for (size_t i = 0; strstr(cases[c], "power=6") && i < system->count; i++)
            system->charges[i] = fabs(system->charges[i]);
        expect_within_factor_two(system, cases[c]);
    }
}

/* In a cube of 10, the 24 waves with n^2 = 5 have k = 1.405, and the 30 with n^2 = 9 have 1.885. */
Test(p3m_estimate, follows_a_shell_of_waves_across_the_edge_of_the_band)
{
    const double bands[] = {1.404, 1.406, 1.884, 1.886};
    for (size_t b = 0; b < sizeof bands / sizeof *bands; b++) {
        const char *text =
            test_text("splitting=prolate bandwidth=12 cutoff=%g mesh=32 order=7", 12 / bands[b]);
        const fc_errors ratio =
            expect_covered(fc_p3m_cpu(), test_uniform(300, b), text, FC_ESTIMATE_EXPECTED, 2);
        /* The error of 12 independent waves scatters by 15%. */
        expect_near(ratio.force, 1, 0.4, text);
    }
}

/* The longest waves of a rod have most of its energy, and a prolate window errs on them too. */
Test(p3m_estimate, gives_the_mean_energy_error_of_rods_and_calls_it_rough)
{
    enum { RODS = 40 };
    const fc_params *params =
        test_choose(fc_p3m_cpu(), test_uniform(2, 1),
                    test_params(NULL, "part=reciprocal alpha=1.2 mesh=4,4,120 order=7 diff=ad "
                                      "window=prolate window_bandwidth=15"));
    double ratio2 = 0;
    for (unsigned seed = 0; seed < RODS; seed++) {
        const fc_system *rod = test_random_charges(fc_box_orthorhombic(2, 2, 60), 100, seed);
        const test_result result = test_evaluate(fc_p3m_cpu(), FC_DOUBLE, rod, params);
        const test_result exact = test_exact(rod, params);
        const fc_estimate estimate = test_estimate(fc_p3m_cpu(), rod, params);
        cr_expect_eq(estimate.kind, FC_ESTIMATE_ROUGH);
        ratio2 += pow(test_measure(&result, &exact).energy / estimate.energy_error, 2) / RODS;
    }
    /* The mean of 40 waves scatters by 8%, and the estimate adds a charge's own error linearly. */
    expect_near(sqrt(ratio2), 0.9, 0.3, "measured over estimated");
}

Test(p3m_estimate, is_rough_where_a_thin_cell_makes_images_err_alike)
{
    const fc_params *params = test_choose(fc_p3m_cpu(), test_uniform(2, 1),
                                          test_params(NULL, "part=real alpha=0.7 cutoff=3"));
    const fc_system *thin = test_random_charges(fc_box_orthorhombic(20, 20, 0.3), 300, 1);
    const test_result result = test_evaluate(fc_p3m_cpu(), FC_DOUBLE, thin, params);
    const test_result exact = test_exact(thin, params);
    const fc_estimate estimate = test_estimate(fc_p3m_cpu(), thin, params);
    cr_expect_gt(test_measure(&result, &exact).force, 1.5 * estimate.force_error);
    cr_expect(estimate.kind == FC_ESTIMATE_ROUGH && strstr(estimate.basis, "thin"));
}

Test(p3m_estimate, covers_the_bias_of_a_net_charge)
{
    fc_system *system = test_uniform(300, 1);
    for (size_t i = 0; i < system->count; i++)
        system->charges[i] = 1;
    expect_within_factor_two(system, "alpha=0.8 cutoff=3 mesh=24 order=4");
}

Test(p3m_estimate, is_tight_enough_to_expose_a_missing_background)
{
    const double alpha = 0.8, net = 5, volume = 1000;
    fc_system *system = test_uniform(100, 1);
    for (size_t i = 0; i < system->count; i++)
        system->charges[i] += net / 100;
    const fc_estimate estimate = test_estimate(
        fc_p3m_cpu(), system, test_params(NULL, "alpha=0.8 cutoff=4 mesh=32 order=5"));
    const double share = M_PI * net * net / (2 * alpha * alpha * volume) / 100;
    cr_expect_lt(2 * estimate.energy_error, share);
    cr_expect_lt(2 * estimate.virial_error, sqrt(3) * share);
}

/* Where the textbook's two sums agree to more digits than a double holds. */
Test(p3m_estimate, keeps_its_power_law_on_a_very_fine_mesh)
{
    const fc_system *system = test_uniform(100, 1);
    double error[2];
    for (int i = 0; i < 2; i++) {
        const char *text = test_text("part=reciprocal alpha=0.8 order=7 mesh=%d", 80 * (i + 1));
        error[i] = test_estimate(fc_p3m_cpu(), system, test_params(NULL, text)).force_error;
    }
    /* Alpha h is 0.1 and 0.05. The error goes as h^7, with corrections of order (7 alpha h)^2 / 2.
     */
    expect_near(error[0] / error[1] / 128, 1, 0.25, "ratio to the power law");
}

static void expect_rough(const fc_system *system, const char *text, const char *words)
{
    const fc_estimate estimate = test_estimate(fc_p3m_cpu(), system, test_params(NULL, text));
    cr_expect(estimate.kind == FC_ESTIMATE_ROUGH && strstr(estimate.basis, words),
              "expected \"%s\", got kind %d: %s", words, (int)estimate.kind, estimate.basis);
    cr_expect(estimate.force_error > 0 && isfinite(estimate.force_error));
}

Test(p3m_estimate, says_when_theory_does_not_apply)
{
    const char *sane = "alpha=0.8 cutoff=4 mesh=32 order=5";
    expect_rough(test_uniform(4, 1), sane, "too few charges");
    expect_rough(test_uniform(200, 1), "part=real alpha=0.3 cutoff=4", "too small for the formula");
    expect_rough(test_uniform(200, 1), "part=reciprocal alpha=2 mesh=8 order=3", "above 2");
    expect_rough(test_uniform(60, 1), "part=real alpha=4 cutoff=0.6", "past the cutoff");
    expect_rough(test_uniform(200, 1), "part=reciprocal alpha=0.1 mesh=8 order=3", "few waves");
    expect_rough(test_blob(400), sane, "clustered");
    expect_rough(test_crystal(6, true), sane, "crystal");
    expect_rough(test_crystal(6, false), sane, "crystal");
    expect_rough(test_dimers(400), "part=reciprocal alpha=0.4 mesh=16 order=3", "molecules");
}

Test(p3m_estimate, trusts_random_systems)
{
    const fc_params *params = test_params(NULL, "alpha=0.8 cutoff=4 mesh=16 order=5");
    for (uint64_t seed = 0; seed < 100; seed++) {
        const fc_estimate estimate =
            test_estimate(fc_p3m_cpu(), test_uniform(100 + 10 * seed, seed), params);
        cr_expect(estimate.kind == FC_ESTIMATE_EXPECTED, "seed %d: %s", (int)seed, estimate.basis);
    }
}

/* In the crystals a shell lies on the cutoff, and with like charges every neglected term adds. */
Test(ewald_estimate, is_never_exceeded)
{
    const fc_system *systems[] = {
        test_uniform(50, 1),    test_blob(50),
        test_crystal(4, true),  test_crystal(4, false),
        test_crystal(1, false), test_random_charges(test_sheared_box(), 2, 1),
    };
    const char *const cases[] = {
        "part=real alpha=0.5 cutoff=5",       "part=real alpha=0.2 cutoff=10",
        "part=real alpha=0.1 cutoff=5",       "part=reciprocal alpha=0.5 kcut=2.5",
        "part=reciprocal alpha=1 kcut=0.5",   "part=reciprocal alpha=0.4 kmax=3,4,5",
        "alpha=0.6 cutoff=7.5 kcut=5 slab=2", "alpha=0.6 cutoff=5 kcut=5 kmax=6 prefactor=-332",
    };
    for (size_t s = 0; s < sizeof systems / sizeof(void *); s++)
        for (size_t c = 0; c < sizeof cases / sizeof *cases; c++)
            expect_covered(fc_ewald_cpu(), systems[s], cases[c], FC_ESTIMATE_BOUND, 1);
}

Test(ewald_estimate, is_never_exceeded_by_dispersion)
{
    fc_system *systems[] = {test_uniform(50, 1), test_blob(50), test_crystal(4, false),
                            test_crystal(1, false)};
    const char *const cases[] = {"part=real alpha=0.5 cutoff=5", "part=real alpha=0.1 cutoff=5",
                                 "part=reciprocal alpha=0.5 kcut=2.5",
                                 "part=reciprocal alpha=1 kcut=0.5",
                                 "alpha=0.6 cutoff=5 kmax=3,4,5"};
    for (size_t s = 0; s < sizeof systems / sizeof(void *); s++) {
        for (size_t i = 0; i < systems[s]->count; i++)
            systems[s]->charges[i] = fabs(systems[s]->charges[i]);
        for (size_t c = 0; c < sizeof cases / sizeof *cases; c++)
            expect_covered(fc_ewald_cpu(), systems[s], test_text("power=6 %s", cases[c]),
                           FC_ESTIMATE_BOUND, 1);
    }
}
