#include <math.h>
#include <stdlib.h>

#include "core/names.h"
#include "core/params.h"
#include "tests/faults/fault.h"

static const fault *planted;
static const fc_method *twin;

typedef struct solver {
    victim v;
    fc_solver *inner;
} solver;

bool is_planted(const char *name)
{
    return planted && strcmp(planted->name, name) == 0;
}

static void destroy(void *state)
{
    solver *s = state;
    if (!s)
        return;
    fc_solver_destroy(s->inner);
    fc_system_free(&s->v.system);
    free(s->v.forces);
    free(s->v.last_forces);
    free(s->v.energies);
    free(s->v.potential);
    free(s);
}

static fc_status update(void *state, const fc_setup *setup, fc_error *err)
{
    solver *s = state;
    victim *v = &s->v;
    v->setup = *setup;
    v->params = *setup->params;
    v->setup.params = &v->params;
    fc_params_remove(&v->params, "deterministic");
    if (!s->inner) {
        v->first = *setup;
        v->first_params = v->params;
    }
    if (planted->on_setup)
        planted->on_setup(v);
    return s->inner ? fc_solver_update(s->inner, &v->setup, err)
                    : fc_solver_create(twin, &v->setup, &s->inner, err);
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    solver *s = calloc(1, sizeof *s);
    const size_t rows = setup->capacity + 1;
    const bool allocated = s && (s->v.forces = calloc(rows, sizeof *s->v.forces)) &&
                           (s->v.last_forces = calloc(rows, sizeof *s->v.forces)) &&
                           (s->v.energies = calloc(rows, sizeof(double))) &&
                           (s->v.potential = calloc(rows, sizeof(double)));
    const fc_status status =
        allocated ? update(s, setup, err) : fc_refuse(err, FC_ERR_MEMORY, "no memory");
    if (status)
        destroy(s);
    *state = status ? NULL : s;
    return status;
}

/* Gives the twin a copy of the particles, which the fault may change. */
static fc_status take_input(victim *v, const fc_input *in, fc_input *own, fc_error *err)
{
    fc_system *system = &v->system;
    fc_system_free(system);
    const fc_status status =
        fc_system_alloc(system, in->count, FC_IN_CHARGES | FC_IN_MASSES | FC_IN_TYPES, err);
    for (size_t i = 0; i < in->count && !status; i++) {
        memcpy(system->positions[i],
               (const double *)in->positions + i * (size_t)in->position_stride,
               sizeof *system->positions);
        system->charges[i] =
            in->charges ? ((const double *)in->charges)[i * (size_t)in->charge_stride] : 0;
        system->masses[i] =
            in->masses ? ((const double *)in->masses)[i * (size_t)in->mass_stride] : 0;
        system->types[i] = in->types ? in->types[i * (size_t)in->type_stride] : 0;
    }
    v->in = in;
    if (!status && planted->on_input)
        planted->on_input(v);
    *own = *in;
    own->positions = system->positions;
    own->charges = in->charges ? system->charges : NULL;
    own->masses = in->masses ? system->masses : NULL;
    own->types = in->types ? system->types : NULL;
    own->position_stride = own->charge_stride = own->mass_stride = own->type_stride = 0;
    return status;
}

static void hand_over(const victim *v, const fc_output *out)
{
    for (size_t i = 0; i < v->system.count; i++) {
        for (size_t a = 0; out->forces && a < 3; a++) {
            double *force = (double *)out->forces + i * (size_t)out->force_stride + a;
            *force = (out->accumulate ? *force : 0) + v->forces[i][a];
        }
        if (out->energies)
            ((double *)out->energies)[i * (size_t)out->energy_stride] = v->energies[i];
        if (out->potential)
            ((double *)out->potential)[i] = v->potential[i];
    }
    if (out->energy)
        *out->energy = v->energy;
    if (out->virial)
        memcpy(out->virial, v->virial, sizeof v->virial);
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    solver *s = state;
    victim *v = &s->v;
    memcpy(v->last_forces, v->forces, v->setup.capacity * sizeof *v->forces);
    const fc_output all = {sizeof all,
                           v->forces,
                           .energies = v->energies,
                           .energy = &v->energy,
                           .virial = v->virial,
                           .potential = twin->outputs & FC_OUT_POTENTIAL ? v->potential : NULL};
    fc_input own;
    fc_status status = take_input(v, in, &own, err);
    if (!status)
        status = fc_solver_compute(s->inner, &own, &all, err);
    v->out = out;
    if (!status && planted->on_output)
        planted->on_output(v);
    v->calls++;
    hand_over(v, out);
    return status;
}

