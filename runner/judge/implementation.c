/* A back end against its CPU twin, with the same parameters and the same inputs. */
#include <stdio.h>

#include "runner/judge/own.h"
#include "runner/judge/scheme.h"

typedef struct comparison {
    const fc_trial *trial;
    const char *prefix;
    const char *first_wrong; /* the first output that differs, or NULL */
} comparison;

static fc_check *check(comparison *c, const char *output, const char *measure, const char *what,
                       double value, double factor, const char *scale, double latitude)
{
    const fc_trial *trial = c->trial;
    char name[96], reason[256], conditioning[64] = "", choices[64] = "";
    snprintf(name, sizeof name, "%s%s%s vs twin", c->prefix, measure, what);
    if (fc_trial_conditioning(trial) > 1)
        snprintf(conditioning, sizeof conditioning, " x %.3g for these parameters' conditioning",
                 fc_trial_conditioning(trial));
    if (latitude > FC_DOUBLE_ROUNDING)
        snprintf(choices, sizeof choices, " + %.2g for the choices that are each code's own",
                 factor * latitude);
    snprintf(reason, sizeof reason, "%srounding%s%s, relative to %s", factor > 1 ? "10 x " : "",
             conditioning, choices, scale);
    /* A twin that agrees with itself has shown nothing about its implementation. */
    const fc_check_kind kind =
        trial->twin == &trial->values ? FC_CHECK_OUTPUT : FC_CHECK_IMPLEMENTATION;
    fc_check *made = fc_trial_check(trial, kind, name, value,
                                    factor * (fc_trial_rounding(trial) + latitude), reason);
    if (!c->first_wrong && made->verdict != FC_PASS)
        c->first_wrong = output;
    return made;
}

static void compare_column(comparison *c, const fc_values *values, int column, double rms)
{
    const fc_trial *trial = c->trial;
    const fc_column *about = &fc_columns[column];
    const fc_worst worst = fc_trial_worst_row(trial, values, trial->twin, column);
    const double latitude =
        fc_relative(trial->scales.latitude.column[column], trial->scales.column[column]);
    fc_trial_blame(trial,
                   check(c, about->name, "rms ", about->one,
                         fc_relative(rms, trial->scales.column[column]), 1, "a typical particle's",
                         latitude),
                   worst);
    fc_trial_blame(trial,
                   check(c, about->name, "worst ", about->one, worst.error, FC_WORST_FACTOR,
                         trial->row_forces ? "that particle's own"
                                           : "the larger of that particle's and a typical one's",
                         latitude),
                   worst);
}

/* Returns the first output that differs, or NULL. `result` gets the error, and may be NULL. */
static const char *compare(const fc_trial *trial, const fc_values *values, const char *prefix,
                           fc_result *result)
{
    const fc_scales *scale = &trial->scales;
    const fc_difference d = fc_difference_of(values, trial->twin, NULL);
    const double of_energy = fc_relative(scale->latitude.energy, scale->energy),
                 of_virial = fc_relative(scale->latitude.virial, scale->virial);
    comparison c = {.trial = trial, .prefix = prefix};
    for (int column = 0; column < FC_COLUMNS; column++)
        if (d.outputs & fc_columns[column].bit)
            compare_column(&c, values, column, d.column[column].rms);
    const struct {
        unsigned bit;
        const char *name;
        double value;
        const char *scale;
        double latitude;
    } totals[] = {
        {FC_OUT_ENERGY, "energy", fc_relative(d.energy, scale->energy), "the gross energy",
         of_energy},
        {FC_OUT_VIRIAL, "virial", fc_relative(d.virial, scale->virial), "the gross virial",
         of_virial},
        {fc_has_twins_terms(trial) ? FC_OUT_TERMS : 0U, "energy terms",
         fc_relative(fc_distance(values->terms, trial->twin->terms, FC_MAX_TERMS), scale->energy),
         "the gross energy", of_energy},
        {FC_OUT_PAIR_TOTALS, "pair energies", fc_relative(d.pair_energies, scale->energy),
         "the gross energy", of_energy},
        {FC_OUT_PAIR_TOTALS, "pair virials", fc_relative(d.pair_virials, scale->virial),
         "the gross virial", of_virial},
    };
    for (size_t t = 0; t < sizeof totals / sizeof *totals; t++)
        if (d.outputs & totals[t].bit)
            check(&c, totals[t].name, "", totals[t].name, totals[t].value, 1, totals[t].scale,
                  totals[t].latitude);
    if (result) {
        result->has_implementation_error = true;
        result->implementation_error =
            fc_relative(d.column[FC_FORCES].rms, scale->column[FC_FORCES]);
    }
    return c.first_wrong;
}

