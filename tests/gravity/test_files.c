/* The answers of galpy, gala and mpmath. */
#include "formats/coefficients.h"
#include "formats/reader.h"
#include "tests/gravity/variants.h"
#include "tests/support/paths.h"

static const char *method_of(const fc_frame *frame)
{
    return test_text("nmax=%s lmax=%s scale=%s G=%s", fc_frame_text(frame, "nmax"),
                     fc_frame_text(frame, "lmax"), fc_frame_text(frame, "scale"),
                     fc_frame_text(frame, "G"));
}

/* A norm over forces would not see the tracers. */
static test_result accelerations(const test_result *result, const double *masses)
{
    double (*rows)[3] = test_alloc(result->rows, sizeof *rows);
    for (size_t i = 0; i < result->rows; i++)
        fc_add_scaled(rows[i], 1 / masses[i], result->forces[i], rows[i]);
    return (test_result){.rows = result->rows, .forces = rows, .potential = result->potential};
}

GRAVITY_TEST(SCF, scf_files, every_row_matches)
{
    const char *const *paths = test_glob(test_root_path("cases/data/scf/*.xyz"));
    for (; *paths; paths++) {
        fc_frame frame;
        double energy = NAN;
        assert_ok(fc_frame_read(*paths, NULL, 0, &frame, &err));
        assert_ok(fc_frame_numbers(&frame, "energy", 1, &energy, &err));
        const test_result stored = {.rows = frame.system.count,
                                    .forces = frame.forces,
                                    .potential = frame.potential,
                                    .energy = &energy};
        const test_result result = gravity_compute(v, &frame.system, method_of(&frame), NULL);
        gravity_expect_same(v, &result, &stored, v->rounding, *paths);

        const test_result ours = accelerations(&result, frame.system.masses);
        const test_result theirs = accelerations(&stored, frame.system.masses);
        gravity_expect_same(v, &ours, &theirs, v->rounding, *paths);
        /* In single precision the worst row is allowed ten times the rms, as in every verdict. */
        gravity_expect_rows(v, &ours, &theirs, v->rounding * (v->precision == FC_SINGLE ? 10 : 1),
                            *paths);
        fc_frame_free(&frame);
    }
}

GRAVITY_TEST(SCF, scf_files, coefficients_match_and_give_the_stored_field)
{
    fc_frame frame;
    assert_ok(
        fc_frame_read(test_root_path("cases/data/scf/lopsided_n6_l5.xyz"), NULL, 0, &frame, &err));
    const test_result stored = {
        .rows = frame.system.count, .forces = frame.forces, .potential = frame.potential};
    for (fc_convention c = FC_CONVENTION_GALPY; c <= FC_CONVENTION_GALA; c++) {
        const char *name =
            test_text("cases/data/scf/lopsided_n6_l5.%s.txt", fc_convention_names[c]);
        fc_coefficients theirs;
        assert_ok(fc_coefficients_read(test_root_path(name), c, &theirs, &err));
        const test_solver solver = gravity_solver(v, frame.system.count, method_of(&frame));
        assert_ok(fc_solver_set_coefficients(solver.handle, theirs.values,
                                             fc_scf_coefficient_count(theirs.nmax, theirs.lmax),
                                             &err));
        const test_result field =
            test_compute(solver, &frame.system, &(test_call){.half = TEST_EVALUATE});
        gravity_expect_same(v, &field, &stored, v->rounding, name);

        test_compute(solver, &frame.system, &(test_call){.half = TEST_EXPAND});
        /* The files are good to 1e-13. */
        gravity_expect_coefficients(gravity_coefficients(solver), theirs.values, theirs.nmax,
                                    theirs.lmax, v->precision == FC_SINGLE ? v->rounding : 1e-12,
                                    test_text("%s, %s", v->name, name));
        fc_solver_destroy(solver.handle);
        fc_coefficients_free(&theirs);
    }
    fc_frame_free(&frame);
}
