#include "reference/pairs/fourier.h"

#include <stdlib.h>
#include <string.h>

#include "core/cancel.h"
#include "core/solver.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/particles.h"
#include "reference/periodic.h"

/* Particles whose phases are tabulated together. */
enum { BLOCK = 256 };

/* More would take hours for a few thousand particles. */
static const double MOST_WAVES = 1e9;

static fc_lattice wave_lattice(const fc_pair_params *params)
{
    fc_box box = params->box;
    for (int a = 0; a < 3 && params->dimensions == 2; a++)
        memcpy(box.cell[a], params->box.cell[(a + 2) % 3], sizeof box.cell[a]);
    return fc_lattice_reduced(&box);
}

static double index_limit(const fc_pair_fourier *sum, int axis, double reach)
{
    if (axis == 0 && sum->dimensions == 2)
        return 0;
    return floor(reach * fc_norm(sum->lattice.cell[axis]) / (2 * M_PI));
}

static void set_reach(fc_pair_fourier *sum, double reach)
{
    sum->reach = reach;
    for (int a = 0; a < 3; a++)
        sum->limit[a] = (int)index_limit(sum, a, reach);
    sum->columns = (2 * (size_t)sum->limit[0] + 1) * (2 * (size_t)sum->limit[1] + 1);
    sum->waves = sum->columns * ((size_t)sum->limit[2] + 1);
}

/* The number of phases of one particle: n from -limit to limit, for each axis in turn. */
static size_t phase_count(const fc_pair_fourier *sum)
{
    return 2 * ((size_t)sum->limit[0] + (size_t)sum->limit[1] + (size_t)sum->limit[2]) + 3;
}

/* Indexed by n. */
static double complex *phases_of(const fc_pair_fourier *sum, size_t member, int axis)
{
    double complex *phases = sum->phases + member * phase_count(sum);
    for (int a = 0; a < axis; a++)
        phases += 2 * sum->limit[a] + 1;
    return phases + sum->limit[axis];
}

fc_status fc_pair_fourier_init(fc_pair_fourier *sum, const fc_pair_params *params, double reach,
                               fc_error *err)
{
    *sum = (fc_pair_fourier){.lattice = wave_lattice(params), .dimensions = params->dimensions};
    double waves = 0.5;
    for (int a = 0; a < 3; a++)
        waves *= 2 * index_limit(sum, a, reach) + 1;
    if (!(waves <= MOST_WAVES))
        return fc_fail(err, FC_ERR_INPUT,
                       "summing to k = %g in this box takes %.3g waves, past the limit of %g",
                       reach, waves, MOST_WAVES);
    set_reach(sum, reach);
    const size_t coefficients = (size_t)params->type_count * sum->waves;
    const size_t phases = BLOCK * phase_count(sum);
    const fc_status status = fc_check_host_memory(
        (double)((coefficients + phases) * sizeof(double complex)), "the sum over waves", err);
    if (status)
        return status;
    sum->spans = calloc(sum->columns, sizeof *sum->spans);
    sum->coefficients = calloc(coefficients, sizeof *sum->coefficients);
    sum->phases = calloc(phases, sizeof *sum->phases);
    if (!sum->spans || !sum->coefficients || !sum->phases)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu waves", sum->waves);
    return FC_OK;
}

void fc_pair_fourier_free(fc_pair_fourier *sum)
{
    free(sum->spans);
    free(sum->coefficients);
    free(sum->phases);
}

static void column_index(const fc_pair_fourier *sum, size_t column, int n[2])
{
    const size_t row = 2 * (size_t)sum->limit[1] + 1;
    n[0] = (int)(column / row) - sum->limit[0];
    n[1] = (int)(column % row) - sum->limit[1];
}

/* Indexed by n_2. */
static double complex *column_of(const fc_pair_fourier *sum, int type, size_t column)
{
    return sum->coefficients + (size_t)type * sum->waves + column * ((size_t)sum->limit[2] + 1);
}

