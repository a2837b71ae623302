/* Energies and virials, which can be wrong while the forces are right. */
#include "tests/methods/variants.h"

/* r_a += strain r_b, for the cell and the particles. */
static double strained_energy(const fc_system *system, const fc_params *params, int a, int b,
                              double strain)
{
    fc_system *copy = test_copy(system);
    for (int v = 0; v < 3; v++)
        copy->box.cell[v][a] += strain * copy->box.cell[v][b];
    for (size_t i = 0; i < copy->count; i++)
        copy->positions[i][a] += strain * copy->positions[i][b];
    return *textbook_ewald(copy, params).energy;
}

static void expect_strain_derivatives(const variant *v, const fc_system *system,
                                      const fc_params *params, const char *what)
{
    /* Fourth-order differences: step^4 = 1e-12 and rounding / step = 1e-11, with room for factors.
     */
    const double step = 1e-3, difference_error = 1e-9;
    const test_result result = expect_textbook_result(v, system, params, what);
    const double limit =
        variant_limits(&result, difference_error + fine_error(v) + v->rounding).virial;
    for (int a = 0; a < 3; a++)
        for (int b = 0; b < 3; b++) {
            const double near = strained_energy(system, params, a, b, step) -
                                strained_energy(system, params, a, b, -step);
            const double far = strained_energy(system, params, a, b, 2 * step) -
                               strained_energy(system, params, a, b, -2 * step);
            expect_near(result.virial[3 * a + b], -(8 * near - far) / (12 * step), limit,
                        test_text("%s, %s, W_%c%c", v->name, what, 'x' + a, 'x' + b));
        }
}

METHOD_TEST(EWALD | P3M, energy, the_virial_is_the_derivative_by_strain)
{
    static const double directions[][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}};
    const fc_box cube = fc_box_orthorhombic(10, 10, 10);
    for (size_t i = 0; i < sizeof directions / sizeof *directions; i++) {
        const double *d = directions[i];
        const fc_system *pair = test_charges(
            cube, 2, (const double[][4]){{2, 3, 4, 1}, {2 + d[0], 3 + d[1], 4 + d[2], -1}});
        expect_strain_derivatives(v, pair, fine_params(v, &cube, ""),
                                  test_text("pair along (%g, %g, %g)", d[0], d[1], d[2]));
    }

    const fc_system *charged = test_random_charges(test_sheared_box(), 7, 9);
    const fc_params *params = fine_params(v, &charged->box, "");
    expect_strain_derivatives(v, charged, test_params(params, v->is_p3m ? "mesh=32,50,64" : ""),
                              "sheared");
    if (v->is_p3m)
        expect_strain_derivatives(v, charged, test_params(params, "mesh=33,49,63"), "odd mesh");
}

METHOD_TEST(EWALD | P3M, energy, shares_terms_and_parts_add_up)
{
    /* The first two are neighbours across the boundary. */
    const fc_system *system =
        test_charges(fc_box_orthorhombic(10, 10, 10), 3,
                     (const double[][4]){{0.25, 5, 5, 1}, {9.5, 5.5, 5, -2}, {3, 4, 6.5, 0.5}});
    const fc_params *params = fine_params(v, &system->box, "");
    const test_result total = expect_textbook_result(v, system, params, "total");
    const test_result real =
        expect_textbook_result(v, system, test_params(params, "part=real"), "real");
    const test_result reciprocal =
        expect_textbook_result(v, system, test_params(params, "part=reciprocal"), "reciprocal");
    const test_result both = test_add_scaled(&real, 1, &reciprocal);
    expect_equal_results(v, &both, &total, "real plus reciprocal");

    double shares = 0, terms = 0;
    for (size_t i = 0; i < total.rows; i++)
        shares += total.energies[i];
    for (int t = 0; t < total.term_count; t++)
        terms += total.terms[t];
    const double limit = variant_limits(&total, v->rounding).energy;
    expect_near(shares, *total.energy, limit, variant_label(v, "sum of the shares"));
    expect_near(terms, *total.energy, limit, variant_label(v, "sum of the terms"));
}

/* One charge in a cube of side 10, converged but for a mesh of spacing 10 / 32 at order 5. */
static test_result lone_charge(const variant *v, double alpha, int padding)
{
    const fc_system *system =
        test_charges(fc_box_orthorhombic(10, 10, 10), 1, (const double[][4]){{1.5, 2.25, 6, 1}});
    fc_params *params = fine_params(v, &system->box, test_text("alpha=%g", alpha));
    if (padding > 1)
        fc_params_set(params, "slab", padding);
    if (v->is_p3m)
        params = test_params(params, test_text("order=5 mesh=32,32,%d", 32 * padding));
    return evaluate_beside_twin(v, system, params, "lone charge");
}

/* The constants are Madelung's for a cubic and a square lattice in a background. Ewald's limits are
 * set by their digits and by the finite padding, those of P3M by this mesh's self-energy error. */
METHOD_TEST(EWALD | P3M, energy, a_lone_charge_has_the_madelung_energy)
{
    const double cubic = -2.837297479 / 20, square = -3.90026492 / 20;
    for (int i = 0; i < 2; i++) {
        const test_result bulk = lone_charge(v, i ? 1 : 0.8, 1);
        const double rounding = variant_limits(&bulk, v->rounding).energy;
        expect_near(*bulk.energy, cubic, (v->is_p3m ? 2e-4 : 1e-9) * -cubic + rounding,
                    variant_label(v, "energy"));
        expect_near(bulk.virial[0] + bulk.virial[4] + bulk.virial[8], cubic,
                    (v->is_p3m ? 1e-3 : 1e-9) * -cubic + rounding, variant_label(v, "trace"));
    }

    const test_result threefold = lone_charge(v, 0.8, 3), fivefold = lone_charge(v, 0.8, 5);
    const double rounding = variant_limits(&fivefold, v->rounding).energy;
    const double limit = (v->is_p3m ? 3e-5 : 1e-7) * -square + rounding;
    expect_near(*threefold.energy, square, limit, variant_label(v, "slab 3"));
    expect_near(*fivefold.energy, square, limit, variant_label(v, "slab 5"));
    expect_near(*threefold.energy, *fivefold.energy, 1e-7 * -square + rounding,
                variant_label(v, "slab 3 against 5"));
}

METHOD_TEST(EWALD | P3M, energy, a_charged_slab_has_all_its_terms)
{
    const fc_box box = {
        .origin = {1, -2, -3}, .cell = {{6, 0, 0}, {2, 7, 0}, {0, 0, 5}}, .periodic = {1, 1, 0}};
    fc_system *system = test_random_charges(box, 31, 10);
    /* z is not wrapped, so these two lie outside the slab. */
    system->positions[0][2] = -3.5;
    system->positions[1][2] = 2.75;
    const fc_params *params = fine_params(v, &box, "slab=3 prefactor=2.5");
    expect_textbook_result(v, system, params, "pbc T T F");
    system->box.periodic[2] = 1;
    expect_textbook_result(v, system, params, "pbc T T T");
}
