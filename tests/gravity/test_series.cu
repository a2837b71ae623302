/* The SCF kernels' arithmetic, run on the host against the twin: these need no GPU. */
#include <vector>

#include "gpu/gravity/series.cuh"
#include "tests/gpu/cuda_test.cuh"

/* Floats. On the axis, in the equator, near the centre, far out and at the centre itself. */
constexpr int BODIES = 8;
static const double POSITIONS[BODIES][3] = {
    {0.5, -1.25, 0.75}, {-2, 0.25, 3.5},       {0, 0, 1.5},      {0, 0, -0.125},
    {0.75, 2, 0},       {0x1p-20, 0, 0x1p-21}, {4096, -512, 64}, {0, 0, 0}};
static const double MASSES[BODIES] = {1, 0.5, 2, 0.25, 1.5, 1, 3, 0.75};

struct TwinAnswer {
    Basis basis;
    std::vector<double> coefficients;
    double forces[BODIES][3], potential[BODIES];
};

static TwinAnswer ask_twin(fc_basis_kind kind, int nmax, int lmax)
{
    fc_params params = {};
    fc_params_set(&params, "nmax", nmax);
    fc_params_set(&params, "lmax", lmax);
    fc_params_set(&params, "scale", 2);
    fc_params_set_text(&params, "basis", fc_param_basis.choices[kind]);
    fc_setup setup = {};
    setup.size = sizeof setup;
    setup.params = &params;
    setup.capacity = BODIES;
    TwinAnswer twin = {basis_of({nmax, lmax, 2, {}, 1, false, false, false, false, false, kind}),
                       std::vector<double>(fc_scf_coefficient_count(nmax, lmax)),
                       {},
                       {}};
    fc_input in = {};
    in.size = sizeof in;
    in.count = BODIES;
    in.positions = POSITIONS;
    in.masses = MASSES;
    fc_output out = {};
    out.size = sizeof out;
    out.forces = twin.forces;
    out.potential = twin.potential;

    fc_solver *solver = nullptr;
    fc_error err = {};
    const bool failed = fc_solver_create(fc_scf_cpu(), &setup, &solver, &err) ||
                        fc_solver_compute(solver, &in, &out, &err) ||
                        fc_solver_get_coefficients(solver, twin.coefficients.data(),
                                                   twin.coefficients.size(), &err);
    fc_solver_destroy(solver);
    cr_assert(!failed, "%s", err.message);
    return twin;
}

static Place place_of_body(const Basis &basis, int i)
{
    const real position[3] = {(real)POSITIONS[i][0], (real)POSITIONS[i][1], (real)POSITIONS[i][2]};
    return place_of(basis, position);
}

/* The limit of implementation error in docs/gravity.md. */
static double limit_for(const Basis &basis)
{
    return FC_SINGLE_BUILD ? 1e-5 * fc_scf_rounding_growth(basis.nmax, basis.lmax) : 1e-11;
}

/* Adds body i to the coefficients of one l, which lie as fc_scf_index says. */
static void add_body(const Basis &basis, int i, int l, double *coefficients)
{
    const Place place = place_of_body(basis, i);
    Recurrence q = {1, 0};
    for (int m = l; m >= 0; m--) {
        if (m < l)
            legendre_step(&q, l, m, place.u);
        complex harmonic = {q.value, 0};
        for (int power = 0; power < m; power++)
            harmonic = times_zeta(harmonic, place.u);
        Recurrence p = {place.q * (real)pow(place.v, l), 0};
        for (int n = 0; n <= basis.nmax; radial_step(&p, basis.kind, l, n++, place.xi)) {
            double *pair = coefficients + fc_scf_index(basis.lmax, n, l, m);
            pair[0] += coefficient_scale(basis.kind, l, m, n) * MASSES[i] * p.value * harmonic.x;
            pair[1] += coefficient_scale(basis.kind, l, m, n) * MASSES[i] * p.value * harmonic.y;
        }
    }
}