/* Returns k^2. */
static double wave_vector(const fc_pair_fourier *sum, size_t column, int n2, double k[3])
{
    int n[2];
    column_index(sum, column, n);
    fc_combine((const double[3]){2 * M_PI * n[0], 2 * M_PI * n[1], 2 * M_PI * n2},
               sum->lattice.dual, k);
    return fc_dot(k, k);
}

static void find_spans(const fc_pair_fourier *sum)
{
    const double reach2 = sum->reach * sum->reach;
#pragma omp parallel for if (fc_worth_threads(sum->columns, 10.0 * sum->limit[2]))
    for (size_t column = 0; column < sum->columns; column++) {
        double k[3];
        int first = 0, last = sum->limit[2];
        while (first <= last && wave_vector(sum, column, first, k) > reach2)
            first++;
        while (first <= last && wave_vector(sum, column, last, k) > reach2)
            last--;
        sum->spans[column][0] = first;
        sum->spans[column][1] = last;
    }
}

static double phases_ns(const fc_pair_fourier *sum)
{
    return 40.0 * (sum->limit[0] + sum->limit[1] + sum->limit[2]);
}

static void tabulate_phases(const fc_pair_fourier *sum, size_t member, const double position[3])
{
    double fraction[3];
    fc_lattice_fraction(&sum->lattice, position, fraction);
    for (int a = 0; a < 3; a++) {
        double complex *phases = phases_of(sum, member, a);
        for (int n = 0; n <= sum->limit[a]; n++) {
            phases[n] = cexp(2 * M_PI * n * fc_wrap_fraction(fraction[a]) * I);
            phases[-n] = conj(phases[n]);
        }
    }
}

/* a b, without C's check of each complex product for NaN, which prevents vectorisation. */
static inline double complex times(double complex a, double complex b)
{
    return __builtin_complex(creal(a) * creal(b) - cimag(a) * cimag(b),
                             creal(a) * cimag(b) + cimag(a) * creal(b));
}

/* exp(i (n_0 theta_0 + n_1 theta_1)) */
static double complex column_phase(const fc_pair_fourier *sum, size_t member, const int n[2])
{
    return times(phases_of(sum, member, 0)[n[0]], phases_of(sum, member, 1)[n[1]]);
}

FC_VECTORISED static void project_column(const fc_pair_fourier *sum, size_t column,
                                         const int *types, size_t members)
{
    const int first = sum->spans[column][0], last = sum->spans[column][1];
    int n[2];
    column_index(sum, column, n);
    for (size_t member = 0; member < members && first <= last; member++) {
        const double complex base = column_phase(sum, member, n);
        const double complex *restrict along = phases_of(sum, member, 2);
        double complex *restrict density = column_of(sum, types[member], column);
#pragma omp simd
        for (int n2 = first; n2 <= last; n2++)
            density[n2] += times(base, along[n2]);
    }
}

static void sum_densities(const fc_pair_fourier *sum, const fc_split *split, const fc_input *in)
{
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
    for (size_t next = 0; next < in->count && !fc_is_cancelled(cancel);) {
        size_t particles[BLOCK], members = 0;
        int types[BLOCK];
        for (; next < in->count && members < BLOCK; next++)
            if (split->in_waves[fc_type(in, next)]) {
                types[members] = fc_type(in, next);
                particles[members++] = next;
            }
#pragma omp parallel for if (fc_worth_threads(members, phases_ns(sum)))
        for (size_t member = 0; member < members; member++)
            tabulate_phases(sum, member, fc_position(in, particles[member]));
#pragma omp parallel for schedule(dynamic, 16) if (fc_worth_threads(sum->waves, (double)members))
        for (size_t column = 0; column < sum->columns; column++)
            project_column(sum, column, types, members);
    }
}

