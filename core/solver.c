/* The public entry points: everything that can be checked from a method's declaration alone. */
#include "core/solver.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/box.h"
#include "core/cancel.h"
#include "core/names.h"
#include "core/params.h"
#include "core/status.h"

const char *const fc_precision_names[] = {"double", "single", "mixed", NULL};

struct fc_solver {
    fc_method method;
    fc_setup setup; /* without its parameters and names, which were only borrowed */
    void *state;
    /* What a state that an update replaced had yet to report. */
    fc_status unreported;
    fc_error unreported_error;
};

/* Refuses a size outside first_size..our_size. */
static fc_status adopt(const void *theirs, void *ours, size_t our_size, size_t first_size,
                       const char *type, fc_error *err)
{
    memset(ours, 0, our_size);
    if (!theirs)
        return fc_fail(err, FC_ERR_INPUT, "the %s is NULL", type);
    const size_t their_size = *(const size_t *)theirs;
    if (their_size < first_size || their_size > our_size)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s.size is %zu, but sizeof(%s) is %zu in fieldcheck " FC_VERSION, type,
                       their_size, type, our_size);
    memcpy(ours, theirs, their_size);
    *(size_t *)ours = our_size;
    return FC_OK;
}

/* `last_field` is the last that the struct had in release 0.1. */
#define ADOPT(type, theirs, ours, last_field, err)                                                 \
    adopt(theirs, ours, sizeof(type), offsetof(type, last_field) + sizeof((ours)->last_field),     \
          #type, err)

fc_status fc_method_adopt(const fc_method *theirs, fc_method *ours, fc_error *err)
{
    return ADOPT(fc_method, theirs, ours, error_floor, err);
}

fc_status fc_param_spec_adopt(const fc_param_spec *theirs, fc_param_spec *ours, fc_error *err)
{
    return ADOPT(fc_param_spec, theirs, ours, choices, err);
}

/* Sets `status` by a call into `method`. */
#define CALL(status, method, call)                                                                 \
    do {                                                                                           \
        const int masked = fc_traps_mask(method);                                                  \
        (status) = (call);                                                                         \
        fc_traps_restore(method, masked);                                                          \
    } while (0)

/* The same for a call that gives an answer, which a cancelled one does not. */
#define ASK(status, method, call, err)                                                             \
    do {                                                                                           \
        if (!((status) = fc_check_cancelled(err)))                                                 \
            CALL(status, method, call);                                                            \
        if (fc_check_cancelled(err))                                                               \
            (status) = FC_ERR_CANCELLED;                                                           \
    } while (0)

/* On success setup->params points to `params`. */
static fc_status prepare_setup(const fc_method *method, const fc_setup *given, fc_setup *setup,
                               fc_params *params, fc_error *err)
{
    fc_status status = ADOPT(fc_setup, given, setup, type_names, err);
    if (status)
        return status;
    /* A method compiled for release 0.1 may copy this setup into its own, shorter fc_setup and pass
     * the copy on. Such a method has no owner, and the size must then fit its copy. */
    setup->owner = method->owner;
    if (!method->owner)
        setup->size = offsetof(fc_setup, owner);
    if ((unsigned)setup->precision > FC_MIXED)
        return fc_fail(err, FC_ERR_INPUT, "precision %d is unknown", (int)setup->precision);
    if (!(method->precisions & (1U << setup->precision)))
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s on the %s has no %s precision", method->name,
                       method->backend, fc_precision_names[setup->precision]);
    if (setup->capacity > FC_MAX_PARTICLES)
        return fc_fail(err, FC_ERR_INPUT, "capacity %zu is past the limit of %d", setup->capacity,
                       FC_MAX_PARTICLES);
    fc_box_give_height(&setup->box);
    status = fc_box_check(&setup->box, err);
    if (!status)
        status = fc_params_complete(method, setup->params, params, err);
    setup->params = params;
    return status;
}

static fc_status resolve_stride(int *stride, int packed, int widest, const char *name,
                                fc_error *err)
{
    if (*stride == 0)
        *stride = packed;
    if (*stride < packed || *stride > widest)
        return fc_fail(err, FC_ERR_INPUT, "%s %d is outside %d..%d", name, *stride, packed, widest);
    return FC_OK;
}

