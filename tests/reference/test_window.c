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
Test(window, bspline_weights_and_slopes_have_the_moments_of_the_spline)
{
    for (int order = 1; order <= FC_MAX_ORDER; order++)
        for (size_t o = 0; o < sizeof OFFSETS / sizeof *OFFSETS; o++) {
            double weight[FC_MAX_ORDER], slope[FC_MAX_ORDER], exact[FC_MAX_ORDER];
            const fc_window window = fc_window_of(&(fc_mesh_shape){.order = order});
            fc_window_weights(&window, OFFSETS[o], weight, slope);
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

Test(window, the_transform_of_a_bspline_is_a_power_of_sinc)
{
    for (int order = 1; order <= FC_MAX_ORDER; order++)
        for (int step = -300; step <= 300; step += 7) {
            const fc_window window = fc_window_of(&(fc_mesh_shape){.order = order});
            const double frequency = step / 100.0;
            const double u = pow(sin(M_PI * frequency) / (M_PI * frequency), order);
            const fc_window_wave wave = fc_window_transform(&window, frequency);
            const char *what = test_text("order %d, frequency %g", order, frequency);
            /* The rounding of sums of size 1. At order 1 the slope is all in the jumps. */
            expect_near(wave.u, u, 16 * DBL_EPSILON, what);
            expect_near(wave.t, order > 1 ? frequency * u : 0, 16 * DBL_EPSILON, what);
        }
}

static void expect_alias_sums(const fc_mesh_shape *shape, double frequency)
{
    enum { ALIASES = 2000 };
    const fc_window window = fc_window_of(shape);
    double sum[3] = {0}, last[3] = {0};
    for (int m = ALIASES; m > 0; m--)
        for (int sign = -1; sign <= 1; sign += 2) {
            const fc_window_wave wave = fc_window_transform(&window, frequency + sign * m);
            const double term[3] = {wave.u * wave.u, wave.u * wave.t, wave.t * wave.t};
            for (int s = 0; s < 3; s++) {
                sum[s] += term[s];
                last[s] += 2 * m > ALIASES ? fabs(term[s]) : 0;
            }
        }
    const fc_alias_sums sums = fc_window_aliases(&window, frequency);
    const double exact[3] = {sums.uu, sums.ut, sums.tt};
    /* Terms fall as 1 / m^2 at least, so those left out are about the last half, or less. Each
     * factor is rounded as a number of size 1. */
    for (int s = 0; s < 3; s++)
        expect_near(exact[s], sum[s],
                    1.1 * last[s] +
                        32 * DBL_EPSILON * (sqrt(sums.uu + sums.tt) + ALIASES * DBL_EPSILON),
                    test_text("window %d, order %d, frequency %g, sum %d", shape->window,
                              shape->order, frequency, s));
}

Test(window, alias_sums_are_the_sums_over_aliases)
{
    for (int order = 1; order <= FC_MAX_ORDER; order++)
        for (int tenths = 0; tenths <= 5; tenths++)
            for (fc_window_kind kind = 0; kind < FC_WINDOWS; kind++)
                expect_alias_sums(&(fc_mesh_shape){.order = order,
                                                   .window = kind,
                                                   .window_bandwidth = 2.5 * order},
                                  tenths / 10.0);
}