static fc_status intermediate_differs(const fc_trial *trial, fc_driver *twin, const char *name,
                                      bool *differs, fc_error *err)
{
    fc_auto_free double *ours = NULL;
    fc_auto_free double *theirs = NULL;
    size_t count = 0, their_count = 0;
    fc_status status = fc_driver_inspect(twin, name, &theirs, &their_count, err);
    if (!status)
        status = fc_driver_inspect(trial->driver, name, &ours, &count, err);
    *differs = !status && (count != their_count ||
                           !(fc_distance(ours, theirs, count) <=
                             fc_trial_rounding(trial) * fc_distance(theirs, NULL, count)));
    /* Not every back end shows every intermediate, and not every part has them. */
    return status == FC_ERR_UNSUPPORTED || status == FC_ERR_INPUT ? FC_OK : status;
}

/* Leaves *stage as it is if every intermediate agrees. */
static fc_status find_first_stage(const fc_trial *trial, const char **stage, fc_error *err)
{
    fc_auto_driver twin = {.method = fc_twin_of(trial->question.method)};
    fc_status status = fc_oracle_open(trial->cache, &trial->question, &twin, err);
    bool differs = false;
    for (const char *const *name = twin.method->intermediates; name && *name && !status && !differs;
         name++) {
        status = intermediate_differs(trial, &twin, *name, &differs, err);
        if (differs)
            *stage = *name;
    }
    return status;
}

/* Forces by autograd are a common surprise: they differ from the twin's in nothing else. */
static bool differs_only_by_self_force(const fc_trial *trial)
{
    const fc_values *kept = fc_twin_with_self_force(trial);
    if (!kept)
        return false;
    const double limit = fc_trial_rounding(trial) * trial->scales.column[FC_FORCES] +
                         trial->scales.latitude.column[FC_FORCES];
    return fc_difference_of(&trial->values, kept, NULL).column[FC_FORCES].rms <= limit &&
           fc_difference_of(trial->twin, kept, NULL).column[FC_FORCES].rms > 2 * limit;
}

static void note_absent_outputs(const fc_trial *trial, const fc_result *result)
{
    const unsigned absent = trial->twin->outputs & ~trial->values.outputs;
    for (const char *const *name = fc_output_names; result && *name; name++)
        if (absent & fc_output_named(*name))
            fc_trial_skip(trial, FC_CHECK_OUTPUT, *name, "the method does not give it");
}

/* Judges a back end whose scheme is not the twin's. An expansion is held to the twin's field, since
 * its exact answer is too far off to judge it by. */
static void compare_loosely(const fc_trial *trial)
{
    const fc_method *method = trial->driver->method;
    if (!fc_twin_of(trial->question.method)->expand) {
        fc_trial_skip(trial, FC_CHECK_IMPLEMENTATION, "rms force vs twin", method->conventions);
        return;
    }
    const double rms_limit = fmax(FC_OTHER_EXPANSION, method->error_floor);
    const fc_difference d = fc_difference_of(&trial->values, trial->twin, NULL);
    for (const int *column = (const int[]){FC_FORCES, FC_POTENTIAL, -1}; *column >= 0; column++) {
        if (!(d.outputs & fc_columns[*column].bit))
            continue;
        const fc_worst worst = fc_trial_worst_row(trial, &trial->values, trial->twin, *column);
        const double rms = fc_relative(d.column[*column].rms, trial->scales.column[*column]);
        char name[64];
        snprintf(name, sizeof name, "rms %s vs the twin's field", fc_columns[*column].one);
        fc_trial_check(trial, FC_CHECK_IMPLEMENTATION, name, rms, rms_limit,
                       "2%, or the error floor: another scheme still sums the same basis");
        snprintf(name, sizeof name, "worst %s vs the twin's field", fc_columns[*column].one);
        fc_trial_blame(trial,
                       fc_trial_check(trial, FC_CHECK_IMPLEMENTATION, name, worst.error,
                                      FC_GROSS_ERROR / FC_OTHER_EXPANSION * rms_limit,
                                      "5 x the limit of the rms, relative to that particle's own"),
                       worst);
    }
}

