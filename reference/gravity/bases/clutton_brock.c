/* The basis of Clutton-Brock (1973), which starts from a Plummer sphere. */
#include <gsl/gsl_errno.h>
#include <math.h>

#include "reference/gravity/bases/radial.h"

static fc_radial_map map(double s)
{
    const double b2 = 1 / (1 + s * s);
    return (fc_radial_map){sqrt(b2), -s * b2, (s * s - 1) / (s * s + 1), 4 * s * b2 * b2};
}

static double radius_at(double angle)
{
    return tan(angle / 2);
}

static double alpha(int l)
{
    return l + 1;
}

/* I_nl = -pi K_nl (n + 2l + 1)! / (2^(4l + 4) n! (n + l + 1) l!^2), with
 * K_nl = 4n (n + 2l + 2) + (2l + 1)(2l + 3). */
static int inverse_norms(int l, int nmax, double *inverse_norm)
{
    double factorials = ldexp(2 * l + 1, -(4 * l + 4)); /* with the power of 2 */
    for (int k = 1; k <= l; k++)
        factorials *= (double)(l + k) / k;
    for (int n = 0; n <= nmax; n++) {
        const double k = 4 * n * (n + 2 * l + 2) + (2 * l + 1) * (2 * l + 3);
        inverse_norm[n] = -(n + l + 1) / (M_PI * k * factorials);
        factorials *= (n + 2.0 * l + 2) / (n + 1);
    }
    return GSL_SUCCESS;
}

/* Half of the mass lies within (2^(2/3) - 1)^(-1/2). */
const fc_radial_basis fc_clutton_brock_basis = {map, radius_at, alpha, inverse_norms,
                                                .half_mass_radius = 1.3047660265};
