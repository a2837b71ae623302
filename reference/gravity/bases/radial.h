/* What a radial basis provides. Its functions are
 *
 *     f_nl = -s^l b(s)^(2l+1) C_n^alpha(xi(s)),
 *
 * where -b is the potential of a sphere of unit mass and scale. See docs/gravity.md. */
#pragma once

typedef struct fc_radial_map {
    double b, b_slope_over_b;
    double xi, xi_slope;
} fc_radial_map;

typedef struct fc_radial_basis {
    /* For any s whose square is finite. The slopes are by s. */
    fc_radial_map (*map)(double s);
    /* The s at which xi = -cos(angle). */
    double (*radius_at)(double angle);
    double (*alpha)(int l);
    /* Fills 1 / I_nl for n = 0..nmax, and returns GSL's status. */
    int (*inverse_norms)(int l, int nmax, double *inverse_norm);
    double half_mass_radius; /* of that sphere */
} fc_radial_basis;

extern const fc_radial_basis fc_hernquist_basis, fc_clutton_brock_basis;
