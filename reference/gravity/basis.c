#include "reference/gravity/basis.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_pow_int.h>
#include <gsl/gsl_sf_gegenbauer.h>

#include "core/status.h"
#include "core/vec3.h"

fc_status fc_basis_status(int gsl_status, fc_error *err)
{
    if (gsl_status == GSL_SUCCESS)
        return FC_OK;
    return fc_fail(err, FC_ERR_INPUT, "GSL cannot evaluate the basis: %s",
                   gsl_strerror(gsl_status));
}

const fc_radial_basis *fc_radial_basis_of(fc_basis_kind kind)
{
    static const fc_radial_basis *const BASES[FC_BASES] = {
        [FC_BASIS_HERNQUIST] = &fc_hernquist_basis,
        [FC_BASIS_CLUTTON_BROCK] = &fc_clutton_brock_basis,
    };
    return BASES[kind];
}

/* P_lm = (-1)^m (2m - 1)!! sin^m(theta) C_(l-m)^(m+1/2)(cos theta), so the norm is
 * (-1)^m (2m - 1)!! sqrt((2l + 1) (l - m)! / (l + m)!), built up without its factorials. */
static void fill_harmonic_norms(int lmax, double norm[FC_DEGREES][FC_DEGREES])
{
    for (int m = 0; m <= lmax; m++) {
        norm[m][m] = m == 0 ? 1 : -norm[m - 1][m - 1] * sqrt((2.0 * m + 1) / (2 * m));
        for (int l = m + 1; l <= lmax; l++)
            norm[l][m] = norm[l - 1][m] * sqrt((2.0 * l + 1) * (l - m) / ((2 * l - 1) * (l + m)));
    }
}

fc_status fc_basis_init(fc_basis *basis, const fc_scf_params *params, fc_error *err)
{
    if (params->nmax < 0 || params->nmax > FC_SCF_MOST_N || params->lmax < 0 ||
        params->lmax > FC_SCF_MOST_L)
        return fc_fail(err, FC_ERR_INPUT, "nmax %d and lmax %d must lie in 0..%d and 0..%d",
                       params->nmax, params->lmax, FC_SCF_MOST_N, FC_SCF_MOST_L);
    basis->params = *params;
    basis->radial = fc_radial_basis_of(params->basis);
    fill_harmonic_norms(params->lmax, basis->harmonic_norm);
    int status = GSL_SUCCESS;
    for (int l = 0; l <= params->lmax && !status; l++)
        status = basis->radial->inverse_norms(l, params->nmax, basis->inverse_norm[l]);
    return fc_basis_status(status, err);
}

bool fc_basis_locate(const fc_basis *basis, const double position[3], fc_polar *place)
{
    double x[3];
    fc_add_scaled(position, -1, basis->params.center, x);
    const double r = hypot(hypot(x[0], x[1]), x[2]);
    place->s = r / basis->params.scale;
    place->map = basis->radial->map(place->s);
    for (int i = 0; i < 3; i++)
        place->direction[i] = r > 0 ? x[i] / r : 0;
    return isfinite(place->s * place->s);
}

/* -s^l b^(2l + 1), from factors that are at most 1. */
static double envelope(int l, const fc_polar *place)
{
    const double b = place->map.b;
    return -b * gsl_pow_int(place->s * b * b, l);
}

int fc_basis_radial(const fc_basis *basis, int l, const fc_polar *place, double *f)
{
    const int nmax = basis->params.nmax;
    const int status = gsl_sf_gegenpoly_array(nmax, basis->radial->alpha(l), place->map.xi, f);
    const double factor = envelope(l, place);
    for (int n = 0; n <= nmax; n++)
        f[n] *= factor;
    return status;
}

int fc_basis_harmonics(const fc_basis *basis, const double direction[3], fc_harmonics *harmonics)
{
    const int lmax = basis->params.lmax;
    int status = GSL_SUCCESS;
    for (int m = 0; m <= lmax && !status; m++) {
        harmonics->power[m] =
            m == 0 ? 1 : harmonics->power[m - 1] * (direction[0] + I * direction[1]);
        status = gsl_sf_gegenpoly_array(lmax - m, m + 0.5, direction[2], harmonics->gegenbauer[m]);
    }
    return status;
}