/* Adds the wave to the totals, and turns its densities into coefficients of the potentials. */
static void solve_wave(const fc_pair_fourier *sum, const fc_pair_params *params,
                       const fc_split *split, size_t column, int n2, fc_pair_total *totals)
{
    double k[3], kk[3][3] = {0};
    const double k2 = wave_vector(sum, column, n2, k);
    const double weight = (n2 ? 2 : 1) / sum->lattice.volume;
    fc_add_outer(kk, 1, k);
    double complex density[FC_MAX_PAIR_TYPES];
    for (int type = 0; type < params->type_count; type++) {
        density[type] = column_of(sum, type, column)[n2];
        column_of(sum, type, column)[n2] = 0;
    }
    for (int p = 0; p < params->pair_count; p++) {
        const fc_type_pair *pair = &params->pairs[p];
        const int i = pair->types[0], j = pair->types[1];
        fc_spectral u = fc_pair_at(split->far, pair, k2);
        for (int term = pair->first; k2 == 0 && term < pair->first + pair->count; term++)
            u.value -= split->near[term].integral;
        column_of(sum, i, column)[n2] += weight * u.value * conj(density[j]);
        if (i != j)
            column_of(sum, j, column)[n2] += weight * u.value * conj(density[i]);
        const double overlap = creal(times(density[i], conj(density[j])));
        if (totals)
            fc_pair_total_add_wave(&totals[p], params, (i == j ? weight / 2 : weight) * overlap, u,
                                   kk);
    }
}

static void solve_waves(const fc_pair_fourier *sum, const fc_pair_params *params,
                        const fc_split *split, fc_pair_total *totals)
{
    const bool threaded = fc_worth_threads(sum->waves, 30.0 * params->pair_count);
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic) if (threaded)
    for (int s = 0; s < FC_SHARES; s++) {
        const fc_range columns = fc_share(sum->columns, s, FC_SHARES);
        fc_pair_total *share = totals ? totals + (size_t)s * (size_t)params->pair_count : NULL;
        for (size_t column = columns.begin; column < columns.end && !fc_is_cancelled(cancel);
             column++)
            for (int n2 = sum->spans[column][0]; n2 <= sum->spans[column][1]; n2++)
                solve_wave(sum, params, split, column, n2, share);
    }
}

/* phi = Re sum c exp(i k.r), so -grad phi = sum k Im(c exp(i k.r)). */
static void add_row(const fc_pair_fourier *sum, const fc_pair_sums *sums, size_t row, size_t member)
{
    const size_t i = fc_row_particle(&sums->in, row);
    tabulate_phases(sum, member, fc_position(&sums->in, i));
    const double complex *along = phases_of(sum, member, 2);
    double potential = 0, pull[3] = {0}, force[3];
    for (size_t column = 0; column < sum->columns; column++) {
        const double complex *coefficients = column_of(sum, fc_type(&sums->in, i), column);
        double complex series = 0, slope = 0;
        for (int n2 = sum->spans[column][0]; n2 <= sum->spans[column][1]; n2++) {
            const double complex wave = times(coefficients[n2], along[n2]);
            series += wave;
            slope += n2 * wave;
        }
        int n[2];
        column_index(sum, column, n);
        const double complex base = column_phase(sum, member, n), value = times(base, series);
        potential += creal(value);
        pull[0] += n[0] * cimag(value);
        pull[1] += n[1] * cimag(value);
        pull[2] += cimag(times(base, slope));
    }
    fc_combine(pull, sum->lattice.dual, force);
    if (sums->forces)
        fc_add_scaled(sums->forces[row], 2 * M_PI, force, sums->forces[row]);
    if (sums->energies)
        sums->energies[row] += potential / 2;
}

void fc_pair_fourier_add(fc_pair_fourier *sum, const fc_pair_params *params, const fc_split *split,
                         const fc_pair_sums *sums)
{
    const fc_input *in = &sums->in;
    set_reach(sum, split->reach);
    find_spans(sum);
    memset(sum->coefficients, 0,
           (size_t)params->type_count * sum->waves * sizeof *sum->coefficients);
    sum_densities(sum, split, in);
    solve_waves(sum, params, split, sums->totals);
    const size_t rows = sums->forces || sums->energies ? fc_output_rows(in) : 0;
    const bool threaded = fc_worth_threads(rows, phases_ns(sum) + 2 * (double)sum->waves);
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic) if (threaded)
    for (size_t member = 0; member < BLOCK; member++)
        for (size_t row = member; row < rows && !fc_is_cancelled(cancel); row += BLOCK)
            if (split->in_waves[fc_type(in, fc_row_particle(in, row))])
                add_row(sum, sums, row, member);
}
