/* Prolates and dispersion against stored results: see cases/data/splittings/README.md. */
#include "tests/methods/stored.h"

static const char *const *bundled(const char *pattern)
{
    return test_glob(test_root_path(test_text("cases/data/splittings/%s.xyz", pattern)));
}

static fc_params *prolate_params(const fc_frame *frame, const char *text)
{
    return test_params(NULL,
                       test_text("splitting=prolate bandwidth=%s cutoff=%s %s",
                                 fc_frame_text(frame, "c"), fc_frame_text(frame, "cutoff"), text));
}

static test_result expect_stored(const variant *v, const char *path, const fc_frame *frame,
                                 const fc_params *params)
{
    const test_result result = evaluate_beside_twin(v, &frame->system, params, path);
    const test_result stored = stored_result(frame);
    const double tolerance = fmax(key_number(frame, "trust"), v->rounding);
    test_expect_same(&result, &stored, tolerance, variant_label(v, path));
    static const char *const keys[] = {[FC_TERM_SELF] = "energy_self",
                                       [FC_TERM_BACKGROUND] = "energy_background"};
    for (int term = FC_TERM_SELF; term <= FC_TERM_BACKGROUND; term++)
        if (fc_frame_text(frame, keys[term]))
            expect_near(result.terms[term], key_number(frame, keys[term]),
                        tolerance * fabs(*stored.energy), keys[term]);
    return result;
}

METHOD_TEST(EWALD | P3M, splitting_files, the_prolate_real_part_matches)
{
    for (const char *const *path = bundled("prolate_*_real"); *path; path++) {
        const fc_frame *frame = read_frame(*path);
        expect_stored(v, *path, frame, prolate_params(frame, "part=real"));
    }
}

DOUBLE_TEST(EWALD, splitting_files, ewald_sums_all_waves_of_a_prolate)
{
    for (const char *const *path = bundled("prolate_*_reciprocal"); *path; path++) {
        const fc_frame *frame = read_frame(*path);
        expect_stored(v, *path, frame, prolate_params(frame, "part=reciprocal"));
    }
}

DOUBLE_TEST(EWALD, splitting_files, ewald_sums_the_band_if_the_waves_are_limited)
{
    for (const char *const *path = bundled("prolate_*_waves"); *path; path++) {
        const fc_frame *frame = read_frame(*path);
        const double band = key_number(frame, "c") / key_number(frame, "cutoff");
        const fc_params *params = prolate_params(frame, "part=reciprocal");
        expect_stored(v, *path, frame, test_params(params, test_text("kcut=%.17g", band)));
        expect_stored(v, *path, frame, test_params(params, "kmax=12"));
    }
}

METHOD_TEST(P3M, splitting_files, the_mesh_part_matches)
{
    for (const char *const *path = bundled("prolate_*_mesh_*"); *path; path++) {
        const fc_frame *frame = read_frame(*path);
        const char *diff = fc_frame_text(frame, "diff");
        if (!diff || (strcmp(diff, "ad") == 0) != v->is_ad)
            continue;
        fc_params *params = prolate_params(
            frame, test_text("part=reciprocal diff=%s order=%s window=%s influence=%s", diff,
                             fc_frame_text(frame, "order"), fc_frame_text(frame, "window"),
                             fc_frame_text(frame, "influence")));
        const double *mesh = key_numbers(frame, "mesh", 3);
        fc_params_set3(params, "mesh", mesh[0], mesh[1], mesh[2]);
        if (fc_frame_text(frame, "window_c"))
            fc_params_set(params, "window_bandwidth", key_number(frame, "window_c"));
        expect_stored(v, *path, frame, params);
    }
}

static fc_frame *read_dispersion(const char *path)
{
    fc_frame *frame = read_frame_with(path, "dispersion");
    const char *list = fc_frame_text(frame, "exclusions");
    if (!list || frame->system.exclusion_start)
        return frame;
    fc_excluded_pair *pairs = test_alloc(strlen(list), sizeof *pairs);
    size_t count = 0;
    for (char *next = (char *)list; *next; count++) {
        const int32_t first = (int32_t)strtol(next, &next, 10);
        const int32_t second = (int32_t)strtol(next, &next, 10);
        pairs[count] = (fc_excluded_pair){first, second, strtod(next, &next)};
    }
    assert_ok(fc_system_exclude(&frame->system, pairs, count, &err));
    return frame;
}

DOUBLE_TEST(EWALD, splitting_files, ewald_matches_the_dispersion_sums)
{
    for (const char *const *path = bundled("dispersion_*"); *path; path++) {
        const fc_frame *frame = read_dispersion(*path);
        fc_params *given =
            test_params(NULL, test_text("power=6 part=%s", fc_frame_text(frame, "part")));
        if (fc_frame_text(frame, "beta"))
            fc_params_set(given, "alpha", key_number(frame, "beta"));
        const test_result result =
            expect_stored(v, *path, frame, test_choose(v->twin, &frame->system, given));
        cr_expect(result.terms[FC_TERM_BACKGROUND] == 0);
    }
}

METHOD_TEST(P3M, splitting_files, p3m_converges_to_the_dispersion_sums)
{
    for (const char *const *path = bundled("dispersion_*"); *path; path++) {
        const fc_frame *frame = read_dispersion(*path);
        if (fc_frame_text(frame, "beta"))
            continue;
        const fc_params *params = fine_params(v, &frame->system.box, "power=6");
        const test_result result = evaluate_beside_twin(v, &frame->system, params, *path);
        const test_result stored = stored_result(frame);
        test_expect_same(&result, &stored, fine_error(v) + v->rounding, variant_label(v, *path));
    }
}

/* Each atom has the energy -sum / (2 r0^6). The sums are in dispersion_lattice_sums.csv. */
DOUBLE_TEST(EWALD, splitting_files, ewald_gives_the_lattice_sums)
{
    static const struct {
        size_t atoms;
        double sites[4][4], nearest2, sum;
    } lattices[] = {
        {1, {{0, 0, 0, 1}}, 1, 8.40192397482753999},
        {2, {{0, 0, 0, 1}, {0.5, 0.5, 0.5, 1}}, 0.75, 12.2536678672923228},
        {4,
         {{0, 0, 0, 1}, {0, 0.5, 0.5, 1}, {0.5, 0, 0.5, 1}, {0.5, 0.5, 0, 1}},
         0.5,
         14.45392104374447},
    };
    for (size_t l = 0; l < sizeof lattices / sizeof *lattices; l++) {
        const fc_system *system =
            test_charges(fc_box_orthorhombic(1, 1, 1), lattices[l].atoms, lattices[l].sites);
        const test_result result =
            variant_evaluate(v, system, test_choose(v->twin, system, test_params(NULL, "power=6")));
        const double energy =
            -(double)lattices[l].atoms * lattices[l].sum / (2 * pow(lattices[l].nearest2, 3));
        expect_near(*result.energy / energy, 1, 1e-12, "energy");
        /* The trace of the virial is 6 E. */
        expect_near(result.virial[0] / (2 * energy), 1, 1e-12, "virial");
    }
}
