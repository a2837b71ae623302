#include "gpu/coulomb/stand_in.cuh"

#include <algorithm>

namespace FC_PRECISION
{

/* Minus the smooth part, in the caller's units. */
template <typename Form>
static __device__ Pair<double> excluded_in_units(const Form &form, double cutoff, double r2)
{
    const Pair<double> pair = excluded_pair(form, r2 / (cutoff * cutoff));
    return {pair.energy / cutoff, pair.push / (cutoff * cutoff * cutoff)};
}

/* What a unit charge gets from a source, over its images within the stand-in's cutoff. */
struct ImageSums {
    double force[3];
    Tally tally;
};

static __device__ void add_images(const StandIn &stand_in, const Prolate &prolate,
                                  const Particle &own, const Particle &source, ImageSums *sums)
{
    const fc_lattice &lattice = stand_in.lattice;
    double apart[3], nearest[3];
    int first[3], last[3];
    separation(own, source, apart);
    for (int a = 0; a < 3; a++) {
        const double turns = dot(lattice.dual[a], apart),
                     reach = stand_in.cutoff / lattice.width[a];
        nearest[a] = -rint(turns);
        first[a] = (int)ceil(-reach - (turns + nearest[a]));
        last[a] = (int)floor(reach - (turns + nearest[a]));
    }
    const Gaussian gaussian = form_at<Gaussian>(stand_in.d_gaussian);
    for (int a = first[0]; a <= last[0]; a++)
        for (int b = first[1]; b <= last[1]; b++)
            for (int c = first[2]; c <= last[2]; c++) {
                const double cells[3] = {nearest[0] + a, nearest[1] + b, nearest[2] + c};
                double d[3] = {apart[0], apart[1], apart[2]};
                shift_by_cells(lattice.cell, cells, d);
                const double r2 = dot(d, d);
                if (r2 > stand_in.cutoff * stand_in.cutoff)
                    continue;
                const Pair<double> pair =
                    plus_scaled(excluded_in_units(gaussian, stand_in.cutoff, r2), -1.0,
                                excluded_in_units(prolate, stand_in.prolate_cutoff, r2));
                for (int axis = 0; axis < 3; axis++)
                    sums->force[axis] += source.charge * pair.push * d[axis];
                sums->tally.energy += source.charge * pair.energy;
                add_virial(&sums->tally, 0, source.charge * pair.push, d);
            }
}

/* E_i = q_i / 2 sum q_j (S(r) - erf(alpha r)) / r, over all j and their images. A particle's term
 * with itself, at r = 0, is the difference of the two self terms, and that of the backgrounds is
 * added for each j. CPU twin: fc_ewald_cpu.
 * Mapping: blocks stride over the rows, and their threads over all particles. Work: about 40 flops
 * for each pair of particles, and 300 for each image in reach. */
static __global__ void __launch_bounds__(TALLY_BLOCK)
    difference_kernel(StandIn stand_in, const Splitting *d_prolate, Particles particles,
                      Results results, Tally *d_by_block)
{
    Tally tally = {};
    for (int row = (int)blockIdx.x; row < particles.target_count; row += (int)gridDim.x) {
        const int i = target_particle(particles, row);
        const Particle own = i < 0 ? Particle{} : load_particle(particles, i);
        if (own.charge == 0)
            continue;
        ImageSums sums = {};
        for (int j = (int)threadIdx.x; j < particles.count; j += TALLY_BLOCK) {
            const Particle source = load_particle(particles, j);
            if (source.charge != 0)
                add_images(stand_in, form_at<Prolate>(d_prolate), own, source, &sums);
            sums.tally.energy += source.charge * stand_in.background;
            add_virial(&sums.tally, source.charge * stand_in.background, 0, sums.force);
        }
        add_tally(&tally, scaled(sums.tally, own.charge / 2));
        for (double &component : sums.force)
            component = block_sum(own.charge * component);
        const double energy = block_sum(own.charge * sums.tally.energy / 2);
        if (threadIdx.x == 0)
            add_to_row(results, row, sums.force, energy);
    }
    store_block_tally(tally, d_by_block);
}

void stand_in_init(StandIn *stand_in, Waves *waves, Context *context,
                   const fc_coulomb_params &params, const Splitting &prolate)
{
    const fc_coulomb_params its_params = fc_ewald_stand_in(&params, context->capacity);
    const Splitting gaussian = splitting_of(its_params);
    const fc_lattice lattice = fc_lattice_reduced(&params.box);
    *stand_in = {FC_ALLOC(context, Splitting, 1), lattice, its_params.cutoff, params.cutoff,
                 (gaussian.scales.zero_wave - prolate.scales.zero_wave) / lattice.volume};
    context_fill(context, stand_in->d_gaussian, &gaussian, sizeof gaussian);
    waves_init(waves, context, its_params, gaussian, stand_in->d_gaussian);
}

void stand_in_add(const StandIn &stand_in, const Evaluation &evaluation)
{
    const auto add_rows = [&](const Particles &particles, const Results &results) {
        const int blocks = std::clamp(particles.target_count, 1, TALLY_BLOCKS);
        difference_kernel<<<blocks, TALLY_BLOCK, 0, evaluation.stream>>>(
            stand_in, evaluation.d_splitting, particles, results, evaluation.totals.d_by_block);
        return blocks;
    };
    int blocks = add_rows(evaluation.particles, evaluation.results);
    if (evaluation.wants_totals && evaluation.in->targets) {
        Particles all = evaluation.particles;
        all.d_targets = nullptr;
        all.target_count = all.count;
        blocks = add_rows(all, {});
    }
    if (evaluation.wants_totals)
        totals_collect(evaluation.totals, FC_TERM_FOURIER, blocks, evaluation.stream);
}

} // namespace FC_PRECISION
