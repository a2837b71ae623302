/* Virtual sites: their places by hand, and their spreading by virtual work. */
#include <criterion/criterion.h>
#include <string.h>

#include "core/box.h"
#include "core/random.h"
#include "core/vec3.h"
#include "runner/base/cleanup.h"

enum { SITE = 4, COUNT = 6 };

static const double SIDE = 10;

typedef struct example {
    fc_virtual_site site;
    fc_site_parent parents[4];
    double offset[3]; /* worked out by hand */
} example;

#define PLAIN {{.particle = 0}, {.particle = 1}, {.particle = 2}, {.particle = 3}}

/* r_ij = (2, 0, 0), r_ik = (2, 3, 0) and r_il = (2, 0, 4). */
static const example EXAMPLES[] = {
    {{SITE, FC_SITE_AVERAGE, .parent_count = 1}, {{0, {1}}}, {0, 0, 0}},
    {{SITE, FC_SITE_AVERAGE, .parent_count = 4},
     {{0, {0.4}}, {1, {0.1}}, {2, {0.2}}, {3, {0.3}}},
     {1.2, 0.6, 1.2}},
    {{SITE, FC_SITE_2FD, -0.5, .parent_count = 2}, PLAIN, {-0.5, 0, 0}},
    {{SITE, FC_SITE_3FD, 0.5, 1, .parent_count = 3}, PLAIN, {0.8, 0.6, 0}},
    {{SITE, FC_SITE_3FAD, 0.3, 0.7, .parent_count = 3}, PLAIN, {0.3, 0.7, 0}},
    {{SITE, FC_SITE_3OUT, 0.1, 0.2, -0.1, .parent_count = 3}, PLAIN, {0.6, 0.6, -0.6}},
    {{SITE, FC_SITE_4FD, 1.0 / 3, 0.5, 3, .parent_count = 4}, PLAIN, {2, 1, 2}},
    /* (2, 6, 0) x (-1, 0, 2) = (12, -4, 6), of length 14 */
    {{SITE, FC_SITE_4FDN, 2, 0.5, 0.7, .parent_count = 4}, PLAIN, {0.6, -0.2, 0.3}},
    /* ex, ey and ez are y, -x and z */
    {{SITE, FC_SITE_LOCAL, 0.1, 0.2, 0.3, .parent_count = 3},
     {{0, {0.5, 0, 1}}, {1, {0.5, -1, -1}}, {2, {0, 1, 0}}},
     {0.8, 0.1, 0.3}},
};

enum { EXAMPLE_COUNT = sizeof EXAMPLES / sizeof *EXAMPLES };

/* The parents straddle three faces. The last particle is a site that is built on the first one. */
static fc_system molecule(const example *e)
{
    static const double ATOMS[4][3] = {{9, 8, 7}, {1, 8, 7}, {1, 1, 7}, {1, 8, 1}};
    fc_system system = {.box = fc_box_orthorhombic(SIDE, SIDE, SIDE)};
    cr_assert_eq(fc_system_alloc(&system, COUNT, 0, NULL), FC_OK);
    memcpy(system.positions, ATOMS, sizeof ATOMS);
    const fc_virtual_site on_site = {SITE + 1, FC_SITE_2FD, 0.4, .parent_count = 2};
    const fc_site_parent its_parents[] = {{.particle = SITE}, {.particle = 2}};
    cr_assert_eq(fc_sites_add(&system, on_site, its_parents, NULL), FC_OK);
    cr_assert_eq(fc_sites_add(&system, e->site, e->parents, NULL), FC_OK);
    cr_assert_eq(fc_sites_settle(&system, NULL), FC_OK);
    return system;
}

Test(sites, each_kind_lies_where_its_formula_says)
{
    for (const example *e = EXAMPLES; e < EXAMPLES + EXAMPLE_COUNT; e++) {
        fc_auto_system system = molecule(e);
        for (int a = 0; a < 3; a++) /* a few roundings of numbers near 10 */
            cr_expect_float_eq(system.positions[SITE][a], system.positions[0][a] + e->offset[a],
                               1e-14, "example %td", e - EXAMPLES);
    }
}

/* The work of fixed forces on all particles, once the atoms have moved by `step` along `path`. */
static double work(const fc_system *system, double (*forces)[3], double (*path)[3], double step)
{
    fc_auto_system moved = {0};
    cr_assert_eq(fc_system_copy(system, COUNT, &moved, NULL), FC_OK);
    for (int i = 0; i < SITE; i++)
        fc_add_scaled(moved.positions[i], step, path[i], moved.positions[i]);
    fc_sites_place(&moved);
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += fc_dot(forces[i], moved.positions[i]);
    return sum;
}

