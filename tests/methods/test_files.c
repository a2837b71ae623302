/* Results that other programs computed: see cases/data/coulomb/README.md. */
#include "tests/methods/stored.h"

static const char *const *bundled(const char *pattern)
{
    return test_glob(test_root_path(test_text("cases/data/coulomb/%s.xyz", pattern)));
}

static void expect_converged_files(const variant *v, const char *const *paths)
{
    for (; *paths; paths++) {
        const fc_frame *frame = read_frame(*paths);
        const fc_params *params =
            test_choose(v->twin, &frame->system, test_params(NULL, "accuracy=1e-12"));
        const test_result result = variant_evaluate(v, &frame->system, params);
        const test_result stored = stored_result(frame);
        test_limits limits = test_relative_limits(&stored, key_number(frame, "trust"));
        if (fc_frame_text(frame, "madelung"))
            limits.force = 1e-12; /* they vanish, and the files hold that to this */
        test_expect_within(&result, &stored, limits, *paths);
    }
}

DOUBLE_TEST(EWALD, files, ewald_matches_converged_sums_and_crystals)
{
    expect_converged_files(v, bundled("ewald_*"));
    expect_converged_files(v, bundled("madelung_*"));
}

DOUBLE_TEST(EWALD, files, ewald_matches_nist_water_and_espresso)
{
    expect_converged_files(v, test_glob(test_external_path("published/nist_spce_*.xyz")));
    expect_converged_files(v, test_glob(test_external_path("published/espresso_*_converged.xyz")));
}

/* A molecule is three consecutive atoms. */
static void exclude_within_water(fc_system *system)
{
    fc_excluded_pair *pairs = test_alloc(system->count, sizeof *pairs);
    for (int32_t i = 0; (size_t)i < system->count; i++)
        pairs[i] = (fc_excluded_pair){i, i % 3 == 2 ? i - 2 : i + 1, 0};
    assert_ok(fc_system_exclude(system, pairs, system->count, &err));
}

/* NIST's sums are truncated, so these are its own limits rather than converged ones. */
static fc_params *nist_params(const fc_frame *frame)
{
    fc_params *params = test_params(NULL, test_text("kmax=%s", fc_frame_text(frame, "nist_kmax")));
    fc_params_set(params, "alpha", key_number(frame, "nist_alpha"));
    fc_params_set(params, "cutoff", key_number(frame, "nist_rcut"));
    fc_params_set(params, "kcut", sqrt(key_number(frame, "nist_k2max")));
    fc_params_set(params, "prefactor", key_number(frame, "kelvin_per_unit"));
    return params;
}

DOUBLE_TEST(EWALD, files, ewald_reproduces_nist_terms)
{
    static const char *const keys[] = {[FC_TERM_REAL] = "nist_real_K",
                                       [FC_TERM_EXCLUDED] = "nist_intra_K",
                                       [FC_TERM_FOURIER] = "nist_fourier_K",
                                       [FC_TERM_SELF] = "nist_self_K"};
    for (const char *const *path = test_glob(test_external_path("published/nist_spce_*.xyz"));
         *path; path++) {
        fc_frame *frame = read_frame(*path);
        exclude_within_water(&frame->system);
        const test_result result = variant_evaluate(v, &frame->system, nist_params(frame));
        for (size_t term = 0; term < sizeof keys / sizeof *keys; term++) {
            const double published = key_number(frame, keys[term]); /* to six digits */
            expect_near(result.terms[term], published, 1e-5 * fabs(published),
                        test_text("%s, %s", *path, keys[term]));
        }
    }
}

/* `slab` is the padding to apply; the file's own cell is already padded. */
static void expect_mesh_file(const variant *v, const char *path, double slab)
{
    fc_frame *frame = read_frame(path);
    const double *mesh = key_numbers(frame, "mesh", 3);
    fc_params *params = rough_params(v, "part=reciprocal");
    fc_params_set3(params, "mesh", mesh[0], mesh[1], mesh[2]);
    fc_params_set(params, "order", key_number(frame, "order"));
    fc_params_set(params, "alpha", key_number(frame, "alpha"));
    if (slab > 0) {
        fc_params_set(params, "slab", slab);
        frame->system.box.cell[2][2] /= slab;
    }
    const test_result result = evaluate_beside_twin(v, &frame->system, params, path);

    const test_result stored = stored_result(frame);
    const double background = key_number(frame, "energy_background");
    const double dipole = slab > 0 ? key_number(frame, "energy_slab") : 0;
    const double mesh_sum = *stored.energy - key_number(frame, "energy_self") - background - dipole;
    const double trust = key_number(frame, "trust_textbook") + v->rounding;
    const double virial_trust = key_number(frame, "trust_textbook_virial") + v->rounding;
    const test_limits limits = {
        .force = trust * test_rms_force(&stored),
        .energy = trust * fabs(mesh_sum),
        .virial = test_relative_limits(&stored, virial_trust).virial,
    };
    /* The stored virial lacks these two terms, which go as 1 / V and z^2 / V. */
    stored.virial[0] += background + dipole;
    stored.virial[4] += background + dipole;
    stored.virial[8] += background - dipole;
    test_expect_within(&result, &stored, limits, variant_label(v, path));
}

METHOD_TEST(P3M, files, p3m_matches_lammps)
{
    for (const char *const *path = bundled(v->is_ad ? "p3m_ad_*" : "p3m_ik_*"); *path; path++) {
        const fc_frame *frame = read_frame(*path);
        const bool is_slab = fc_frame_text(frame, "slab_factor") != NULL;
        expect_mesh_file(v, *path, is_slab ? 1 : 0);
        if (is_slab)
            expect_mesh_file(v, *path, key_number(frame, "slab_factor"));
    }
}

METHOD_TEST(P3M, files, p3m_converges_in_every_kind_of_cell)
{
    for (const char *const *path = bundled("ewald_*"); *path; path++) {
        const fc_system *system = &read_frame(*path)->system;
        expect_textbook_result(v, system, fine_params(v, &system->box, ""), *path);
    }
}

Test(files, the_textbook_sum_matches_converged_sums)
{
    for (const char *const *path = bundled("ewald_*"); *path; path++) {
        const fc_frame *frame = read_frame(*path);
        const test_result stored = stored_result(frame);
        const test_result sum =
            textbook_ewald(&frame->system, test_params(NULL, "alpha=0.6 cutoff=10"));
        test_expect_same(&sum, &stored, key_number(frame, "trust"), *path);
    }
}
