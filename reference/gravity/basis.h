/* A radial basis times the spherical harmonics, with the real coefficients S and T of Lowing et al.
 * (2011). docs/gravity.md defines f_nl, y_lm and I_nl.
 *
 * Only products f y matter, so here f lacks its factor sqrt(4 pi) and y has it. Coefficients are
 * complex, S + iT, which is the layout of fc_scf_index. Functions that return an int return GSL's
 * status; their arguments always lie in GSL's domains, so its error handler is never reached. */
#pragma once

#include <complex.h>

#include "core/gravity_params.h"
#include "reference/gravity/bases/radial.h"

enum { FC_RADIAL_ORDERS = FC_SCF_MOST_N + 1, FC_DEGREES = FC_SCF_MOST_L + 1 };

typedef struct fc_basis {
    fc_scf_params params;
    const fc_radial_basis *radial;
    double inverse_norm[FC_DEGREES][FC_RADIAL_ORDERS]; /* [l][n]: 1 / I_nl */
    double harmonic_norm[FC_DEGREES][FC_DEGREES];      /* [l][m] */
} fc_basis;

typedef struct fc_polar {
    double s;            /* r / scale */
    double direction[3]; /* zero at s = 0 */
    fc_radial_map map;
} fc_polar;

/* For a unit vector (x, y, z), y_lm exp(i m phi) = q_lm(z) (x + iy)^m with q a polynomial. No angle
 * appears, so the z axis is no special case. */
typedef struct fc_harmonics {
    double gegenbauer[FC_DEGREES][FC_DEGREES]; /* [m][l - m]: q_lm / harmonic_norm[l][m] */
    double complex power[FC_DEGREES];          /* (x + iy)^m */
} fc_harmonics;

const fc_radial_basis *fc_radial_basis_of(fc_basis_kind kind);

fc_status fc_basis_init(fc_basis *basis, const fc_scf_params *params, fc_error *err);

fc_status fc_basis_status(int gsl_status, fc_error *err);

/* Where the coefficients of (n, l) begin, for m = 0. */
static inline size_t fc_basis_row(const fc_basis *basis, int n, int l)
{
    return fc_scf_index(basis->params.lmax, n, l, 0) / 2;
}

static inline size_t fc_basis_size(const fc_basis *basis)
{
    return fc_basis_row(basis, basis->params.nmax + 1, 0);
}

/* About how long one core takes for every function at one point. */
static inline double fc_basis_point_ns(const fc_basis *basis)
{
    return 200 + 2 * (double)fc_basis_size(basis);
}

/* False if s^2 overflows: there every function of the basis counts as zero. */
bool fc_basis_locate(const fc_basis *basis, const double position[3], fc_polar *place);

/* f_nl(s) for n = 0..nmax. */
int fc_basis_radial(const fc_basis *basis, int l, const fc_polar *place, double *f);

int fc_basis_harmonics(const fc_basis *basis, const double direction[3], fc_harmonics *harmonics);

/* sums_nlm += weight radial[n] y_lm exp(i m phi), for one l. */
void fc_basis_add(const fc_basis *basis, int l, double weight, const double *radial,
                  const fc_harmonics *harmonics, double complex *sums);

/* Turns such sums into coefficients, and filters them. */
void fc_basis_normalise(const fc_basis *basis, double complex *sums);

/* Zeroes m > l, T_nl0 and the terms that the filters remove. */
void fc_basis_filter(const fc_basis *basis, double complex *coefficients);

/* The series, and its gradient in units of the scale length. */
int fc_basis_sum(const fc_basis *basis, const double complex *coefficients, const fc_polar *place,
                 double *value, double gradient[3]);

/* [n][l]: that gradient, of the terms with one n and one l. */
typedef double fc_term_gradients[FC_RADIAL_ORDERS][FC_DEGREES][3];

int fc_basis_term_gradients(const fc_basis *basis, const double complex *coefficients,
                            const fc_polar *place, fc_term_gradients gradients);
