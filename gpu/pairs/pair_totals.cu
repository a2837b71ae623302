#include "gpu/pairs/multiplier.cuh"

namespace FC_PRECISION
{

/* E_IJ = sum_k w u_IJ(k) Re(rho_I conj(rho_J)) / V, halved for I = J, and its strain derivative.
 * CPU twin: add_mode_totals, in reference/pairs/pair_mesh.c.
 * Mapping: one row of blocks for each pair of types, whose threads stride over the modes.
 * Traffic: two complex reads and one evaluation of u(k) for each pair and mode. */
static __global__ void tally_pairs_kernel(Multiplier multiplier, Spectra spectra, Tally *d_by_block)
{
    const Grid &grid = spectra.grid;
    const Frame &frame = *spectra.d_frame;
    const fc_type_pair pair = multiplier.d_pairs[blockIdx.y];
    const double half_if_like = pair.types[0] == pair.types[1] ? 0.5 : 1;
    Tally tally = {};
    for (int offset = thread_index(); offset < grid.modes;
         offset += (int)(gridDim.x * blockDim.x)) {
        const complex a = spectra.d_modes[(size_t)pair.types[0] * grid.modes + offset],
                      b = spectra.d_modes[(size_t)pair.types[1] * grid.modes + offset];
        const Mode mode = mode_of(grid, offset);
        const Wave wave = wave_of(grid, frame, mode);
        const Shape<real> u = pair_kernel(multiplier.d_terms, pair, wave.square);
        const double overlap = half_if_like * multiplicity(mode) *
                               sharpening(multiplier, grid, mode) *
                               ((double)a.x * b.x + (double)a.y * b.y);
        tally.energy += overlap * u.value;
        for (int part = 0; part < 4 && wave.square > 0; part++)
            add_virial(&tally, 0, overlap * u.log_slope / wave.square, wave.parts[part]);
    }
    /* The change of volume adds E times the unit tensor of the mesh's space. */
    for (int component = 0; component < dimensions_of(grid); component++)
        add_virial(&tally, 0, tally.energy, frame.axes[component]);
    store_block_tally(tally, d_by_block + (size_t)blockIdx.y * gridDim.x);
}

/* The whole warp calls this, and every lane gets the sum. */
static __device__ Tally pair_tally(const PairTotals &totals, int pair)
{
    Tally sum = {};
    for (int block = (int)(threadIdx.x % WARP); block < totals.blocks; block += WARP)
        add_tally(&sum, totals.d_by_block[(size_t)pair * totals.blocks + block]);
    sum.energy = lane_sum(sum.energy);
    for (double &component : sum.virial)
        component = lane_sum(component);
    return sum;
}

/* Sums the blocks' tallies and subtracts the self energy N_I u_II(0) / 2. Mapping: one block, with
 * a warp for each pair in turn. CPU twin: write_totals, in reference/pairs/solver.c. */
static __global__ void __launch_bounds__(512)
    write_totals_kernel(PairTotals totals, Multiplier multiplier, Spectra spectra, fc_output out)
{
    const int types = spectra.grid.channels;
    for (int n = (int)threadIdx.x; n < types * types * 9; n += (int)blockDim.x) {
        if (out.pair_energies && n < types * types)
            out.pair_energies[n] = 0;
        if (out.pair_virials)
            out.pair_virials[n] = 0;
    }
    __syncthreads();

    Tally all = {};
    double all_self = 0;
    for (int p = (int)(threadIdx.x / WARP); p < multiplier.pair_count;
         p += (int)(blockDim.x / WARP)) {
        const Tally tally = pair_tally(totals, p);
        if (threadIdx.x % WARP != 0)
            continue;
        const fc_type_pair pair = multiplier.d_pairs[p];
        const double population = spectra.d_modes[(size_t)pair.types[0] * spectra.grid.modes].x;
        const double self = -population * self_potential(multiplier, pair) / 2;
        add_tally(&all, tally);
        all_self += self;
        for (const int entry :
             {pair.types[0] * types + pair.types[1], pair.types[1] * types + pair.types[0]}) {
            if (out.pair_energies)
                out.pair_energies[entry] = tally.energy + self;
            write_virial(tally, 1, out.pair_virials ? out.pair_virials + 9 * entry : nullptr);
        }
    }
    all = block_tally(all);
    all_self = block_sum(all_self);
    if (threadIdx.x != 0)
        return;
    if (out.energy)
        *out.energy = all.energy + all_self;
    write_virial(all, 1, out.virial);
    if (out.terms) {
        out.terms[FC_PAIR_CONVOLUTION] = all.energy;
        out.terms[FC_PAIR_SELF] = all_self;
    }
}

PairTotals pair_totals_alloc(const Mesh &mesh, const Multiplier &multiplier)
{
    /* A block's final reduction costs as much as a few modes, so each thread gets four or more. */
    const int filling =
        divide_up(filling_blocks(*mesh.context), std::max(multiplier.pair_count, 1));
    const int blocks = std::min(filling, blocks_for(mesh.grid.modes, 4 * PLAIN_BLOCK));
    return {FC_ALLOC(mesh.context, Tally, (size_t)multiplier.pair_count * blocks), blocks};
}

void write_pair_totals(const PairTotals &totals, const Multiplier &multiplier,
                       const Spectra &spectra, const fc_output &out, cudaStream_t stream)
{
    if (multiplier.pair_count > 0)
        tally_pairs_kernel<<<dim3(totals.blocks, multiplier.pair_count), PLAIN_BLOCK, 0, stream>>>(
            multiplier, spectra, totals.d_by_block);
    write_totals_kernel<<<1, 512, 0, stream>>>(totals, multiplier, spectra, out);
}

} // namespace FC_PRECISION
