/* The basis of Hernquist and Ostriker (1992), which starts from a Hernquist sphere. */
#include <gsl/gsl_errno.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

#include "reference/gravity/bases/radial.h"

static fc_radial_map map(double s)
{
    const double b = 1 / (1 + s);
    return (fc_radial_map){b, -b, (s - 1) / (s + 1), 2 * b * b};
}

static double radius_at(double angle)
{
    return pow(tan(angle / 2), 2);
}

static double alpha(int l)
{
    return 2 * l + 1.5;
}

/* 1 / I_nl (their eq. 2.31, with K_nl from eq. 2.23). Log-gamma gives n = 0
 * and exact ratios give the higher n, so terms that cancel share log-gamma's rounding. */
static int inverse_norms(int l, int nmax, double *inverse_norm)
{
    gsl_sf_result whole, half;
    int status = gsl_sf_lngamma_e(2 * alpha(l), &whole);
    if (!status)
        status = gsl_sf_lngamma_e(alpha(l), &half);
    if (status)
        return status;
    /* Gamma(n + 4l + 3) / (2^(8l + 6) n! Gamma(2l + 3/2)^2) */
    double gammas = ldexp(exp(whole.val - 2 * half.val), -(8 * l + 6));
    for (int n = 0; n <= nmax; n++) {
        const double k = 0.5 * n * (n + 4 * l + 3) + (l + 1) * (2 * l + 1);
        inverse_norm[n] = -(n + alpha(l)) / (4 * M_PI * k * gammas);
        gammas *= (n + 2 * alpha(l)) / (n + 1);
    }
    return GSL_SUCCESS;
}

const fc_radial_basis fc_hernquist_basis = {map, radius_at, alpha, inverse_norms,
                                            .half_mass_radius = 1 + M_SQRT2};
