/* The splittings' arithmetic, on the host: these need no GPU. */
#include <initializer_list>

#include "gpu/coulomb/splitting.cuh"
#include "tests/gpu/cuda_test.cuh"

/* The cutoff is 1. */
static Splitting splitting_with(fc_splitting_kind kind, double alpha)
{
    fc_coulomb_params params = {};
    params.splitting = kind;
    fc_coulomb_params_screen(&params, alpha, 1);
    return splitting_of(params);
}

/* Calls check(form, scales, name) for each kind, over the range of the prolate's bandwidths. */
template <typename Check>
static void for_each_splitting(Check check)
{
    for (int kind = 0; kind < FC_SPLITTINGS; kind++)
        for (const double bandwidth : {1.0, 4.0, 10.8, 17.0, 27.0, FC_MAX_BANDWIDTH}) {
            const double alpha = fc_prolate_screening(bandwidth);
            const Splitting splitting = splitting_with((fc_splitting_kind)kind, alpha);
            char name[40];
            (void)snprintf(name, sizeof name, "kind %d, alpha %.2f", kind, alpha);
            with_form(splitting, [&](const auto &form) { check(form, splitting.scales, name); });
        }
}

#if FC_SINGLE_BUILD
PRECISION_TEST(device_splittings, fitted_erfc_holds_to_rounding)
{
    for (int n = 0; n <= 1000; n++) {
        const double x = 0.01 * n;
        const double fitted = exp(-x * x) * scaled_erfc((float)(1 / (1 + ERFC_STRETCH * x)));
        /* The fit's own error and the rounding of t and of seven terms. */
        cr_expect(fabs(fitted - erfc(x)) <= 3 * EPSILON * erfc(x) + 2e-12, "at %g: off by %.2e", x,
                  fitted - erfc(x));
    }
}

static void expect_fit(fc_splitting_kind kind, double alpha, double must_hold_up_to)
{
    const Splitting splitting = splitting_with(kind, alpha);
    FittedLaw law = {};
    if (!fit_law(splitting, &law)) {
        cr_expect(alpha > must_hold_up_to, "kind %d: no fit for alpha cutoff = %g", kind, alpha);
        return;
    }
    double worst = 0;
    const auto note = [&](double error) { worst = fabs(error) <= worst ? worst : fabs(error); };
    for (int m = 1; m <= 1000; m++) {
        const double r = 0.001 * m, r2 = r * r;
        const double q = polynomial(law.q, FittedLaw::Q_TERMS, r2);
        const Pair<double> pair =
            with_form(splitting, [&](const auto &form) { return screened_pair(form, r2); });
        note(1 - r2 * r * (polynomial(law.p, FittedLaw::P_TERMS, r2) / q + pair.push));
        if (fits_energy(splitting))
            note(1 - r * (polynomial(law.e, FittedLaw::E_TERMS, r2) / q + pair.energy));
    }
    /* The fit checks itself at fewer points, between which the error may rise a little. */
    cr_expect(worst <= 1.05 * FIT_LIMIT, "kind %d, alpha cutoff = %g: off by %.2e", kind, alpha,
              worst);
}

PRECISION_TEST(device_splittings, fitted_law_holds_to_rounding_or_says_not)
{
    for (int n = 1; n <= 600; n++)
        expect_fit(FC_SPLITTING_GAUSSIAN, 0.01 * n, 3.2);
    for (int n = 10; n <= 400; n++)
        expect_fit(FC_SPLITTING_PROLATE, fc_prolate_screening(0.1 * n), fc_prolate_screening(16));
}

/* An exponent of up to 20 is rounded with about ten other operations. Where a pair has under a
 * thousandth of the bare force, the limit stays at that of a thousandth. A prolate's energy ends at
 * 0 with a slope, so there the two roundings of r decide. The excluded pair is measured against the
 * largest that it gets. */
PRECISION_TEST(device_splittings, floats_keep_their_digits)
{
    for_each_splitting([](const auto &form, const Scales &, const char *name) {
        const Pair<double> most = excluded_pair(form, 0.0);
        for (int n = 1; n < 500; n++) {
            const float r2 = (float)pow(0.002 * n, 2);
            const Pair<double> bare = bare_pair(typename FC_FORM_OF(form)::Bare(), (double)r2);
            const auto near = [](double rounded, double exact, double floor) {
                return fabs(rounded - exact) <= 20 * EPSILON * (fabs(exact) + fabs(floor));
            };
            const Pair<double> screened = screened_pair(form, (double)r2);
            cr_assert(near(screened_pair(form, r2).push, screened.push, 1e-3 * bare.push) &&
                          near(screened_pair(form, r2).energy, screened.energy,
                               1e-3 * bare.energy + screened.push * r2 / 10),
                      "%s: screened at r^2 = %g", name, r2);
            const Pair<double> excluded = excluded_pair(form, (double)r2);
            cr_assert(near(excluded_pair(form, r2).push, excluded.push, most.push / 20) &&
                          near(excluded_pair(form, r2).energy, excluded.energy, most.energy / 20),
                      "%s: excluded at r^2 = %g", name, r2);
        }
    });
}
#else
/* The mean over [0, end], by a Gauss rule on each of 16 panels. */
template <typename Function>
static long double mean_of(double end, Function function)
{
    constexpr int PANELS = 16, POINTS = 24;
    long double sum = 0;
    for (int n = 0; n < POINTS; n++) {
        const GaussPoint point = gauss_point(n, POINTS);
        for (int panel = 0; panel < PANELS; panel++)
            sum += point.weight * function(end * (panel + 0.5 + point.t) / PANELS);
    }
    return sum / PANELS;
}

