#include "gpu/gravity/rows.cuh"

namespace FC_PRECISION
{

WarpTotals warp_totals_alloc(Context *context, int warps)
{
    return {(double (*)[TOTALS])context_alloc(context, warps, sizeof(double[TOTALS])), warps};
}

Rows rows_begin(const fc_input *in, const fc_output *out, const Context &context,
                const WarpTotals &totals)
{
    Rows rows = {bodies_of(in, context), results_of(out, 1), (real *)out->potential, nullptr};
    if (in->target_positions) {
        rows.bodies.count = rows.bodies.target_count = (int)in->target_count;
        rows.bodies.d_positions = (const real *)in->target_positions;
        rows.bodies.d_charges = nullptr;
    }
    if (out->energy || out->virial) {
        rows.d_by_warp = totals.d_by_warp;
        cudaMemsetAsync(totals.d_by_warp, 0, totals.warps * sizeof *totals.d_by_warp,
                        context.stream);
    }
    return rows;
}

/* Mapping: one block per total. */
static __global__ void sum_totals_kernel(WarpTotals totals, double *d_energy, double *d_virial)
{
    const unsigned which = blockIdx.x;
    double sum = 0;
    for (int warp = (int)threadIdx.x; warp < totals.warps; warp += (int)blockDim.x)
        sum += totals.d_by_warp[warp][which];
    sum = block_sum(sum);
    if (threadIdx.x == 0 && which == TOTAL_ENERGY && d_energy)
        *d_energy = sum;
    if (threadIdx.x == 0 && which != TOTAL_ENERGY && d_virial)
        d_virial[which] = sum;
}

void rows_end(const fc_output *out, const Context &context, const WarpTotals &totals)
{
    if (out->energy || out->virial)
        sum_totals_kernel<<<TOTALS, PLAIN_BLOCK, 0, context.stream>>>(totals, out->energy,
                                                                      out->virial);
}

} // namespace FC_PRECISION