static fc_status check_arrays(const fc_method *method, const fc_input *in, fc_error *err)
{
    /* A method may ignore a particle property, but not exclusions or targets. */
    const struct {
        const void *array;
        const char *name;
        unsigned bit;
        bool ignorable;
    } arrays[] = {
        {in->charges, "charges", FC_IN_CHARGES, true},
        {in->masses, "masses", FC_IN_MASSES, true},
        {in->types, "types", FC_IN_TYPES, true},
        {in->orientations, "orientations", FC_IN_ORIENTATIONS, true},
        {in->exclusion_start, "exclusions", FC_IN_EXCLUSIONS, false},
        {in->targets, "targets", FC_IN_TARGETS, false},
        {in->target_positions, "target positions", FC_IN_TARGET_POSITIONS, false},
    };
    if (in->count && !in->positions)
        return fc_fail(err, FC_ERR_INPUT, "%s needs positions", method->name);
    if (in->exclusion_start && !in->exclusion_partner)
        return fc_fail(err, FC_ERR_INPUT, "exclusion_start is set, but exclusion_partner is NULL");
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        if (in->count && !arrays[i].array && (method->required_inputs & arrays[i].bit))
            return fc_fail(err, FC_ERR_INPUT, "%s needs %s", method->name, arrays[i].name);
        if (arrays[i].array && !arrays[i].ignorable && !(method->inputs & arrays[i].bit))
            return fc_fail(err, FC_ERR_UNSUPPORTED, "%s takes no %s", method->name, arrays[i].name);
    }
    return FC_OK;
}

enum { WIDEST_STRIDE = 64 };

static fc_status prepare_input(const fc_method *method, size_t capacity, const fc_input *given,
                               fc_input *in, fc_error *err)
{
    fc_status status = ADOPT(fc_input, given, in, stage_context, err);
    if (status)
        return status;
    const size_t most = in->count > fc_output_rows(in) ? in->count : fc_output_rows(in);
    if (most > capacity)
        return fc_fail(err, FC_ERR_INPUT, "%zu particles exceed the capacity of %zu", most,
                       capacity);
    status = resolve_stride(&in->position_stride, 3, 4, "position_stride", err);
    if (!status)
        status = resolve_stride(&in->charge_stride, 1, WIDEST_STRIDE, "charge_stride", err);
    if (!status)
        status = resolve_stride(&in->mass_stride, 1, WIDEST_STRIDE, "mass_stride", err);
    if (!status)
        status = resolve_stride(&in->type_stride, 1, WIDEST_STRIDE, "type_stride", err);
    return status ? status : check_arrays(method, in, err);
}

static fc_status prepare_output(const fc_method *method, const fc_input *in, const fc_output *given,
                                fc_output *out, fc_error *err)
{
    fc_status status = ADOPT(fc_output, given, out, pair_virials, err);
    if (status)
        return status;
    const struct {
        const void *array;
        const char *name;
        unsigned bit;
    } arrays[] = {
        {out->forces, "forces", FC_OUT_FORCES},
        {out->energies, "per-particle energies", FC_OUT_ENERGIES},
        {out->potential, "potential", FC_OUT_POTENTIAL},
        {out->torques, "torques", FC_OUT_TORQUES},
        {out->virials, "per-particle virials", FC_OUT_VIRIALS},
        {out->energy, "energy", FC_OUT_ENERGY},
        {out->virial, "virial", FC_OUT_VIRIAL},
        {out->terms, "energy terms", FC_OUT_TERMS},
        {out->pair_energies, "energies by pair of types", FC_OUT_PAIR_TOTALS},
        {out->pair_virials, "virials by pair of types", FC_OUT_PAIR_TOTALS},
    };
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        if (arrays[i].array && !(method->outputs & arrays[i].bit))
            return fc_fail(err, FC_ERR_UNSUPPORTED, "%s gives no %s", method->name, arrays[i].name);
    if (in->target_positions && fc_wants_totals(out))
        return fc_fail(err, FC_ERR_INPUT,
                       "energy, virial and terms need particles, not target_positions");
    status = resolve_stride(&out->force_stride, 3, 4, "force_stride", err);
    if (!status)
        status = resolve_stride(&out->energy_stride, 1, WIDEST_STRIDE, "energy_stride", err);
    return status;
}

