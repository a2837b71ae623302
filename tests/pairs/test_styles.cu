/* The GPU's pair styles, run on the host against closed forms and GSL: these need no GPU. */
#include <gsl/gsl_sf_bessel.h>
#include <gsl/gsl_spline.h>

#include "gpu/pairs/styles.cuh"
#include "tests/gpu/cuda_test.cuh"

constexpr double SIGMA = 0.75, RADIUS = 1.5;

static StyleTerm smooth_term(fc_pair_style style, int dimensions)
{
    return style_term_of({{0, 0}, style, 1, SIGMA, RADIUS, 0, nullptr, nullptr}, dimensions,
                         nullptr);
}

/* u(k) as docs/pairs.md writes it. */
static double defined_kernel(fc_pair_style style, double k)
{
    const double g = exp(-k * k * SIGMA * SIGMA / 2);
    const double ball = 4 * M_PI * RADIUS * RADIUS * gsl_sf_bessel_j1(k * RADIUS) / k;
    if (style == FC_STYLE_CHARGES)
        return 4 * M_PI * g * g / (k * k);
    if (style == FC_STYLE_GAUSSIAN)
        return g;
    return g * pow(ball, style == FC_STYLE_ERF ? 2 : 1);
}

PRECISION_TEST(style_arithmetic, shapes_and_slopes_are_the_defined_ones)
{
    for (const fc_pair_style style :
         {FC_STYLE_GAUSSIAN, FC_STYLE_GAUSSIAN_ERF, FC_STYLE_ERF, FC_STYLE_CHARGES}) {
        const StyleTerm term = smooth_term(style, 3);
        /* On both sides of k R = 1, where the ball turns from its series to its closed form. */
        for (const double k : {1e-3, 0.3, 0.66, 0.67, 2.0, 5.5}) {
            const Shape<real> shape = smooth_shape<real>(term, k * k);
            const double size = fmax(fabs(defined_kernel(style, k)), term.unit);
            /* At k R = 1 the closed form cancels threefold; some ten operations round. */
            cr_expect(fabs(term.unit * shape.value - defined_kernel(style, k)) <=
                          32 * EPSILON * size,
                      "%s at k = %g", fc_pair_styles[style], k);
            /* A central difference over 1e-5 of k is good to 1e-9. */
            const double slope =
                (defined_kernel(style, k * (1 + 1e-5)) - defined_kernel(style, k * (1 - 1e-5))) /
                2e-5;
            cr_expect(fabs(term.unit * shape.log_slope - slope) <= (1e-9 + 100 * EPSILON) * size,
                      "slope of %s at k = %g", fc_pair_styles[style], k);
        }
    }
}

/* The limit allows for 500 terms of a quadrature, each rounded in double. */
PRECISION_TEST(style_arithmetic, a_smoothed_ball_holds_its_share_of_the_gaussian)
{
    const double x = RADIUS / SIGMA;
    const double inside = erf(x / M_SQRT2) - sqrt(2 / M_PI) * x * exp(-x * x / 2);
    cr_expect(fabs(smooth_term(FC_STYLE_GAUSSIAN_ERF, 3).unit_origin - inside) <= 1e-13);
}

PRECISION_TEST(style_arithmetic, a_table_is_the_natural_spline_and_ends_at_its_last_point)
{
    constexpr int POINTS = 6;
    double k[POINTS] = {0, 0.25, 1, 1.125, 3, 4}, u[POINTS] = {3, 2.5, -1, -0.5, 0.25, 0.125};
    Knot knots[POINTS];
    const StyleTerm term = style_term_of({{0, 0}, FC_STYLE_TABLE, 1, 0, 0, POINTS, k, u}, 3, knots);
    gsl_spline *spline = gsl_spline_alloc(gsl_interp_cspline, POINTS);
    gsl_spline_init(spline, k, u, POINTS);
    /* Both are in double, on values of a few units and slopes of some tens. */
    for (const double at : {0.0, 0.1, 0.25, 1.06, 2.0, 3.99}) {
        const Shape<double> shape = table_shape(term, at * at);
        cr_expect(fabs(term.unit * shape.value - gsl_spline_eval(spline, at, nullptr)) <= 1e-14);
        cr_expect(fabs(term.unit * shape.log_slope -
                       at * gsl_spline_eval_deriv(spline, at, nullptr)) <= 1e-13);
    }
    gsl_spline_free(spline);
    cr_expect(table_shape(term, 16).value == 0);
}
