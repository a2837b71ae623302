/* Excluded pairs, in double: they are few, and may be as close as they like. */
#include <climits>

#include "gpu/coulomb/pair_laws.cuh"
#include "gpu/coulomb/real_space.cuh"

namespace FC_PRECISION
{

struct Interaction {
    double force[3];
    Tally tally; /* this particle's half of each pair */
};

static __device__ void add_pair(Interaction *sum, Pair<double> pair, double charges,
                                const double d[3])
{
    for (int axis = 0; axis < 3; axis++)
        sum->force[axis] += charges * pair.push * d[axis];
    sum->tally.energy += charges * pair.energy / 2;
    add_virial(&sum->tally, 0, charges * pair.push / 2, d);
}

static __device__ void move_to_nearest_image(const Columns &columns, double d[3])
{
    double cells[3];
    for (int a = 0; a < 3; a++)
        cells[a] = -rint(dot(columns.lattice.dual[a], d));
    shift_by_cells(columns.lattice, cells, d);
    /* Within half the shortest lattice vector no other image can be nearer. A tie must stay a tie
     * despite rounding, so that both ends of a pair take the same image. */
    for (bool moved = 4 * dot(d, d) > columns.shortest * columns.shortest; moved;) {
        moved = false;
        for (int n = 0; n < 27; n++) {
            const int along[3] = {n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1};
            const double neighbour[3] = {(double)along[0], (double)along[1], (double)along[2]};
            double image[3] = {d[0], d[1], d[2]};
            shift_by_cells(columns.lattice, neighbour, image);
            if (dot(image, image) < (1 - 1e-12) * dot(d, d)) {
                memcpy(d, image, sizeof image);
                moved = true;
            }
        }
    }
}

static __device__ void add_farther_images(const Columns &columns, const double nearest[3],
                                          double charges, Interaction *sum)
{
    const double span = columns.cutoff + sqrt(dot(nearest, nearest));
    const bool overflowed = !(span < columns.cutoff + 3 * columns.height);
    if (span < columns.shortest || overflowed)
        return;
    int reach[3];
    for (int a = 0; a < 3; a++)
        reach[a] = (int)(columns.cutoff / columns.lattice.width[a] +
                         fabs(dot(columns.lattice.dual[a], nearest)));
    for (int a = -reach[0]; a <= reach[0]; a++)
        for (int b = -reach[1]; b <= reach[1]; b++)
            for (int c = -reach[2]; c <= reach[2]; c++) {
                const double cells[3] = {(double)a, (double)b, (double)c};
                double d[3] = {nearest[0], nearest[1], nearest[2]};
                shift_by_cells(columns.lattice, cells, d);
                const double r2 = dot(d, d);
                if ((a | b | c) && r2 < FC_CUTOFF_SHRINK * columns.cutoff * columns.cutoff)
                    add_pair(sum, screened_pair(columns.alpha, r2), charges, d);
            }
}

/* The entry whose partner has the lowest site after `*site`, or -1. Going by site, not by the
 * caller's list, keeps the bits the same for every order of the input. */
static __device__ int next_entry(const CellList &cells, const Particles &particles,
                                 const Exclusions &exclusions, int i, int *site)
{
    int entry = -1, lowest = INT_MAX;
    for (int e = exclusions.d_start[i]; e < exclusions.d_start[i + 1]; e++) {
        const int j = exclusions.d_partner[e];
        if ((unsigned)j >= (unsigned)particles.count || j == i) {
            raise_fault(particles, FAULT_PARTNER, i);
        } else if (cells.sort.d_rank[j] > *site && cells.sort.d_rank[j] < lowest) {
            lowest = cells.sort.d_rank[j];
            entry = e;
        }
    }
    *site = lowest;
    return entry;
}

/* A partner's nearest image gives scale / r - erf(alpha r) / r. Its other images belong to the real
 * term, and so to a second set of tallies. Mapping: one thread per sorted particle. */
static __global__ void __launch_bounds__(TALLY_BLOCK)
    exclusions_kernel(CellList cells, Particles particles, Exclusions exclusions, Results results,
                      Tally *d_by_block)
{
    const Columns &columns = *cells.d_columns;
    const Target target = target_of(cells, particles, thread_index());
    const int i = target.particle;
    Interaction nearest = {}, farther = {};
    for (int site = -1; i >= 0;) {
        const int e = next_entry(cells, particles, exclusions, i, &site);
        if (e < 0)
            break;
        const Particle own = fetch_particle(particles, i);
        const Particle partner = fetch_particle(particles, exclusions.d_partner[e]);
        const double charges = (double)own.charge * partner.charge;
        double d[3];
        separation(own, partner, d);
        move_to_nearest_image(columns, d);
        const double r2 = dot(d, d), scale = exclusions.d_scale ? exclusions.d_scale[e] : 0;
        add_pair(&nearest, excluded_pair(columns.alpha, r2), charges, d);
        if (scale != 0 && r2 == 0)
            raise_fault(particles, FAULT_COINCIDENT, i);
        else if (scale != 0)
            add_pair(&nearest, {rsqrt(r2), rsqrt(r2) / r2}, scale * charges, d);
        add_farther_images(columns, d, charges, &farther);
    }
    if (i >= 0) {
        double force[3];
        for (int axis = 0; axis < 3; axis++)
            force[axis] = nearest.force[axis] + farther.force[axis];
        add_to_row(results, target.row, force, nearest.tally.energy + farther.tally.energy);
    }
    if (d_by_block) {
        store_block_tally(nearest.tally, d_by_block);
        store_block_tally(farther.tally, d_by_block + gridDim.x);
    }
}

void exclusions_add(const CellList &cells, const Evaluation &evaluation)
{
    const int blocks = blocks_for(evaluation.particles.target_count, TALLY_BLOCK);
    exclusions_kernel<<<blocks, TALLY_BLOCK, 0, evaluation.stream>>>(
        cells, evaluation.particles, exclusions_of(evaluation.in), evaluation.results,
        evaluation.wants_totals ? evaluation.totals.d_by_block : nullptr);
    if (evaluation.wants_totals) {
        totals_collect(evaluation.totals, FC_TERM_EXCLUDED, blocks, evaluation.stream, 0);
        totals_collect(evaluation.totals, FC_TERM_REAL, blocks, evaluation.stream, 1);
    }
}

} // namespace FC_PRECISION
