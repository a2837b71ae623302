#include "formats/lammps_log/log.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/lammps_log/commands.h"
#include "formats/text.h"

/* examples/fieldcheck.lmp prints this before the run that it dumps. */
static const char FRESH_START[] = "fieldcheck: the runs so far are not judged";

/* It appends this, with the value that it has measured, after that run. */
static const char MEASURED_DIELECTRIC[] = "fieldcheck: the dielectric was ";

/* In real units, the charmmfsh and charmmfsw pair styles switch LAMMPS from its own Coulomb
 * constant to CHARMM's. That acts as a dielectric of this size. */
static const double CHARMM_DIELECTRIC = 332.06371 / 332.0716;

/* What the solver reported when it was last set up. */
typedef struct solver_report {
    double alpha, mesh[3], order, table_bits;
    bool is_double, has_tip4p, has_no_charge;
} solver_report;

/* The thermodynamic output of the run in hand. */
typedef struct thermo {
    int columns, step_column; /* no columns outside a table */
    bool has_rows;
    double first_step, last_step;
} thermo;

typedef struct log_reader {
    const char *data;
    fc_lammps_log *log;
    fc_lammps_state state;
    solver_report solver;
    thermo thermo;
    bool is_of_include; /* FRESH_START has been read */
} log_reader;

/* ---- One run ---- */

static bool is_whole(double number, double most)
{
    return number >= 1 && number <= most && number == floor(number);
}

static bool has_mesh(const fc_lammps_state *state)
{
    return fc_matches("pppm?(/cg|/tip4p)" FC_SUFFIXES, state->kspace_style);
}

static const char *why_unsettled(const fc_lammps_state *state, const solver_report *solver)
{
    if (state->is_hidden)
        return "`echo` or fix tune/kspace may hide changes to them";
    if (fc_matches("?(none)", state->kspace_style))
        return "it shows no kspace_style";
    if (!has_mesh(state) && !fc_matches("ewald" FC_SUFFIXES, state->kspace_style))
        return "its kspace_style is neither plain pppm nor ewald";
    if (state->pair.cutoff == 0)
        return "it shows no pair_style whose Coulomb cutoff is known";
    if (!(state->slab == 0 || state->slab >= 1))
        return "its slab is not a padded one";
    bool is_reported = solver->alpha > 0;
    for (int a = 0; a < 3 && has_mesh(state); a++)
        is_reported &= is_whole(solver->mesh[a], INT32_MAX) && is_whole(solver->order, INT32_MAX);
    return is_reported ? NULL : "it lacks the solver's report of its G vector and grid";
}

static void settle(const fc_lammps_state *state, const solver_report *solver, fc_run_settings *run)
{
    strcpy(run->code, "lammps");
    for (int a = 0; a < 3 && has_mesh(state); a++)
        run->mesh[a] = (int)solver->mesh[a];
    run->order = has_mesh(state) ? (int)solver->order : 0;
    run->is_ad = has_mesh(state) && state->is_ad;
    run->alpha = solver->alpha;
    run->cutoff = state->pair.cutoff;
    run->slab = state->slab;
    run->lj_cutoff = state->pair.lj_cutoff;
    run->table_bits = is_whole(solver->table_bits, 32) ? (int)solver->table_bits : 0;
    run->is_double = solver->is_double && !state->may_be_single;
    memcpy(run->kspace_style, state->kspace_style, sizeof run->kspace_style);
    memcpy(run->before_cutoff, state->pair.before_cutoff, sizeof run->before_cutoff);
    memcpy(run->after_cutoff, state->pair.after_cutoff, sizeof run->after_cutoff);
}

static bool is_share(double scale)
{
    return scale >= 0 && scale <= 1;
}

