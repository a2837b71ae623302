/* The mesh part of P3M: the engine with Hockney and Eastwood's influence function. */
#pragma once

#include "gpu/coulomb/evaluation.cuh"
#include "gpu/coulomb/influence.cuh"
#include "gpu/mesh/engine.cuh"

namespace FC_PRECISION
{

struct P3m {
    Mesh mesh;
    Influence influence;
};

void p3m_init(P3m *p3m, Context *context, const fc_mesh_shape &shape, const fc_tuning &tuning);

/* Recomputes the influence function, in stream order. */
void p3m_set(P3m *p3m, const fc_coulomb_params &params, const Splitting &splitting,
             const Splitting *d_splitting);

/* Writes every row of the results. */
fc_status p3m_evaluate(const P3m &p3m, const Evaluation &evaluation, fc_error *err);

/* As fc_solver_inspect. */
fc_status p3m_inspect(const P3m &p3m, const fc_input *in, fc_p3m_intermediate intermediate,
                      double *values, size_t *count, fc_error *err);

} // namespace FC_PRECISION
