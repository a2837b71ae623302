/* The settings that the frame's run has now: the default target, and a candidate like any other. */
#include "runner/families/coulomb/run.h"
#include "runner/families/coulomb/tune/codes.h"
#include "runner/families/coulomb/tune/scheme.h"

/* The run as a scheme and its plan, whose cost is that in the tuner's code. */
static fc_status open_run(fc_tuner *tuner, fc_settings method, fc_scheme *scheme, fc_p3m_plan *plan,
                          fc_error *err)
{
    const fc_status status = fc_scheme_open(tuner, method, scheme, err);
    if (status)
        return fc_fail_in(err, status, "the run's settings");
    const fc_coulomb_params params = scheme->problem.given;
    fc_scheme_set_order(tuner, params.shape.order, scheme);
    *plan = fc_scheme_assess(tuner, scheme, params);
    return FC_OK;
}

/* A periodic run that the user declares a slab has computed another force. */
bool fc_has_baseline(const fc_tuner *tuner)
{
    const fc_run_settings *run = fc_p3m_tuning_of(tuner)->run;
    return tuner->code && fc_run_has_mesh(run) && (run->slab > 0) == fc_is_padded(tuner->fixed);
}

fc_status fc_measure_baseline(fc_tuner *tuner, fc_error *err)
{
    fc_auto_settings method = fc_settings_of_run(fc_p3m_tuning_of(tuner)->run,
                                                 fc_setting(tuner->fixed, &fc_param_prefactor));
    fc_set(method, &fc_param_splitting, FC_SPLITTING_GAUSSIAN);
    fc_set(method, &fc_param_window, FC_WINDOW_BSPLINE);
    fc_scheme scheme;
    fc_p3m_plan plan;
    fc_measured measured = {0};
    fc_status status = open_run(tuner, method, &scheme, &plan, err);
    if (status || (status = fc_scheme_measure(tuner, &scheme, &plan, method, &measured, err)))
        return status;
    json_auto_t *details = measured.details = fc_rank_for_code(tuner, &plan);
    fc_tuner_set_baseline(tuner, method, &measured);
    return FC_OK;
}

/* The padding of a slab may differ, since it is searched unless the user has fixed it. */
static bool keeps_what_is_fixed(const fc_tuner *tuner, fc_settings method)
{
    for (const fc_param_spec *const *spec = tuner->tunable->searched; *spec; spec++)
        for (int a = 0; a < 3 && fc_has_setting(tuner->fixed, *spec); a++)
            if (!json_equal(fc_setting_json(tuner->fixed, *spec), fc_setting_json(method, *spec)) &&
                ((*spec)->type == FC_PARAM_CHOICE ||
                 fc_setting_along(tuner->fixed, *spec, a) != fc_setting_along(method, *spec, a)))
                return false;
    const double slab = fc_setting(tuner->point->method, &fc_param_slab);
    return slab == 0 || slab == fc_setting(method, &fc_param_slab);
}

fc_status fc_enter_baseline(fc_tuner *tuner, double used, fc_error *err)
{
    const fc_result *baseline = &tuner->baseline;
    const fc_settings method = {&fc_p3m_algorithm, baseline->method};
    if (!keeps_what_is_fixed(tuner, method))
        return FC_OK;
    const fc_measured measured = {.error = baseline->force_error,
                                  .worst_case = used * tuner->allowance};
    fc_scheme scheme;
    fc_p3m_plan plan;
    const fc_status status = open_run(tuner, method, &scheme, &plan, err);
    return status ? status : fc_scheme_record(tuner, &scheme, &plan, method, measured, err);
}
