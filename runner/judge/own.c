#include "runner/judge/own.h"

#include "runner/methods/own.h"

/* Force errors are random and add in squares, but those of the energy may all have one sign. A
 * strain then differentiates a tail that falls by many e-folds over the cutoff. */
static const double ENERGY_FACTOR = 10, VIRIAL_FACTOR = 100;

/* The screen only shows which particles to check exactly, and sets the scales. */
static const double SCREEN_ACCURACY = 1e-6;

/* ---- What is allowed ---- */

/* The energy that a force error of the size of the force scale would go with: that force over the
 * distance between neighbours, on every particle. */
static double energy_of_forces(const fc_trial *trial)
{
    const fc_scales *scale = &trial->scales;
    const double rows = (double)trial->twin->rows;
    return fmax(scale->energy, rows * scale->column[FC_FORCES] * scale->length);
}

/* `force` is without rounding. An error of the energy or virial that is not stated is 0. */
static fc_allowance allowance_for(const fc_trial *trial, double force, double energy, double virial,
                                  const char *basis)
{
    const fc_scales *scale = &trial->scales;
    const double rounding = fc_trial_rounding(trial);
    const double share = fc_relative(force, scale->column[FC_FORCES]);
    const double gross = energy_of_forces(trial);
    const double of_forces = scale->column[FC_FORCES] > 0 ? share * gross : 0;
    return (fc_allowance){
        .force = force + rounding * scale->column[FC_FORCES],
        .energy = (energy > 0 ? energy : ENERGY_FACTOR * of_forces) + rounding * scale->energy,
        .virial = (virial > 0 ? virial : VIRIAL_FACTOR * of_forces) + rounding * scale->virial,
        .basis = basis};
}

static fc_allowance no_allowance(const char *why)
{
    return (fc_allowance){(double)NAN, (double)NAN, (double)NAN, why};
}

/* A promise is made for ordinary systems, and some cases place their particles to be hard. */
static double leeway(const fc_trial *trial)
{
    return trial->question.point->is_adversarial ? FC_CHANGED_SYSTEM_FACTOR : 1;
}

static fc_allowance by_accuracy(const fc_trial *trial, double accuracy)
{
    return allowance_for(trial, leeway(trial) * accuracy * trial->scales.column[FC_FORCES], 0, 0,
                         leeway(trial) > 1 ? "10 x the accuracy, for particles placed to be hard"
                                           : "the accuracy asked for");
}

static fc_allowance by_estimate(const fc_trial *trial, const fc_estimate *estimate)
{
    const char *exemption = fc_theory_exemption(trial, &(fc_estimate){.kind = FC_ESTIMATE_BOUND});
    if (exemption)
        return no_allowance(exemption);
    if (estimate->kind == FC_ESTIMATE_ROUGH)
        return no_allowance(estimate->basis ? estimate->basis : "its estimate is rough");
    if (!(estimate->force_error >= 0 && isfinite(estimate->force_error)))
        return no_allowance("its estimate is no finite error");
    const char *expected = leeway(trial) > 1 ? "20 x its estimate, for particles placed to be hard"
                                             : "2 x the method's own estimate";
    const bool is_bound = estimate->kind == FC_ESTIMATE_BOUND;
    const double factor = fc_theory_factor(trial, estimate) * (is_bound ? 1 : leeway(trial)),
                 n = (double)trial->twin->rows;
    return allowance_for(trial, factor * estimate->force_error, factor * n * estimate->energy_error,
                         factor * n * estimate->virial_error,
                         is_bound ? "the method's own bound" : expected);
}

fc_allowance fc_own_promise(const fc_trial *trial, double accuracy, const fc_estimate *estimate)
{
    const fc_method *method = trial->driver->method;
    const fc_allowance estimated =
        method->estimate ? by_estimate(trial, estimate)
                         : no_allowance("it states no limit: no accuracy, estimate or error_floor");
    if (accuracy > 0) {
        const fc_allowance asked = by_accuracy(trial, accuracy);
        return estimated.force < asked.force ? estimated : asked;
    }
    if (method->estimate)
        return estimated;
    if (fc_has_setting(trial->question.method, &fc_any_accuracy))
        return no_allowance("its parameters were chosen for the system before this step");
    /* Beside a limit of the case, the floor is only that of its arithmetic. */
    return method->error_floor > 0 && !trial->question.point->limits.reason
               ? allowance_for(trial, 0, 0, 0, "its error_floor")
               : estimated;
}

fc_allowance fc_own_allowance(const fc_trial *trial)
{
    const fc_allowance promised = fc_own_promise(trial, trial->accuracy, &trial->estimate);
    const fc_limits *limits = &trial->question.point->limits;
    if (!isnan(promised.force) || !limits->reason)
        return promised;
    const double absolute = limits->force_error,
                 relative = limits->relative_force_error * trial->scales.column[FC_FORCES];
    return allowance_for(
        trial, absolute > 0 && (absolute < relative || relative == 0) ? absolute : relative, 0, 0,
        "the limit of the case");
}

/* ---- Outputs against an allowance ---- */

typedef struct measure {
    unsigned output;
    const char *name, *scaling;
    double value, limit;
} measure;

enum { MEASURES = 5 };

/* A particle's error is relative to its force, if that is above the force scale. */
static double worst_force(const fc_trial *trial, const fc_values *values,
                          const fc_values *reference, fc_worst worst)
{
    const double scale = trial->scales.column[FC_FORCES];
    if (reference->rows == values->rows && scale > 0)
        return scale *
               fc_worst_relative(values, reference, FC_FORCES, (fc_row_floor){.all = scale}).error;
    const double force =
        values->rows ? fc_distance(fc_values_row(trial->twin, FC_FORCES, worst.particle), NULL, 3)
                     : 0;
    return force > scale ? worst.error * scale / force : worst.error;
}

