/* What a LAMMPS log says of its runs. */
#include "formats/lammps_log/log.h"
#include "runner/base/cleanup.h"
#include "tests/formats/support.h"

#define PPPM(alpha)                                                                                \
    "PPPM initialization ...\n  G vector (1/distance) = " alpha "\n  grid = 8 9 10\n"              \
    "  stencil order = 5\n"
#define STEPS(first, last)                                                                         \
    "Temp Step\n1.5 " first "\n1.5 " last "\nLoop time of 1 on 1 procs for 9 steps with 4 atoms\n"
#define SOLVER "pair_style coul/long 9\nkspace_style pppm 1e-4\n"
#define RUN PPPM("0.3") STEPS("0", "10")

static fc_status find(const char *text, const char *step, fc_lammps_run *run, fc_error *err)
{
    fc_auto_frame frame = {.system.count = 4};
    fc_lammps_log log;
    fc_status status = fc_lammps_log_read(test_scratch_file("log", text), NULL, &log, err);
    if (!status && step)
        status = fc_frame_set_text(&frame, "step", step, err);
    if (!status)
        status = fc_lammps_log_find(&log, &frame, run, err);
    free(log.runs);
    return status;
}

static fc_lammps_run run_at(const char *text, const char *step)
{
    fc_lammps_run run;
    assert_ok(find(text, step, &run, &err));
    return run;
}

Test(lammps_log, a_real_log_gives_the_settings_of_its_input)
{
    fc_lammps_log log;
    assert_ok(fc_lammps_log_read(sample_path("tip4p/water.log"), sample_path("tip4p/water.data"),
                                 &log, &err));
    cr_assert_eq(log.count, 1, "the run without charges does not count");
    const fc_run_settings *run = &log.runs->settings;
    const fc_lammps_model *model = &log.runs->model;
    cr_expect_str_eq(run->code, "lammps");
    cr_expect(run->mesh[0] == 24 && run->mesh[1] == 25 && run->mesh[2] == 27 && run->order == 6);
    cr_expect(run->alpha == 0.75 && run->cutoff == 4.5 && run->lj_cutoff == 4);
    cr_expect(model->dielectric == 2 && run->slab == 0 && !run->is_ad && run->is_double);
    cr_expect_str_eq(model->units, "real");
    cr_expect(model->tip4p.qdist == 0.15 && model->tip4p.r0 == 0.9572 &&
              model->tip4p.theta0 == 104.52);
    free(log.runs);
}

Test(lammps_log, the_pair_style_line_is_split_around_its_coulomb_cutoff)
{
    static const struct {
        const char *style, *with_7;
        double cutoff, lj_cutoff;
    } LINES[] = {
        {"lj/cut/coul/long 10 # both", "lj/cut/coul/long 10 7", 10, 10},
        {"lj/charmm/coul/long/omp 8 10", "lj/charmm/coul/long/omp 8 10 7", 10, 10},
        {"lj/charmm/coul/long 8 10 12", "lj/charmm/coul/long 8 10 7", 12, 10},
        {"born/coul/long/cs\t20.0  15", "born/coul/long/cs 20.0 7", 15, 20},
        {"hybrid/overlay coul/long 9 table linear 99", "hybrid/overlay coul/long 7 table linear 99",
         9, 0},
        {"hybrid buck/coul/long 9 lj/cut 3", "hybrid buck/coul/long 9 7 lj/cut 3", 9, 9},
        {"lj/cut/tip4p/long 1 2 1 1 0.15 12", "lj/cut/tip4p/long 1 2 1 1 0.15 12 7", 12, 12},
    };
    for (size_t l = 0; l < sizeof LINES / sizeof *LINES; l++) {
        const fc_run_settings run =
            run_at(test_text(SOLVER "pair_style %s\n" RUN, LINES[l].style), "0").settings;
        cr_expect_str_eq(test_text("%s7%s", run.before_cutoff, run.after_cutoff),
                         test_text("pair_style %s", LINES[l].with_7));
        cr_expect(run.cutoff == LINES[l].cutoff && run.lj_cutoff == LINES[l].lj_cutoff, "%s",
                  LINES[l].style);
    }
    const fc_run_settings two =
        run_at(SOLVER "pair_style hybrid coul/long 9 buck/coul/long 9\n" RUN, "0").settings;
    cr_expect(two.cutoff == 9 && !*two.before_cutoff);
}

Test(lammps_log, the_last_command_before_a_run_counts)
{
    fc_lammps_run run = run_at(
        SOLVER "kspace_modify slab 3 diff ad\nspecial_bonds amber\n" RUN "dielectric 5\n", "0");
    cr_expect(run.settings.slab == 3 && run.settings.is_ad && run.settings.dielectric == 0);
    cr_expect(run.model.coulomb_scales[2] == 5.0 / 6 && run.model.lj_scales[2] == 0.5);
    run = run_at(SOLVER "kspace_modify slab 3\nspecial_bonds amber\nspecial_bonds lj 0 1 1\n" SOLVER
                        "dielectric ${e}\ndielectric 80\n#dielectric 3\n" RUN,
                 "0");
    cr_expect(run.settings.slab == 0 && run.settings.dielectric == 80);
    cr_expect(run.model.coulomb_scales[2] == 0 && run.model.lj_scales[2] == 1);
    run = run_at("pair_style tip4p/long 3 4 2 1 0.1 9\nbond_style hybrid class2 harmonic\n"
                 "bond_coeff 2* class2 0.94 1 2 3\nbond_coeff 1 harmonic 5 1.5\n"
                 "angle_style charmm\nangle_coeff * 55 107 0 0\n" RUN,
                 "0");
    cr_expect(run.model.tip4p.r0 == 0.94 && run.model.tip4p.theta0 == 107);
}

