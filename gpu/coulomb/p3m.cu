#include "gpu/coulomb/p3m.cuh"

#include <algorithm>

#include "gpu/solver.cuh"

namespace FC_PRECISION
{

/* potential(k) = G(k) density(k) / V. CPU twin: fc_mesh_convolve. Mapping: one thread per mode.
 * Traffic: three reals read and two written (ik: six), so judge it against memory bandwidth. */
static __global__ void convolve_kernel(Spectra spectra, const real *__restrict__ d_influence)
{
    const int offset = thread_index();
    if (offset >= spectra.grid.modes)
        return;
    const real g = d_influence[offset];
    const complex density = spectra.d_modes[offset];
    store_potential(spectra, 0, offset, {g * density.x, g * density.y});
}

/* E = sum G |density|^2 / 2V, and its virial. CPU twins: fc_mesh_mode_energy, fc_totals_add_wave.
 * Mapping: threads stride over the modes. Traffic: three reals read for about 100 double flops. */
template <typename Form>
static __global__ void tally_modes_kernel(Spectra spectra, const real *__restrict__ d_influence,
                                          double influence_unit, const Splitting *d_splitting,
                                          Tally *d_by_block)
{
    const Grid &grid = spectra.grid;
    const double per_unit2 = 1 / (d_splitting->scales.unit * d_splitting->scales.unit);
    Tally tally = {};
    for (int offset = thread_index(); offset < grid.modes;
         offset += (int)(gridDim.x * blockDim.x)) {
        const Mode mode = mode_of(grid, offset);
        const double re = spectra.d_modes[offset].x, im = spectra.d_modes[offset].y;
        const double energy = 0.5 * multiplicity(mode) * d_influence[offset] * (re * re + im * im);
        if (energy == 0)
            continue;
        const Wave wave = wave_of(grid, *spectra.d_frame, mode);
        tally.energy += energy;
        const double along =
            -energy * per_unit2 * wave_strain(form_at<Form>(d_splitting), per_unit2 * wave.square);
        add_virial(&tally, energy, along, wave.parts[3]);
        for (int axis = 0; axis < 3; axis++)
            if (mode.nyquist[axis])
                add_virial(&tally, 0, along, wave.parts[axis]);
    }
    store_block_tally(scaled(tally, influence_unit), d_by_block);
}

void p3m_init(P3m *p3m, Context *context, const fc_mesh_shape &shape, const fc_tuning &tuning)
{
    mesh_init(&p3m->mesh, context, shape, tuning);
    p3m->influence = influence_alloc(context, p3m->mesh.grid);
    if (shape.diff == FC_DIFF_AD)
        mesh_init_self_force(&p3m->mesh);
}

void p3m_set(P3m *p3m, const fc_coulomb_params &params, const Splitting &splitting,
             const Splitting *d_splitting)
{
    const Mesh &mesh = p3m->mesh;
    mesh_set_box(mesh, params.box);
    influence_set(&p3m->influence, mesh, params, splitting, d_splitting);
    if (mesh.diff == FC_DIFF_AD && params.keeps_self_force)
        mesh_keep_self_force(mesh);
    else if (mesh.diff == FC_DIFF_AD)
        mesh_remove_self_force(mesh, p3m->influence.d_values);
}

static void convolve(const P3m &p3m, const Spectra &spectra)
{
    convolve_kernel<<<blocks_for(spectra.grid.modes), PLAIN_BLOCK, 0, p3m.mesh.context->stream>>>(
        spectra, p3m.influence.d_values);
}

fc_status p3m_evaluate(const P3m &p3m, const Evaluation &evaluation, fc_error *err)
{
    const Mesh &mesh = p3m.mesh;
    Results results = evaluation.results;
    results.prefactor = (caller_real)(results.prefactor * p3m.influence.unit);
    if (mesh.fft.is_fused && !evaluation.wants_totals)
        return mesh_convolve(mesh, evaluation.in, evaluation.particles, results,
                             p3m.influence.d_values, err);

    const fc_status status =
        mesh_transform_particles(mesh, evaluation.in, evaluation.particles, results, err);
    if (status)
        return status;
    const Spectra spectra = mesh_spectra(mesh, results);
    if (evaluation.wants_totals) {
        const int blocks = std::min(blocks_for(mesh.grid.modes), TALLY_BLOCKS / 4);
        const auto kernel = with_form(*evaluation.splitting, [](const auto &form) {
            return tally_modes_kernel<FC_FORM_OF(form)>;
        });
        kernel<<<blocks, PLAIN_BLOCK, 0, evaluation.stream>>>(
            spectra, p3m.influence.d_values, p3m.influence.unit, evaluation.d_splitting,
            evaluation.totals.d_by_block);
        totals_collect(evaluation.totals, FC_TERM_FOURIER, blocks, evaluation.stream);
    }
    if (results.d_forces || results.d_energies)
        convolve(p3m, spectra);
    return mesh_read_out(mesh, evaluation.in, evaluation.particles, results, err);
}

fc_status p3m_inspect(const P3m &p3m, const fc_input *in, fc_p3m_intermediate intermediate,
                      double *values, size_t *count, fc_error *err)
{
    const Mesh &mesh = p3m.mesh;
    *count = intermediate == FC_P3M_INFLUENCE ? mesh.grid.modes : mesh.grid.nodes;
    if (!values)
        return FC_OK;

    const bool is_influence = intermediate == FC_P3M_INFLUENCE;
    fc_status status =
        is_influence ? FC_OK
                     : mesh_transform_particles(mesh, in, particles_of(in, *mesh.context), {}, err);
    if (!status && intermediate == FC_P3M_POTENTIAL) {
        convolve(p3m, {mesh.grid, mesh.d_frame, mesh.d_modes, nullptr, true});
        status = mesh_backward(mesh, Quantity::ENERGIES, err);
    }
    if (!status)
        status = download(*mesh.context, is_influence ? p3m.influence.d_values : mesh.d_nodes,
                          *count, values, err);
    for (size_t n = 0; n < *count && !status && intermediate != FC_P3M_DENSITY; n++)
        values[n] *= p3m.influence.unit;
    return status;
}

} // namespace FC_PRECISION
