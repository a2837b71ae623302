#include "driver/driver.h"

#include <stdlib.h>

#include "core/status.h"
#include "driver/limits.h"
#include "gpu/device.h"

fc_driver fc_driver_like(const fc_driver *driver)
{
    return (fc_driver){.method = driver->method,
                       .precision = driver->precision,
                       .device = driver->device,
                       .layout = driver->layout,
                       .unwanted = driver->unwanted,
                       .guarded = driver->guarded};
}

fc_status fc_driver_configure(fc_driver *driver, const fc_params *params, const fc_system *system,
                              fc_error *err)
{
    if (fc_accepts_cell(driver->method, &system->box, err))
        return FC_ERR_UNSUPPORTED;
    if (driver->method->memory == FC_DEVICE && !driver->stream && !driver->solver) {
        fc_status status = fc_device_open(driver->device, NULL, err);
        if (!status && !driver->default_stream)
            status = fc_stream_create(&driver->stream, err);
        if (status)
            return status;
    }
    if (driver->capacity < system->count)
        driver->capacity = system->count;
    driver->type_count = (size_t)system->type_count;
    driver->coefficients_given = false;
    const fc_setup setup = {
        .size = sizeof setup,
        .params = params,
        .box = system->box,
        .capacity = driver->capacity,
        .precision = driver->precision,
        .device = driver->device,
        .stream = driver->stream,
        .type_count = system->type_count,
        .type_names = (const char *const *)system->type_names,
    };
    return driver->solver ? fc_solver_update(driver->solver, &setup, err)
                          : fc_solver_create(driver->method, &setup, &driver->solver, err);
}

fc_status fc_driver_give_coefficients(fc_driver *driver, const double *values, size_t count,
                                      fc_error *err)
{
    driver->coefficients_given = true;
    return fc_solver_set_coefficients(driver->solver, values, count, err);
}

static void *if_asked(unsigned outputs, unsigned bit, void *array)
{
    return outputs & bit ? array : NULL;
}

fc_status fc_driver_launch(fc_driver *driver, unsigned outputs, fc_error *err)
{
    fc_output out = driver->out;
    out.forces = if_asked(outputs, FC_OUT_FORCES, out.forces);
    out.energies = if_asked(outputs, FC_OUT_ENERGIES, out.energies);
    out.potential = if_asked(outputs, FC_OUT_POTENTIAL, out.potential);
    out.torques = if_asked(outputs, FC_OUT_TORQUES, out.torques);
    out.virials = if_asked(outputs, FC_OUT_VIRIALS, out.virials);
    out.energy = if_asked(outputs, FC_OUT_ENERGY, out.energy);
    out.virial = if_asked(outputs, FC_OUT_VIRIAL, out.virial);
    out.terms = if_asked(outputs, FC_OUT_TERMS, out.terms);
    if (!(outputs & FC_OUT_PAIR_TOTALS) || (outputs & FC_NO_PAIR_ENERGIES))
        out.pair_energies = NULL;
    if (!(outputs & FC_OUT_PAIR_TOTALS) || (outputs & FC_NO_PAIR_VIRIALS))
        out.pair_virials = NULL;
    return (driver->coefficients_given ? fc_solver_evaluate
                                       : fc_solver_compute)(driver->solver, &driver->in, &out, err);
}

static const char *name_of_array(const fc_driver *driver, const void *array)
{
    const fc_input *in = &driver->in;
    const fc_output *out = &driver->out;
    const struct {
        const void *array;
        const char *name;
    } arrays[] = {{in->positions, "positions"},
                  {in->charges, "charges"},
                  {in->masses, "masses"},
                  {in->types, "types"},
                  {in->orientations, "orientations"},
                  {in->targets, "targets"},
                  {in->target_positions, "target positions"},
                  {out->forces, "forces"},
                  {out->energies, "energies"},
                  {out->potential, "potential"},
                  {out->torques, "torques"},
                  {out->virials, "virials"},
                  {out->energy, "totals"},
                  {out->pair_energies, "totals by pair"}};
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++)
        if (arrays[a].array == array)
            return arrays[a].name;
    return "exclusions";
}

/* Damage gives FC_ERR_DEVICE, because a process whose memory was overwritten must not go on. */
static fc_status check_guards(fc_driver *driver, fc_error *err)
{
    const void *input = NULL, *output = NULL;
    fc_status status = fc_arena_find_damage(&driver->outputs, false, &output, err);
    if (!status)
        status = fc_arena_find_damage(&driver->inputs, true, &input, err);
    if (!status && output)
        return fc_fail(err, FC_ERR_DEVICE, "%s wrote outside its output, the %s",
                       driver->method->name, name_of_array(driver, output));
    if (!status && input)
        return fc_fail(err, FC_ERR_DEVICE, "%s changed its input, the %s", driver->method->name,
                       name_of_array(driver, input));
    return status;
}

fc_status fc_driver_read(fc_driver *driver, unsigned outputs, fc_values *values, fc_error *err)
{
    *values = (fc_values){0};
    fc_status status = fc_solver_check(driver->solver, err);
    if (!status && driver->guarded)
        status = check_guards(driver, err);
    return status ? status : fc_driver_fetch(driver, outputs, values, err);
}

fc_status fc_driver_evaluate(fc_driver *driver, unsigned outputs, fc_values *values, fc_error *err)
{
    *values = (fc_values){0};
    fc_status status = fc_driver_poison(driver, err);
    if (!status)
        status = fc_driver_launch(driver, outputs, err);
    /* A back end in Python learns from its first call which outputs it has. */
    return status ? status : fc_driver_read(driver, outputs & driver->method->outputs, values, err);
}

unsigned fc_driver_outputs(const fc_driver *driver)
{
    const fc_input *in = &driver->in;
    const bool no_totals = in->target_positions || (in->targets && !driver->shares_totals);
    return driver->method->outputs & ~driver->unwanted & ~(no_totals ? (unsigned)FC_OUT_TOTALS : 0);
}

fc_status fc_driver_inspect(fc_driver *driver, const char *name, double **values, size_t *count,
                            fc_error *err)
{
    *values = NULL;
    const fc_status status = fc_solver_inspect(driver->solver, &driver->in, name, NULL, count, err);
    if (status)
        return status;
    *values = calloc(*count + 1, sizeof **values);
    if (!*values)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to inspect the %s", name);
    return fc_solver_inspect(driver->solver, &driver->in, name, *values, count, err);
}

void fc_driver_close(fc_driver *driver)
{
    fc_solver_destroy(driver->solver);
    fc_arena_release(&driver->inputs);
    fc_arena_release(&driver->outputs);
    fc_stream_destroy(driver->stream);
    *driver = (fc_driver){0};
}
