#include "gpu/coulomb/totals.cuh"

namespace FC_PRECISION
{

Totals totals_alloc(Context *context)
{
    return {FC_ALLOC(context, Tally, TALLY_BLOCKS), FC_ALLOC(context, Tally, FC_COULOMB_TERMS)};
}

void totals_clear(const Totals &totals, cudaStream_t stream)
{
    cudaMemsetAsync(totals.d_by_term, 0, FC_COULOMB_TERMS * sizeof(Tally), stream);
}

/* term += the sum of a set of tallies. CPU twin: fc_totals_add.
 * Mapping: one block per number of a tally, and blockIdx.y for the set. Each is read once. */
static __global__ void __launch_bounds__(1024)
    collect_kernel(const Tally *__restrict__ d_by_block, int blocks, Tally *d_terms)
{
    const auto number_of = [](auto *tally) {
        return blockIdx.x == 0 ? &tally->energy : &tally->virial[blockIdx.x - 1];
    };
    double sum = 0;
#pragma unroll 8
    for (int block = (int)threadIdx.x; block < blocks; block += (int)blockDim.x)
        sum += *number_of(d_by_block + (size_t)blockIdx.y * blocks + block);
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        *number_of(d_terms + blockIdx.y) += sum;
}

void totals_collect(const Totals &totals, fc_coulomb_term term, int blocks, cudaStream_t stream,
                    int sets)
{
    collect_kernel<<<dim3(sizeof(Tally) / sizeof(double), sets), 1024, 0, stream>>>(
        totals.d_by_block, blocks, &totals.d_by_term[term]);
}

static __global__ void scale_kernel(Tally *d_by_term, double factor)
{
    d_by_term[threadIdx.x] = scaled(d_by_term[threadIdx.x], factor);
}

void totals_scale(const Totals &totals, double factor, cudaStream_t stream)
{
    scale_kernel<<<1, FC_COULOMB_TERMS, 0, stream>>>(totals.d_by_term, factor);
}

static __global__ void write_kernel(const Tally *__restrict__ d_by_term, double prefactor,
                                    double *d_energy, double *d_virial, double *d_terms)
{
    Tally sum = {};
    for (int term = 0; term < FC_COULOMB_TERMS; term++)
        add_tally(&sum, d_by_term[term]);
    if (d_energy)
        *d_energy = prefactor * sum.energy;
    write_virial(sum, prefactor, d_virial);
    for (int term = 0; d_terms && term < FC_COULOMB_TERMS; term++)
        d_terms[term] = prefactor * d_by_term[term].energy;
}

void totals_write(const Totals &totals, double prefactor, const fc_output *out, cudaStream_t stream)
{
    write_kernel<<<1, 1, 0, stream>>>(totals.d_by_term, prefactor, out->energy, out->virial,
                                      out->terms);
}

} // namespace FC_PRECISION
