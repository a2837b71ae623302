/* GROMACS's own files and forces, for a small system that each test makes with grompp. */
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/params.h"
#include "tests/runner/frames.h"

enum { MOLECULES = 8, ATOMS = 13 };

/* Four atoms with every kind of listed pair, and every kind of site but two: GROMACS 2022 cannot
 * print 2fd, and gives the wrong force to the parent of a site that has only one. */
static const char TOPOLOGY[] =
    "[ defaults ]\n1 2 no 1 0.8333\n[ atomtypes ]\nA 12 0 A 0.1 0.1\nV 0 0 V 0 0\n"
    "[ moleculetype ]\nM 1\n[ atoms ]\n1 A 1 M A 1 0.4\n2 A 1 M A 1 -0.3\n3 A 1 M A 1 0.5\n"
    "4 A 1 M A 1 -0.6\n5 V 1 M A 1 0.1\n6 V 1 M A 1 -0.1\n7 V 1 M A 1 0.2\n8 V 1 M A 1 -0.2\n"
    "9 V 1 M A 1 0.15\n10 V 1 M A 1 -0.15\n11 V 1 M A 1 0.1\n12 V 1 M A 1 -0.2\n"
    "13 V 1 M A 1 0.1\n[ bonds ]\n1 2 1 0.2 1000\n1 3 1 0.2 1000\n1 4 1 0.2 1000\n"
    "[ pairs ]\n1 2 1 0 0\n1 2 1 0 0\n2 3 1 0 0\n1 3 2 0.5 0.1 0.2 0 0\n"
    "[ pairs_nb ]\n1 4 1 0.3 0.2 0 0\n[ virtual_sites2 ]\n5 1 4 1 -0.5\n6 1 2 1 0.4\n"
    "[ virtual_sites3 ]\n7 1 2 3 1 0.6 0.7\n8 1 2 3 2 0.7 0.12\n9 1 2 3 3 130 0.1\n"
    "10 1 2 3 4 0.2 -0.3 -3\n[ virtual_sites4 ]\n11 1 2 3 4 2 0.9 1.1 0.25\n"
    "12 1 2 3 4 1 0.3 0.2 -0.15\n[ virtual_sitesn ]\n13 3 2 1 3 2 4 5\n"
    "[ system ]\ntest\n[ molecules ]\nM 8\n"
    "[ intermolecular_interactions ]\n[ pairs ]\n1 15 1 0 0\n";

#define SETTINGS "rcoulomb = 0.8\nrvdw = 0.8\nnstxout = 1\nnstfout = 1\nfourierspacing = 0.09\n"
#define PME "coulombtype = PME\n"
#define SKEWED "2 2 2 0 0 0.5 0 -0.4 0.7"

static void enter_scratch_with_gmx(void)
{
    if (test_program_finish(test_command_start(FC_WORDS("sh", "-c", "command -v gmx"))).exit_status)
        cr_skip_test("gmx is not installed");
    cr_assert(chdir(test_scratch_path("")) == 0);
    unsetenv("FIELDCHECK_GMX");
    setenv("OMP_NUM_THREADS", "1", 1);
    setenv("GMX_DD_SINGLE_RANK", "0", 1); /* GROMACS 2022 needs this for -rerunvsite */
}

TestSuite(gromacs, .init = enter_scratch_with_gmx);

#define gmx(...) expect_success(FC_WORDS("gmx", "-quiet", "-nobackup", __VA_ARGS__))

static void expect_success(const char *const *words)
{
    const test_outcome outcome = test_program_finish(test_command_start(words));
    cr_assert(outcome.exit_status == 0, "%s", outcome.err);
}

/* Molecules on a shaken lattice, which crosses the cell's faces. Their sites are not yet placed. */
static void write_structure(const char *box)
{
    char *text = test_text("test\n%d\n", MOLECULES * ATOMS);
    for (int i = 0; i < MOLECULES * ATOMS; i++) {
        const int molecule = i / ATOMS, atom = i % ATOMS;
        double r[3];
        for (int a = 0; a < 3; a++)
            r[a] = (molecule >> a & 1) - 0.1 + 0.2 * (atom == a + 1) + 0.03 * sin(7 * i + a * a);
        text = test_text("%s%5dM        A%5d%8.3f%8.3f%8.3f\n", text, molecule + 1, i + 1, r[0],
                         r[1], r[2]);
    }
    test_scratch_file("conf.gro", test_text("%s%s\n", text, box));
}

static void grompp(const char *name, const char *settings, const char *box)
{
    write_structure(box);
    test_scratch_file("topol.top", TOPOLOGY);
    test_scratch_file("grompp.mdp", test_text(SETTINGS "%s", settings));
    gmx("grompp", "-maxwarn", "9", "-o", name);
}

