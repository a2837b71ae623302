/* Files of SCF coefficients: rows of n, l, m, cos and sin. See docs/gravity.md. */
#pragma once

#include "core/gravity_params.h"

typedef enum fc_convention {
    FC_CONVENTION_FIELDCHECK,
    FC_CONVENTION_GALPY,
    FC_CONVENTION_GALA,
    FC_CONVENTION_UNSTATED /* in reading, the file must say; in writing, ours */
} fc_convention;

/* "fieldcheck", "galpy", "gala", NULL */
extern const char *const fc_convention_names[];

typedef struct fc_coefficients {
    int nmax, lmax;
    fc_basis_kind basis;        /* Hernquist's, unless the file names another */
    bool has_scale, has_center; /* other programs' files need not state them */
    double scale, center[3];
    double *values; /* S and T, whatever the file's convention, laid out as fc_scf_index says */
} fc_coefficients;

/* Fails if the file states another convention than `convention`, or if neither states one. On
 * success the caller releases *coefficients with fc_coefficients_free; on failure it is zeroed. */
fc_status fc_coefficients_read(const char *path, fc_convention convention,
                               fc_coefficients *coefficients, fc_error *err);

/* Leaves a zeroed struct, and accepts one. */
void fc_coefficients_free(fc_coefficients *coefficients);

/* Fails, naming the parameter, unless all that the file stated agrees with `params`. */
fc_status fc_coefficients_match(const fc_coefficients *coefficients, const fc_scf_params *params,
                                fc_error *err);

/* Writes what fc_solver_get_coefficients gave, with enough digits to read back the same doubles.
 * Fails for galpy or gala and a basis that they lack. */
fc_status fc_coefficients_write(const char *path, fc_convention convention,
                                const fc_scf_params *params, const double *values, fc_error *err);
