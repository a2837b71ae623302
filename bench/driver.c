#include "bench/driver.h"

#include <stdlib.h>

#include "core/names.h"
#include "core/solver.h"
#include "core/status.h"
#include "gpu/device.h"

/* HOOMD-blue pads the rows of a two-dimensional array to a multiple of this. */
enum { HOOMD_ROW = 16 };

fc_status fc_driver_configure(fc_driver *driver, const fc_params *params, const fc_system *system,
                              fc_error *err)
{
    if (driver->method->memory == FC_DEVICE && !driver->stream) {
        fc_status status = fc_device_open(driver->device, NULL, err);
        if (!status)
            status = fc_stream_create(&driver->stream, err);
        if (status)
            return status;
    }
    if (!driver->solver)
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

/* Of positions, forces and torques. */
static size_t vector_stride(const fc_driver *driver)
{
    return driver->layout == FC_HOOMD ? 4 : 3;
}

static void *fourth_lane(const fc_driver *driver, const void *vectors)
{
    return (char *)vectors + 3 * fc_real_size(driver->precision);
}

static fc_rows packed(size_t count, size_t width)
{
    return (fc_rows){count, width, width, width};
}

static fc_status put_positions_and_types(fc_driver *driver, const fc_system *system, fc_error *err)
{
    fc_input *in = &driver->in;
    const int32_t *types = driver->method->inputs & FC_IN_TYPES ? system->types : NULL;
    const bool in_lane = types && driver->layout == FC_HOOMD;
    const fc_rows rows = {system->count, 3, vector_stride(driver), 3};
    in->position_stride = (int)rows.stride;
    const fc_status status = fc_arena_put_reals(&driver->inputs, (const double *)system->positions,
                                                in_lane ? types : NULL, rows, &in->positions, err);
    if (status || !in_lane)
        return status ? status
                      : fc_arena_put_indices(&driver->inputs, types, rows.count, &in->types, err);
    in->types = fourth_lane(driver, in->positions);
    in->type_stride = (int)(4 * fc_real_size(driver->precision) / sizeof *types);
    return FC_OK;
}

static fc_status put_properties(fc_driver *driver, const fc_system *system, fc_error *err)
{
    const struct {
        unsigned bit;
        const double *from;
        size_t width;
        const void **to;
    } arrays[] = {
        {FC_IN_CHARGES, system->charges, 1, &driver->in.charges},
        {FC_IN_MASSES, system->masses, 1, &driver->in.masses},
        {FC_IN_ORIENTATIONS, (const double *)system->orientations, 4, &driver->in.orientations},
    };
    fc_status status = FC_OK;
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays && !status; a++)
        if (driver->method->inputs & arrays[a].bit)
            status = fc_arena_put_reals(&driver->inputs, arrays[a].from, NULL,
                                        packed(system->count, arrays[a].width), arrays[a].to, err);
    return status;
}

/* Also for a method that takes none, which must refuse them. */
static fc_status put_exclusions(fc_driver *driver, const fc_system *system, fc_error *err)
{
    fc_arena *arena = &driver->inputs;
    fc_input *in = &driver->in;
    const size_t entries = fc_system_exclusion_entries(system);
    fc_status status = fc_arena_put_indices(arena, system->exclusion_start, system->count + 1,
                                            &in->exclusion_start, err);
    if (!status)
        status = fc_arena_put_indices(arena, system->exclusion_partner, entries,
                                      &in->exclusion_partner, err);
    return status ? status
                  : fc_arena_put_reals(arena, system->exclusion_scale, NULL, packed(entries, 1),
                                       &in->exclusion_scale, err);
}

