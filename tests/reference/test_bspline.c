#include <float.h>

#include "core/mesh_params.h"
#include "reference/mesh/window.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"

static const double OFFSETS[] = {0, 1e-9, 0.3, 0.5, 1 - DBL_EPSILON / 2};

/* A B-spline of order P is the density of a sum of P numbers uniform in [-1/2, 1/2]. */
static void spline_moments(int order, double moments[FC_MAX_ORDER])
{
    for (int n = 0; n < FC_MAX_ORDER; n++)
        moments[n] = n == 0;
    for (int p = 0; p < order; p++)
        for (int n = FC_MAX_ORDER - 1; n > 0; n--)
            for (int k = 2; k <= n; k += 2) {
                const double binomial = tgamma(n + 1) / (tgamma(k + 1) * tgamma(n - k + 1));
                moments[n] += binomial * moments[n - k] * pow(0.5, k) / (k + 1);
            }
}

/* Sampled on any shifted grid, it keeps its first P moments, and those fix its P weights. */
Test(bspline, weights_and_slopes_have_the_moments_of_the_spline)
{
    for (int order = 1; order <= FC_MAX_ORDER; order++)
        for (size_t o = 0; o < sizeof OFFSETS / sizeof *OFFSETS; o++) {
            double weight[FC_MAX_ORDER], slope[FC_MAX_ORDER], exact[FC_MAX_ORDER];
            fc_bspline.weights(order, OFFSETS[o], weight, slope);
            spline_moments(order, exact);
            for (int n = 0; n < order; n++) {
                double moment = 0, slope_moment = 0;
                for (int j = 0; j < order; j++) {
                    const double power = pow(j + 1 - order / 2.0 - OFFSETS[o], n);
                    moment += weight[j] * power;
                    slope_moment += slope[j] * power;
                }
                /* A few roundings for each level of the recurrence, times the largest power. */
                const double limit = 8 * order * DBL_EPSILON * pow(order / 2.0, n);
                const char *what =
                    test_text("order %d, offset %g, moment %d", order, OFFSETS[o], n);
                expect_near(moment, exact[n], limit, what);
                /* The moment does not depend on the offset; differentiate it. */
                expect_near(slope_moment, n ? n * exact[n - 1] : 0, limit, what);
            }
        }
}

Test(bspline, alias_power_is_the_sum_over_aliases)
{
    enum { ALIASES = 20000 };
    for (int order = 1; order <= FC_MAX_ORDER; order++)
        for (int tenths = 0; tenths <= 5; tenths++) {
            const double frequency = tenths / 10.0;
            double sum = 0;
            for (int m = ALIASES; m > 0; m--)
                sum += pow(fc_bspline.transform(order, frequency + m), 2) +
                       pow(fc_bspline.transform(order, frequency - m), 2);
            sum += pow(fc_bspline.transform(order, frequency), 2);
            /* The terms left out, each below (pi m)^-2P, and the rounding of sums of size 1. */
            const double limit = pow(M_PI * (ALIASES - 1), 1 - 2 * order) + 8 * order * DBL_EPSILON;
            expect_near(fc_bspline.alias_power(order, frequency), sum, limit,
                        test_text("order %d, frequency %g", order, frequency));
        }
}