/* The checked arguments of a question put to a method rather than a solver. */
typedef struct query {
    fc_method method;
    fc_setup setup;
    fc_params params;
    fc_input in;
} query;

static fc_status prepare_query(const fc_method *method, const fc_setup *setup, const fc_input *in,
                               query *q, fc_error *err)
{
    fc_status status = fc_method_adopt(method, &q->method, err);
    if (!status)
        status = prepare_setup(&q->method, setup, &q->setup, &q->params, err);
    if (!status)
        status = prepare_input(&q->method, FC_MAX_PARTICLES, in, &q->in, err);
    return status;
}

fc_status fc_method_choose(const fc_method *method, const fc_setup *setup, const fc_input *in,
                           fc_params *chosen, fc_error *err)
{
    query q;
    fc_status status = prepare_query(method, setup, in, &q, err);
    if (status)
        return status;
    fc_params result = q.params;
    if (q.method.choose)
        ASK(status, &q.method, q.method.choose(&q.setup, &q.in, &result, err), err);
    return status ? status : fc_params_complete(&q.method, &result, chosen, err);
}

fc_status fc_method_estimate(const fc_method *method, const fc_setup *setup, const fc_input *in,
                             fc_estimate *estimate, fc_error *err)
{
    query q;
    fc_estimate result;
    fc_status status = prepare_query(method, setup, in, &q, err);
    if (!status)
        status = ADOPT(fc_estimate, estimate, &result, warning, err);
    if (status)
        return status;
    if (!q.method.estimate)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s on the %s has no error estimate", q.method.name,
                       q.method.backend);
    ASK(status, &q.method, q.method.estimate(&q.setup, &q.in, &result, err), err);
    result.size = estimate->size;
    if (!status)
        memcpy(estimate, &result, result.size);
    return status;
}

fc_status fc_solver_create(const fc_method *method, const fc_setup *setup, fc_solver **solver,
                           fc_error *err)
{
    *solver = NULL;
    fc_solver *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a solver");
    fc_status status = fc_method_adopt(method, &fresh->method, err);
    if (!status)
        status = fc_solver_update(fresh, setup, err);
    if (status)
        free(fresh);
    else
        *solver = fresh;
    return status;
}

void *fc_solver_state(const fc_solver *solver)
{
    return solver->state;
}

static bool same_resources(const fc_setup *a, const fc_setup *b)
{
    return a->capacity == b->capacity && a->precision == b->precision && a->device == b->device &&
           a->stream == b->stream;
}

static void replace_state(fc_solver *solver, void *state)
{
    const fc_method *method = &solver->method;
    if (solver->state && method->check && !solver->unreported)
        solver->unreported = method->check(solver->state, &solver->unreported_error);
    method->destroy(solver->state);
    solver->state = state;
}

fc_status fc_solver_update(fc_solver *solver, const fc_setup *setup, fc_error *err)
{
    const fc_method *method = &solver->method;
    fc_setup next;
    fc_params params;
    fc_status status = prepare_setup(method, setup, &next, &params, err);
    if (!status)
        status = fc_params_check_chosen(method, &params, err);
    if (status || (status = fc_check_cancelled(err)))
        return status;

    const bool in_place = solver->state && method->update && same_resources(&solver->setup, &next);
    CALL(status, method, in_place ? method->update(solver->state, &next, err) : FC_ERR_UNSUPPORTED);
    if (status == FC_ERR_UNSUPPORTED) {
        void *state = NULL;
        CALL(status, method, method->create(&next, &state, err));
        if (!status)
            replace_state(solver, state);
    }
    if (!status) {
        solver->setup = next;
        solver->setup.params = NULL;
        solver->setup.type_names = NULL;
    }
    return status;
}

fc_status fc_solver_compute(fc_solver *solver, const fc_input *in, const fc_output *out,
                            fc_error *err)
{
    fc_input input;
    fc_output output;
    fc_status status = prepare_input(&solver->method, solver->setup.capacity, in, &input, err);
    if (!status)
        status = prepare_output(&solver->method, &input, out, &output, err);
    if (!status)
        ASK(status, &solver->method, solver->method.compute(solver->state, &input, &output, err),
            err);
    return status;
}