static fc_status inspect(void *state, const fc_input *in, int intermediate, double *values,
                         size_t *count, fc_error *err)
{
    solver *s = state;
    fc_input own;
    const fc_status status = take_input(&s->v, in, &own, err);
    return status ? status
                  : fc_solver_inspect(s->inner, &own, twin->intermediates[intermediate], values,
                                      count, err);
}

/* It aims at thirty times the error that it is asked for. */
static fc_status choose_loosely(const fc_setup *setup, const fc_input *in, fc_params *chosen,
                                fc_error *err)
{
    const double accuracy = fc_setup_number(setup, "accuracy", 0);
    if (accuracy == 0)
        return FC_OK;
    fc_setup loose = *setup;
    loose.params = chosen;
    fc_params_remove(chosen, "deterministic");
    fc_params_set(chosen, "accuracy", 30 * accuracy);
    const fc_status status = fc_method_choose(twin, &loose, in, chosen, err);
    fc_params_set(chosen, "accuracy", accuracy);
    return status;
}

/* The error is the root of a difference of terms that nearly cancel. */
static fc_status estimate_by_difference(const fc_setup *setup, const fc_input *in,
                                        fc_estimate *estimate, fc_error *err)
{
    fc_params params = *setup->params;
    fc_setup plain = *setup;
    plain.params = &params;
    fc_params_remove(&params, "deterministic");
    const fc_status status = fc_method_estimate(twin, &plain, in, estimate, err);
    estimate->force_error = sqrt(1 + pow(estimate->force_error, 2) - nextafter(1, 2));
    return status;
}

static const fault *find_fault(const char *name)
{
    for (int list = 0; list < 2; list++)
        for (const fault *f = list ? other_faults : coulomb_faults; name && f->name; f++)
            if (strcmp(f->name, name) == 0)
                return f;
    return NULL;
}

const fc_plugin *fieldcheck_plugin(void)
{
    static const fc_param_spec deterministic = {
        sizeof deterministic, "deterministic", "the same bits", FC_PARAM_BOOLEAN, .has_default = 1};
    static const fc_param_spec *const own_params[] = {&deterministic, NULL};
    static const char *understood[FC_MAX_PARAMS + 1];
    static fc_method method;
    static const fc_method *const methods[] = {&method, NULL};
    static fc_plugin plugin = {sizeof plugin, FC_PLUGIN_INTERFACE, "planted", methods};
    if (!(planted = find_fault(getenv("PLANTED_FAULT"))))
        return NULL;
    const fc_method *const twins[] = {fc_p3m_cpu(), fc_scf_cpu(), fc_pair_mesh_cpu(),
                                      fc_external_cpu()};
    for (size_t t = 0; t < sizeof twins / sizeof(const fc_method *); t++)
        twin = strcmp(twins[t]->name, planted->method) == 0 ? twins[t] : twin;
    for (int p = 0; twin->params[p]; p++)
        understood[p] = twin->params[p]->name;
    const unsigned outputs =
        FC_OUT_FORCES | FC_OUT_ENERGIES | FC_OUT_POTENTIAL | FC_OUT_ENERGY | FC_OUT_VIRIAL;
    method =
        (fc_method){sizeof method,
                    twin->name,
                    .precisions = 1U << FC_DOUBLE,
                    .inputs = twin->inputs & ~(unsigned)(FC_IN_TARGETS | FC_IN_TARGET_POSITIONS),
                    .outputs = twin->outputs & outputs,
                    .params = own_params,
                    .intermediates = twin->intermediates,
                    .create = create,
                    .compute = compute,
                    .destroy = destroy,
                    .update = update,
                    .inspect = inspect,
                    .choose = is_planted("loose-tuner") ? choose_loosely : NULL,
                    .estimate = is_planted("nan-estimate") ? estimate_by_difference : NULL,
                    .understands = understood};
    plugin.interface_version += is_planted("newer-interface");
    return &plugin;
}
