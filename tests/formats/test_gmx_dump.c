/* The text of `gmx dump`. Every expected value is worked out from the sample's own lines. */
#include "formats/topology.h"
#include "tests/formats/support.h"

static const char *chains(void)
{
    return test_read_file(sample_path("chains.gmx.txt"));
}

/* The text with another value for one of its settings. */
static const char *with(const char *text, const char *option, const char *value)
{
    return replaced(text, "inputrec:\n", test_text("inputrec:\n   %s = %s\n", option, value));
}

static const fc_frame *read_text(const char *text)
{
    return read_path(test_scratch_file("dump", text), NULL, 0);
}

static double scale_of(const fc_system *system, int32_t i, int32_t j)
{
    for (int32_t e = system->exclusion_start[i]; e < system->exclusion_start[i + 1]; e++)
        if (system->exclusion_partner[e] == j)
            return system->exclusion_scale[e];
    return 1;
}

Test(gmx_dump, blocks_are_unrolled_into_atoms)
{
    const fc_frame *frame = read_text(chains());
    const fc_system *system = &frame->system;
    cr_assert(system->count == 13 && frame->ids[0] == 1 && frame->ids[12] == 13);
    cr_expect(system->charges[7] == -0.25 && system->charges[12] == 1 && system->masses[12] == 23);
    cr_expect_str_eq(system->type_names[system->types[10]], "MW");
    cr_expect_str_eq(system->type_names[system->types[12]], "Na");
    cr_expect(system->box.cell[2][0] == 1 && system->box.cell[2][1] == 0.5 &&
              system->box.periodic[2]);
    cr_expect(system->positions[0][0] == (double)0.1F && frame->position_digits.bits == 24);
    cr_expect_str_eq(fc_frame_text(frame, "units"), "gromacs");
}

Test(gmx_dump, listed_pairs_add_to_what_the_exclusions_leave)
{
    const fc_system *system = &read_text(chains())->system;
    for (int32_t first = 0; first <= 6; first += 6) {
        cr_expect(scale_of(system, first, first + 1) == 0);
        cr_expect(scale_of(system, first + 4, first) == 0, "on the list's second line");
        cr_expect(scale_of(system, first + 1, first + 4) == 1);
        cr_expect(scale_of(system, first, first + 3) == 0.4, "fudgeQQ");
        cr_expect(scale_of(system, first + 1, first + 3) == 0.8, "listed twice");
        expect_near(scale_of(system, first, first + 2), 0.05, 1e-15, "0.5 x -0.02 / -0.2");
        expect_near(scale_of(system, first + 1, first + 2), 0.1, 1e-15, "0.01 / 0.1");
    }
    cr_expect(scale_of(system, 0, 12) == 1.4, "between molecules, and not excluded");
    cr_expect(scale_of(system, 6, 12) == 1);
    expect_unreadable(replaced(chains(), "(LJC_NB)   1   2", "(LJC_NB)   1   5"), NULL,
                      "atoms 2 and 6 has charges of its own");
}

Test(gmx_dump, sites_are_placed_by_their_parents)
{
    const fc_system *system = &read_text(chains())->system;
    cr_expect(system->sites.count == 4);
    expect_near(system->positions[4][1], 0.5 + 0.125, 1e-15, "2fd");
    expect_near(system->positions[10][0], 2 + 0.125, 1e-15, "2fd of the second chain");
    expect_near(system->positions[5][0], 0.25 * 0.25 + 0.75 * 0.5, 1e-15, "N");
    expect_unreadable(replaced(chains(), "(VSITE2FD)", "(VSITE5)"), NULL, "of the kind VSITE5,");
}

Test(gmx_dump, the_settings_are_the_runs)
{
    const fc_run_settings *run = &read_text(chains())->run;
    cr_expect_str_eq(run->code, "gromacs");
    cr_expect(run->mesh[0] == 24 && run->mesh[1] == 28 && run->mesh[2] == 32 && run->order == 5);
    cr_expect(run->cutoff == 1.2 && run->lj_cutoff == 0.9 && run->dielectric == 2.5);
    cr_expect(run->slab == 0 && !run->has_lj_mesh && !run->is_double);
    expect_near(erfc(run->alpha * 1.2), 1e-5, 1e-18, "ewald-rtol");
    cr_expect(read_text(with(chains(), "vdw-type", "PME"))->run.has_lj_mesh);
    cr_expect(!fc_run_has_mesh(&read_text(with(chains(), "coulombtype", "Ewald"))->run));
    cr_expect(read_text(replaced(chains(), "1.00000001e-01", "1.00000000e-01"))->run.is_double);
}

Test(gmx_dump, a_slab_is_open_and_in_one_piece)
{
    const char *slab = with(chains(), "ewald-geometry", "3dc");
    const fc_frame *frame = read_text(slab);
    cr_expect(frame->run.slab == 1 && !frame->system.box.periodic[2]);
    const double *ion = frame->system.positions[12];
    cr_expect(ion[0] == 1 && ion[1] == 1 && ion[2] == -0.25, "GROMACS had wrapped it along c");

    frame = read_text(with(with(slab, "pbc", "xy"), "nwall", "2"));
    cr_expect(frame->run.slab == 3 && !frame->system.box.periodic[2]);
    cr_expect(frame->system.positions[12][2] == 7.75);
}

