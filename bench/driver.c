#include "bench/driver.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "bench/clock.h"
#include "core/names.h"
#include "core/solver.h"
#include "core/status.h"
#include "gpu/device.h"

/* Energy, virial and terms share one array. */
enum { TOTALS = 1 + 9 + FC_MAX_TERMS };

static bool on_device(const fc_driver *driver)
{
    return driver->method->memory == FC_DEVICE;
}

static size_t real_size(const fc_driver *driver)
{
    return driver->precision == FC_SINGLE ? sizeof(float) : sizeof(double);
}

/* The driver keeps the array until the next load. */
static fc_status allocate(fc_driver *driver, size_t bytes, void **array, fc_error *err)
{
    const size_t room = bytes ? bytes : 1; /* NULL would mean absent */
    fc_status status = FC_OK;
    if (on_device(driver))
        status = fc_device_alloc(room, array, err);
    else if (!(*array = malloc(room)))
        status = fc_fail(err, FC_ERR_MEMORY, "no memory for an array of %zu bytes", bytes);
    if (!status)
        driver->arrays[driver->array_count++] = *array;
    return status;
}

static void release_arrays(fc_driver *driver)
{
    while (driver->array_count > 0)
        (on_device(driver) ? fc_device_free : free)(driver->arrays[--driver->array_count]);
}

static fc_status copy(const fc_driver *driver, void *to, const void *from, size_t bytes,
                      double *seconds, fc_error *err)
{
    if (!on_device(driver) || bytes == 0) {
        memcpy(to, from, bytes);
        return FC_OK;
    }
    const double start = fc_clock();
    const fc_status status = fc_device_copy(to, from, bytes, driver->stream, err);
    *seconds += fc_clock() - start;
    return status;
}

static fc_status upload(fc_driver *driver, const void *from, size_t bytes, const void **to,
                        fc_error *err)
{
    if (!from)
        return FC_OK;
    void *array = NULL;
    const fc_status status = allocate(driver, bytes, &array, err);
    *to = array;
    return status ? status : copy(driver, array, from, bytes, &driver->upload_s, err);
}

static fc_status upload_indices(fc_driver *driver, const int32_t *from, size_t count,
                                const int32_t **to, fc_error *err)
{
    const void *array = NULL;
    const fc_status status = upload(driver, from, count * sizeof *from, &array, err);
    *to = array;
    return status;
}

static fc_status upload_reals(fc_driver *driver, const double *from, size_t count, const void **to,
                              fc_error *err)
{
    if (!from || driver->precision == FC_DOUBLE)
        return upload(driver, from, count * sizeof *from, to, err);
    float *narrow = calloc(count + 1, sizeof *narrow);
    if (!narrow)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu floats", count);
    for (size_t i = 0; i < count; i++)
        narrow[i] = (float)from[i];
    const fc_status status = upload(driver, narrow, count * sizeof *narrow, to, err);
    free(narrow);
    return status;
}

static fc_status download_reals(fc_driver *driver, const void *from, size_t count, double *to,
                                fc_error *err)
{
    if (driver->precision == FC_DOUBLE)
        return copy(driver, to, from, count * sizeof *to, &driver->download_s, err);
    float *narrow = calloc(count + 1, sizeof *narrow);
    if (!narrow)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu floats", count);
    const fc_status status =
        copy(driver, narrow, from, count * sizeof *narrow, &driver->download_s, err);
    for (size_t i = 0; i < count; i++)
        to[i] = (double)narrow[i];
    free(narrow);
    return status;
}

fc_status fc_driver_configure(fc_driver *driver, const fc_params *params, const fc_system *system,
                              fc_error *err)
{
    if (on_device(driver) && !driver->stream) {
        fc_status status = fc_device_open(driver->device, NULL, err);
        if (!status)
            status = fc_stream_create(&driver->stream, err);
        if (status)
            return status;
    }
    if (!driver->solver)
        driver->capacity = system->count;
    const fc_setup setup = {
        .size = sizeof setup,
        .params = params,
        .box = system->box,
        .capacity = driver->capacity,
        .precision = driver->precision,
        .device = driver->device,
        .stream = driver->stream,
    };
    return driver->solver ? fc_solver_update(driver->solver, &setup, err)
                          : fc_solver_create(driver->method, &setup, &driver->solver, err);
}

static fc_status upload_particles(fc_driver *driver, const fc_system *system, fc_error *err)
{
    fc_input *in = &driver->in;
    const size_t n = system->count, entries = fc_system_exclusion_entries(system);
    fc_status status =
        upload_reals(driver, (const double *)system->positions, 3 * n, &in->positions, err);
    if (!status)
        status = upload_reals(driver, system->charges, n, &in->charges, err);
    if (!status && (driver->method->inputs & FC_IN_MASSES))
        status = upload_reals(driver, system->masses, n, &in->masses, err);
    if (!status && (driver->method->inputs & FC_IN_TYPES))
        status = upload_indices(driver, system->types, n, &in->types, err);
    if (!status)
        status = upload_indices(driver, system->exclusion_start, n + 1, &in->exclusion_start, err);
    if (!status)
        status =
            upload_indices(driver, system->exclusion_partner, entries, &in->exclusion_partner, err);
    if (!status)
        status = upload_reals(driver, system->exclusion_scale, entries, &in->exclusion_scale, err);
    return status;
}