static fc_status allocate_outputs(fc_driver *driver, fc_error *err)
{
    const size_t rows = fc_output_rows(&driver->in), real = fc_real_size(driver->precision);
    const size_t pairs = driver->type_count * driver->type_count;
    const bool hoomd = driver->layout == FC_HOOMD;
    fc_output *out = &driver->out;
    *out = (fc_output){.size = sizeof *out,
                       .force_stride = (int)vector_stride(driver),
                       .energy_stride = hoomd ? 4 : 1,
                       .virial_pitch = hoomd ? (rows / HOOMD_ROW + 1) * HOOMD_ROW : rows};
    void *totals = NULL, *pair_totals = NULL;
    const struct {
        unsigned bits;
        size_t bytes;
        void **array;
    } arrays[] = {
        {FC_OUT_FORCES, rows * vector_stride(driver) * real, &out->forces},
        {hoomd ? 0 : FC_OUT_ENERGIES, rows * real, &out->energies},
        {FC_OUT_POTENTIAL, rows * real, &out->potential},
        {FC_OUT_TORQUES, rows * vector_stride(driver) * real, &out->torques},
        {FC_OUT_VIRIALS, 6 * out->virial_pitch * real, &out->virials},
        {FC_OUT_TOTALS, (1 + 9 + FC_MAX_TERMS) * sizeof(double), &totals},
        {FC_OUT_PAIR_TOTALS, (1 + 9) * pairs * sizeof(double), &pair_totals},
    };
    fc_status status = FC_OK;
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays && !status; a++)
        if (fc_driver_outputs(driver) & arrays[a].bits)
            status = fc_arena_allocate(&driver->outputs, arrays[a].bytes, arrays[a].array, err);
    if (hoomd && out->forces)
        out->energies = fourth_lane(driver, out->forces);
    if ((out->energy = totals)) {
        out->virial = out->energy + 1;
        out->terms = out->virial + 9;
    }
    if ((out->pair_energies = pair_totals))
        out->pair_virials = out->pair_energies + pairs;
    return status;
}

fc_status fc_driver_load(fc_driver *driver, const fc_system *system, const int32_t *targets,
                         size_t target_count, fc_error *err)
{
    fc_arena_release(&driver->inputs);
    fc_arena_release(&driver->outputs);
    driver->inputs = driver->outputs = (fc_arena){.on_device = driver->method->memory == FC_DEVICE,
                                                  .precision = driver->precision,
                                                  .stream = driver->stream,
                                                  .guarded = driver->guarded};
    driver->in =
        (fc_input){.size = sizeof(fc_input), .count = system->count, .target_count = target_count};
    fc_status status = put_positions_and_types(driver, system, err);
    if (!status)
        status = put_properties(driver, system, err);
    if (!status)
        status = put_exclusions(driver, system, err);
    if (!status)
        status =
            fc_arena_put_indices(&driver->inputs, targets, target_count, &driver->in.targets, err);
    if (!status)
        status = fc_arena_seal(&driver->inputs, err);
    return status ? status : allocate_outputs(driver, err);
}

fc_status fc_driver_poison(fc_driver *driver, fc_error *err)
{
    return fc_arena_poison(&driver->outputs, err);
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
    out.pair_energies = if_asked(outputs, FC_OUT_PAIR_TOTALS, out.pair_energies);
    out.pair_virials = if_asked(outputs, FC_OUT_PAIR_TOTALS, out.pair_virials);
    return (driver->coefficients_given ? fc_solver_evaluate
                                       : fc_solver_compute)(driver->solver, &driver->in, &out, err);
}

static fc_status get_columns(fc_driver *driver, fc_values *values, fc_error *err)
{
    const fc_output *out = &driver->out;
    const struct {
        const void *array;
        size_t stride;
    } rowwise[FC_VIRIALS] = {
        [FC_FORCES] = {out->forces, vector_stride(driver)},
        [FC_ENERGIES] = {out->energies, (size_t)out->energy_stride},
        [FC_POTENTIAL] = {out->potential, 1},
        [FC_TORQUES] = {out->torques, vector_stride(driver)},
    };
    fc_status status = FC_OK;
    for (int c = 0; c < FC_VIRIALS && !status; c++) {
        const size_t width = fc_columns[c].width;
        if (values->column[c])
            status = fc_arena_get_reals(&driver->outputs, rowwise[c].array,
                                        (fc_rows){values->rows, width, rowwise[c].stride, width},
                                        values->column[c], err);
    }
    const size_t pitch_bytes = out->virial_pitch * fc_real_size(driver->precision);
    for (size_t term = 0; term < 6 && values->column[FC_VIRIALS] && !status; term++)
        status = fc_arena_get_reals(&driver->outputs, (char *)out->virials + term * pitch_bytes,
                                    (fc_rows){values->rows, 1, 1, 6},
                                    values->column[FC_VIRIALS] + term, err);
    return status;
}