static fc_status check_model(const fc_lammps_model *model, fc_error *err)
{
    for (int s = 0; s < 3; s++)
        if (!is_share(model->coulomb_scales[s]) || !is_share(model->lj_scales[s]))
            return fc_fail(err, FC_ERR_INPUT, "this run's special_bonds are not all in 0..1");
    return model->dielectric >= 0
               ? FC_OK
               : fc_fail(err, FC_ERR_INPUT, "this run's dielectric is not a positive number");
}

static bool same_numbers(const double *a, const double *b, size_t count)
{
    return memcmp((const char *)a, (const char *)b, count * sizeof *a) == 0;
}

static bool same_model(const fc_lammps_model *a, const fc_lammps_model *b)
{
    const fc_tip4p *water = &a->tip4p, *other = &b->tip4p;
    return strcmp(a->units, b->units) == 0 && a->dielectric == b->dielectric &&
           a->has_charmm_constant == b->has_charmm_constant &&
           memcmp(a->scales_only_spanned, b->scales_only_spanned, sizeof(bool[FC_SPANS])) == 0 &&
           same_numbers(a->coulomb_scales, b->coulomb_scales, 3) &&
           same_numbers(a->lj_scales, b->lj_scales, 3) && a->has_tip4p == b->has_tip4p &&
           strcmp(water->oxygen, other->oxygen) == 0 && water->qdist == other->qdist &&
           water->r0 == other->r0 && water->theta0 == other->theta0;
}

static bool same_settings(const fc_run_settings *a, const fc_run_settings *b)
{
    return memcmp(a->mesh, b->mesh, sizeof a->mesh) == 0 && a->order == b->order &&
           a->is_ad == b->is_ad && a->alpha == b->alpha && a->cutoff == b->cutoff &&
           a->slab == b->slab && a->lj_cutoff == b->lj_cutoff;
}

/* A loop of runs that follow one another unchanged counts as one. */
static fc_status append(fc_lammps_log *log, const fc_lammps_run *run, fc_error *err)
{
    fc_lammps_run *last = log->count ? &log->runs[log->count - 1] : NULL;
    if (last && last->last_step == run->first_step && last->atoms == run->atoms &&
        same_model(&last->model, &run->model) && same_settings(&last->settings, &run->settings)) {
        const double first_step = last->first_step;
        *last = *run;
        last->first_step = first_step;
        return FC_OK;
    }
    fc_lammps_run *runs = reallocarray(log->runs, log->count + 1, sizeof *runs);
    if (!runs)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu runs", log->count + 1);
    runs[log->count++] = *run;
    log->runs = runs;
    return FC_OK;
}

/* Not the runs that only give the forces to be subtracted. */
static bool has_coulomb_force(const log_reader *reader)
{
    const fc_lammps_state *state = &reader->state;
    const bool is_uncharged = state->has_lost_charges || reader->solver.has_no_charge;
    return reader->is_of_include ||
           (!state->skips_kspace && (!is_uncharged || state->has_charge_fix));
}

/* `atoms` is 0 for a run that is cut short. */
static fc_status end_run(log_reader *reader, double atoms, fc_error *err)
{
    fc_lammps_state *state = &reader->state;
    const thermo output = reader->thermo;
    reader->thermo = (thermo){0};
    if (!has_coulomb_force(reader))
        return FC_OK;
    fc_lammps_run run = {.model = state->model,
                         .unsettled = why_unsettled(state, &reader->solver),
                         .first_step = output.has_rows ? output.first_step : -(double)INFINITY,
                         .last_step =
                             output.has_rows && atoms > 0 ? output.last_step : (double)INFINITY,
                         .atoms = atoms};
    if (!run.unsettled)
        settle(state, &reader->solver, &run.settings);
    if (state->pair.has_own_scales) {
        memcpy(run.model.coulomb_scales, state->pair.own_scales, sizeof run.model.coulomb_scales);
        run.model.has_scales = true;
    }
    fc_status status = check_model(&run.model, err);
    if (!status && *state->pair.tip4p.oxygen)
        status = fc_lammps_find_water(state, reader->data, err);
    run.model.tip4p = state->pair.tip4p;
    run.model.has_tip4p = *run.model.tip4p.oxygen || reader->solver.has_tip4p;
    return status ? status : append(reader->log, &run, err);
}