/* The recipe of docs/gromacs.md, on the structure alone. */
static void rerun(const char *settings, const char *dielectric, const char *box, bool places_sites)
{
    const char *sites = places_sites ? "-rerunvsite" : "-norerunvsite";
    grompp("run.tpr", test_text("%s\nepsilon-r = %s\n", settings, dielectric), box);
    grompp("none.tpr", test_text("%s\nepsilon-r = 1e30\n", settings), box);
    gmx("mdrun", "-nt", "1", "-nb", "cpu", sites, "-rerun", "conf.gro", "-deffnm", "run");
    gmx("mdrun", "-nt", "1", "-nb", "cpu", sites, "-rerun", "conf.gro", "-deffnm", "none");
}

#define verify_rerun() verify(0, "run.trr", "--topology=run.tpr", "--minus=none.trr")

/* The two differ by GROMACS's rounding, some 4e-6 of the force, which adds in quadrature to an
 * error of 1e-4 or more. P3M-AD's influence function is not quite ours. */
static void expect_settings_to_predict_rerun(double limit)
{
    const double measured = number_at(verify_rerun(), "force_error.rms");
    expect_near(number_at(verify(0, "run.tpr"), "force_error.rms"), measured, limit * measured,
                "the predicted error");
}

Test(gromacs, a_run_input_predicts_the_error_of_its_rerun)
{
    rerun(PME, "3", SKEWED, true);
    expect_settings_to_predict_rerun(0.005);
    const json_t *answer = test_json_of(test_program("eval", "--json", "run.tpr"), 0);
    expect_near(number_at(answer, "method.prefactor"), 138.935457644382 / 3, 1e-12, "in eval");
}

Test(gromacs, a_slab_between_walls_is_summed_in_two_dimensions)
{
    rerun(PME "ewald-geometry = 3dc\npbc = xy\nnwall = 2\nwall-atomtype = V V\n"
              "wall-density = 1 1\nwall-r-linpot = 0.5\nwall-ewald-zfac = 4.5",
          "1", "2 2 1.6", true);
    expect_settings_to_predict_rerun(0.005);
}

Test(gromacs, a_slab_that_gromacs_cuts_in_two_does_not_pass)
{
    rerun(PME "ewald-geometry = 3dc", "1", "2 2 6", true);
    expect_cause(verify(1, "run.trr", "--topology=run.tpr", "--minus=none.trr"), "slab",
                 "uniform field");
    const test_outcome outcome = test_program("verify", "run.tpr");
    cr_expect(outcome.exit_status == 2 && strstr(outcome.err, "editconf -c"), "%s", outcome.err);
}

Test(gromacs, p3m_ad_delivers_what_its_settings_should)
{
    rerun("coulombtype = P3M-AD", "1", SKEWED, true);
    expect_settings_to_predict_rerun(0.03);
}

Test(gromacs, a_rerun_is_judged_with_the_sites_where_it_had_them)
{
    rerun(PME, "1", SKEWED, false);
    verify_rerun();
}

/* A shell and its core pull with 6e7 kJ/mol/nm here, but GROMACS never forms that force. */
Test(gromacs, a_close_excluded_pair_does_not_raise_the_floor)
{
    test_scratch_file("shells.top",
                      "[ defaults ]\n1 2\n[ atomtypes ]\nA 12 0 A 0 0\n[ moleculetype ]\nM 1\n"
                      "[ atoms ]\n1 A 1 M A 1 1\n2 A 1 M A 1 -0.4\n3 A 1 M A 1 -0.6\n"
                      "[ bonds ]\n1 2 5\n[ system ]\ntest\n[ molecules ]\nM 1\n");
    test_scratch_file("conf.gro", "test\n3\n"
                                  "    1M        A    1   0.500   0.500   0.500\n"
                                  "    1M        A    2   0.501   0.500   0.500\n"
                                  "    1M        A    3   0.700   0.600   0.500\n2 2 2\n");
    test_scratch_file("grompp.mdp", SETTINGS PME);
    gmx("grompp", "-maxwarn", "9", "-p", "shells.top", "-o", "run.tpr");
    gmx("mdrun", "-nt", "1", "-nb", "cpu", "-rerun", "conf.gro", "-deffnm", "run");
    const json_t *result = verify(0, "run.trr", "--topology=run.tpr");
    cr_expect(number_at(result, "prediction.code_floor") < 1e-5);
}