static const struct {
    fc_basis_kind kind;
    int nmax, lmax;
} EXPANSIONS[] = {{FC_BASIS_HERNQUIST, 0, 0},      {FC_BASIS_HERNQUIST, 10, 6},
                  {FC_BASIS_HERNQUIST, 13, 7},     {FC_BASIS_HERNQUIST, 40, 32},
                  {FC_BASIS_CLUTTON_BROCK, 0, 0},  {FC_BASIS_CLUTTON_BROCK, 13, 7},
                  {FC_BASIS_CLUTTON_BROCK, 40, 32}};

PRECISION_TEST(scf_arithmetic, recurrences_and_scales_give_the_twins_coefficients)
{
    for (const auto &[kind, nmax, lmax] : EXPANSIONS) {
        const TwinAnswer twin = ask_twin(kind, nmax, lmax);
        std::vector<double> ours(twin.coefficients.size());
        for (int l = 0; l <= lmax; l++) {
            for (int i = 0; i < BODIES; i++)
                add_body(twin.basis, i, l, ours.data());
            double miss = 0, size = 0;
            for (int n = 0; n <= nmax; n++)
                for (size_t k = fc_scf_index(lmax, n, l, 0); k < fc_scf_index(lmax, n, l, l + 1);
                     k++) {
                    miss = hypot(miss, ours[k] - twin.coefficients[k]);
                    size = hypot(size, twin.coefficients[k]);
                }
            cr_expect(miss <= limit_for(twin.basis) * size, "(%d, %d), l = %d: off by %.2e", nmax,
                      lmax, l, miss / size);
        }
    }
}

static std::vector<Term> table_of(const TwinAnswer &twin, const Terms &layout)
{
    const Basis &basis = twin.basis;
    std::vector<Term> table(table_size(layout, basis.lmax));
    for (int l = 0; l <= basis.lmax; l++)
        for (int m = 0; m <= l; m++) {
            double harmonic[FC_SCF_MOST_N + 1][2] = {};
            for (int n = 0; n <= basis.nmax; n++)
                for (int part = 0; part < 2; part++)
                    harmonic[n][part] = twin.coefficients[fc_scf_index(basis.lmax, n, l, m) + part];
            for (int n = 0; n <= basis.nmax; n++)
                table[term_index(layout, l, m, n)] = term_of(basis, harmonic, l, m, n);
        }
    return table;
}

PRECISION_TEST(scf_arithmetic, the_series_gives_the_twins_field)
{
    for (const auto &[kind, nmax, lmax] : EXPANSIONS) {
        const TwinAnswer twin = ask_twin(kind, nmax, lmax);
        Terms terms = terms_in_pieces(nmax, FC_SCF_MOST_N);
        std::vector<Term> table = table_of(twin, terms);
        terms.d_table = table.data();
        const double limit = 10 * limit_for(twin.basis); /* for a single row */
        for (int i = 0; i < BODIES; i++) {
            const Place place = place_of_body(twin.basis, i);
            const Field field = series_field(twin.basis, sum_series(twin.basis, terms, place));
            cr_expect(fabs(field.potential - twin.potential[i]) <= limit * fabs(twin.potential[i]),
                      "(%d, %d), body %d: potential %g, not %g", nmax, lmax, i,
                      (double)field.potential, twin.potential[i]);
            double miss = 0, size = 0;
            for (int axis = 0; axis < 3; axis++) {
                miss = hypot(miss, MASSES[i] * field.acceleration[axis] - twin.forces[i][axis]);
                size = hypot(size, twin.forces[i][axis]);
            }
            /* Where pulls cancel, the potential over the distance stands in. */
            size = fmax(size, fabs(MASSES[i] * twin.potential[i]) * place.q / twin.basis.scale);
            cr_expect(miss <= limit * size, "(%d, %d), body %d: force off by %.2e", nmax, lmax, i,
                      miss / size);
        }
    }
}