void fc_basis_add(const fc_basis *basis, int l, double weight, const double *radial,
                  const fc_harmonics *harmonics, double complex *sums)
{
    for (int m = 0; m <= l; m++) {
        const double q = basis->harmonic_norm[l][m] * harmonics->gegenbauer[m][l - m];
        const double complex angular = weight * q * harmonics->power[m];
        for (int n = 0; n <= basis->params.nmax; n++)
            sums[fc_basis_row(basis, n, l) + (size_t)m] += radial[n] * angular;
    }
}

void fc_basis_normalise(const fc_basis *basis, double complex *sums)
{
    for (int n = 0; n <= basis->params.nmax; n++)
        for (int l = 0; l <= basis->params.lmax; l++) {
            double complex *row = sums + fc_basis_row(basis, n, l);
            for (int m = 0; m <= l; m++)
                row[m] *= (m == 0 ? 1 : 2) * basis->inverse_norm[l][n];
        }
    fc_basis_filter(basis, sums);
}

void fc_basis_filter(const fc_basis *basis, double complex *coefficients)
{
    for (int n = 0; n <= basis->params.nmax; n++)
        for (int l = 0; l <= basis->params.lmax; l++) {
            double complex *row = coefficients + fc_basis_row(basis, n, l);
            row[0] = creal(row[0]);
            for (int m = 0; m <= basis->params.lmax; m++)
                if (!fc_scf_keeps(&basis->params, l, m))
                    row[m] = 0;
        }
}

/* For one l, the sum over n of (S - iT) C_n(xi), and its derivative in xi. */
typedef struct radial_sums {
    double complex value[FC_DEGREES], slope[FC_DEGREES]; /* by m */
} radial_sums;

/* d/dxi C_n^alpha = 2 alpha C_(n-1)^(alpha+1), and `raised` gets the latter polynomials. */
static int radial_polynomials(int nmax, double alpha, double xi, double *c, double *raised)
{
    const int status = gsl_sf_gegenpoly_array(nmax, alpha, xi, c);
    return status || nmax == 0 ? status : gsl_sf_gegenpoly_array(nmax - 1, alpha + 1, xi, raised);
}

static int sum_over_n(const fc_basis *basis, const double complex *coefficients, int l, double xi,
                      radial_sums *sums)
{
    const int nmax = basis->params.nmax;
    const double alpha = basis->radial->alpha(l);
    double c[FC_RADIAL_ORDERS], raised[FC_RADIAL_ORDERS];
    const int status = radial_polynomials(nmax, alpha, xi, c, raised);
    for (int m = 0; m <= l && !status; m++) {
        double complex value = coefficients[fc_basis_row(basis, 0, l) + (size_t)m], slope = 0;
        for (int n = 1; n <= nmax; n++) {
            const double complex coefficient = coefficients[fc_basis_row(basis, n, l) + (size_t)m];
            value += c[n] * coefficient;
            slope += raised[n - 1] * coefficient;
        }
        sums->value[m] = conj(value);
        sums->slope[m] = 2 * alpha * conj(slope);
    }
    return status;
}

/* For one l, the series without its envelope, as a polynomial in xi and the direction. */
typedef struct degree_sum {
    double value, by_xi, by_direction[3];
} degree_sum;

static degree_sum sum_over_m(const fc_basis *basis, int l, const radial_sums *radial,
                             const fc_harmonics *harmonics)
{
    degree_sum sum = {0};
    for (int m = 0; m <= l; m++) {
        const double norm = basis->harmonic_norm[l][m];
        const double q = norm * harmonics->gegenbauer[m][l - m];
        const double around = creal(radial->value[m] * harmonics->power[m]);
        sum.value += q * around;
        sum.by_xi += q * creal(radial->slope[m] * harmonics->power[m]);
        if (m > 0) {
            const double complex by_x = m * q * radial->value[m] * harmonics->power[m - 1];
            sum.by_direction[0] += creal(by_x);
            sum.by_direction[1] -= cimag(by_x);
        }
        if (m < l)
            sum.by_direction[2] +=
                norm * (2 * m + 1) * harmonics->gegenbauer[m + 1][l - m - 1] * around;
    }
    return sum;
}

/* The envelope -s^l b^(2l + 1) at one place: its value, that over s, and its slope. */
typedef struct degree_envelope {
    double height, over_s, slope;
    double xi_slope; /* the height times dxi/ds */
} degree_envelope;

