#include "runner/judge/variations/twin.h"

#include "core/params.h"
#include "driver/limits.h"
#include "runner/judge/own.h"
#include "runner/judge/scheme.h"
#include "runner/judge/tied_pairs.h"
#include "runner/methods/own.h"

/* A float reaches 3e38, and a kernel's intermediate numbers are larger than its results. */
static const double LARGEST_FOR_FLOAT = 1e28;

/* Variants are small and odd, so two schemes' errors differ more on them than on a case. */
static const double SCHEME_FACTOR = 10;

static bool reads_what_changed(const fc_trial *job, const fc_variant *variant)
{
    const fc_param_spec *const *ours = fc_is_own(variant->method)
                                           ? variant->method.algorithm->family->physical
                                           : fc_twin_of(variant->method)->params;
    for (const fc_param_spec *const *spec = ours; *spec; spec++) {
        const json_t *before = fc_setting_json(job->question.method, *spec),
                     *after = fc_setting_json(variant->method, *spec);
        if ((before || after) && !json_equal(before, after) &&
            !fc_method_param(variant->backend, (*spec)->name))
            return false;
    }
    return true;
}

static void round_to_float(fc_variant *variant)
{
    fc_system_round_to_float(&variant->system);
    fc_system_round_to_float(&(fc_system){.count = variant->points ? variant->target_count : 0,
                                          .positions = variant->points});
}

/* Evaluates the variant on a new solver. Takes over `driver`. */
static bool evaluate_on(fc_driver driver, const fc_variant_twin *reference, fc_settings method,
                        const fc_variant *variant, fc_values *values)
{
    fc_question question = reference->trial.question;
    question.method = method;
    driver.capacity = variant->target_count;
    driver.layout = FC_PACKED;
    const bool done =
        fc_oracle_configure(NULL, &question, &driver, NULL) == FC_OK &&
        fc_variant_load(variant, &driver, NULL) == FC_OK &&
        fc_driver_evaluate(&driver, fc_driver_outputs(&driver), values, NULL) == FC_OK;
    fc_driver_close(&driver);
    return done;
}

static bool evaluate_twin(fc_variant_twin *reference, const fc_variant *variant)
{
    const fc_settings method = variant->method;
    fc_auto_settings sum = fc_is_own(method)
                               ? fc_same_physics(method.algorithm->family->exact_sum, method)
                               : (fc_settings){0};
    const fc_settings right = sum.values ? sum : method;
    const bool done =
        sum.values && !variant->points && !variant->targets
            ? fc_judging_of(method)->exact(&reference->cache, &reference->trial.question,
                                           &reference->twin, NULL) == FC_OK
            : evaluate_on((fc_driver){.method = fc_twin_of(right)}, reference, right, variant,
                          &reference->twin);
    return done && fc_values_count_nonfinite(&reference->twin) == 0;
}

/* Numbers that a case gives suit its system, and no accuracy is promised with them for another. */
static bool is_tuned_by_hand(fc_settings asked)
{
    for (const fc_param_spec *const *spec = fc_twin_of(asked)->params; *spec; spec++)
        if (((*spec)->type == FC_PARAM_REAL || (*spec)->type == FC_PARAM_INTEGER) &&
            fc_has_setting(asked, *spec) && !fc_is_accuracy(*spec) &&
            !fc_is_physical(asked.algorithm->family, (*spec)->name))
            return true;
    return false;
}

/* A fresh solver shares every mistake but stale state, so the method is also held to the exact
 * answer, with the parameters that it chooses for the variant and the error that it states. */
static void measure_own_error(fc_variant_twin *reference, const fc_trial *job,
                              const fc_variant *variant)
{
    const fc_trial *trial = &reference->trial;
    fc_auto_settings chosen = {0};
    fc_auto_values anew = {0};
    fc_question question = trial->question;
    fc_estimate estimate;
    if (fc_own_choose_again(job, variant->method, &variant->system, &chosen, NULL))
        return;
    question.method = chosen;
    const bool is_same = json_equal(chosen.values, variant->method.values);
    if (fc_oracle_estimate_by(NULL, &question, variant->backend, &estimate, NULL) ||
        !(is_same || evaluate_on(fc_driver_like(job->driver), reference, chosen, variant, &anew)))
        return;
    /* An estimate may be tight, and a variant is no random system. So an accuracy counts first. */
    const double accuracy = is_tuned_by_hand(job->question.point->method) ? 0 : job->accuracy;
    const fc_allowance allowed =
        fc_own_promise(trial, accuracy, accuracy > 0 ? &(fc_estimate){0} : &estimate);
    /* What a charge exerts on itself grows as its square, and so faster than the true force. */
    const double contrast = fmax(trial->scales.contrast / job->scales.contrast, 1);
    if (!isnan(allowed.force))
        reference->own_error = fc_own_disagreement(
            trial, is_same ? &reference->fresh : &anew, &reference->twin, allowed,
            FC_CHANGED_SYSTEM_FACTOR * contrast * variant->lost_digits);
}

static bool open_for_own(fc_variant_twin *reference, const fc_trial *job, const fc_variant *variant)
{
    if (!evaluate_on(fc_driver_like(job->driver), reference, variant->method, variant,
                     &reference->fresh))
        return false;
    if (!variant->retunes)
        measure_own_error(reference, job, variant);
    return !variant->retunes || fc_values_count_nonfinite(&reference->fresh) == 0;
}

/* Only a force between masses has targets. Each row is judged as a body there would be, if the rows
 * shared the system's mass equally, and its size is then brought to its own mass, or to 1 for a
 * point. */