static fc_status allocate_outputs(fc_driver *driver, fc_error *err)
{
    fc_output *out = &driver->out;
    const size_t column = fc_output_rows(&driver->in) * real_size(driver);
    void *totals = NULL;
    fc_status status = allocate(driver, 3 * column, &out->forces, err);
    if (!status)
        status = allocate(driver, column, &out->energies, err);
    if (!status)
        status = allocate(driver, TOTALS * sizeof(double), &totals, err);
    if (status)
        return status;
    out->energy = totals;
    out->virial = out->energy + 1;
    out->terms = out->virial + 9;
    return FC_OK;
}

fc_status fc_driver_load(fc_driver *driver, const fc_system *system, const int32_t *targets,
                         size_t target_count, fc_error *err)
{
    release_arrays(driver);
    driver->upload_s = 0;
    driver->in =
        (fc_input){.size = sizeof(fc_input), .count = system->count, .target_count = target_count};
    fc_status status = upload_particles(driver, system, err);
    if (!status)
        status = upload_indices(driver, targets, target_count, &driver->in.targets, err);
    return status ? status : allocate_outputs(driver, err);
}

static fc_status poison(const fc_driver *driver, void *array, size_t bytes, fc_error *err)
{
    enum { NAN_BYTE = 0xff };
    if (on_device(driver) && bytes > 0)
        return fc_device_fill(array, NAN_BYTE, bytes, driver->stream, err);
    memset(array, NAN_BYTE, bytes);
    return FC_OK;
}

fc_status fc_driver_poison(fc_driver *driver, fc_error *err)
{
    const size_t column = fc_output_rows(&driver->in) * real_size(driver);
    fc_status status = poison(driver, driver->out.forces, 3 * column, err);
    if (!status)
        status = poison(driver, driver->out.energies, column, err);
    return status ? status : poison(driver, driver->out.energy, TOTALS * sizeof(double), err);
}

fc_status fc_driver_launch(fc_driver *driver, unsigned outputs, fc_error *err)
{
    const fc_output *all = &driver->out;
    const fc_output wanted = {
        .size = sizeof wanted,
        .forces = outputs & FC_OUT_FORCES ? all->forces : NULL,
        .energies = outputs & FC_OUT_ENERGIES ? all->energies : NULL,
        .energy = outputs & FC_OUT_ENERGY ? all->energy : NULL,
        .virial = outputs & FC_OUT_VIRIAL ? all->virial : NULL,
        .terms = outputs & FC_OUT_TERMS ? all->terms : NULL,
    };
    return fc_solver_compute(driver->solver, &driver->in, &wanted, err);
}

static fc_status download_totals(fc_driver *driver, fc_values *values, fc_error *err)
{
    double totals[TOTALS];
    const fc_status status =
        copy(driver, totals, driver->out.energy, sizeof totals, &driver->download_s, err);
    if (status)
        return status;
    if (values->outputs & FC_OUT_ENERGY)
        values->energy = totals[0];
    if (values->outputs & FC_OUT_VIRIAL)
        memcpy(values->virial, totals + 1, sizeof values->virial);
    if (values->outputs & FC_OUT_TERMS)
        memcpy(values->terms, totals + 1 + 9,
               (size_t)fc_names_count(driver->method->terms) * sizeof(double));
    return FC_OK;
}

fc_status fc_driver_read(fc_driver *driver, unsigned outputs, fc_values *values, fc_error *err)
{
    const size_t rows = fc_output_rows(&driver->in);
    driver->download_s = 0;
    fc_status status = fc_values_alloc(values, outputs, rows, err);
    if (!status)
        status = fc_solver_check(driver->solver, err);
    if (!status && values->forces)
        status =
            download_reals(driver, driver->out.forces, 3 * rows, (double *)values->forces, err);
    if (!status && values->energies)
        status = download_reals(driver, driver->out.energies, rows, values->energies, err);
    return status ? status : download_totals(driver, values, err);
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
    const unsigned per_particle = FC_OUT_FORCES | FC_OUT_ENERGIES;
    const unsigned totals = FC_OUT_ENERGY | FC_OUT_VIRIAL | FC_OUT_TERMS;
    return driver->method->outputs & (driver->in.targets ? per_particle : per_particle | totals);
}

void fc_driver_close(fc_driver *driver)
{
    fc_solver_destroy(driver->solver);
    release_arrays(driver);
    fc_stream_destroy(driver->stream);
    *driver = (fc_driver){0};
}
