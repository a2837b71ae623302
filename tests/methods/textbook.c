#include "tests/methods/textbook.h"

#include <complex.h>

#include "core/box.h"
#include "core/coulomb_params.h"
#include "core/params.h"
#include "core/vec3.h"
#include "tests/support/compare.h"
#include "tests/support/memory.h"

static test_result zero_result(size_t rows)
{
    return (test_result){
        .rows = rows,
        .forces = test_alloc(rows, sizeof(double[3])),
        .energies = test_alloc(rows, sizeof(double)),
        .energy = test_alloc(1, sizeof(double)),
        .virial = test_alloc(9, sizeof(double)),
        .terms = test_alloc(FC_COULOMB_TERMS, sizeof(double)),
        .term_count = FC_COULOMB_TERMS,
    };
}

static void add_energy(test_result *sum, size_t i, fc_coulomb_term term, double energy)
{
    sum->energies[i] += energy;
    sum->terms[term] += energy;
    *sum->energy += energy;
}

/* W += diagonal 1 + weight v v */
static void add_virial(test_result *sum, double diagonal, double weight, const double v[3])
{
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++)
            sum->virial[3 * a + b] += (a == b ? diagonal : 0) + weight * v[a] * v[b];
}

/* Particle i's half of the pair energy qq (bare - screened erf(alpha r)) / r. */
static void add_pair(test_result *sum, size_t i, fc_coulomb_term term, const double d[3], double qq,
                     double bare, double screened, double alpha)
{
    const double r = fc_norm(d), x = alpha * r, peak = M_2_SQRTPI * alpha;
    /* erf(x) / r and minus its slope over r; a series where the closed form cancels. */
    const double smooth = x > 1e-4 ? erf(x) / r : peak * (1 - x * x / 3);
    const double smooth_push =
        x > 1e-4 ? (smooth - peak * exp(-x * x)) / (r * r) : peak * alpha * alpha * 2 / 3;
    const double energy = (bare != 0 ? bare / r : 0) - screened * smooth;
    const double push = (bare != 0 ? bare / (r * r * r) : 0) - screened * smooth_push;
    add_energy(sum, i, term, qq * energy / 2);
    fc_add_scaled(sum->forces[i], qq * push, d, sum->forces[i]);
    add_virial(sum, 0, qq * push / 2, d);
}

/* The share of the pair's interaction that remains; NULL unless it is excluded. */
static const double *exclusion_scale(const fc_system *system, size_t i, size_t j)
{
    static const double none = 0;
    if (!system->exclusion_start)
        return NULL;
    for (int32_t e = system->exclusion_start[i]; e < system->exclusion_start[i + 1]; e++)
        if ((size_t)system->exclusion_partner[e] == j)
            return system->exclusion_scale ? &system->exclusion_scale[e] : &none;
    return NULL;
}

/* Steps through the integer triples from `low` to `high`; false after the last. */
static bool next_triple(double n[3], const double low[3], const double high[3])
{
    for (int a = 0; a < 3; a++) {
        if (++n[a] <= high[a])
            return true;
        n[a] = low[a];
    }
    return false;
}

static void add_images(test_result *sum, const fc_system *system, const fc_lattice *lattice,
                       size_t i, size_t j, double alpha, double cutoff)
{
    const double qq = system->charges[i] * system->charges[j];
    if (qq == 0)
        return;
    const double *scale = exclusion_scale(system, i, j);
    double nearest[3], low[3], high[3];
    fc_add_scaled(system->positions[i], -1, system->positions[j], nearest);
    fc_lattice_nearest_image(lattice, nearest);
    if (scale)
        add_pair(sum, i, FC_TERM_EXCLUDED, nearest, qq, *scale, 1, alpha);
    for (int a = 0; a < 3; a++) {
        const double offset = fc_dot(lattice->dual[a], nearest);
        low[a] = ceil(-offset - cutoff / lattice->width[a]);
        high[a] = floor(-offset + cutoff / lattice->width[a]);
    }
    double n[3] = {low[0], low[1], low[2]};
    do {
        double d[3];
        fc_combine(n, lattice->cell, d);
        fc_add_scaled(d, 1, nearest, d);
        const bool left_out = (scale || i == j) && fc_dot(n, n) == 0;
        if (!left_out && fc_dot(d, d) < FC_CUTOFF_SHRINK * cutoff * cutoff)
            add_pair(sum, i, FC_TERM_REAL, d, qq, 1, 1, alpha);
    } while (next_triple(n, low, high));
}

static fc_system padded(const fc_system *system, double slab)
{
    fc_system view = *system;
    for (int a = 0; slab > 0 && a < 3; a++)
        view.box.cell[2][a] *= slab;
    return view;
}

test_result textbook_real(const fc_system *system, double alpha, double cutoff)
{
    const fc_lattice lattice = fc_lattice_reduced(&system->box);
    test_result sum = zero_result(system->count);
    for (size_t i = 0; i < system->count; i++)
        for (size_t j = 0; j < system->count; j++)
            add_images(&sum, system, &lattice, i, j, alpha, cutoff);
    return sum;
}

