/* The windows' tables and transforms, on the host: these need no GPU. */
#include <initializer_list>

#include "gpu/mesh/prolate_function.cuh"
#include "gpu/mesh/self_force.cuh"
#include "gpu/mesh/window.cuh"
#include "tests/gpu/cuda_test.cuh"

/* A bandwidth of 0 gives the B-spline. */
static Window window_with(int order, double bandwidth)
{
    fc_mesh_shape shape = {};
    shape.order = order;
    shape.window = bandwidth > 0 ? FC_WINDOW_PROLATE : FC_WINDOW_BSPLINE;
    shape.window_bandwidth = bandwidth;
    return window_of(shape);
}

/* As the kernels compute them. */
template <int ORDER = FC_MAX_ORDER>
static Weights<FC_MAX_ORDER> weights_at(const Window &window, real t)
{
    if constexpr (ORDER > 1)
        if (window.order < ORDER)
            return weights_at<ORDER - 1>(window, t);
    const Weights<ORDER> own = window_weights<ORDER>(weight_table_of(window), t);
    Weights<FC_MAX_ORDER> weights = {};
    for (int n = 0; n < ORDER; n++) {
        weights.value[n] = own.value[n];
        weights.slope[n] = own.slope[n];
    }
    return weights;
}

/* The centred B-spline from its definition as a sum of truncated powers. */
static double spline(int order, double x)
{
    long double sum = 0, binomial = 1;
    for (int j = 0; j <= order; binomial *= -(long double)(order - j) / (j + 1), j++)
        if (x + 0.5 * order > j)
            sum += binomial * powl(x + 0.5L * order - j, order - 1);
    return (double)(sum / tgammal(order));
}

static double spline_slope(int order, double x)
{
    return order > 1 ? spline(order - 1, x + 0.5) - spline(order - 1, x - 0.5) : 0;
}

/* The distance from a particle to node n of its window. */
static double lag(int order, int n, double t)
{
    return t + 0.5 - window_shift(order) - n;
}

PRECISION_TEST(device_windows, bspline_has_the_splines_weights)
{
    for (int order = 1; order <= FC_MAX_ORDER; order++) {
        /* Horner's rule rounds twice a power, on terms below 1. */
        const double limit = 2 * order * EPSILON;
        const Window window = window_with(order, 0);
        for (const real t : {-0.4375F, -0.125F, 0.0F, 0.3125F})
            for (int n = 0; n < order; n++) {
                const Weights<FC_MAX_ORDER> weights = weights_at(window, t);
                cr_expect(fabs(weights.value[n] - spline(order, lag(order, n, t))) <= limit,
                          "weight %d of order %d", n, order);
                cr_expect(fabs(weights.slope[n] - spline_slope(order, lag(order, n, t))) <= limit,
                          "slope %d of order %d", n, order);
            }
    }
}

PRECISION_TEST(device_windows, prolate_passes_through_psi_at_the_gauss_points)
{
    for (int order = 1; order <= FC_MAX_ORDER; order++)
        for (const double bandwidth : {1.0, 2.5 * order, FC_MAX_BANDWIDTH}) {
            const Window window = window_with(order, bandwidth);
            const ProlateFunction psi = prolate_function(bandwidth);
            for (int point = 0; point < order; point++) {
                const double t = gauss_point(point, order).t;
                long double sum = 0;
                for (int n = 0; n < order; n++)
                    sum += prolate_at(psi, 2 * lag(order, n, t) / order);
                /* As for the B-spline, with terms of up to 2 and the rounding of t. */
                for (int n = 0; n < order; n++)
                    cr_expect(fabsl(weights_at(window, (real)t).value[n] -
                                    prolate_at(psi, 2 * lag(order, n, t) / order) / sum) <=
                                  4 * order * EPSILON,
                              "weight %d of order %d at bandwidth %g", n, order, bandwidth);
            }
        }
}