void fc_compare_with_twin(const fc_trial *trial)
{
    if (trial->driver->method->conventions)
        compare_loosely(trial);
    else
        compare(trial, &trial->values, "", NULL);
}

/* A method without a twin can only be held to itself, which exposes state kept from before a step.
 */
static fc_status compare_with_itself(const fc_trial *trial, fc_error *err)
{
    if (trial->question.steps == 0) {
        fc_trial_skip(trial, FC_CHECK_IMPLEMENTATION, "rms force vs twin",
                      "a method of one's own has no twin");
        return FC_OK;
    }
    fc_auto_values fresh = {0};
    const fc_status status = fc_own_evaluate_afresh(trial, trial->question.method, &fresh, err);
    if (!status)
        fc_check_agreement(trial, FC_CHECK_IMPLEMENTATION, "outputs vs a fresh solver",
                           fc_disagreement_of(trial, &trial->values, &fresh));
    return status;
}

fc_status fc_judge_implementation(const fc_trial *trial, fc_result *result, fc_error *err)
{
    fc_judge_sums(trial);
    if (fc_is_own(trial->question.method))
        return compare_with_itself(trial, err);
    if (trial->twin == &trial->values)
        return FC_OK;
    note_absent_outputs(trial, result);
    if (trial->driver->method->conventions) {
        compare_loosely(trial);
        return FC_OK;
    }
    const size_t first_check = trial->checks->count;
    const char *stage = compare(trial, &trial->values, "", result);
    if (!stage)
        return FC_OK;

    /* Intermediates come from the particles, which given coefficients do not. */
    const fc_status status =
        trial->driver->coefficients_given ? FC_OK : find_first_stage(trial, &stage, err);
    if (!status && differs_only_by_self_force(trial))
        stage = "the self-force, which it keeps without declaring keeps_self_force";
    for (size_t c = first_check; c < trial->checks->count; c++)
        if (trial->checks->list[c].verdict == FC_FAIL)
            trial->checks->list[c].first_stage = stage;
    return status;
}

void fc_judge_timed(const fc_trial *trial, const fc_values *timed)
{
    if (fc_is_own(trial->question.method)) {
        fc_check_agreement(trial, FC_CHECK_OUTPUT, "timed outputs",
                           fc_disagreement_of(trial, timed, &trial->values));
        return;
    }
    fc_trial against = *trial;
    if (trial->driver->method->conventions || trial->twin == &trial->values)
        against.twin = &against.values; /* it can only agree with itself */
    compare(&against, timed, "timed ", NULL);
}

fc_status fc_judge_timed_in_motion(const fc_trial *trial, const fc_system *moved,
                                   const fc_values *timed, fc_error *err)
{
    fc_auto_cache cache = {0};
    fc_trial after = {.driver = trial->driver,
                      .question = trial->question,
                      .checks = trial->checks,
                      .system = moved};
    after.question.given = moved;
    if (fc_is_own(trial->question.method)) {
        after.scales = trial->scales;
        const fc_status fresh =
            fc_own_evaluate_afresh(&after, trial->question.method, &after.values, err);
        if (!fresh)
            fc_judge_timed(&after, timed);
        fc_trial_free(&after);
        return fresh;
    }
    fc_status status = fc_oracle_evaluate(&cache, &after.question, &after.twin, err);
    if (!status)
        status = fc_trial_find_scales(&after, err);
    /* Another scheme than the twin's is held to a fresh solver of its own. */
    if (!status && trial->driver->method->conventions) {
        fc_auto_driver fresh = fc_driver_like(trial->driver);
        status = fc_oracle_compute(&cache, &after.question, &fresh, &after.values, err);
        after.twin = &after.values;
    }
    after.values.rows = timed->rows; /* so that a check can name its worst particle */
    if (!status)
        compare(&after, timed, "timed ", NULL);
    fc_trial_free(&after);
    return status;
}