Test(gmx_dump, another_force_law_is_refused_by_name)
{
    static const char *const REFUSED[][3] = {
        {"coulombtype", "Reaction-Field", "a reaction field"},
        {"coulombtype", "Cut-off", "coulombtype = Cut-off"},
        {"coulombtype", "PME-User", "coulombtype = PME-User"},
        {"coulomb-modifier", "Potential-switch", "coulomb-modifier = Potential-switch"},
        {"cutoff-scheme", "Group", "charge groups"},
        {"epsilon-r", "inf", "no Coulomb force"},
        {"epsilon-r", "1e+30", "the .tpr of the run itself"},
        {"epsilon-surface", "80", "epsilon-surface = 80"},
        {"pbc", "xy", "set ewald-geometry = 3dc"},
        {"pbc", "screw", "pbc = screw"},
        {"integrator", "mimic", "QM/MM"},
        {"fourier-ny", "0", "fourier-ny = 0"},
    };
    for (size_t r = 0; r < sizeof REFUSED / sizeof *REFUSED; r++)
        expect_unreadable(with(chains(), REFUSED[r][0], REFUSED[r][1]), NULL, REFUSED[r][2]);
    expect_unreadable(replaced(chains(), "qmmm-cp2k:\n", "qmmm-cp2k:\n active = true\n"), NULL,
                      "qmmm-cp2k");
    expect_unreadable(chains(), &(fc_read_options){.dispersion = true}, "not its dispersion");
}

Test(gmx_dump, state_b_counts_only_with_free_energy)
{
    const char *perturbed = replaced(chains(), "qB= 1.00000e+00", "qB= 0.00000e+00");
    cr_expect(read_text(perturbed)->system.charges[12] == 1);
    cr_expect(read_text(with(chains(), "free-energy", "yes"))->system.charges[12] == 1);
    expect_unreadable(with(perturbed, "free-energy", "yes"), NULL, "free-energy states");
    expect_unreadable(with(replaced(chains(), "typeB=  2", "typeB=  1"), "free-energy", "yes"),
                      NULL, "atom 1 of 'ion'");
}

Test(gmx_dump, damaged_text_is_refused)
{
    static const char *const DAMAGE[][3] = {
        {"= 13\n", "= 14\n", "hold 13 atoms"},
        {"(LJ14)   0   3", "(LJ14)   0   6", "to below 6"},
        {"(LJ14)   0   3", "(LJ14)   0", "lacks an atom"},
        {"type=3 (LJC14_Q)", "type=4 (LJC14_Q)", "functype[4] to be LJC14_Q"},
        {"n= 2, a= 2.5", "n= 3, a= 2.5", "cannot have 3 parents"},
        {"x (13x3)", "x (12x3)", "should have 13 rows"},
        {"7.75000000e+00}", "nan}", "not a finite number"},
        {"7.75000000e+00}\n", "7.7", "not a row of three numbers"},
        {"rcoulomb ", "rcut ", "lack rcoulomb"},
        {"box (3x3)", "", "truncated"},
    };
    for (size_t d = 0; d < sizeof DAMAGE / sizeof *DAMAGE; d++)
        expect_unreadable(replaced(chains(), DAMAGE[d][0], DAMAGE[d][1]), NULL, DAMAGE[d][2]);
}

Test(gmx_dump, frames_without_positions_are_passed_over)
{
    const char *path = sample_path("frames.gmx.txt");
    const fc_frame *first = read_path(path, NULL, 0), *second = read_path(path, NULL, 1);
    cr_expect(first->forces[0][0] == -150 && first->system.positions[0][2] == (double)0.3F);
    cr_expect(!second->forces && second->system.box.cell[0][0] == 2.5);
    cr_expect_str_eq(fc_frame_text(second, "step"), "100");
    cr_expect(second->position_digits.significant == 9, "0.4 is no float");
    expect_unreadable("a.trr frame 0:\n natoms= 1 step= 0 time=0\n f (1x3):\n f[0]={1, 2, 3}\n",
                      NULL, "no frame with positions");
}

/* The chains' atoms alone, with lengths times `factor`. */
static fc_frame bare_frame(const fc_system *from, double factor)
{
    fc_frame frame = {.system.box = from->box};
    assert_ok(fc_system_alloc(&frame.system, from->count, 0, &err));
    for (int a = 0; a < 3; a++) {
        for (size_t i = 0; i < from->count; i++)
            frame.system.positions[i][a] = factor * from->positions[i][a];
        for (int v = 0; v < 3; v++)
            frame.system.box.cell[v][a] *= factor;
    }
    return frame;
}

Test(gmx_dump, a_run_input_lends_itself_to_frames_in_nm_or_angstrom)
{
    const fc_system *whole = &read_text(chains())->system;
    const fc_frame *input = read_text(with(chains(), "ewald-geometry", "3dc"));
    for (int factor = 1; factor <= 10; factor += 9) {
        fc_frame frame = bare_frame(whole, factor);
        assert_ok(fc_frame_adopt(&frame, input, false, &err));
        const fc_system *system = &frame.system;
        cr_expect(scale_of(system, 6, 9) == 0.4 && system->charges[12] == 1);
        cr_expect_str_eq(system->type_names[system->types[12]], "Na");
        cr_expect(!system->box.periodic[2] && system->positions[12][2] == -0.25 * factor);
        expect_near(system->positions[4][1], 0.625 * factor, 1e-14, "the site");
        expect_near(frame.run.cutoff, 1.2 * factor, 1e-14, "the cutoff");
        expect_near(erfc(frame.run.alpha * frame.run.cutoff), 1e-5, 1e-18, "ewald-rtol");
        cr_expect((fc_frame_text(&frame, "units") != NULL) == (factor == 1));
        fc_frame_free(&frame);
    }
    fc_frame frame = bare_frame(whole, 1000);
    expect_refusal(fc_frame_adopt(&frame, input, false, &err), FC_ERR_INPUT, "neither in nm");
    fc_frame_free(&frame);
}