/* E_k = weight |S(k)|^2, with S(k) = sum q exp(i k.r). `phases` is scratch. */
static void add_wave(test_result *sum, const fc_system *system, const double k[3], double weight,
                     double alpha, double complex *phases)
{
    double complex structure = 0;
    for (size_t i = 0; i < system->count; i++) {
        phases[i] = system->charges[i] * cexp(I * fc_dot(k, system->positions[i]));
        structure += phases[i];
    }
    for (size_t i = 0; i < system->count; i++) {
        const double complex share = weight * phases[i] * conj(structure);
        add_energy(sum, i, FC_TERM_FOURIER, creal(share));
        fc_add_scaled(sum->forces[i], 2 * cimag(share), k, sum->forces[i]);
    }
    const double energy = weight * creal(structure * conj(structure));
    add_virial(sum, energy, -2 * energy * (1 / fc_dot(k, k) + 1 / (4 * alpha * alpha)), k);
}

static void add_waves(test_result *sum, const fc_system *system, double alpha)
{
    const double kcut = 12 * alpha; /* where the Gaussian is exp(-36) */
    const fc_lattice lattice = fc_lattice_reduced(&system->box);
    double complex *phases = test_alloc(system->count, sizeof *phases);
    double low[3], high[3];
    for (int a = 0; a < 3; a++) {
        high[a] = floor(kcut * fc_norm(lattice.cell[a]) / (2 * M_PI));
        low[a] = -high[a];
    }
    /* The first half of the triples ends at 0, and stands for its mirror image too. */
    for (double n[3] = {low[0], low[1], low[2]}; fc_dot(n, n) > 0; next_triple(n, low, high)) {
        double k[3];
        fc_combine((double[3]){2 * M_PI * n[0], 2 * M_PI * n[1], 2 * M_PI * n[2]}, lattice.dual, k);
        const double k2 = fc_dot(k, k);
        if (k2 < kcut * kcut)
            add_wave(sum, system, k,
                     4 * M_PI / lattice.volume * exp(-k2 / (4 * alpha * alpha)) / k2, alpha,
                     phases);
    }
}

/* Yeh and Berkowitz, with the terms for a net charge. */
static void add_slab(test_result *sum, const fc_system *system, double charge, double volume)
{
    const double height = system->box.cell[2][2];
    double dipole = 0, second_moment = 0;
    for (size_t i = 0; i < system->count; i++) {
        dipole += system->charges[i] * system->positions[i][2];
        second_moment += system->charges[i] * pow(system->positions[i][2], 2);
    }
    for (size_t i = 0; i < system->count; i++) {
        const double z = system->positions[i][2], weight = 2 * M_PI * system->charges[i] / volume;
        const double share =
            z * dipole - (second_moment + charge * z * z) / 2 - charge * height * height / 12;
        add_energy(sum, i, FC_TERM_SLAB, weight * share);
        sum->forces[i][2] -= 2 * weight * (dipole - charge * z);
    }
    /* The energy goes as z^2 / V. */
    add_virial(sum, sum->terms[FC_TERM_SLAB], -2 * sum->terms[FC_TERM_SLAB], (double[3]){0, 0, 1});
}

test_result textbook_reciprocal(const fc_system *system, double alpha, double slab)
{
    const fc_system view = padded(system, slab);
    const double volume = fc_lattice_of(&view.box).volume;
    test_result sum = zero_result(view.count);
    add_waves(&sum, &view, alpha);
    double charge = 0;
    for (size_t i = 0; i < view.count; i++)
        charge += view.charges[i];
    for (size_t i = 0; i < view.count; i++) {
        const double q = view.charges[i];
        add_energy(&sum, i, FC_TERM_SELF, -alpha * q * q / sqrt(M_PI));
        add_energy(&sum, i, FC_TERM_BACKGROUND, -M_PI * q * charge / (2 * alpha * alpha * volume));
    }
    add_virial(&sum, sum.terms[FC_TERM_BACKGROUND], 0, (double[3]){0});
    if (slab > 0)
        add_slab(&sum, &view, charge, volume);
    return sum;
}

test_result textbook_ewald(const fc_system *system, const fc_params *params)
{
    const double alpha = fc_params_number(params, "alpha", 0);
    const double slab = fc_params_number(params, "slab", 0);
    const double prefactor = fc_params_number(params, "prefactor", 1);
    const int part = fc_params_choice(params, &fc_param_part);
    test_result sum = zero_result(system->count);
    if (part != FC_PART_RECIPROCAL) {
        const fc_system view = padded(system, slab);
        const test_result real = textbook_real(&view, alpha, fc_params_number(params, "cutoff", 0));
        sum = test_add_scaled(&sum, prefactor, &real);
    }
    if (part != FC_PART_REAL) {
        const test_result reciprocal = textbook_reciprocal(system, alpha, slab);
        sum = test_add_scaled(&sum, prefactor, &reciprocal);
    }
    return sum;
}