/* The fixed point relies on the bound, and loses digits if that is loose. */
PRECISION_TEST(device_windows, peak_bounds_a_node_closely)
{
    for (int order = 1; order <= FC_MAX_ORDER; order++)
        for (const double bandwidth : {0.0, 1.0, 2.5 * order, FC_MAX_BANDWIDTH}) {
            const Window window = window_with(order, bandwidth);
            double highest = 0, lowest = 0;
            for (int step = 0; step <= 1000; step++)
                for (const real weight : weights_at(window, (real)(0.001 * step - 0.5)).value) {
                    highest = fmax(highest, weight);
                    lowest = fmin(lowest, weight);
                }
            const double ratio = window_peak(window, 3) / (highest * highest * (highest - lowest));
            cr_expect(ratio > 1.0005 && ratio < 1.002, "order %d at bandwidth %g: %g", order,
                      bandwidth, ratio);
        }
}

/* With a kernel that is a product over the axes, the self-force is a product of 1D sums. */
PRECISION_TEST(device_windows, self_force_polynomial_is_the_sum_over_the_window)
{
    const real t[3] = {0.3125, -0.1875, 0.0625};
    for (int order = 2; order <= FC_MAX_ORDER; order++) {
        const Pieces autocorrelation = window_autocorrelation(window_with(order, 0));
        double factor[FC_MAX_ORDER] = {}, value[3] = {}, slope[3] = {};
        for (int d = 1 - order; d < order; d++)
            for (int power = 0; power < order; power++)
                factor[power] += exp(-abs(d)) * autocorrelation.coefficient[abs(d)][power];
        real coefficient[FC_MAX_ORDER * FC_MAX_ORDER * FC_MAX_ORDER];
        for (int n = 0; n < order * order * order; n++)
            coefficient[n] =
                (real)(factor[n / (order * order)] * factor[n / order % order] * factor[n % order]);
        for (int a = 0; a < 3; a++)
            for (int m = 0; m < order; m++)
                for (int n = 0; n < order; n++) {
                    const double source = exp(-abs(m - n)) * spline(order, lag(order, n, t[a]));
                    value[a] += source * spline(order, lag(order, m, t[a]));
                    slope[a] += source * spline_slope(order, lag(order, m, t[a]));
                }
        real removed[3] = {};
        remove_own_slopes(coefficient, order, t, 1, removed);
        /* Three nested Horner sums over terms below 1. */
        for (int a = 0; a < 3; a++)
            cr_expect(fabs(removed[a] + slope[a] * value[(a + 1) % 3] * value[(a + 2) % 3]) <=
                          6 * order * EPSILON,
                      "axis %d of order %d", a, order);
    }
}

#if !FC_SINGLE_BUILD
static double sinc_power(int order, double frequency)
{
    return frequency == 0 ? 1 : pow(sin(M_PI * frequency) / (M_PI * frequency), order);
}

PRECISION_TEST(device_windows, bspline_transforms_to_a_power_of_sinc)
{
    for (int order = 1; order <= FC_MAX_ORDER; order++)
        for (const double frequency : {0.0, 0.1, -0.37, 0.5, 1.0, -2.25, 8.5}) {
            const auto [u, slope] = window_transform(window_with(order, 0), frequency);
            /* A phase of up to 200 radians is rounded, and the weights sum to 1. */
            const double exact = sinc_power(order, frequency), limit = 100 * EPSILON;
            cr_expect(fabs(u - exact) <= limit, "U of order %d at %g", order, frequency);
            cr_expect(order == 1 || fabs(slope - frequency * exact) <= limit, "T of order %d at %g",
                      order, frequency);
        }
}

/* From order 3 on, the tails left out are under 1e-15; the rest is rounding. */
PRECISION_TEST(device_windows, alias_sums_are_the_series)
{
    for (int order = 3; order <= FC_MAX_ORDER; order++)
        for (const double frequency : {0.1, -0.37, 0.5}) {
            long double moment[3] = {};
            for (int m = -20000; m <= 20000; m++)
                for (int n = 0; n < 3; n++)
                    moment[n] += pow(sinc_power(order, frequency + m), 2) * pow(m, n);
            const long double mean = moment[1] / moment[0];
            const AliasSums sums = window_alias_sums(window_with(order, 0), frequency);
            cr_expect(fabsl(sums.power / moment[0] - 1) <= 1e-14 &&
                          fabsl(sums.mean - frequency - mean) <= 1e-14 &&
                          fabsl(sums.variance - moment[2] / moment[0] + mean * mean) <= 1e-14,
                      "order %d at %g", order, frequency);
        }
}
#endif
