/* What makes a set of functions a basis: Poisson's equation, and biorthogonality. */
#include "reference/gravity/basis.h"
#include "reference/quadrature.h"
#include "tests/gravity/variants.h"

enum { NMAX = 20, LMAX = 12 };

/* The Laplacian of a function over that function, from the published densities. */
static double laplacian_ratio(fc_basis_kind kind, int n, int l, double s)
{
    if (kind == FC_BASIS_CLUTTON_BROCK)
        return -(4 * n * (n + 2 * l + 2) + (2 * l + 1) * (2 * l + 3)) / pow(1 + s * s, 2);
    return -(n * (n + 4 * l + 3) + 2 * (l + 1) * (2 * l + 1)) / (s * pow(1 + s, 2));
}

static const fc_basis *basis_of(fc_basis_kind kind, int nmax, int lmax)
{
    fc_basis *basis = test_alloc(1, sizeof *basis);
    const fc_scf_params params = {.nmax = nmax, .lmax = lmax, .scale = 1, .basis = kind};
    assert_ok(fc_basis_init(basis, &params, &err));
    return basis;
}

static fc_polar locate(const fc_basis *basis, const double position[3])
{
    fc_polar place;
    cr_assert(fc_basis_locate(basis, position, &place));
    return place;
}

/* overlap[n][k] = int f_kl laplacian(f_nl) s^2 ds. With s = tan^2 t the integrand is smooth. */
static void integrate_overlaps(const fc_basis *basis, int l, double overlap[NMAX + 1][NMAX + 1])
{
    enum { PANELS = 64 };
    fc_node nodes[PANELS * FC_PANEL_NODES];
    for (int p = 0; p < PANELS; p++)
        fc_panel_nodes(M_PI_2 * p / PANELS, M_PI_2 * (p + 1) / PANELS,
                       nodes + (size_t)p * FC_PANEL_NODES);
    for (const fc_node *t = nodes; t < nodes + sizeof nodes / sizeof *nodes; t++) {
        const double s = pow(tan(t->at), 2), ds = t->weight * 2 * tan(t->at) * (1 + s);
        const fc_polar place = locate(basis, (const double[3]){s, 0, 0});
        double f[NMAX + 1];
        cr_assert(fc_basis_radial(basis, l, &place, f) == 0);
        for (int n = 0; n <= NMAX; n++)
            for (int k = 0; k <= NMAX; k++)
                overlap[n][k] +=
                    f[k] * laplacian_ratio(basis->params.basis, n, l, s) * f[n] * s * s * ds;
    }
}

Test(scf_bases, the_radial_functions_are_biorthogonal)
{
    for (fc_basis_kind kind = 0; kind < FC_BASES; kind++) {
        const fc_basis *basis = basis_of(kind, NMAX, LMAX);
        double worst = 0;
        for (int l = 0; l <= LMAX; l++) {
            double overlap[NMAX + 1][NMAX + 1] = {0};
            integrate_overlaps(basis, l, overlap);
            const double *inverse = basis->inverse_norm[l];
            for (int n = 0; n <= NMAX; n++)
                for (int k = 0; k <= NMAX; k++) {
                    const double miss =
                        fabs(overlap[n][k] * inverse[n] * sqrt(inverse[k] / inverse[n]) - (n == k));
                    worst = isnan(miss) || miss > worst ? miss : worst;
                }
        }
        expect_near(worst, 0, 1e-12, fc_param_basis.choices[kind]);
    }
}

/* The rule is exact for products of two harmonics. Those of different m are orthogonal in phi. */
Test(scf_bases, the_harmonics_are_orthonormal)
{
    enum { PANELS = 8 };
    const fc_basis *basis = basis_of(FC_BASIS_CLUTTON_BROCK, 0, LMAX);
    double overlap[LMAX + 1][LMAX + 1][LMAX + 1] = {0}; /* [m][l][k] */
    for (int p = 0; p < PANELS; p++) {
        fc_node nodes[FC_PANEL_NODES];
        fc_panel_nodes(2.0 * p / PANELS - 1, 2.0 * (p + 1) / PANELS - 1, nodes);
        for (const fc_node *z = nodes; z < nodes + FC_PANEL_NODES; z++) {
            fc_harmonics y;
            cr_assert(
                fc_basis_harmonics(basis, (double[3]){sqrt(1 - z->at * z->at), 0, z->at}, &y) == 0);
            for (int m = 0; m <= LMAX; m++)
                for (int l = m; l <= LMAX; l++)
                    for (int k = m; k <= l; k++)
                        overlap[m][l][k] += z->weight / 2 * pow(cabs(y.power[m]), 2) *
                                            y.gegenbauer[m][l - m] * y.gegenbauer[m][k - m];
        }
    }
    for (int m = 0; m <= LMAX; m++)
        for (int l = m; l <= LMAX; l++)
            for (int k = m; k <= l; k++)
                expect_near(overlap[m][l][k] * basis->harmonic_norm[l][m] *
                                basis->harmonic_norm[k][m],
                            l == k, 1e-12, "harmonics");
}

