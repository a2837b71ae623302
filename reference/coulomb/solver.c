#include "reference/coulomb/solver.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/solver.h"
#include "core/status.h"
#include "reference/coulomb/slab.h"
#include "reference/particles.h"

/* The memory of the output rows, the cell list and the mesh sites together. */
static const double BYTES_PER_PARTICLE = 140;

enum { STAGE_CELLS, STAGE_REAL };

fc_status fc_coulomb_create(const fc_fourier_sum *fourier, const fc_setup *setup, void **state,
                            fc_error *err)
{
    *state = NULL;
    fc_status status =
        fc_check_host_memory(BYTES_PER_PARTICLE * (double)setup->capacity, "this capacity", err);
    if (status)
        return status;
    fc_coulomb_solver *solver = calloc(1, sizeof *solver);
    if (!solver)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a solver");
    solver->fourier = fourier;
    solver->forces = calloc(setup->capacity + 1, sizeof *solver->forces);
    solver->energies = calloc(setup->capacity + 1, sizeof *solver->energies);
    if (solver->forces && solver->energies)
        status = fc_coulomb_update(solver, setup, err);
    else
        status = fc_fail(err, FC_ERR_MEMORY, "no memory for %zu particles", setup->capacity);
    if (status)
        fc_coulomb_destroy(solver);
    else
        *state = solver;
    return status;
}

static fc_status update_fourier(fc_coulomb_solver *solver, const fc_coulomb_params *params,
                                size_t capacity, fc_error *err)
{
    const fc_fourier_sum *fourier = solver->fourier;
    if (solver->fourier_state && fourier->adapt && fourier->adapt(solver->fourier_state, params))
        return FC_OK;
    void *fresh = NULL;
    const fc_status status = fourier->create(params, capacity, &fresh, err);
    fourier->destroy(status ? fresh : solver->fourier_state);
    if (!status)
        solver->fourier_state = fresh;
    return status;
}

fc_status fc_coulomb_update(void *state, const fc_setup *setup, fc_error *err)
{
    fc_coulomb_solver *solver = state;
    fc_coulomb_params params;
    fc_status status = solver->fourier->require(setup, &params, err);
    if (!status && params.has_real && !solver->cells.start)
        status = fc_cells_alloc(&solver->cells, setup->capacity, err);
    if (!status && params.has_reciprocal)
        status = update_fourier(solver, &params, setup->capacity, err);
    if (status)
        return status;
    solver->params = params;
    solver->splitting = fc_splitting_of(&params);
    return FC_OK;
}

static void write_rows(const fc_coulomb_solver *solver, size_t rows, const fc_output *out)
{
    const double prefactor = solver->params.prefactor;
    for (size_t row = 0; out->forces && row < rows; row++) {
        double *force = (double *)out->forces + row * (size_t)out->force_stride;
        for (int i = 0; i < 3; i++)
            force[i] = (out->accumulate ? force[i] : 0) + prefactor * solver->forces[row][i];
    }
    double *energies = out->energies;
    for (size_t row = 0; energies && row < rows; row++)
        energies[row * (size_t)out->energy_stride] = prefactor * solver->energies[row];
}

static void write_totals(const fc_totals *totals, double prefactor, const fc_output *out)
{
    double energy = 0;
    for (int term = 0; term < FC_COULOMB_TERMS; term++) {
        energy += totals->terms[term];
        if (out->terms)
            out->terms[term] = prefactor * totals->terms[term];
    }
    if (out->energy)
        *out->energy = prefactor * energy;
    for (int i = 0; out->virial && i < 9; i++)
        out->virial[i] = prefactor * totals->virial[i / 3][i % 3];
}

static fc_status add_real_part(fc_coulomb_solver *solver, const fc_input *in, fc_sums *sums,
                               fc_error *err)
{
    const fc_coulomb_params *params = &solver->params;
    fc_cells_fill(&solver->cells, &params->box, sqrt(FC_CUTOFF_SHRINK) * params->cutoff, in);
    fc_stage_issued(in, solver->fourier->stage_count + STAGE_CELLS);
    const fc_status status = fc_real_add(&solver->cells, &solver->splitting, in, sums, err);
    fc_stage_issued(in, solver->fourier->stage_count + STAGE_REAL);
    return status;
}

fc_status fc_coulomb_compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    fc_coulomb_solver *solver = state;
    const fc_coulomb_params *params = &solver->params;
    fc_status status = fc_charges_check(in, solver->splitting.type->power, err);
    if (!status)
        status = fc_slab_check_fit(params, in, err);
    if (status)
        return status;

    const size_t rows = fc_output_rows(in);
    fc_sums sums = {.wants_totals = fc_wants_totals(out)};
    if (out->forces)
        sums.forces = memset(solver->forces, 0, rows * sizeof *solver->forces);
    if (out->energies)
        sums.energies = memset(solver->energies, 0, rows * sizeof *solver->energies);

    if (params->has_reciprocal) {
        fc_corrections_add(params, &solver->splitting, in, &sums);
        solver->fourier->add(solver->fourier_state, in, &sums);
        fc_totals_scale(&sums.totals, fc_row_share(in));
    }
    if (params->has_real)
        status = add_real_part(solver, in, &sums, err);
    if (status)
        return status;
    write_rows(solver, rows, out);
    write_totals(&sums.totals, params->prefactor, out);
    return FC_OK;
}

void fc_coulomb_destroy(void *state)
{
    fc_coulomb_solver *solver = state;
    if (!solver)
        return;
    solver->fourier->destroy(solver->fourier_state);
    fc_cells_free(&solver->cells);
    free(solver->forces);
    free(solver->energies);
    free(solver);
}
