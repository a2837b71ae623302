/* A solver together with its arrays, whatever its memory space and precision. */
#pragma once

#include "bench/values.h"
#include "core/system.h"

enum { FC_DRIVER_MAX_ARRAYS = 12 };

/* Set the first three fields, zero the rest, and end with fc_driver_close whatever happened. */
typedef struct fc_driver {
    const fc_method *method;
    fc_precision precision;
    int device;

    fc_solver *solver;
    size_t capacity;
    void *stream;
    fc_input in;   /* packed, in the method's memory space */
    fc_output out; /* room for every output */
    void *arrays[FC_DRIVER_MAX_ARRAYS];
    int array_count;
    double upload_s, download_s; /* the copies of the last load and the last read */
} fc_driver;

/* The first call creates the solver, with room for this system; later calls update it. */
fc_status fc_driver_configure(fc_driver *driver, const fc_params *params, const fc_system *system,
                              fc_error *err);

/* Copies the particles in. `targets` may be NULL. */
fc_status fc_driver_load(fc_driver *driver, const fc_system *system, const int32_t *targets,
                         size_t target_count, fc_error *err);

/* Fills every output with NaN, so that one left unwritten cannot pass. */
fc_status fc_driver_poison(fc_driver *driver, fc_error *err);

/* One fc_solver_compute of `outputs` (fc_output_bits). */
fc_status fc_driver_launch(fc_driver *driver, unsigned outputs, fc_error *err);

/* Waits and copies out. The caller frees `values`, also after a failure. */
fc_status fc_driver_read(fc_driver *driver, unsigned outputs, fc_values *values, fc_error *err);

/* Poisons, launches and reads. */
fc_status fc_driver_evaluate(fc_driver *driver, unsigned outputs, fc_values *values, fc_error *err);

/* Every output that the method gives for the loaded input and that fc_values holds. */
unsigned fc_driver_outputs(const fc_driver *driver);

void fc_driver_close(fc_driver *driver);
