/* The direct sum's spline, and its lengths by type. */
#include "reference/quadrature.h"
#include "tests/gravity/variants.h"

/* The mass per unit of u = r / h of the cubic spline, as Monaghan and Lattanzio (1985) define it.
 */
static double shell_mass(double u)
{
    return 32 * u * u * (u < 0.5 ? 1 - 6 * u * u + 6 * u * u * u : 2 * pow(1 - u, 3));
}

/* The integral of u^power shell_mass, in two parts on which the rule is exact. */
static double shell_integral(double from, double to, int power)
{
    const double edges[] = {from, fmin(fmax(0.5, from), to), to};
    double sum = 0;
    for (int part = 0; part < 2; part++) {
        fc_node nodes[FC_PANEL_NODES];
        fc_panel_nodes(edges[part], edges[part + 1], nodes);
        for (const fc_node *u = nodes; u < nodes + FC_PANEL_NODES && u->weight > 0; u++)
            sum += u->weight * pow(u->at, power) * shell_mass(u->at);
    }
    return sum;
}

typedef struct unit_field {
    double depth, over_r;
} unit_field;

/* By Newton's theorems on shells. */
static unit_field spline_field(double r, double length)
{
    const double h = 2.8 * length, u = r < h ? r / h : 1;
    const double within = shell_integral(0, u, 0),
                 beyond = r < h ? shell_integral(u, 1, -1) / h : 0;
    return r > 0 ? (unit_field){within / r + beyond, within / (r * r * r)}
                 : (unit_field){beyond, 0};
}

static unit_field plummer_field(double r, double length)
{
    return (unit_field){1 / hypot(r, length), pow(hypot(r, length), -3)};
}

/* At the particles, or at `points` if they are given. */
static test_result pair_by_pair(const fc_system *system, const fc_system *points,
                                unit_field (*field)(double, double), const double *lengths)
{
    const fc_system *at = points ? points : system;
    const test_result sum = {.rows = at->count,
                             .forces = test_alloc(at->count, sizeof(double[3])),
                             .potential = test_alloc(at->count, sizeof(double))};
    for (size_t i = 0; i < at->count; i++)
        for (size_t j = 0; j < system->count; j++) {
            if (!points && i == j)
                continue;
            double apart[3];
            fc_add_scaled(system->positions[j], -1, at->positions[i], apart);
            const double own = points ? 0 : lengths[system->types[i]];
            const unit_field unit = field(fc_norm(apart), fmax(own, lengths[system->types[j]]));
            sum.potential[i] -= system->masses[j] * unit.depth;
            fc_add_scaled(sum.forces[i], at->masses[i] * system->masses[j] * unit.over_r, apart,
                          sum.forces[i]);
        }
    return sum;
}

GRAVITY_TEST(NBODY, nbody, the_spline_is_the_field_of_its_density_and_newtons_beyond)
{
    fc_system *source = gravity_bodies(1, (const double[][4]){{0, 0, 0, 3}});
    source->types = test_alloc(1, sizeof *source->types);
    fc_system *points = gravity_ladder(0.01, 3, 200);
    static const double SPECIAL[] = {0, 0x1p-40, 0.875, 1.75}; /* u = 1/2 and 1 */
    for (int i = 0; i < 4; i++)
        memcpy(points->positions[i], (double[3]){0, SPECIAL[i], 0}, sizeof(double[3]));
    const test_call call = gravity_at(points, TEST_WHOLE);
    const test_result result =
        gravity_compute(v, source, "softening=0.625 softening_kernel=spline", &call);
    const test_result expected = pair_by_pair(source, points, spline_field, (double[]){0.625});
    gravity_expect_rows(v, &result, &expected, v->rounding, "one mass");
    expect_near(result.potential[0], -3 / 0.625, 5 * v->rounding, "at r = 0, Plummer's potential");
}

