/* Which checks a pass may rest on. See docs/verdicts.md. */
#include "runner/judge/trial.h"

/* The forces of a symmetric crystal, of one charge or of a magnetic field are rightly zero. */
static bool forces_vanish(const fc_trial *trial)
{
    const fc_values *right = trial->exact.outputs ? &trial->exact : trial->twin;
    return fc_rms(right, FC_FORCES) <= fc_trial_rounding(trial) * trial->scales.force_floor;
}

static fc_status scale_forces(const fc_trial *trial, double factor, fc_values *wrong, fc_error *err)
{
    const fc_values forces = {.outputs = FC_OUT_FORCES,
                              .rows = trial->values.rows,
                              .column = {[FC_FORCES] = trial->values.column[FC_FORCES]}};
    return fc_values_add(wrong, factor, &forces, err);
}

/* Where the forces vanish, zeros in the other outputs are the wrong answer. Where those vanish too,
 * any force at all is. */
static fc_status spoil_without_forces(const fc_trial *trial, fc_values *wrong, fc_error *err)
{
    const fc_status status = fc_values_add(wrong, 0, &trial->values, err);
    if (!status && wrong->rows > 0 && trial->scales.energy == 0)
        wrong->column[FC_FORCES][0] = 1;
    return status;
}

/* Adds the checks that these values get to `checks`. */
static fc_status judge_instead(const fc_trial *trial, const fc_values *wrong,
                               const fc_result *result, fc_checks *checks, fc_error *err)
{
    /* The copy shares all that the result holds, and only its errors are overwritten. */
    fc_result copy = result ? *result : (fc_result){0}, *scratch = result ? &copy : NULL;
    fc_trial other = *trial;
    other.values = *wrong;
    for (int c = 0; c < FC_COLUMNS; c++)
        other.values.column[c] = wrong->column[c] ? wrong->column[c] : trial->values.column[c];
    other.checks = checks;
    /* A fresh twin would repeat a mistake of the twin's own. */
    if (trial->driver->method != fc_twin_of(trial->question.method) && !trial->without_twin)
        fc_compare_with_twin(&other);
    fc_status status = fc_judge_method(&other, scratch, err);
    if (!status && result)
        status = fc_judge_expected(&other, err);
    return status || !result ? status : fc_judge_required(&other, scratch, err);
}

static bool fails(const fc_checks *checks, const char *name)
{
    const fc_check *check = fc_checks_find(checks, name);
    return check && check->verdict == FC_FAIL;
}

fc_status fc_mark_decisive_checks(const fc_trial *trial, const fc_result *result, fc_error *err)
{
    static const double FACTORS[] = {0, 1 + FC_GROSS_ERROR, 1 - FC_GROSS_ERROR};
    enum { WRONG_ANSWERS = sizeof FACTORS / sizeof *FACTORS };
    /* A plugin that is not held to rounding must at least be kept from a gross error. */
    const fc_method *method = trial->driver->method;
    const bool vanish = forces_vanish(trial),
               is_loose = method->conventions || method->error_floor > 0 ||
                          trial->scales.latitude.column[FC_FORCES] > 0 ||
                          fc_is_own(trial->question.method);
    const size_t count = is_loose && !vanish ? WRONG_ANSWERS : 1;

    fc_checks judged[WRONG_ANSWERS] = {0};
    fc_status status = FC_OK;
    for (size_t w = 0; w < count && !status; w++) {
        fc_auto_values wrong = {0};
        status = vanish ? spoil_without_forces(trial, &wrong, err)
                        : scale_forces(trial, FACTORS[w], &wrong, err);
        if (!status)
            status = judge_instead(trial, &wrong, result, &judged[w], err);
    }

    const fc_checks *of_zeros = &judged[0];
    for (size_t c = 0; c < of_zeros->count && !status; c++) {
        const char *name = of_zeros->list[c].name;
        fc_check *check = fc_checks_find(trial->checks, name);
        if (!check || check->verdict != FC_PASS)
            continue;
        bool decisive = !trial->part;
        for (size_t w = 0; w < count; w++)
            decisive = decisive && fails(&judged[w], name);
        const bool reads_forces = of_zeros->list[c].value != check->value;
        check->is_decisive |= decisive;
        if (reads_forces && !vanish && !fails(of_zeros, name)) {
            check->verdict = FC_SKIP;
            check->reason = "zero forces would meet its limit";
        }
    }
    for (size_t w = 0; w < count; w++)
        fc_checks_free(&judged[w]);
    return status;
}
