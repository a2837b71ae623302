/* With theta_a = 2 pi (fractional coordinate a), a wave's phase is exp(i n . theta). A block of
 * particles tabulates exp(i n theta_a) for each axis, and the loops run across the block. Along a
 * column, the waves +n_2 and -n_2 share cos(n_2 theta_2) and sin(n_2 theta_2). */
#include "reference/ewald/fourier.h"

#include <complex.h>
#include <stdlib.h>
#include <string.h>

#include "core/cancel.h"
#include "core/solver.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/ewald/bound.h"
#include "reference/ewald/stand_in.h"
#include "reference/ewald/waves.h"
#include "reference/parallel.h"
#include "reference/particles.h"
#include "reference/periodic.h"

enum { BLOCK = 128, MOST_GROUPS = 32 };
enum { STAGE_STRUCTURE_FACTOR, STAGE_WAVE_SUM, STAGE_COUNT };

/* The memory of all groups together. A long list of waves gets fewer groups. */
static const double GROUP_BYTES = 5e8;

/* One complex number for each particle of a block. */
typedef struct phases {
    _Alignas(64) double re[BLOCK];
    double im[BLOCK];
} phases;

/* The coefficients of cos(n_2 theta_2) and sin(n_2 theta_2). */
typedef struct wave_pair {
    double complex cos, sin;
} wave_pair;

/* The particles are cut into groups, each with its own tables and its own structure factors. */
typedef struct ewald {
    fc_waves waves;
    fc_splitting splitting; /* whose waves are summed */
    fc_stand_in stand_in;   /* without cells if that is the one asked for */
    int group_count;
    size_t table_rows;
    phases *tables;
    wave_pair *pairs; /* the first group's become the coefficients of the potential */
    fc_adder *add_up; /* NULL if this process works alone */
} ewald;

typedef struct block {
    size_t count;
    double charge[BLOCK]; /* 0 past the count */
    phases *table[3];
} block;

static int groups_for(size_t particles, int most)
{
    return particles / BLOCK < (size_t)most ? (int)(particles / BLOCK) + 1 : most;
}

static bool is_threaded(const ewald *sum, size_t particles)
{
    return groups_for(particles, sum->group_count) > 1 &&
           fc_worth_threads(particles,
                            20.0 * (double)sum->table_rows + (double)sum->waves.pair_count);
}

static void destroy(void *state)
{
    ewald *sum = state;
    if (!sum)
        return;
    fc_cells_free(&sum->stand_in.cells);
    free(sum->waves.columns);
    free(sum->tables);
    free(sum->pairs);
    free(sum);
}

static fc_status list_waves(ewald *sum, const fc_coulomb_params *params, size_t capacity,
                            fc_error *err)
{
    sum->splitting = fc_splitting_of(params);
    if (!fc_ewald_needs_stand_in(params))
        return fc_waves_list(params, &sum->waves, err);
    const fc_coulomb_params gaussian = fc_ewald_stand_in(params, capacity);
    sum->stand_in =
        (fc_stand_in){params->box, sum->splitting, .summed = fc_splitting_of(&gaussian)};
    sum->splitting = sum->stand_in.summed;
    const fc_status status = fc_cells_alloc(&sum->stand_in.cells, capacity, err);
    return status ? status : fc_waves_list(&gaussian, &sum->waves, err);
}

static fc_status create(const fc_coulomb_params *params, size_t capacity, void **state,
                        fc_error *err)
{
    ewald *sum = *state = calloc(1, sizeof *sum);
    if (!sum)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for an Ewald sum");
    fc_status status = list_waves(sum, params, capacity, err);
    if (status)
        return status;
    const size_t pairs = sum->waves.pair_count;
    for (int a = 0; a < 3; a++)
        sum->table_rows += (size_t)sum->waves.limit[a] + 1;
    const double bytes = (double)(sum->table_rows * sizeof(phases) + pairs * sizeof(wave_pair));
    status = fc_check_host_memory(bytes, "this range of wave vectors", err);
    if (status)
        return status;
    sum->group_count = groups_for(capacity, (int)fmax(1, fmin(GROUP_BYTES / bytes, MOST_GROUPS)));
    const size_t groups = (size_t)sum->group_count;
    sum->tables = aligned_alloc(_Alignof(phases), groups * sum->table_rows * sizeof(phases));
    sum->pairs = calloc(groups * pairs + 1, sizeof(wave_pair));
    if (!sum->tables || !sum->pairs)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu wave vectors", 2 * pairs);
    return FC_OK;
}

/* out = a b, or a conj(b) if `sign` is -1. */
FC_VECTORISED static void multiply(const phases *a, const phases *b, double sign, phases *out)
{
#pragma omp simd
    for (int p = 0; p < BLOCK; p++) {
        const double re = b->re[p], im = sign * b->im[p];
        out->re[p] = a->re[p] * re - a->im[p] * im;
        out->im[p] = a->re[p] * im + a->im[p] * re;
    }
}

