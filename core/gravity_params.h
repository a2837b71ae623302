/* The parameters and names that the gravity methods share between back ends. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

__BEGIN_DECLS

enum { FC_SCF_MOST_N = 64, FC_SCF_MOST_L = 32 };

/* In the order of the choices of `basis`. */
typedef enum fc_basis_kind { FC_BASIS_HERNQUIST, FC_BASIS_CLUTTON_BROCK, FC_BASES } fc_basis_kind;

enum { FC_STAGE_COEFFICIENTS, FC_STAGE_FIELD };
extern const char *const fc_scf_stages[];

/* "coefficients", laid out as fc_scf_index says. */
extern const char *const fc_scf_intermediates[];

extern const fc_param_spec fc_param_nmax, fc_param_lmax, fc_param_scale, fc_param_center,
    fc_param_gravity, fc_param_spherical, fc_param_axisymmetric, fc_param_even_l, fc_param_even_m,
    fc_param_drop_dipole, fc_param_basis;

#define FC_SCF_PARAMS                                                                              \
    &fc_param_nmax, &fc_param_lmax, &fc_param_scale, &fc_param_center, &fc_param_gravity,          \
        &fc_param_spherical, &fc_param_axisymmetric, &fc_param_even_l, &fc_param_even_m,           \
        &fc_param_drop_dipole, &fc_param_basis

#define FC_GRAVITY_INPUTS (FC_IN_MASSES | FC_IN_TARGETS | FC_IN_TARGET_POSITIONS)
#define FC_GRAVITY_OUTPUTS                                                                         \
    (FC_OUT_FORCES | FC_OUT_POTENTIAL | FC_OUT_ENERGIES | FC_OUT_ENERGY | FC_OUT_VIRIAL)

typedef struct fc_scf_params {
    int nmax, lmax; /* inclusive */
    double scale, center[3], gravity;
    bool spherical, axisymmetric, even_l, even_m, drop_dipole;
    fc_basis_kind basis;
} fc_scf_params;

/* Gravity has no periodic images, so this ignores the box. */
fc_status fc_scf_params_read(const fc_setup *setup, fc_scf_params *params, fc_error *err);

/* Whether the filters let this harmonic through. The coefficients of any other are zero. */
bool fc_scf_keeps(const fc_scf_params *params, int l, int m);

/* The factor, at least 1, on the limit of rounding in single precision past nmax 20, lmax 12. */
double fc_scf_rounding_growth(int nmax, int lmax);

static inline size_t fc_scf_coefficient_count(int nmax, int lmax)
{
    return fc_scf_index(lmax, nmax + 1, 0, 0);
}

__END_DECLS