Test(gromacs, mistakes_with_the_two_reruns_are_named)
{
    rerun(PME, "1", SKEWED, true);
    expect_cause(verify(1, "run.trr", "--topology=run.tpr"), "other forces", "with --minus");
    expect_cause(verify(1, "none.trr", "--topology=run.tpr", "--minus=run.trr"), "factor",
                 "swapped");
    expect_cause(verify(1, "run.trr", "--topology=run.tpr", "--minus=run.trr"), "zero",
                 "the same forces");
    grompp("other.tpr", PME "epsilon-r = 2", SKEWED);
    expect_cause(verify(1, "run.trr", "--topology=other.tpr", "--minus=none.trr"), "factor",
                 "dielectric");
}

Test(gromacs, a_periodic_run_that_is_judged_as_a_slab_is_not_called_coarse)
{
    grompp("run.tpr", PME, "2 2 3");
    expect_cause(verify(1, "run.tpr", "--slab=auto"), "slab", "no slab correction");
}

Test(gromacs, a_switch_and_a_list_count_only_where_the_user_set_them)
{
    grompp("set.tpr",
           PME "vdw-modifier = force-switch\nrvdw-switch = 0.7\n"
               "verlet-buffer-tolerance = -1\nrlist = 0.85",
           "2 2 2");
    const fc_run_settings set = read_path("set.tpr", NULL, 0)->run;
    cr_expect(set.lj_switch == 0.7 && set.list_cutoff == 0.85);
    grompp("usual.tpr", PME "rvdw-switch = 0.7\ngen-vel = yes", "2 2 2");
    const fc_run_settings usual = read_path("usual.tpr", NULL, 0)->run;
    cr_expect(usual.lj_switch == 0 && usual.list_cutoff == 0);
}

static void expect_refusal_of(const char *path, const char *words)
{
    fc_frame frame;
    expect_refusal(fc_frame_read(path, NULL, 0, &frame, &err), FC_ERR_INPUT, words);
}

Test(gromacs, any_name_is_read_and_nothing_is_left_behind)
{
    grompp("run.tpr", PME, SKEWED);
    cr_assert(mkdir("scratch", 0700) == 0);
    setenv("TMPDIR", test_scratch_path("scratch"), 1);
    for (const char *const *name = FC_WORDS("-a 'b' \"$c\";.tpr", "#run.tpr.1#"); *name; name++) {
        cr_assert(link("run.tpr", *name) == 0);
        cr_expect(read_path(*name, NULL, 0)->system.count == (size_t)MOLECULES * ATOMS);
    }
    cr_expect(rmdir("scratch") == 0, "a file is left");
    cr_expect(waitpid(-1, NULL, WNOHANG) == -1, "a process is left");
}

Test(gromacs, what_cannot_be_read_is_named)
{
    grompp("field.tpr", "coulombtype = Reaction-Field", SKEWED);
    expect_refusal_of("field.tpr", "reaction field");
    grompp("run.tpr", PME, SKEWED);
    expect_refusal_of(head_of("run.tpr", size_of("run.tpr") - 100, "cut.tpr"), "is truncated");

    /* The version of the format follows GROMACS's own, and the precision. */
    FILE *file = fopen(head_of("run.tpr", size_of("run.tpr"), "newer.tpr"), "r+b");
    cr_assert(file && fseek(file, 7, SEEK_SET) == 0);
    cr_assert(fseek(file, (fgetc(file) + 3L) / 4 * 4 + 6, SEEK_CUR) == 0);
    cr_assert(fputc(1, file) == 1 && fclose(file) == 0);
    expect_refusal_of("newer.tpr", "a newer GROMACS");

    setenv("FIELDCHECK_GMX", "./absent", 1);
    expect_refusal_of("run.tpr", "./absent, which FIELDCHECK_GMX names");
    unsetenv("FIELDCHECK_GMX");
    setenv("PATH", "/absent", 1);
    expect_refusal_of("run.tpr", "none of gmx, gmx_d");
}

Test(gromacs, positions_alone_are_more_frames_up_to_one_that_is_cut_short)
{
    grompp("run.tpr", PME "nsteps = 2\ndt = 1e-5\nnstxout-compressed = 1", SKEWED);
    gmx("mdrun", "-nt", "1", "-nb", "cpu", "-deffnm", "run");
    const char *cut = head_of("run.xtc", size_of("run.xtc") - 40, "cut.xtc");
    const json_t *document = test_json_of(
        test_program("verify", "--json", "--backend=cpu", cut, "--topology=run.tpr"), 0);
    cr_expect(json_array_size(json_object_get(document, "results")) == 2);
    cr_expect(json_is_true(json_object_get(document, "cut_short")));
    cr_expect(strstr(test_program("eval", "run.trr").err, "name the run's .tpr with --topology"));
}
