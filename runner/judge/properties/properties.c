#include "runner/judge/properties/properties.h"

#include "core/params.h"
#include "gpu/tuning.h"
#include "runner/methods/own.h"

enum { USUAL_REPEATS = 3 };

fc_status fc_evaluate_other(const fc_trial *trial, fc_settings method, const fc_system *system,
                            fc_values *values, fc_error *err)
{
    fc_auto_driver driver = fc_driver_like(trial->driver);
    const fc_question question = {
        .point = trial->question.point, .given = system, .method = method};
    *values = (fc_values){0};
    return fc_oracle_compute(NULL, &question, &driver, values, err);
}

/* Nothing says where such a method's force jumps, as it does at the end of a window, so even the
 * rounding of a shifted position may change the force by its error. */
bool fc_holds_within_error(fc_settings method, fc_property property)
{
    return fc_is_own(method) &&
           (property == FC_LATTICE_SHIFT || property == FC_AXES || property == FC_MIRROR ||
            property == FC_REPLICATION || property == FC_MOMENTUM || property == FC_GRADIENT ||
            property == FC_STRAIN);
}

/* The limit grows as N, since the rounding errors may all point one way. */
static fc_status judge_momentum(const fc_trial *trial, fc_property property, fc_result *result,
                                fc_error *err)
{
    (void)result, (void)err;
    double sum[3] = {0};
    for (size_t i = 0; i < 3 * trial->values.rows; i++)
        sum[i % 3] += trial->values.column[FC_FORCES][i];
    const double gross = (double)trial->values.rows * trial->scales.column[FC_FORCES];
    const bool is_approximate = fc_holds_within_error(trial->question.method, property);
    const double limit =
        is_approximate ? fc_relative(fc_own_allowance(trial).force, trial->scales.column[FC_FORCES])
                       : fc_trial_rounding(trial);
    const char *reason = trial->driver->method->conventions
                             ? "rounding, relative to N times a typical force; a scheme that takes "
                               "the slope of its window must declare that its `diff` is ad"
                             : "rounding, relative to N times a typical force";
    fc_trial_check(trial, FC_CHECK_IMPLEMENTATION, fc_property_names[property],
                   fc_relative(fc_distance(sum, NULL, 3), gross), limit,
                   is_approximate ? "the error that the method states, relative to N typical forces"
                                  : reason);
    return FC_OK;
}

static fc_status judge_repeat(const fc_trial *trial, fc_property property, fc_result *result,
                              fc_error *err)
{
    const int asked = trial->question.point->repeats;
    const fc_method *method = trial->driver->method;
    const bool bitwise = fc_setting(trial->question.method, &fc_param_deterministic) != 0 &&
                         (fc_method_param(method, fc_param_deterministic.name) ||
                          method == fc_twin_of(trial->question.method));
    fc_worst spread = {0};
    fc_status status = FC_OK;
    for (int repeat = 0; repeat < (asked > 0 ? asked : USUAL_REPEATS) && !status; repeat++) {
        fc_auto_values again = {0};
        status = fc_driver_evaluate(trial->driver, trial->values.outputs, &again, err);
        if (!status)
            spread = fc_worse(spread, fc_disagreement_of(trial, &again, &trial->values).worst);
    }
    if (status)
        return status;
    fc_set_number(fc_result_details(result), "repeat_spread", spread.error);
    fc_trial_blame(trial,
                   fc_trial_check(trial, FC_CHECK_IMPLEMENTATION, fc_property_names[property],
                                  spread.error, bitwise ? 0 : 2 * fc_trial_rounding(trial),
                                  bitwise ? "deterministic mode gives the same bits"
                                          : "the rounding of two evaluations"),
                   spread);
    return FC_OK;
}

/* The limit is loose: this looks for NaN, zero and the like. */
static fc_status judge_estimate(const fc_trial *trial, fc_property property, fc_result *result,
                                fc_error *err)
{
    (void)result;
    const fc_method *method = trial->driver->method;
    if (!method->estimate)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "the method has no estimate of its own");
    fc_estimate estimate;
    const fc_status status =
        fc_oracle_estimate_by(trial->cache, &trial->question, method, &estimate, err);
    if (!status)
        fc_trial_check(trial, FC_CHECK_METHOD, fc_property_names[property],
                       estimate.force_error > 0 ? estimate.force_error : (double)NAN,
                       trial->scales.column[FC_FORCES],
                       "an estimate is positive, and below the force itself");
    return status;
}

static fc_status judge_bad_type(const fc_trial *trial, fc_property property, fc_result *result,
                                fc_error *err)
{
    (void)result;
    const fc_method *backend = trial->driver->method;
    if (!(backend->inputs & fc_inputs_read(trial->question.method, backend) & FC_IN_TYPES) ||
        !trial->system->types || trial->system->count == 0)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "no type is read");
    fc_auto_system spoilt = {0};
    fc_auto_values values = {0};
    fc_status status = fc_system_copy(trial->system, trial->system->count, &spoilt, err);
    if (!status) {
        spoilt.types[spoilt.count / 2] = spoilt.type_count;
        status = fc_evaluate_other(trial, trial->question.method, &spoilt, &values, err);
    }
    if (!status || status == FC_ERR_INPUT)
        fc_trial_check(trial, FC_CHECK_OUTPUT, fc_property_names[property], status == FC_OK, 0,
                       "a type that does not exist is refused, with FC_ERR_INPUT");
    return status == FC_ERR_INPUT ? FC_OK : status;
}