static fc_status require_expansion(const fc_method *method, fc_error *err)
{
    if (method->expand)
        return FC_OK;
    return fc_fail(err, FC_ERR_UNSUPPORTED, "%s is not a basis expansion", method->name);
}

fc_status fc_solver_expand(fc_solver *solver, const fc_input *in, int accumulate, fc_error *err)
{
    fc_input input;
    fc_status status = require_expansion(&solver->method, err);
    if (!status)
        status = prepare_input(&solver->method, solver->setup.capacity, in, &input, err);
    if (!status)
        ASK(status, &solver->method, solver->method.expand(solver->state, &input, accumulate, err),
            err);
    return status;
}

fc_status fc_solver_evaluate(fc_solver *solver, const fc_input *in, const fc_output *out,
                             fc_error *err)
{
    fc_method method = solver->method;
    method.required_inputs = 0; /* test particles need only positions */
    fc_input input;
    fc_output output;
    fc_status status = require_expansion(&method, err);
    if (!status)
        status = prepare_input(&method, solver->setup.capacity, in, &input, err);
    if (!status)
        status = prepare_output(&method, &input, out, &output, err);
    if (!status)
        ASK(status, &solver->method, method.evaluate(solver->state, &input, &output, err), err);
    return status;
}

size_t fc_solver_coefficient_count(const fc_solver *solver)
{
    return solver->method.expand ? solver->method.coefficient_count(solver->state) : 0;
}

static fc_status check_coefficient_array(const fc_solver *solver, const double *values,
                                         size_t count, fc_error *err)
{
    const fc_status status = require_expansion(&solver->method, err);
    if (!status && (!values || count != fc_solver_coefficient_count(solver)))
        return fc_fail(err, FC_ERR_INPUT, "the array has %zu coefficients, and the solver %zu",
                       values ? count : 0, fc_solver_coefficient_count(solver));
    return status;
}

fc_status fc_solver_get_coefficients(fc_solver *solver, double *values, size_t count, fc_error *err)
{
    const fc_status status = check_coefficient_array(solver, values, count, err);
    return status ? status : solver->method.get_coefficients(solver->state, values, err);
}

fc_status fc_solver_set_coefficients(fc_solver *solver, const double *values, size_t count,
                                     fc_error *err)
{
    fc_status status = check_coefficient_array(solver, values, count, err);
    for (size_t i = 0; !status && i < count; i++)
        if (!isfinite(values[i]))
            return fc_fail(err, FC_ERR_INPUT, "coefficient %zu is %g", i, values[i]);
    if (!status)
        CALL(status, &solver->method, solver->method.set_coefficients(solver->state, values, err));
    return status;
}

fc_status fc_solver_check(fc_solver *solver, fc_error *err)
{
    const fc_status now = solver->method.check ? solver->method.check(solver->state, err) : FC_OK;
    const fc_status earlier = solver->unreported;
    solver->unreported = FC_OK;
    return earlier ? fc_fail(err, earlier, "%s", solver->unreported_error.message) : now;
}

fc_status fc_solver_inspect(fc_solver *solver, const fc_input *in, const char *intermediate,
                            double *values, size_t *count, fc_error *err)
{
    const fc_method *method = &solver->method;
    const int index = fc_names_find(method->intermediates, intermediate);
    if (index < 0 || !method->inspect)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "%s on the %s does not show '%s'", method->name,
                       method->backend, intermediate);
    fc_input input;
    fc_status status = prepare_input(method, solver->setup.capacity, in, &input, err);
    if (!status)
        ASK(status, &solver->method,
            method->inspect(solver->state, &input, index, values, count, err), err);
    return status;
}

size_t fc_solver_device_bytes(const fc_solver *solver)
{
    return solver->method.device_bytes ? solver->method.device_bytes(solver->state) : 0;
}

void fc_solver_destroy(fc_solver *solver)
{
    if (solver)
        solver->method.destroy(solver->state);
    free(solver);
}