Test(lammps_log, the_coulomb_constant_is_the_runs_own)
{
#define CHARMM_ON "Switching to CHARMM coulomb energy conversion constant\n"
#define CHARMM_OFF "Restoring original LAMMPS coulomb energy conversion constant\n"
    static const struct {
        const char *log;
        double constant;
    } LOGS[] = {
        {CHARMM_ON SOLVER "dielectric 2\n" RUN, 332.0716 / 2},
        {CHARMM_ON CHARMM_OFF SOLVER RUN, 332.06371},
        {RUN CHARMM_OFF "fieldcheck: the dielectric was 80\n", 332.0716 / 80},
    };
    for (size_t l = 0; l < sizeof LOGS / sizeof *LOGS; l++) {
        const fc_run_settings run = run_at(LOGS[l].log, "0").settings;
        expect_near(332.06371 / fc_run_dielectric(&run), LOGS[l].constant, 1e-12, "the constant");
    }
}

Test(lammps_log, a_hybrids_coulomb_style_may_scale_bonded_pairs_its_own_way)
{
    const fc_lammps_run run = run_at(SOLVER "pair_modify pair coul/long special coul 0 0 0.5\n"
                                            "pair_modify pair lj/cut special lj/coul 0 1 1\n"
                                            "special_bonds amber\n" RUN,
                                     "0");
    cr_expect(run.model.coulomb_scales[1] == 0 && run.model.coulomb_scales[2] == 0.5);
}

Test(lammps_log, a_fix_may_give_charges_that_start_at_zero)
{
    fc_lammps_run run;
    expect_refusal(find(SOLVER "set group all charge 0\n" RUN, "0", &run, &err), FC_ERR_INPUT,
                   "with charges");
    run = run_at(SOLVER "set group all charge 0\nfix q all qeq/point 1 9 1e-6 99 q\n" RUN, "0");
    cr_expect_eq(run.settings.alpha, 0.3);
}

Test(lammps_log, waters_bond_and_angle_may_have_labels)
{
    const char *data = test_scratch_file(
        "data", "title\n\nBond Type Labels\n\n1 C-C\n2 O-H\n\nAngle Type Labels\n\n1 H-O-H\n\n"
                "Bond Coeffs\n\n1 300 1.5\n2 450 0.96\n\nAngle Coeffs\n\n1 55 104\n");
    const char *path =
        test_scratch_file("log", "pair_style tip4p/long O H O-H H-O-H 0.1 9\n"
                                 "bond_style harmonic/omp\nangle_style harmonic\n" RUN);
    fc_lammps_log log;
    assert_ok(fc_lammps_log_read(path, data, &log, &err));
    cr_expect(log.runs->model.tip4p.r0 == 0.96 && log.runs->model.tip4p.theta0 == 104);
    free(log.runs);
}

Test(lammps_log, a_frame_gets_the_run_that_holds_its_step)
{
    static const char LOG[] = SOLVER RUN PPPM("0.4") STEPS("10", "20");
    cr_expect_eq(run_at(LOG, "5").settings.alpha, 0.3);
    cr_expect_eq(run_at(LOG, "20").settings.alpha, 0.4);
    cr_expect_eq(run_at(LOG, NULL).settings.alpha, 0.4);
    cr_expect_eq(run_at(LOG, "10").settings.alpha, 0);
    cr_expect_eq(run_at(SOLVER PPPM("0.3") "---- Step 7 ---- CPU = 0\n", "99").settings.alpha, 0.3);
    fc_lammps_run run;
    expect_refusal(find(LOG, "21", &run, &err), FC_ERR_INPUT, "holds step 21");
    expect_refusal(find(replaced(SOLVER RUN, "4 atoms", "5 atoms"), "10", &run, &err), FC_ERR_INPUT,
                   "has 5 atoms");
    expect_refusal(find(SOLVER RUN "dielectric 2\n" RUN, "0", &run, &err), FC_ERR_INPUT, "differ");
    expect_refusal(find("units real\n", "0", &run, &err), FC_ERR_INPUT, "no LAMMPS log");
}

Test(lammps_log, settings_are_never_guessed)
{
    static const char *const LOGS[] = {
        "kspace_style pppm 1e-4\n" RUN,
        "pair_style coul/long 9\n" RUN,
        SOLVER STEPS("0", "10"),
        SOLVER "echo none\n" RUN,
        SOLVER "clear\n" RUN,
        SOLVER "kspace_style pppm/stagger 1e-4\n" RUN,
        SOLVER "kspace_modify slab nozforce\n" RUN,
        SOLVER "pair_style coul/slater/long 0.9 3\n" RUN,
        SOLVER "fix 2 all tune/kspace 100\n" RUN,
    };
    cr_assert_null(run_at(SOLVER RUN, "0").unsettled);
    for (size_t l = 0; l < sizeof LOGS / sizeof *LOGS; l++) {
        const fc_lammps_run run = run_at(LOGS[l], "0");
        cr_expect(run.unsettled && !*run.settings.code, "%s", LOGS[l]);
    }
}
