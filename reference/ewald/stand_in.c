#include "reference/ewald/stand_in.h"

#include "core/cancel.h"
#include "core/solver.h"
#include "core/vec3.h"
#include "reference/parallel.h"
#include "reference/particles.h"

/* What a unit charge gets from the difference. */
typedef struct row_sum {
    const fc_stand_in *stand_in;
    double potential, force[3], virial[3][3];
} row_sum;

static fc_pair_term difference(const fc_stand_in *s, double r2)
{
    const fc_pair_term wanted = s->wanted.type->smooth_pair(&s->wanted, r2);
    const fc_pair_term summed = s->summed.type->smooth_pair(&s->summed, r2);
    return (fc_pair_term){wanted.energy - summed.energy, wanted.force_over_r - summed.force_over_r};
}

static void add_batch(void *context, fc_neighbours *batch)
{
    row_sum *sum = context;
    for (int n = 0; n < batch->count; n++) {
        const fc_pair_term pair = difference(sum->stand_in, batch->r2[n]);
        const double d[3] = {batch->d[0][n], batch->d[1][n], batch->d[2][n]};
        sum->potential += batch->charge[n] * pair.energy;
        fc_add_scaled(sum->force, batch->charge[n] * pair.force_over_r, d, sum->force);
        fc_add_outer(sum->virial, batch->charge[n] * pair.force_over_r, d);
    }
}

/* A wave sum has each charge's own smooth part, and lacks the wave k = 0. So the first is added to
 * the pairs, and `uniform`, their mean potential, is taken away. */
static void add_row(const fc_stand_in *s, const fc_input *in, double uniform, size_t row,
                    const fc_sums *sums, fc_totals *totals)
{
    const size_t i = fc_row_particle(in, row);
    const double charge = fc_charge(in, i);
    if (charge == 0)
        return;
    row_sum sum = {s, .potential = charge * difference(s, 0).energy - uniform};
    fc_cells_visit(&s->cells, s->cells.slot[i], add_batch, &sum);
    for (int a = 0; a < 3; a++) {
        sum.force[a] *= charge;
        sum.virial[a][a] -= uniform;
        fc_add_scaled(totals->virial[a], charge / 2, sum.virial[a], totals->virial[a]);
    }
    totals->terms[FC_TERM_FOURIER] += charge / 2 * sum.potential;
    fc_sums_add_row(sums, row, sum.force, charge / 2 * sum.potential);
}

static fc_totals add_rows(const fc_stand_in *s, const fc_input *in, const fc_sums *sums)
{
    long double net = 0;
    for (size_t i = 0; i < in->count; i++)
        net += fc_charge(in, i);
    const double uniform =
        (double)net * (s->wanted.zero_wave - s->summed.zero_wave) / s->cells.lattice.volume;
    const size_t rows = fc_output_rows(in);
    const double row_ns = 50 * fc_cells_neighbours(&s->cells);
    fc_totals shares[FC_SHARES] = {0}, totals = {0};
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic) if (fc_worth_threads(rows, row_ns))
    for (int share = 0; share < FC_SHARES; share++) {
        const fc_range range = fc_share(rows, share, FC_SHARES);
        for (size_t row = range.begin; row < range.end && !fc_is_cancelled(cancel); row++)
            add_row(s, in, uniform, row, sums, &shares[share]);
    }
    for (int share = 0; share < FC_SHARES; share++)
        fc_totals_add(&totals, &shares[share]);
    return totals;
}

void fc_stand_in_correct(fc_stand_in *stand_in, const fc_input *in, fc_sums *sums)
{
    fc_cells_fill(&stand_in->cells, &stand_in->box, stand_in->summed.cutoff, in);
    fc_totals totals = add_rows(stand_in, in, sums);
    if (in->targets && sums->wants_totals) {
        fc_input all = *in;
        all.targets = NULL;
        totals = add_rows(stand_in, &all, &(fc_sums){0});
    }
    fc_totals_add(&sums->totals, &totals);
}