/* Loads the rows of `in` from `first` on. The first axis's table carries the charges. */
static void load_block(const ewald *sum, int group, const fc_input *in, size_t first, size_t end,
                       block *b)
{
    phases turn[3] = {0};
    *b = (block){.count = end - first < BLOCK ? end - first : BLOCK};
    for (size_t p = 0; p < b->count; p++) {
        const size_t i = fc_row_particle(in, first + p);
        double fraction[3];
        fc_lattice_fraction(&sum->waves.lattice, fc_position(in, i), fraction);
        b->charge[p] = fc_charge(in, i);
        for (int a = 0; a < 3; a++)
            sincos(2 * M_PI * fc_wrap_fraction(fraction[a]), &turn[a].im[p], &turn[a].re[p]);
    }
    phases *table = sum->tables + (size_t)group * sum->table_rows;
    for (int a = 0; a < 3; a++) {
        b->table[a] = table;
        for (int p = 0; p < BLOCK; p++) {
            table->re[p] = a == 0 ? b->charge[p] : 1;
            table->im[p] = 0;
        }
        for (int n = 0; n < sum->waves.limit[a]; n++)
            multiply(&table[n], &turn[a], 1, &table[n + 1]);
        table += sum->waves.limit[a] + 1;
    }
}

/* q exp(i (n_0 theta_0 + n_1 theta_1)) */
static void column_phases(const block *b, const fc_wave_column *column, phases *out)
{
    const int *n = column->index;
    multiply(&b->table[0][n[0]], &b->table[1][abs(n[1])], n[1] < 0 ? -1 : 1, out);
}

FC_VECTORISED static void project_column(const block *b, const fc_wave_column *column,
                                         wave_pair *pairs)
{
    phases base;
    column_phases(b, column, &base);
    for (int n = 0; n <= column->reach; n++) {
        const phases *along = &b->table[2][n];
        double cos_re = 0, cos_im = 0, sin_re = 0, sin_im = 0;
#pragma omp simd reduction(+ : cos_re, cos_im, sin_re, sin_im)
        for (int p = 0; p < BLOCK; p++) {
            cos_re += base.re[p] * along->re[p];
            cos_im += base.im[p] * along->re[p];
            sin_re += base.re[p] * along->im[p];
            sin_im += base.im[p] * along->im[p];
        }
        pairs[n].cos += cos_re + I * cos_im;
        pairs[n].sin += sin_re + I * sin_im;
    }
}

/* Leaves the structure factors in the first group's pairs: rho(+-n_2) = cos +- i sin. */
static void sum_structure_factors(const ewald *sum, const fc_input *in)
{
    const fc_waves *waves = &sum->waves;
    fc_input sources = *in;
    if (!sum->add_up)
        sources.targets = NULL;
    const size_t count = fc_output_rows(&sources);
    const int groups = groups_for(count, sum->group_count);
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic) if (is_threaded(sum, count))
    for (int group = 0; group < groups; group++) {
        wave_pair *pairs = sum->pairs + (size_t)group * waves->pair_count;
        memset(pairs, 0, waves->pair_count * sizeof *pairs);
        const fc_range range = fc_share(count, group, groups);
        for (size_t first = range.begin; first < range.end && !fc_is_cancelled(cancel);
             first += BLOCK) {
            block b;
            load_block(sum, group, &sources, first, range.end, &b);
            for (size_t c = 0; c < waves->column_count; c++)
                project_column(&b, &waves->columns[c], pairs + waves->columns[c].first);
        }
    }
    for (size_t group = 1; group < (size_t)groups; group++)
        for (size_t w = 0; w < waves->pair_count; w++) {
            sum->pairs[w].cos += sum->pairs[group * waves->pair_count + w].cos;
            sum->pairs[w].sin += sum->pairs[group * waves->pair_count + w].sin;
        }
    if (sum->add_up)
        sum->add_up((double *)sum->pairs, waves->pair_count * sizeof(wave_pair) / sizeof(double));
}

void fc_ewald_divide_sources(const fc_solver *solver, fc_adder *add_up)
{
    ewald *sum = ((const fc_coulomb_solver *)fc_solver_state(solver))->fourier_state;
    if (sum)
        sum->add_up = add_up;
}

/* Adds one wave to the totals, and returns its coefficient in the potential. */
static double complex solve_wave(const ewald *sum, const fc_wave_column *column, int n2,
                                 double complex density, fc_totals *totals)
{
    double k[3], kk[3][3] = {0};
    const int copies = fc_wave_vector(&sum->waves, column, n2, k);
    if (!copies)
        return 0;
    const double green =
        sum->splitting.type->transform(&sum->splitting, fc_dot(k, k)) / sum->waves.lattice.volume;
    const double complex potential = copies * green * conj(density);
    fc_add_outer(kk, 1, k);
    fc_totals_add_wave(totals, creal(potential * density) / 2, kk, &sum->splitting);
    return potential;
}