static fc_status get_totals(fc_driver *driver, fc_values *values, fc_error *err)
{
    const fc_output *out = &driver->out;
    const size_t pairs = values->type_count * values->type_count;
    const struct {
        unsigned bit;
        const double *from;
        size_t count;
        double *to;
    } totals[] = {
        {FC_OUT_ENERGY, out->energy, 1, &values->energy},
        {FC_OUT_VIRIAL, out->virial, 9, values->virial},
        {FC_OUT_TERMS, out->terms, (size_t)fc_names_count(driver->method->terms), values->terms},
        {FC_OUT_PAIR_TOTALS, out->pair_energies, pairs, values->pair_energies},
        {FC_OUT_PAIR_TOTALS, out->pair_virials, 9 * pairs, values->pair_virials},
    };
    fc_status status = FC_OK;
    for (size_t t = 0; t < sizeof totals / sizeof *totals && !status; t++)
        if (values->outputs & totals[t].bit)
            status = fc_arena_get_doubles(&driver->outputs, totals[t].from, totals[t].count,
                                          totals[t].to, err);
    return status;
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

/* FC_ERR_DEVICE, because a process whose memory was trampled must not go on. */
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
    driver->outputs.copy_s = 0;
    fc_status status =
        fc_values_alloc(values, outputs, fc_output_rows(&driver->in), driver->type_count, err);
    if (!status)
        status = fc_solver_check(driver->solver, err);
    if (!status && driver->guarded)
        status = check_guards(driver, err);
    if (!status)
        status = get_columns(driver, values, err);
    return status ? status : get_totals(driver, values, err);
}

fc_status fc_driver_evaluate(fc_driver *driver, unsigned outputs, fc_values *values, fc_error *err)
{
    *values = (fc_values){0};
    fc_status status = fc_driver_poison(driver, err);
    if (!status)
        status = fc_driver_launch(driver, outputs, err);
    return status ? status : fc_driver_read(driver, outputs, values, err);
}

unsigned fc_driver_outputs(const fc_driver *driver)
{
    return driver->method->outputs & ~driver->unwanted &
           ~(driver->in.targets && !driver->shares_totals ? (unsigned)FC_OUT_TOTALS : 0);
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

/* A lane that shares a row with others moves with them, used or not. */
size_t fc_driver_traffic(const fc_driver *driver, unsigned inputs, unsigned outputs)
{
    const fc_input *in = &driver->in;
    const bool hoomd = driver->layout == FC_HOOMD;
    const size_t vector = vector_stride(driver);
    const struct {
        bool moved;
        size_t reals;
    } arrays[] = {
        {true, vector},
        {in->charges && (inputs & FC_IN_CHARGES), 1},
        {in->masses && (inputs & FC_IN_MASSES), 1},
        {in->orientations && (inputs & FC_IN_ORIENTATIONS), 4},
        {outputs & FC_OUT_FORCES, vector},
        {!hoomd && (outputs & FC_OUT_ENERGIES), 1},
        {outputs & FC_OUT_POTENTIAL, 1},
        {outputs & FC_OUT_TORQUES, vector},
        {outputs & FC_OUT_VIRIALS, 6},
    };
    size_t bytes = !hoomd && in->types && (inputs & FC_IN_TYPES) ? sizeof *in->types : 0;
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++)
        bytes += arrays[a].moved ? arrays[a].reals * fc_real_size(driver->precision) : 0;
    return bytes * in->count;
}

void fc_driver_close(fc_driver *driver)
{
    fc_solver_destroy(driver->solver);
    fc_arena_release(&driver->inputs);
    fc_arena_release(&driver->outputs);
    fc_stream_destroy(driver->stream);
    *driver = (fc_driver){0};
}
