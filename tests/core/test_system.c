#include "core/box.h"
#include "core/vec3.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/systems.h"

static fc_system *four_charges(void)
{
    return test_random_charges(fc_box_orthorhombic(10, 10, 10), 4, 1);
}

Test(system, exclusions_are_listed_once_from_each_end)
{
    fc_system *system = four_charges();
    const fc_excluded_pair pairs[] = {{3, 0, 0.5}, {0, 1, 0}, {0, 3, 0.5}};
    assert_ok(fc_system_exclude(system, pairs, 3, &err));
    const int32_t start[] = {0, 2, 3, 3, 4}, partner[] = {1, 3, 0, 0};
    const double scale[] = {0, 0.5, 0, 0.5};
    cr_assert(fc_system_exclusion_entries(system) == 4);
    cr_expect(memcmp(system->exclusion_start, start, sizeof start) == 0);
    for (int e = 0; e < 4; e++)
        cr_expect(system->exclusion_partner[e] == partner[e] &&
                      system->exclusion_scale[e] == scale[e],
                  "entry %d is wrong", e);
    cr_expect(fc_system_exclusion_entries(test_head(system, 3)) == 2, "a copy kept particle 3");
}

Test(system, impossible_exclusions_are_refused)
{
    fc_system *system = four_charges();
    const fc_excluded_pair pairs[] = {{0, 4, 0}, {-1, 2, 0}, {2, 2, 0}, {0, 1, 0}, {1, 0, 0.5}};
    expect_refusal(fc_system_exclude(system, pairs, 1, &err), FC_ERR_INPUT, "(0, 4) is outside");
    expect_refusal(fc_system_exclude(system, pairs + 1, 1, &err), FC_ERR_INPUT, "(-1, 2)");
    expect_refusal(fc_system_exclude(system, pairs + 2, 1, &err), FC_ERR_INPUT, "from itself");
    expect_refusal(fc_system_exclude(system, pairs + 3, 2, &err), FC_ERR_INPUT, "two scales");
}

Test(system, copies_keep_a_molecule_whole_across_a_face)
{
    /* The second lies 0.5 before the first, written one cell vector a further on. */
    fc_system *system =
        test_charges(test_sheared_box(), 2, (const double[][4]){{0.25, 0, 0, 1}, {8.75, 0, 0, -2}});
    assert_ok(fc_system_exclude(system, &(fc_excluded_pair){0, 1, 0.5}, 1, &err));
    fc_system *tiled = test_alloc(1, sizeof *tiled);
    assert_ok(fc_system_replicate(system, (const int[3]){3, 1, 2}, tiled, &err));
    cr_assert(tiled->count == 12 && fc_system_exclusion_entries(tiled) == 12);
    const fc_lattice lattice = fc_lattice_reduced(&tiled->box);
    cr_expect(lattice.volume == 6 * 990, "volume %g", lattice.volume);
    for (size_t i = 0; i < tiled->count; i++) {
        double bond[3];
        fc_add_scaled(tiled->positions[tiled->exclusion_partner[i]], -1, tiled->positions[i], bond);
        fc_lattice_nearest_image(&lattice, bond);
        cr_expect(fc_norm(bond) == 0.5, "particle %zu is %g from its partner", i, fc_norm(bond));
        cr_expect(tiled->charges[i] == system->charges[i % 2] && tiled->exclusion_scale[i] == 0.5);
    }
}

Test(system, too_many_particles_are_refused)
{
    fc_system tiled;
    expect_refusal(
        fc_system_replicate(four_charges(), (const int[3]){65536, 65536, 1}, &tiled, &err),
        FC_ERR_INPUT, "17179869184 particles");
    fc_system_free(&tiled);
}

Test(system, types_are_numbered_as_they_first_appear)
{
    fc_system system = {0};
    int32_t first = -1, second = -1, again = -1;
    assert_ok(fc_system_type(&system, "Na", &first, &err));
    assert_ok(fc_system_type(&system, "Cl", &second, &err));
    assert_ok(fc_system_type(&system, "Na", &again, &err));
    cr_expect(first == 0 && second == 1 && again == 0 && system.type_count == 2);
    fc_system_free(&system);
}

Test(system, rounding_to_float_spares_the_box)
{
    fc_system *system =
        test_charges(fc_box_orthorhombic(0.1, 1, 1), 1, (const double[][4]){{0, 0, 0.1, 0.3}});
    fc_system_round_to_float(system);
    cr_expect(system->positions[0][2] == (double)0.1F && system->charges[0] == (double)0.3F);
    cr_expect(system->box.cell[0][0] == 0.1);
}