/* Central differences err by step^2, and by 1e-14 / step in rounding. */
static double power(const fc_system *system, double (*forces)[3], double (*path)[3])
{
    return (work(system, forces, path, 1e-5) - work(system, forces, path, -1e-5)) / 2e-5;
}

static void draw(double (*vectors)[3], uint64_t seed)
{
    for (uint64_t n = 0; n < 3 * (uint64_t)COUNT; n++)
        vectors[n / 3][n % 3] = fc_random_at(100 * seed + n) - 0.5;
}

Test(sites, spread_forces_do_the_same_work_and_give_the_atoms_virial)
{
    for (const example *e = EXAMPLES; e < EXAMPLES + EXAMPLE_COUNT; e++) {
        fc_auto_system system = molecule(e);
        double forces[COUNT][3], spread[COUNT][3], path[COUNT][3], virial[9] = {0};
        draw(forces, 1);
        draw(path, 2);
        memcpy(spread, forces, sizeof forces);
        fc_sites_spread(&system, spread, virial);
        double spread_power = 0, change = 0;
        for (int i = 0; i < COUNT; i++) {
            spread_power += fc_dot(spread[i], path[i]);
            const double x = remainder(system.positions[i][0] - system.positions[0][0], SIDE);
            change += x * (spread[i][1] - forces[i][1]);
        }
        cr_expect_float_eq(spread_power, power(&system, forces, path), 1e-8, "example %td",
                           e - EXAMPLES);
        cr_expect_float_eq(virial[1], change, 1e-13, "example %td", e - EXAMPLES);
        cr_expect_eq(fc_norm(spread[SITE]) + fc_norm(spread[SITE + 1]), 0);
    }
}

Test(sites, copies_of_a_split_molecule_take_their_nearest_parents)
{
    fc_auto_system system = molecule(&EXAMPLES[7]), tiled = {0}, placed = {0};
    cr_assert_eq(fc_system_replicate(&system, (const int[3]){2, 3, 1}, &tiled, NULL), FC_OK);
    cr_assert_eq(tiled.sites.count, 12);
    cr_assert_eq(fc_system_copy(&tiled, tiled.count, &placed, NULL), FC_OK);
    fc_sites_place(&placed);
    for (size_t i = 0; i < tiled.count; i++)
        for (int a = 0; a < 3; a++)
            cr_expect_float_eq(
                remainder(placed.positions[i][a] - tiled.positions[i][a], tiled.box.cell[a][a]), 0,
                1e-13);
}

Test(sites, a_selection_keeps_the_sites_whose_parents_it_has)
{
    fc_auto_system system = molecule(&EXAMPLES[2]), some = {0};
    cr_assert_eq(fc_system_select(&system, (const int32_t[]){5, 4, 1, 0}, 4, &some, NULL), FC_OK);
    cr_assert_eq(some.sites.count, 1);
    cr_expect_eq(some.sites.list->particle, 1);
    cr_expect(some.sites.parents[0].particle == 3 && some.sites.parents[1].particle == 2);
}

Test(sites, an_implicit_site_moves_once_and_returns)
{
    fc_auto_system system = molecule(&EXAMPLES[0]);
    fc_sites_free(&system.sites);
    const fc_site_parent parents[] = {{0, {0.8}}, {1, {0.1}}, {2, {0.1}}};
    cr_assert_eq(fc_sites_add(&system, (fc_virtual_site){.parent_count = 3}, parents, NULL), FC_OK);
    cr_assert_eq(fc_sites_settle(&system, NULL), FC_OK);
    fc_sites_place(&system);
    cr_expect_float_eq(system.positions[0][0], 9.4, 1e-14);
    double forces[COUNT][3] = {{1}, {2}};
    fc_sites_spread(&system, forces, NULL);
    cr_expect_float_eq(forces[0][0], 0.8, 1e-15);
    cr_expect_float_eq(forces[1][0], 2.1, 1e-15);
    fc_sites_return_to_atoms(&system);
    cr_expect_float_eq(system.positions[0][0], 9, 1e-14);
}

Test(sites, bad_sites_are_refused)
{
    fc_auto_system system = molecule(&EXAMPLES[2]);
    fc_error err;
    const fc_virtual_site first = {.parent_count = 2};
    cr_expect(fc_sites_add(&system, first, (fc_site_parent[]){{1, {0.5}}, {2, {0.6}}}, &err) &&
              strstr(err.message, "add up to 1.1"));
    cr_expect(fc_sites_add(&system, first, (fc_site_parent[]){{1, {0.5}}, {6, {0.5}}}, &err) &&
              strstr(err.message, "outside"));
    cr_assert_eq(fc_sites_add(&system, first, (fc_site_parent[]){{1, {0.5}}, {5, {0.5}}}, &err), 0);
    cr_expect(fc_sites_settle(&system, &err) && strstr(err.message, "built on each other"));
}
