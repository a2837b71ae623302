/* A solver together with its arrays, whatever its memory space and precision. */
#pragma once

#include "bench/arena.h"
#include "bench/values.h"
#include "core/system.h"

typedef enum fc_layout {
    FC_PACKED,
    /* Stride 4, with the type's bits in the positions' last lane and the energy in the forces'. */
    FC_HOOMD
} fc_layout;

/* Set the first seven fields, zero the rest, and end with fc_driver_close whatever happened. */
typedef struct fc_driver {
    const fc_method *method;
    fc_precision precision;
    int device;
    fc_layout layout;
    unsigned unwanted;  /* outputs that need no room */
    bool guarded;       /* reading fails if the solver changed an input or wrote past an array */
    bool shares_totals; /* with targets, gives their share of the totals */

    fc_solver *solver;
    size_t capacity, type_count;
    void *stream;
    bool coefficients_given; /* then a launch only evaluates their field */
    fc_input in;             /* in the method's memory space */
    fc_output out;           /* room for every output */
    fc_arena inputs, outputs;
} fc_driver;

/* The first call creates the solver, with room for this system; later calls update it. */
fc_status fc_driver_configure(fc_driver *driver, const fc_params *params, const fc_system *system,
                              fc_error *err);

/* For an expansion, until it is next configured. */
fc_status fc_driver_give_coefficients(fc_driver *driver, const double *values, size_t count,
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

/* Every output that the method gives for the loaded input, but the unwanted. */
unsigned fc_driver_outputs(const fc_driver *driver);

/* One of the method's intermediates. The caller frees *values, also after a failure. */
fc_status fc_driver_inspect(fc_driver *driver, const char *name, double **values, size_t *count,
                            fc_error *err);

/* The bytes of one pass over the positions, the other `inputs` and the per-particle `outputs`. */
size_t fc_driver_traffic(const fc_driver *driver, unsigned inputs, unsigned outputs);

void fc_driver_close(fc_driver *driver);