static bool find_target_scales(fc_trial *trial, const fc_variant *variant)
{
    const fc_system *system = &variant->system;
    const size_t count = variant->target_count;
    double share = 0;
    for (size_t i = 0; i < system->count; i++)
        share += system->masses[i] / (double)count;
    fc_auto_system rows = {0};
    bool done = fc_system_alloc(&rows, count, FC_IN_MASSES, NULL) == FC_OK;
    for (size_t r = 0; done && r < count; r++) {
        memcpy(rows.positions[r],
               variant->points ? variant->points[r] : system->positions[variant->targets[r]],
               sizeof *rows.positions);
        rows.masses[r] = share;
    }
    trial->system = &rows;
    done = done && fc_trial_find_scales(trial, NULL) == FC_OK;
    for (size_t r = 0; done && trial->row_forces && r < count; r++)
        trial->row_forces[r] = fc_relative(trial->row_forces[r], share) *
                               (variant->points ? 1 : system->masses[variant->targets[r]]);
    trial->system = system;
    return done;
}

/* A few particles may happen to have small outputs, with the rounding of ordinary ones. */
static void raise_to(fc_scales *scales, const fc_scales *least)
{
    for (int c = 0; c < FC_COLUMNS; c++)
        scales->column[c] = fmax(scales->column[c], least->column[c]);
    scales->energy = fmax(scales->energy, least->column[FC_ENERGIES]);
    scales->virial = fmax(scales->virial, least->column[FC_VIRIALS]);
}

static bool find_scheme_limit(fc_variant_twin *reference, bool has_targets)
{
    fc_trial *trial = &reference->trial;
    fc_error err;
    reference->scheme_limit = fc_twin_of(trial->question.method)->expand ? FC_OTHER_EXPANSION : 0;
    if (reference->scheme_limit > 0 || has_targets)
        return true;
    if (fc_trial_find_exact(trial, &err) || !trial->exact.outputs)
        return false;
    const double twins_error =
        fmax(fc_twins_error(trial).column[FC_FORCES].rms, trial->estimate.force_error);
    reference->scheme_limit =
        SCHEME_FACTOR * fc_relative(twins_error, trial->scales.column[FC_FORCES]);
    return true;
}

/* An excluded pair may be very close. Once a change lets it interact, its distance has only the
 * digits that the cell's size leaves it. The usual limit covers a ten-thousandth of that size. */
static double digits_lost_to_excluded_pairs(const fc_system *system, double length)
{
    double lost = 1;
    for (size_t i = 0; system->exclusion_start && i < system->count; i++)
        for (int32_t e = system->exclusion_start[i]; e < system->exclusion_start[i + 1]; e++) {
            const double apart = fc_distance(system->positions[i],
                                             system->positions[system->exclusion_partner[e]], 3);
            lost = apart > 0 ? fmax(lost, 1e-4 * length / apart) : lost;
        }
    return lost;
}

bool fc_variant_twin_open(fc_variant_twin *reference, const fc_trial *job, fc_variant *variant)
{
    *reference = (fc_variant_twin){.lost_digits =
                                       variant->lost_digits *
                                       digits_lost_to_excluded_pairs(job->system, variant->length)};
    fc_trial *trial = &reference->trial;
    *trial = (fc_trial){.cache = &reference->cache,
                        .driver = job->driver,
                        .question = fc_variant_question(job, variant),
                        .checks = job->checks,
                        .system = &variant->system,
                        .twin = &reference->twin};
    if (job->driver->precision == FC_SINGLE)
        round_to_float(variant);
    fc_drop_tied_pairs(&variant->system, variant->method,
                       fc_exclusion_reach(variant->backend, &variant->system.box));
    if (!reads_what_changed(job, variant) || !evaluate_twin(reference, variant))
        return false;
    const bool has_targets = variant->points || variant->targets;
    if (has_targets ? !find_target_scales(trial, variant)
                    : fc_trial_find_scales(trial, NULL) != FC_OK)
        return false;
    if (!variant->rescales && !has_targets)
        raise_to(&trial->scales, &job->scales);
    if (variant->is_float &&
        !(fmax(trial->scales.rms_force, trial->scales.virial) < LARGEST_FOR_FLOAT))
        return false;
    if (fc_is_own(variant->method))
        return open_for_own(reference, job, variant);
    return !variant->backend->conventions || find_scheme_limit(reference, has_targets);
}

void fc_variant_twin_close(fc_variant_twin *reference)
{
    fc_trial_free(&reference->trial);
    fc_values_free(&reference->twin);
    fc_values_free(&reference->fresh);
    fc_cache_free(&reference->cache);
}

fc_disagreement fc_variant_gap(const fc_variant_twin *reference, const fc_values *values,
                               const fc_values *others)
{
    fc_disagreement found = fc_disagreement_of(&reference->trial, values, others);
    found.limit *= reference->lost_digits;
    return found;
}

fc_disagreement fc_variant_miss(const fc_variant_twin *reference, const fc_values *values)
{
    const fc_trial *trial = &reference->trial;
    if (fc_is_own(trial->question.method))
        return fc_is_within_limit(reference->own_error)
                   ? fc_variant_gap(reference, values, &reference->fresh)
                   : reference->own_error;
    const fc_trial wider = fc_trial_with_latitude(trial);
    fc_disagreement found = fc_disagreement_of(&wider, values, &reference->twin);
    found.limit *= reference->lost_digits;
    if (!trial->driver->method->conventions)
        return found;
    const fc_column_difference force =
        fc_difference_of(values, &reference->twin, NULL).column[FC_FORCES];
    return (fc_disagreement){
        .worst = {fc_values_count_nonfinite(values)
                      ? (double)NAN
                      : fc_relative(force.rms, trial->scales.column[FC_FORCES]),
                  force.max.particle},
        .limit = found.limit + reference->scheme_limit,
        .output = "forces",
        .basis = "rounding, and what the back end's own scheme may add"};
}