static fc_system *halo_of_three_types(void)
{
    static const char *const NAMES[] = {"halo", "disc", "hole"};
    fc_system *system = gravity_halo(131, 3);
    system->types = calloc(system->count, sizeof *system->types);
    cr_assert(system->types);
    for (size_t i = 0; i < system->count; i++)
        assert_ok(fc_system_type(system, NAMES[i % 3], &system->types[i], &err));
    return system;
}

static fc_setup setup_by_type(const gravity_variant *v, const fc_system *system, const char *text,
                              const fc_param items[2])
{
    fc_params *params = gravity_params(v, text);
    fc_params_put(params, (fc_param){.name = "softening_by_type", .items = items, .item_count = 2});
    return test_setup(system, params, v->precision);
}

static const fc_param OWN_LENGTHS[] = {{.name = "hole", .count = 1, .number = {0}},
                                       {.name = "halo", .count = 1, .number = {0.5}}};

GRAVITY_TEST(NBODY, nbody, a_pair_takes_the_larger_length_and_a_point_that_of_the_source)
{
    static const double LENGTHS[] = {0.5, 0.125, 0};
    fc_system *system = halo_of_three_types();
    memcpy(system->positions[2], system->positions[1], sizeof(double[3])); /* one has a length */
    const fc_system *points = gravity_ladder(0.1, 3, 9);
    const test_call at_points = gravity_at(points, TEST_WHOLE);
    for (int spline = 0; spline < 2; spline++) {
        const char *text = spline ? "softening=0.125 softening_kernel=spline" : "softening=0.125";
        const fc_setup setup = setup_by_type(v, system, text, OWN_LENGTHS);
        const test_solver solver = test_solver_create(v->method, &setup);
        for (int targeted = 0; targeted < 2; targeted++) {
            const test_result result = test_compute(solver, system, targeted ? &at_points : NULL);
            const test_result expected = pair_by_pair(
                system, targeted ? points : NULL, spline ? spline_field : plummer_field, LENGTHS);
            gravity_expect_same(v, &result, &expected, v->rounding, text);
        }
        fc_solver_destroy(solver.handle);
    }
}

GRAVITY_TEST(NBODY, nbody, types_are_checked_only_where_lengths_go_by_them)
{
    fc_system *system = halo_of_three_types();
    const fc_setup setup = setup_by_type(v, system, "softening_kernel=spline", OWN_LENGTHS);
    const test_solver solver = test_solver_create(v->method, &setup);
    test_result result;
    fc_system changed = *test_copy(system);
    memcpy(changed.positions[5], changed.positions[2], sizeof(double[3]));
    expect_refusal(test_try_compute(solver, &changed, NULL, &result, &err), FC_ERR_INPUT,
                   "coincides");
    changed = *system;
    changed.types = NULL;
    expect_refusal(test_try_compute(solver, &changed, NULL, &result, &err), FC_ERR_INPUT,
                   "needs the particles' types");
    system->types[7] = 3;
    expect_refusal(test_try_compute(solver, system, NULL, &result, &err), FC_ERR_INPUT,
                   "particle 7 has a type");
    fc_solver_destroy(solver.handle);
    gravity_beside_twin(v, system, "softening=0.125");
}

GRAVITY_TEST(NBODY, nbody, a_bad_length_by_type_is_named)
{
    static const struct {
        fc_param item;
        const char *words;
    } BAD[] = {{{.name = "disk", .count = 1, .number = {1}}, "did you mean 'disc'"},
               {{.name = "disc", .count = 1, .number = {-1}}, "type disc: softening -1"},
               {{.name = "disc", .text = "wide"}, "not a number"},
               {{.name = "hole", .count = 1, .number = {1}}, "given twice"}};
    const fc_system *system = halo_of_three_types();
    for (size_t i = 0; i < sizeof BAD / sizeof *BAD; i++) {
        const fc_param items[] = {OWN_LENGTHS[0], BAD[i].item};
        const fc_setup setup = setup_by_type(v, system, "", items);
        fc_solver *solver = NULL;
        expect_refusal(fc_solver_create(v->method, &setup, &solver, &err), FC_ERR_INPUT,
                       BAD[i].words);
    }
}