static fc_status judge_float_floor(const fc_trial *trial, fc_property property, fc_result *result,
                                   fc_error *err)
{
    const fc_values *values[2] = {0};
    for (int rounded = 0; rounded < 2; rounded++) {
        fc_question question = trial->question;
        question.rounded = rounded;
        const fc_status status = fc_oracle_evaluate(trial->cache, &question, &values[rounded], err);
        if (status)
            return status;
    }
    const double floor =
        fc_relative(fc_difference_of(values[0], values[1], NULL).column[FC_FORCES].rms,
                    trial->scales.column[FC_FORCES]);
    fc_set_number(fc_result_details(result), "float_floor", floor);
    fc_trial_check(
        trial, FC_CHECK_METHOD, fc_property_names[property], floor, FC_NO_LIMIT,
        "reported only: what rounding the inputs to float costs, before any kernel runs");
    if (trial->driver->precision == FC_SINGLE && floor > fc_trial_rounding(trial))
        result->warning = fc_result_text(
            result, "positions in float alone cause a relative force error of %.2g", floor);
    return FC_OK;
}

/* A whole number that is not chosen anew may be a count for the cell, such as a mesh. */
static bool keeps_a_count(const fc_trial *trial)
{
    const fc_settings asked = trial->question.point->method;
    const fc_method *method = fc_twin_of(asked);
    for (const fc_param_spec *const *spec = method->params; *spec; spec++)
        if ((*spec)->type == FC_PARAM_INTEGER &&
            !fc_is_physical(asked.algorithm->family, (*spec)->name) &&
            (fc_has_setting(asked, *spec) || (*spec)->has_default))
            return true;
    return false;
}

static const char *own_exemption(const fc_trial *trial, fc_property property)
{
    if (property == FC_MESH_SHIFT)
        return "nothing says that a method of one's own has a mesh, or where its nodes are";
    if (property == FC_TRUE_SLAB)
        return "a method of one's own is held to the true slab already";
    if (property == FC_FLOAT_FLOOR)
        return "it is measured on the twin, and a method of one's own has none";
    if (property == FC_REPLICATION && keeps_a_count(trial))
        return "one of its whole numbers may be a count for the cell, which two cells would halve";
    const fc_allowance allowed = fc_own_allowance(trial);
    return fc_holds_within_error(trial->question.method, property) && isnan(allowed.force)
               ? "it holds only within the method's error, on which there is no limit here"
               : NULL;
}

/* Why the property is not judged; NULL if it is. */
static const char *exemption_from(const fc_trial *trial, fc_property property)
{
    const fc_judging *judging = fc_judging_of(trial->question.method);
    if (trial->driver->coefficients_given && property != FC_REPEAT)
        return "the field is given, and does not follow the particles";
    if ((property == FC_TRUE_SLAB && !judging->judge_true_slab) ||
        (fc_needs_a_lattice(property) && !trial->system->box.periodic[0]))
        return FC_NO_SUCH_PROPERTY;
    const char *of_family =
        judging->exemption ? judging->exemption(property, trial->question.method) : NULL;
    return !of_family && fc_is_own(trial->question.method) ? own_exemption(trial, property)
                                                           : of_family;
}

static fc_status judge(const fc_trial *trial, fc_property property, fc_result *result,
                       fc_error *err)
{
    const fc_judging *judging = fc_judging_of(trial->question.method);
    fc_property_judge *const judges[FC_PROPERTIES] = {
        [FC_MOMENTUM] = judge_momentum,       [FC_GRADIENT] = fc_judge_gradient,
        [FC_STRAIN] = fc_judge_strain,        [FC_REPEAT] = judge_repeat,
        [FC_ESTIMATE] = judge_estimate,       [FC_BAD_TYPE] = judge_bad_type,
        [FC_FLOAT_FLOOR] = judge_float_floor, [FC_TRUE_SLAB] = judging->judge_true_slab};
    const char *exemption = exemption_from(trial, property);
    const fc_status status = exemption ? fc_fail(err, FC_ERR_UNSUPPORTED, "%s", exemption)
                                       : (judges[property] ? judges[property] : fc_judge_symmetry)(
                                             trial, property, result, err);
    if (status != FC_ERR_UNSUPPORTED)
        return status ? fc_fail_in(err, status, "%s", fc_property_names[property]) : FC_OK;
    fc_trial_skip(trial, FC_CHECK_IMPLEMENTATION, fc_property_names[property], err->message);
    return FC_OK;
}

fc_status fc_judge_properties(const fc_trial *trial, fc_result *result, fc_error *err)
{
    fc_status status = FC_OK;
    for (int property = 0; property < FC_VARIATIONS && !status; property++)
        if (trial->question.point->properties >> property & 1)
            status = judge(trial, (fc_property)property, result, err);
    return status;
}
