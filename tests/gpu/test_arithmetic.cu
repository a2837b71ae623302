/* The kernels' arithmetic, run on the host: these need no GPU. */
#include "gpu/coulomb/pair_laws.cuh"
#include "gpu/mesh/passes.cuh"
#include "gpu/mesh/self_force.cuh"
#include "gpu/mesh/tiling.cuh"
#include "tests/gpu/cuda_test.cuh"

/* The centred B-spline from its definition as a sum of truncated powers. */
static double spline(int order, double x)
{
    long double sum = 0, binomial = 1;
    for (int j = 0; j <= order; binomial *= -(long double)(order - j) / (j + 1), j++)
        if (x + 0.5 * order > j)
            sum += binomial * powl(x + 0.5L * order - j, order - 1);
    return (double)(sum / tgammal(order));
}

/* The distance from a particle to node n of its window. */
static double lag(int order, int n, double t)
{
    return t + 0.5 - window_shift(order) - n;
}

PRECISION_TEST(device_arithmetic, window_is_the_b_spline)
{
    for (int order = 1; order <= FC_MAX_ORDER; order++) {
        /* Horner's rule rounds twice a power, on terms below 1. */
        const double limit = 2 * order * EPSILON;
        const Pieces pieces = window_pieces(order);
        for (const real t : {-0.4375F, -0.125F, 0.0F, 0.3125F})
            for (int n = 0; n < order; n++) {
                const double x = lag(order, n, t);
                cr_expect(fabs(piece_value(pieces, order, n, t) - spline(order, x)) <= limit,
                          "weight %d of order %d", n, order);
                const double slope =
                    order > 1 ? spline(order - 1, x + 0.5) - spline(order - 1, x - 0.5) : 0;
                cr_expect(fabs(piece_slope(pieces, order, n, t) - slope) <= limit,
                          "slope %d of order %d", n, order);
            }
        cr_expect(fabs(window_peak(order) - spline(order, 0)) <= limit, "peak of order %d", order);
    }
}

PRECISION_TEST(device_arithmetic, closed_alias_sum_is_the_series)
{
    for (int order = 2; order <= FC_MAX_ORDER; order++)
        for (const double frequency : {0.0, 0.1, -0.37, 0.5}) {
            double series = 0;
            for (int m = 20000; m >= 0; m--)
                series +=
                    window_power(order, frequency + m) + window_power(order, frequency - m - 1);
            /* The tail left out is under 1e-15 at order 2; the rest is rounding. */
            cr_expect(fabs(alias_sum_at(window_alias_sum(order), frequency) / series - 1) <= 1e-14,
                      "order %d at %g", order, frequency);
        }
}