static degree_envelope envelope_at(int l, const fc_polar *place)
{
    const fc_radial_map *map = &place->map;
    const double height = envelope(l, place);
    /* l = 0 never uses it. */
    const double over_s = l == 0 ? 0 : map->b * map->b * envelope(l - 1, place);
    return (degree_envelope){height, over_s,
                             l * over_s + (2 * l + 1) * map->b_slope_over_b * height,
                             height * map->xi_slope};
}

/* Derivatives by s and, divided by s, by the direction. Starts zeroed. */
typedef struct polar_gradient {
    double outward, sideways[3];
} polar_gradient;

static void add_degree(const degree_envelope *e, const degree_sum *sum, polar_gradient *g)
{
    g->outward += e->slope * sum->value;
    g->outward += e->xi_slope * sum->by_xi;
    fc_add_scaled(g->sideways, e->over_s, sum->by_direction, g->sideways);
}

/* At s = 0 the direction is zero, which leaves the uniform gradient of l = 1. */
static void to_cartesian(const polar_gradient *g, const fc_polar *place, double gradient[3])
{
    fc_add_scaled(g->sideways, g->outward - fc_dot(g->sideways, place->direction), place->direction,
                  gradient);
}

int fc_basis_sum(const fc_basis *basis, const double complex *coefficients, const fc_polar *place,
                 double *value, double gradient[3])
{
    polar_gradient total = {0};
    *value = 0;
    fc_harmonics harmonics;
    int status = fc_basis_harmonics(basis, place->direction, &harmonics);
    for (int l = 0; l <= basis->params.lmax && !status; l++) {
        radial_sums radial;
        if (!fc_scf_keeps(&basis->params, l, 0) ||
            (status = sum_over_n(basis, coefficients, l, place->map.xi, &radial)))
            continue;
        const degree_sum sum = sum_over_m(basis, l, &radial, &harmonics);
        const degree_envelope e = envelope_at(l, place);
        *value += e.height * sum.value;
        add_degree(&e, &sum, &total);
    }
    to_cartesian(&total, place, gradient);
    return status;
}

/* The angular part of a term is linear in each S and T: this gives their factors, for one l. */
static void angular_factors(const fc_basis *basis, int l, const fc_harmonics *harmonics,
                            double complex factors[FC_DEGREES][4])
{
    for (int m = 0; m <= l; m++) {
        const double norm = basis->harmonic_norm[l][m];
        const double q = norm * harmonics->gegenbauer[m][l - m];
        const double by_z =
            m < l ? norm * (2 * m + 1) * harmonics->gegenbauer[m + 1][l - m - 1] : 0;
        factors[m][0] = q * harmonics->power[m];
        factors[m][1] = m > 0 ? m * q * harmonics->power[m - 1] : 0;
        factors[m][2] = I * factors[m][1];
        factors[m][3] = by_z * harmonics->power[m];
    }
}

int fc_basis_term_gradients(const fc_basis *basis, const double complex *coefficients,
                            const fc_polar *place, fc_term_gradients gradients)
{
    fc_harmonics harmonics;
    int status = fc_basis_harmonics(basis, place->direction, &harmonics);
    for (int l = 0; l <= basis->params.lmax && !status; l++) {
        const double alpha = basis->radial->alpha(l);
        const degree_envelope e = envelope_at(l, place);
        double c[FC_RADIAL_ORDERS], raised[FC_RADIAL_ORDERS];
        double complex factors[FC_DEGREES][4];
        angular_factors(basis, l, &harmonics, factors);
        status = radial_polynomials(basis->params.nmax, alpha, place->map.xi, c, raised);
        for (int n = 0; n <= basis->params.nmax && !status; n++) {
            const double complex *row = coefficients + fc_basis_row(basis, n, l);
            double angular[4] = {0}; /* the value, and its derivatives by the direction */
            for (int m = 0; m <= (basis->params.axisymmetric ? 0 : l); m++)
                for (int k = 0; k < 4; k++)
                    angular[k] +=
                        creal(row[m]) * creal(factors[m][k]) + cimag(row[m]) * cimag(factors[m][k]);
            const degree_sum sum = {c[n] * angular[0],
                                    n > 0 ? 2 * alpha * raised[n - 1] * angular[0] : 0,
                                    {c[n] * angular[1], c[n] * angular[2], c[n] * angular[3]}};
            polar_gradient term = {0};
            add_degree(&e, &sum, &term);
            to_cartesian(&term, place, gradients[n][l]);
        }
    }
    return status;
}