/* Each particle's share of the energy is a matter of convention, so only its sum is judged. */
static void take_measures(const fc_trial *trial, const fc_values *values,
                          const fc_values *reference, const fc_difference *d, fc_allowance allowed,
                          measure list[MEASURES])
{
    const fc_scales *scale = &trial->scales;
    const fc_column_difference *force = &d->column[FC_FORCES];
    const measure all[MEASURES] = {
        {FC_OUT_FORCES, "rms force", "", force->rms, allowed.force},
        {FC_OUT_FORCES, "worst force", "for one particle, 10 x the contrast x ",
         worst_force(trial, values, reference, force->max),
         FC_WORST_FACTOR * scale->contrast * allowed.force},
        {FC_OUT_POTENTIAL, "rms potential", "the energy's share by ", d->column[FC_POTENTIAL].rms,
         fc_relative(allowed.energy, scale->energy) * scale->column[FC_POTENTIAL]},
        {FC_OUT_ENERGY, "energy", "the energy error that goes with ", d->energy, allowed.energy},
        {FC_OUT_VIRIAL, "virial", "the virial error that goes with ", d->virial, allowed.virial},
    };
    memcpy(list, all, sizeof all);
}

void fc_judge_own_error(const fc_trial *trial, const fc_difference *difference)
{
    const fc_allowance allowed = fc_own_allowance(trial);
    const bool is_stated = !isnan(allowed.force);
    measure list[MEASURES];
    take_measures(trial, &trial->values, &trial->exact, difference, allowed, list);
    for (const measure *m = list; m < list + MEASURES; m++) {
        if (!(trial->values.outputs & m->output))
            continue;
        char name[64], reason[384];
        snprintf(name, sizeof name, "%s vs exact", m->name);
        if (!(difference->outputs & m->output)) {
            fc_trial_skip(trial, FC_CHECK_METHOD, name,
                          "a sample of the exact sum gives no totals");
            continue;
        }
        snprintf(reason, sizeof reason, "%s%s, plus rounding", m->scaling, allowed.basis);
        fc_check *check =
            fc_trial_check(trial, FC_CHECK_METHOD, name, m->value,
                           is_stated ? m->limit : FC_NO_LIMIT, is_stated ? reason : allowed.basis);
        if (m->output == FC_OUT_FORCES)
            fc_trial_blame(trial, check, difference->column[FC_FORCES].max);
    }
}

fc_disagreement fc_own_disagreement(const fc_trial *trial, const fc_values *values,
                                    const fc_values *reference, fc_allowance allowance,
                                    double factor)
{
    const fc_difference d = fc_difference_of(values, reference, NULL);
    measure list[MEASURES];
    take_measures(trial, values, reference, &d, allowance, list);
    fc_disagreement found = {.worst = {.particle = d.column[FC_FORCES].max.particle},
                             .limit = factor,
                             .basis = "a multiple of the error that the method states",
                             .output = list->name};
    for (const measure *m = list; m < list + MEASURES && !isnan(found.worst.error); m++) {
        const double share = fc_relative(m->value, m->limit);
        if ((d.outputs & m->output) && !(share <= found.worst.error)) {
            found.worst.error = share;
            found.output = m->name;
        }
    }
    return found;
}

/* ---- Other evaluations ---- */

/* Without a screen, the method's own outputs set the scales, and the sample has no suspects. */
static fc_status find_screen(fc_trial *trial, fc_error *err)
{
    const fc_algorithm *algorithm = trial->question.method.algorithm->family->screen;
    if (!algorithm)
        return FC_OK;
    fc_auto_settings open = fc_same_physics(algorithm, trial->question.method), chosen = {0};
    fc_set(open, &fc_any_accuracy, SCREEN_ACCURACY);
    fc_question question = trial->question;
    question.method = open;
    if (fc_oracle_choose(trial->cache, &question, &chosen, NULL))
        return FC_OK;
    question.method = chosen;
    return fc_oracle_evaluate(trial->cache, &question, &trial->twin, err);
}

fc_status fc_own_find_reference(fc_trial *trial, fc_error *err)
{
    if (trial->system->count > FC_SAMPLE_ABOVE)
        return find_screen(trial, err);
    const fc_status status = fc_judging_of(trial->question.method)
                                 ->exact(trial->cache, &trial->question, &trial->exact, err);
    if (!status)
        trial->twin = &trial->exact;
    return status;
}

fc_status fc_own_evaluate_afresh(const fc_trial *trial, fc_settings method, fc_values *values,
                                 fc_error *err)
{
    fc_auto_driver fresh = fc_driver_like(trial->driver);
    fc_question question = trial->question;
    question.method = method;
    *values = (fc_values){0};
    return fc_oracle_compute(trial->cache, &question, &fresh, values, err);
}

fc_status fc_own_choose_again(const fc_trial *trial, fc_settings method, const fc_system *system,
                              fc_settings *chosen, fc_error *err)
{
    const fc_case *point = trial->question.point;
    const fc_family *family = method.algorithm->family;
    fc_auto_settings open = fc_settings_copy(method);
    for (const fc_param_spec *const *spec = method.algorithm->own->params; *spec; spec++) {
        const bool is_open = !fc_has_setting(point->method, *spec);
        if (*spec == family->padding && fc_is_padded(method) &&
            fc_setting(point->method, *spec) == 0)
            fc_set_json(open, *spec, json_string((*spec)->choices[0]));
        else if (is_open && method.algorithm->own->choose && !fc_is_physical(family, (*spec)->name))
            fc_unset(open, *spec);
    }
    return fc_oracle_choose_for(point, system, open, chosen, err);
}