/* With a kernel that is a product over the axes, the self-force is a product of 1D sums. */
PRECISION_TEST(device_arithmetic, self_force_polynomial_is_the_sum_over_the_window)
{
    const real t[3] = {0.3125, -0.1875, 0.0625};
    for (int order = 2; order <= FC_MAX_ORDER; order++) {
        const Pieces autocorrelation = window_autocorrelation(order);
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
                    const double x = lag(order, m, t[a]);
                    value[a] += source * spline(order, x);
                    slope[a] += source * (spline(order - 1, x + 0.5) - spline(order - 1, x - 0.5));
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

PRECISION_TEST(device_arithmetic, no_position_leaves_the_mesh)
{
    const Grid grid = grid_of({3, {7, 16, 1025}, 4, 1, FC_DIFF_IK});
    const Frame frame = frame_of(grid, fc_box_orthorhombic(0.7, 0.7, 0.7));
    const real most = std::numeric_limits<real>::max();
    for (const real x : {(real)0, (real)-1e-20, (real)0.1, std::nextafter((real)0.1, (real)0),
                         (real)0.7, most, -most, (real)INFINITY, (real)NAN})
        for (int axis = 0; axis < 3; axis++) {
            const real position[3] = {x, x, x};
            const double coordinate = window_coordinate(grid, frame, axis, position);
            cr_expect(coordinate >= 0 && coordinate < grid.size[axis], "%g gives %g", x,
                      coordinate);
        }
}

PRECISION_TEST(device_arithmetic, a_particle_on_an_edge_falls_alike_in_every_image)
{
    for (int order = 1; order <= FC_MAX_ORDER; order++)
        for (int side = 1; side <= 60; side++) {
            const Grid grid = grid_of({3, {side, side, side}, order, 1, FC_DIFF_IK});
            const Frame frame = frame_of(grid, fc_box_orthorhombic(1, 1, 1));
            for (int eighths = -40; eighths <= 40; eighths++) {
                const real position[3] = {(real)eighths / 8, 0, 0};
                const int eighths_of_cells = (eighths + 80) * side + 8 - 4 * order;
                cr_assert(8 * window_coordinate(grid, frame, 0, position) ==
                              eighths_of_cells % (8 * side),
                          "order %d, side %d, x = %d / 8", order, side, eighths);
            }
        }
}

PRECISION_TEST(device_arithmetic, roots_of_unity_are_the_cosine_and_sine)
{
    for (int order = 1; order <= 400; order++)
        for (int n = 0; n < order; n++) {
            const complex root = root_of_unity(n, order);
            const long double angle = -2 * M_PIl * n / order;
            /* The angle and the series' last steps each round once, on numbers below 1. */
            cr_assert(hypotl(root.x - cosl(angle), root.y - sinl(angle)) <= 2 * EPSILON,
                      "root %d of %d", n, order);
        }
}

template <int CHOICE = 0>
static void expect_butterflies()
{
    constexpr int RADIX = RADICES[CHOICE];
    for (int n = 0; n < RADIX; n++) {
        complex value[RADIX] = {};
        value[n] = {3, 4};
        butterfly(value);
        for (int k = 0; k < RADIX; k++) {
            const complex error =
                minus(value[k], times({3, 4}, root_of_unity(n * k % RADIX, RADIX)));
            /* Each side has at most two products, of size 5, and each is good to 1.5 eps. */
            cr_expect(std::hypot(error.x, error.y) <= 30 * EPSILON, "radix %d, from %d to %d",
                      RADIX, n, k);
        }
    }
    if constexpr (CHOICE + 1 < RADIX_COUNT)
        expect_butterflies<CHOICE + 1>();
}

PRECISION_TEST(device_arithmetic, butterflies_are_fourier_transforms)
{
    expect_butterflies();
}

PRECISION_TEST(device_arithmetic, passes_cover_every_side_with_small_factors)
{
    for (int length = 1; length <= 512; length++) {
        int rest = length;
        for (const int prime : {2, 3, 5, 7})
            while (rest % prime == 0)
                rest /= prime;
        Passes passes;
        const bool planned = plan_passes(length, length, &passes);
        cr_assert(planned == (rest == 1), "length %d", length);
        bool taken[512] = {};
        for (int n = 0; planned && n < length; n++) {
            const int place = axis_entry(passes, n, length).place;
            cr_assert(place < length && !taken[place], "frequency %d of %d", n, length);
            taken[place] = true;
        }
    }
}

#if FC_SINGLE_BUILD
PRECISION_TEST(device_arithmetic, fitted_erfc_holds_to_rounding)
{
    for (int n = 0; n <= 1000; n++) {
        const double x = 0.01 * n;
        const double fitted = exp(-x * x) * scaled_erfc((float)(1 / (1 + ERFC_STRETCH * x)));
        /* The fit's own error and the rounding of t and of seven terms. */
        cr_expect(fabs(fitted - erfc(x)) <= 3 * EPSILON * erfc(x) + 2e-12, "at %g: off by %.2e", x,
                  fitted - erfc(x));
    }
}

PRECISION_TEST(device_arithmetic, fitted_law_holds_to_rounding_or_says_not)
{
    for (int n = 1; n <= 600; n++) {
        const double alpha = 0.01 * n;
        FittedLaw law = {};
        if (!fit_law(gaussian_smooth_push, alpha, &law)) {
            cr_expect(alpha > 3.2, "no fit for alpha cutoff = %g", alpha);
            continue;
        }
        double worst = 0;
        for (int m = 1; m <= 1000; m++) {
            const double r = 0.001 * m, r2 = r * r;
            const double smooth = polynomial<FittedLaw::P_TERMS>(law.p, r2) /
                                  polynomial<FittedLaw::Q_TERMS>(law.q, r2);
            const double error = fabs(1 - r2 * r * smooth - r2 * r * screened_pair(alpha, r2).push);
            worst = error <= worst ? worst : error;
        }
        /* The fit checks itself at fewer points, between which the error may rise a little. */
        cr_expect(worst <= 1.05 * FIT_LIMIT, "alpha cutoff = %g: off by %.2e", alpha, worst);
    }
}
#else
PRECISION_TEST(device_arithmetic, excluded_pair_series_meets_the_closed_form)
{
    const double alpha = 0.8;
    for (const long double r : {0.2L, 0.62L, 0.63L, 3.0L}) {
        const Pair<double> pair = excluded_pair(alpha, (double)(r * r));
        const long double energy = -erfl(alpha * r) / r;
        const long double push =
            (energy + 2 * alpha / sqrtl(acosl(-1)) * expl(-alpha * r * alpha * r)) / (r * r);
        /* Where the closed form takes over it cancels to a sixth, and so loses three bits. */
        cr_expect(fabsl(pair.energy / energy - 1) <= 4 * EPSILON, "energy at %Lg", r);
        cr_expect(fabsl(pair.push / push - 1) <= 32 * EPSILON, "force at %Lg", r);
    }
    cr_expect(excluded_pair(alpha, 0).energy == -M_2_SQRTPI * alpha);
}
#endif