/* ---- Lines ---- */

static void read_solver_report(const fc_words *line, solver_report *solver)
{
    if (fc_word_is(line, 1, "initialization"))
        *solver = (solver_report){0};
    else if (fc_word_is(line, 0, "G") && fc_word_is(line, 1, "vector"))
        solver->alpha = fc_word_number(line, line->count - 1);
    else if (fc_word_is(line, 0, "grid") && fc_word_is(line, 1, "="))
        for (int a = 0; a < 3; a++)
            solver->mesh[a] = fc_word_number(line, 2 + a);
    else if (fc_word_is(line, 0, "stencil") && fc_word_is(line, 1, "order"))
        solver->order = fc_word_number(line, 3);
    else if (fc_word_is(line, 0, "using") && fc_word_is(line, 2, "tables") &&
             fc_word_is(line, 5, "coulomb"))
        solver->table_bits = strtod(line->at[1], NULL); /* as in "12-bit" */
    solver->is_double |= (fc_word_is(line, 0, "using") && fc_word_is(line, 1, "double")) ||
                         (fc_word_is(line, 0, "Ewald") && fc_word_is(line, 1, "initialization"));
    solver->has_tip4p |= fc_word_is(line, 0, "extracting") && fc_word_is(line, 1, "TIP4P");
    solver->has_no_charge |=
        fc_word_is(line, 2, "kspace") && fc_word_is(line, 7, "no") && fc_word_is(line, 8, "charge");
}

/* The step is a column of a table, or follows "Step" in the ruler of thermo_style multi. */
static void read_thermo(const fc_words *line, thermo *output)
{
    double step = (double)NAN;
    if (line->count == output->columns && !isnan(fc_word_number(line, 0)))
        step = fc_word_number(line, output->step_column);
    for (int w = 0; w < line->count; w++)
        if (fc_word_is(line, w, "Step") && *line->at[0] == '-')
            step = fc_word_number(line, w + 1);
        else if (fc_word_is(line, w, "Step"))
            *output = (thermo){.columns = line->count, .step_column = w};
    if (isnan(step))
        return;
    output->first_step = output->has_rows ? output->first_step : step;
    output->last_step = step;
    output->has_rows = true;
}

/* A log that begins late shows only the switch back, which is then news of the runs so far. */
static void read_charmm_switch(log_reader *reader, const fc_words *line)
{
    if (!fc_word_is(line, 3, "coulomb") || !fc_word_is(line, 6, "constant"))
        return;
    bool *is_on = &reader->state.model.has_charmm_constant;
    const bool turns_on = fc_word_is(line, 2, "CHARMM");
    for (size_t r = 0; r < reader->log->count && !turns_on && !*is_on; r++)
        reader->log->runs[r].model.has_charmm_constant = true;
    *is_on = turns_on;
}

static fc_status take_dielectric(fc_lammps_log *log, const char *number, fc_error *err)
{
    fc_lammps_model *model = &log->runs[log->count - 1].model;
    const fc_status status = fc_parse_numbers(number, 1, &model->dielectric, err);
    return status ? status : check_model(model, err);
}

/* As in "24 = # of 1-3 neighbors after angle trim", which follows the report of the factors. */
static void read_trim(const char *text, fc_lammps_model *model)
{
    model->scales_only_spanned[FC_ONE_THREE] |= fc_matches("* = # of 1-3 * angle trim*", text);
    model->scales_only_spanned[FC_ONE_FOUR] |= fc_matches("* = # of 1-4 * dihedral trim*", text);
}