static void solve_waves(const ewald *sum, fc_totals *totals)
{
    for (size_t c = 0; c < sum->waves.column_count; c++) {
        const fc_wave_column *column = &sum->waves.columns[c];
        fc_totals share = {0};
        for (int n = 0; n <= column->reach; n++) {
            wave_pair *pair = &sum->pairs[column->first + (size_t)n];
            const double complex up = solve_wave(sum, column, n, pair->cos + I * pair->sin, &share);
            const double complex down =
                n ? solve_wave(sum, column, -n, pair->cos - I * pair->sin, &share) : 0;
            *pair = (wave_pair){up + down, I * (up - down)};
        }
        fc_totals_add(totals, &share);
    }
}

/* q phi, and its derivatives by theta_a. */
typedef struct block_potential {
    double value[BLOCK], slope[3][BLOCK];
} block_potential;

FC_VECTORISED static void evaluate_column(const block *b, const fc_wave_column *column,
                                          const wave_pair *pairs, block_potential *out)
{
    phases base, series = {0}, slope = {0};
    for (int n = 0; n <= column->reach; n++) {
        const phases *along = &b->table[2][n];
        const double cos_re = creal(pairs[n].cos), cos_im = cimag(pairs[n].cos);
        const double sin_re = creal(pairs[n].sin), sin_im = cimag(pairs[n].sin);
#pragma omp simd
        for (int p = 0; p < BLOCK; p++) {
            series.re[p] += cos_re * along->re[p] + sin_re * along->im[p];
            series.im[p] += cos_im * along->re[p] + sin_im * along->im[p];
            slope.re[p] += n * sin_re * along->re[p] - n * cos_re * along->im[p];
            slope.im[p] += n * sin_im * along->re[p] - n * cos_im * along->im[p];
        }
    }
    column_phases(b, column, &base);
#pragma omp simd
    for (int p = 0; p < BLOCK; p++) {
        const double im = base.re[p] * series.im[p] + base.im[p] * series.re[p];
        out->value[p] += base.re[p] * series.re[p] - base.im[p] * series.im[p];
        out->slope[0][p] -= column->index[0] * im;
        out->slope[1][p] -= column->index[1] * im;
        out->slope[2][p] += base.re[p] * slope.re[p] - base.im[p] * slope.im[p];
    }
}

static void add_block_rows(const ewald *sum, const block *b, size_t first, const fc_sums *sums)
{
    const fc_waves *waves = &sum->waves;
    block_potential potential = {0};
    for (size_t c = 0; c < waves->column_count; c++)
        evaluate_column(b, &waves->columns[c], sum->pairs + waves->columns[c].first, &potential);
    for (size_t p = 0; p < b->count; p++) {
        double pull[3], force[3];
        for (int a = 0; a < 3; a++)
            pull[a] = -2 * M_PI * potential.slope[a][p];
        fc_combine(pull, waves->lattice.dual, force);
        fc_sums_add_row(sums, first + p, force, potential.value[p] / 2);
    }
}

static void add_rows(const ewald *sum, const fc_input *in, const fc_sums *sums)
{
    const int groups = groups_for(fc_output_rows(in), sum->group_count);
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic) if (is_threaded(sum, fc_output_rows(in)))
    for (int group = 0; group < groups; group++) {
        const fc_range range = fc_share(fc_output_rows(in), group, groups);
        for (size_t first = range.begin; first < range.end && !fc_is_cancelled(cancel);
             first += BLOCK) {
            block b;
            load_block(sum, group, in, first, range.end, &b);
            add_block_rows(sum, &b, first, sums);
        }
    }
}

static void add(void *state, const fc_input *in, fc_sums *sums)
{
    ewald *sum = state;
    sum_structure_factors(sum, in);
    fc_stage_issued(in, STAGE_STRUCTURE_FACTOR);
    solve_waves(sum, &sums->totals);
    if (sums->forces || sums->energies)
        add_rows(sum, in, sums);
    if (sum->stand_in.cells.start)
        fc_stand_in_correct(&sum->stand_in, in, sums);
    fc_stage_issued(in, STAGE_WAVE_SUM);
}

static const fc_fourier_sum fourier_sum = {
    .require = fc_ewald_params_require,
    .create = create,
    .add = add,
    .destroy = destroy,
    .stage_count = STAGE_COUNT,
};

static fc_status create_solver(const fc_setup *setup, void **state, fc_error *err)
{
    return fc_coulomb_create(&fourier_sum, setup, state, err);
}

static const fc_method method = {
    FC_CPU_COULOMB_METHOD,
    .name = "ewald",
    .about = "direct Ewald sum with a rigorous error bound",
    .inputs = FC_IN_CHARGES | FC_IN_EXCLUSIONS | FC_IN_TARGETS,
    .params = (const fc_param_spec *const[]){FC_EWALD_PARAMS, NULL},
    .stages = (const char *const[]){"structure factor", "wave sum", FC_REAL_STAGES, NULL},
    .create = create_solver,
    .choose = fc_ewald_choose,
    .estimate = fc_ewald_estimate,
};

const fc_method *fc_ewald_cpu(void)
{
    return &method;
}