PRECISION_TEST(device_splittings, prolate_function_is_its_own_transform)
{
    for (const double c : {1.0, 5.0, 12.4, 25.0, FC_MAX_BANDWIDTH}) {
        const ProlateFunction psi = prolate_function(c);
        for (const double x : {0.0, 0.2, 0.55, 0.9, 1.0}) {
            const long double transform =
                2 * mean_of(1, [&](double t) { return prolate_at(psi, t) * cosl(c * x * t); });
            /* The rule's points and weights are doubles. */
            cr_expect(fabsl(transform - psi.lambda * prolate_at(psi, x)) <= 4 * EPSILON,
                      "bandwidth %g at %g", c, x);
        }
    }
}

/* The radii lie on both sides of each change from a series to a closed form. Rounding is relative
 * to the larger of the bare law and the smooth part's peak. */
PRECISION_TEST(device_splittings, the_two_parts_add_up_to_the_bare_law)
{
    for_each_splitting([](const auto &form, const Scales &, const char *name) {
        const Pair<double> most = excluded_pair(form, 0.0);
        for (int n = 5; n < 100; n++) {
            const double r2 = 1e-4 * n * n;
            const Pair<double> bare = bare_pair(typename FC_FORM_OF(form)::Bare(), r2);
            const Pair<double> sum =
                plus_scaled(screened_pair(form, r2), -1.0, excluded_pair(form, r2));
            cr_assert(fabs(sum.energy - bare.energy) <=
                              16 * EPSILON * (fabs(bare.energy) + fabs(most.energy)) &&
                          fabs(sum.push - bare.push) <=
                              16 * EPSILON * (fabs(bare.push) + fabs(most.push)),
                      "%s at r^2 = %g", name, r2);
        }
    });
}

/* Central differences with a step of 1e-6 err by 1e-10 of the peak, from rounding. */
PRECISION_TEST(device_splittings, push_and_strain_are_derivatives)
{
    for_each_splitting([](const auto &form, const Scales &, const char *name) {
        constexpr double STEP = 1e-6;
        for (const double s : {0.01, 0.2, 0.5, 0.9, 1.5}) {
            const double push =
                (excluded_pair(form, s - STEP).energy - excluded_pair(form, s + STEP).energy) /
                STEP;
            cr_expect(fabs(push - excluded_pair(form, s).push) <=
                          1e-8 * fabs(excluded_pair(form, 0.0).push),
                      "%s: push at %g", name, s);
            const double fall = (wave_shape(form, s - STEP) - wave_shape(form, s + STEP)) / STEP;
            cr_expect(fabs(fall - (wave_strain(form, s) - 2 / s) * wave_shape(form, s)) <= 1e-8,
                      "%s: strain at %g", name, s);
        }
    });
}

/* phi(k) is the bare law's transform less the screened part's. For 1 / r that gives
 * phi = (4 pi / k^2) (1 - k integral of r screened(r) sin(k r)), whose limit is the zero wave. */
PRECISION_TEST(device_splittings, prolate_waves_are_the_transform_of_its_smooth_part)
{
    for (const double alpha : {0.8, 2.3, 4.4}) {
        const Splitting splitting = splitting_with(FC_SPLITTING_PROLATE, alpha);
        const Prolate &form = splitting.forms.prolate;
        const Scales &scales = splitting.scales;
        const auto screened = [&](double r) { return r * screened_pair(form, r * r).energy; };
        for (const double share : {0.05, 0.5, 0.99}) {
            const double k = share * scales.unit;
            const long double rest =
                k * mean_of(1, [&](double r) { return screened(r) * sin(k * r); });
            cr_expect(fabsl(1 - rest - wave_shape(form, share * share)) <= 1e-14, "alpha %g",
                      alpha);
        }
        cr_expect(fabsl(4 * M_PI * mean_of(1, [&](double r) { return r * screened(r); }) +
                        scales.zero_wave) <= 1e-14,
                  "alpha %g", alpha);
        cr_expect(fabs(2 * scales.self - excluded_pair(form, 0.0).energy) <= 1e-14, "alpha %g",
                  alpha);
    }
}

/* The smooth part is the integral of k^2 phi sin(k r) / (k r) over 2 pi^2. */
PRECISION_TEST(device_splittings, gaussian_waves_transform_back_to_the_smooth_part)
{
    for (const fc_splitting_kind kind : {FC_SPLITTING_GAUSSIAN, FC_SPLITTING_DISPERSION}) {
        const Splitting splitting = splitting_with(kind, 2.5);
        const Scales &scales = splitting.scales;
        with_form(splitting, [&](const auto &form) {
            const double end = sqrt(wave_reach2(form, 0, 40));
            for (const double r : {1e-9, 0.3, 1.1}) {
                const long double mean = mean_of(end, [&](double k) {
                    return wave_shape(form, k * k) * sin(k * scales.unit * r) /
                           (k * scales.unit * r);
                });
                const long double smooth =
                    scales.amplitude * pow(scales.unit, 3) * end * mean / (2 * M_PI * M_PI);
                cr_expect(fabsl(smooth + excluded_pair(form, r * r).energy) <=
                              1e-14 * fabs(scales.self),
                          "kind %d at %g", kind, r);
            }
            cr_expect(fabs(excluded_pair(form, 0.0).energy / scales.self - 2) <= 8 * EPSILON);
        });
    }
}
#endif