/* LAMMPS echoes a command again after each variable that it replaces, so only the last counts. */
static fc_status read_line(log_reader *reader, char *text, fc_error *err)
{
    if (strcmp(text, FRESH_START) == 0) {
        reader->log->count = 0;
        reader->is_of_include = true;
    }
    if (reader->log->count && strncmp(text, MEASURED_DIELECTRIC, strlen(MEASURED_DIELECTRIC)) == 0)
        return take_dielectric(reader->log, text + strlen(MEASURED_DIELECTRIC), err);
    if (text[strcspn(text, "#$")] == '$')
        return FC_OK;
    read_trim(text, &reader->state.model);
    const fc_words line = fc_words_of(text);
    if (fc_word_is(&line, 0, "Loop") && fc_word_is(&line, 1, "time"))
        return end_run(reader, fmax(fc_word_number(&line, line.count - 2), 0), err);
    if (fc_word_is(&line, 0, "LAMMPS") && line.count > 1 && *line.at[1] == '(')
        reader->state = (fc_lammps_state){0}; /* another log is appended */
    if (fc_word_is(&line, 0, "kspace_style") || fc_word_is(&line, 0, "clear"))
        reader->solver = (solver_report){0};
    read_solver_report(&line, &reader->solver);
    read_charmm_switch(reader, &line);
    read_thermo(&line, &reader->thermo);
    fc_lammps_obey(&reader->state, &line);
    return FC_OK;
}

fc_status fc_lammps_log_read(const char *path, const char *data, fc_lammps_log *log, fc_error *err)
{
    *log = (fc_lammps_log){0};
    log_reader reader = {.data = data, .log = log};
    fc_auto_lines lines = {0};
    fc_status status = fc_lines_open(path, &lines, err);
    while (!status && !(status = fc_lines_next_filled(&lines, err)) && lines.text)
        if ((status = read_line(&reader, lines.text, err)))
            return fc_lines_blame(&lines, err, status);
    if (!status && reader.thermo.has_rows && (status = end_run(&reader, 0, err)))
        return fc_lines_blame(&lines, err, status);
    if (status || log->count > 0)
        return status;
    return fc_fail(err, FC_ERR_INPUT, "%s: %s", path,
                   reader.is_of_include ? "it ends before the run that fieldcheck.lmp dumps, whose "
                                          "log is fieldcheck.log"
                                        : "it is no LAMMPS log of a run with charges");
}

/* ---- The run of a frame ---- */

fc_status fc_lammps_log_find(const fc_lammps_log *log, const fc_frame *frame, fc_lammps_run *run,
                             fc_error *err)
{
    double step = 0;
    size_t found = 0;
    const bool has_step = fc_frame_numbers(frame, "step", 1, &step, NULL) == FC_OK;
    for (size_t r = has_step ? 0 : log->count - 1; r < log->count; r++) {
        const fc_lammps_run *next = &log->runs[r];
        if (has_step && !(next->first_step <= step && step <= next->last_step))
            continue;
        if (found > 0 && !same_model(&run->model, &next->model))
            return fc_fail(err, FC_ERR_INPUT,
                           "several of its runs hold step %.0f, and their force fields differ",
                           step);
        const bool differs = found++ > 0 && !same_settings(&run->settings, &next->settings);
        *run = *next;
        if (differs) {
            run->settings = (fc_run_settings){0};
            run->unsettled = "runs with different ones hold the frame's step";
        }
    }
    if (found == 0)
        return fc_fail(err, FC_ERR_INPUT, "none of its runs with charges holds step %.0f", step);
    run->settings.is_adapted = run->model.is_adapted;
    run->settings.dielectric = run->model.dielectric;
    if (run->model.has_charmm_constant)
        run->settings.dielectric = fc_run_dielectric(&run->settings) * CHARMM_DIELECTRIC;
    /* Within a run, atoms may come and go. */
    if (run->atoms > 0 && (!has_step || step == run->last_step) &&
        run->atoms != (double)frame->system.count)
        return fc_fail(err, FC_ERR_INPUT, "its run has %.0f atoms, but the frame has %zu",
                       run->atoms, frame->system.count);
    return FC_OK;
}