/* Differences of fourth order give the slope of the value, and the divergence of the gradient. With
 * up to 44 half waves over a radius they err by (44 STEP)^4 / 30 = 1e-11, and by 1e-15 / STEP from
 * rounding. Each is judged against the sizes of its three terms, where it may have a node. */
static void expect_poisson(const fc_basis *basis, const double complex *coefficients,
                           const double at[3])
{
    static const double STEP = 1e-4, SHIFTS[] = {-2, -1, 1, 2}, WEIGHTS[] = {1, -8, 8, -1};
    const fc_scf_params *last = &basis->params;
    const fc_polar place = locate(basis, at);
    double value = 0, gradient[3], slope[3] = {0}, curvature[3] = {0};
    int status = fc_basis_sum(basis, coefficients, &place, &value, gradient);
    for (int i = 0; i < 12; i++) {
        const int axis = i / 4;
        const double step = STEP * place.s, weight = WEIGHTS[i % 4] / (12 * step);
        double shifted[3] = {at[0], at[1], at[2]}, its_value = 0, its_gradient[3];
        shifted[axis] += SHIFTS[i % 4] * step;
        const fc_polar beside = locate(basis, shifted);
        status |= fc_basis_sum(basis, coefficients, &beside, &its_value, its_gradient);
        slope[axis] += weight * its_value;
        curvature[axis] += weight * its_gradient[axis];
    }
    const double laplacian = curvature[0] + curvature[1] + curvature[2];
    const double right = value * laplacian_ratio(last->basis, last->nmax, last->lmax, place.s);
    if (status || !(fabs(laplacian - right) <= 1e-8 * fc_norm(curvature)) ||
        !(gravity_distance(slope, gradient) <= 1e-8 * fc_norm(gradient)))
        cr_expect_fail("%s, n = %d, l = %d, s = %g: the Laplacian is %.12g, not %.12g, or the "
                       "slope %.12g, not %.12g",
                       fc_param_basis.choices[last->basis], last->nmax, last->lmax, place.s,
                       laplacian, right, fc_norm(gradient), fc_norm(slope));
}

Test(scf_bases, every_function_satisfies_poissons_equation)
{
    static const double POINTS[][3] = {{0.11, -0.07, 0.19}, {-0.6, 0.7, 0.4}, {3, 4, -2.5}};
    for (fc_basis_kind kind = 0; kind < FC_BASES; kind++)
        for (int n = 0; n <= NMAX; n++)
            for (int l = 0; l <= LMAX; l++) {
                const fc_basis *basis = basis_of(kind, n, l);
                double complex *coefficients =
                    test_alloc(fc_basis_size(basis), sizeof *coefficients);
                for (int m = 0; m <= l; m++) {
                    double complex *own = coefficients + fc_basis_row(basis, n, l) + m;
                    *own = m == 0 ? 1 : 0.6 + 0.8 * I;
                    for (int p = 0; p < 3; p++)
                        expect_poisson(basis, coefficients, POINTS[p]);
                    *own = 0;
                }
            }
}

Test(scf_bases, the_first_function_holds_half_of_its_mass_where_it_says)
{
    for (fc_basis_kind kind = 0; kind < FC_BASES; kind++) {
        const fc_radial_basis *radial = fc_radial_basis_of(kind);
        const double s = radial->half_mass_radius;
        const fc_radial_map map = radial->map(s);
        expect_near(-s * s * map.b * map.b_slope_over_b, 0.5, 1e-10, "ten decimals are given");
        expect_near(radial->map(radial->radius_at(1)).xi, -cos(1), 1e-15, "xi");
    }
}
