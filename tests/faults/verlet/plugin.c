/* A plugin for p3m that sums the screened pairs from a Verlet list of its own, with the fault that
 * PLANTED_FAULT names. A copy of the twin supplies the mesh and the excluded pairs. */
#include <stdlib.h>

#include "core/coulomb_params.h"
#include "core/names.h"
#include "core/params.h"
#include "core/vec3.h"
#include "tests/faults/verlet/list.h"

static const char *const FAULT_NAMES[FAULT_COUNT + 1] = {
    [NO_FAULT] = "none",
    [SHORT_LIST] = "short_list",
    [LAST_STEP_ONLY] = "last_step_only",
    [WHOLE_SKIN] = "whole_skin",
    [ONE_CALL_LATE] = "one_call_late",
    [STRAIN_IGNORED] = "strain_ignored",
    [SHEAR_IGNORED] = "shear_ignored",
    [SEPARATE_LIMITS] = "separate_limits",
    [NEW_CHARGE_IGNORED] = "new_charge_ignored",
    [MORE_IGNORED] = "more_ignored",
    [CUTOFF_IGNORED] = "cutoff_ignored",
    [SAMPLED_MOVES] = "sampled_moves",
    [STALE_IMAGES] = "stale_images",
    [SUM_AS_CHECKSUM] = "sum_as_checksum",
    [FEWER_IGNORED] = "fewer_ignored",
    [STALE_CHARGES] = "stale_charges",
    [STALE_EXCLUSIONS] = "stale_exclusions",
    [OVERFLOW_DROPPED] = "overflow_dropped",
};

static Fault planted;

typedef struct Solver {
    fc_coulomb_params params;
    fc_solver *twin;
    List list;
} Solver;

static void destroy(void *state)
{
    Solver *solver = state;
    if (!solver)
        return;
    fc_solver_destroy(solver->twin);
    list_free(&solver->list);
    free(solver);
}

/* The twin sums the excluded pairs whatever its cutoff. With next to none it sums no others, but
 * still refuses charges that coincide. */
static fc_status set_up_twin(Solver *solver, const fc_setup *setup, double cutoff, fc_error *err)
{
    fc_params params = *setup->params;
    fc_setup without_pairs = *setup;
    without_pairs.params = &params;
    fc_params_remove(&params, "skin");
    if (cutoff > 0)
        fc_params_set(&params, "cutoff", 1e-12 * cutoff);
    return solver->twin ? fc_solver_update(solver->twin, &without_pairs, err)
                        : fc_solver_create(fc_p3m_cpu(), &without_pairs, &solver->twin, err);
}

static fc_status update(void *state, const fc_setup *setup, fc_error *err)
{
    Solver *solver = state;
    fc_coulomb_params params;
    fc_status status = fc_p3m_params_require(setup, &params, err);
    if (status)
        return status;
    const Geometry geometry = {fc_lattice_of(&params.box), params.cutoff, params.skin};
    const double *width = geometry.lattice.width;
    if (2 * (params.cutoff + params.skin) >= fmin(width[0], fmin(width[1], width[2])))
        return fc_refuse(err, FC_ERR_UNSUPPORTED, "the cell is too thin for a list");
    if ((status = set_up_twin(solver, setup, params.cutoff, err)))
        return status;
    solver->params = params;
    solver->list.geometry = geometry;
    return FC_OK;
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    Solver *solver = calloc(1, sizeof *solver);
    const fc_status status = solver && list_alloc(&solver->list, planted, setup->capacity)
                                 ? update(solver, setup, err)
                                 : fc_refuse(err, FC_ERR_MEMORY, "no memory for a solver");
    if (status)
        destroy(solver);
    *state = status ? NULL : solver;
    return status;
}

static void add_force(const fc_input *in, const fc_output *out, size_t i, double factor,
                      const double apart[3])
{
    if (!out->forces || i >= in->count)
        return;
    double *force = (double *)out->forces + i * (size_t)out->force_stride;
    fc_add_scaled(force, factor, apart, force);
}

static void add_pair(const Solver *solver, const fc_input *in, const fc_output *out,
                     const Pair *pair)
{
    const Site *sites = solver->list.sites;
    double apart[3];
    if (!list_pair_acts(&solver->list, in, pair, apart))
        return;
    const double strength =
        solver->params.prefactor * sites[pair->i].charge * sites[pair->j].charge;
    const double r = fc_norm(apart), x = solver->params.alpha * r;
    const double push = strength * (erfc(x) + M_2_SQRTPI * x * exp(-x * x)) / (r * r * r);
    add_force(in, out, pair->i, push, apart);
    add_force(in, out, pair->j, -push, apart);
    if (out->energy)
        *out->energy += strength * erfc(x) / r;
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    Solver *solver = state;
    const fc_status status = fc_solver_compute(solver->twin, in, out, err);
    if (status || !solver->params.has_real)
        return status;
    if (!list_refresh(&solver->list, in))
        return fc_refuse(err, FC_ERR_MEMORY, "no memory for the list");
    for (size_t p = 0; p < solver->list.pair_count; p++)
        add_pair(solver, in, out, &solver->list.pairs[p]);
    return FC_OK;
}

const fc_plugin *fieldcheck_plugin(void)
{
    static const char *understood[FC_MAX_PARAMS + 1];
    static const fc_method method = {sizeof method,
                                     "p3m",
                                     .precisions = 1U << FC_DOUBLE,
                                     .inputs = FC_IN_CHARGES | FC_IN_EXCLUSIONS,
                                     .outputs = FC_OUT_FORCES | FC_OUT_ENERGY,
                                     .create = create,
                                     .compute = compute,
                                     .destroy = destroy,
                                     .update = update,
                                     .understands = understood};
    static const fc_method *const methods[] = {&method, NULL};
    static const fc_plugin plugin = {sizeof plugin, FC_PLUGIN_INTERFACE, "verlet", methods};
    const char *name = getenv("PLANTED_FAULT");
    const int fault = name ? fc_names_find(FAULT_NAMES, name) : NO_FAULT;
    if (fault < 0)
        return NULL;
    planted = (Fault)fault;
    for (int p = 0; fc_p3m_cpu()->params[p]; p++)
        understood[p] = fc_p3m_cpu()->params[p]->name;
    return &plugin;
}
