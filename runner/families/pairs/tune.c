/* For each order, the coarsest mesh whose measured error is within the accuracy. */
#include "runner/families/pairs/pairs.h"
#include "runner/tune/trials.h"

static fc_status propose(const fc_tuner *tuner, void *order, double aim, fc_settings *method,
                         fc_error *err)
{
    fc_auto_settings asked = fc_settings_copy(tuner->fixed);
    fc_set(asked, &fc_param_order, *(const int *)order);
    if (!fc_has_setting(asked, &fc_param_mesh)) /* the method aims at half its accuracy */
        fc_set(asked, &fc_param_pair_accuracy, fmin(2 * aim * tuner->accuracy, 1));
    const fc_status status = fc_oracle_choose_for(tuner->point, tuner->system, asked, method, err);
    fc_unset(*method, &fc_param_pair_accuracy);
    if (status)
        fc_settings_free(method);
    /* After the first order has worked, a refusal only means that this one cannot reach so far. */
    return status == FC_ERR_INPUT && tuner->frames.scale > 0 ? FC_OK : status;
}

static fc_status search(fc_tuner *tuner, const fc_frame *frame, fc_error *err)
{
    (void)frame;
    const int given = (int)fc_setting(tuner->fixed, &fc_param_order);
    const bool blurred = fc_setting(tuner->fixed, &fc_param_deconvolve) == 0;
    /* From the order with the coarsest mesh, on until time has clearly turned upward. */
    const int first = blurred ? 2 : FC_USUAL_MAX_ORDER, step = blurred ? 1 : -1;
    const fc_result *best = NULL;
    double aim = 1;
    for (int order = given ? given : first; order >= (given ? 1 : 2) && order <= FC_USUAL_MAX_ORDER;
         order += step) {
        const fc_result *result = NULL;
        const fc_status status = fc_tuner_follow(tuner, propose, &order, &aim, &result, err);
        if (status || !result || given)
            return status;
        if (!best || fc_tuner_prefers(result, best))
            best = result;
        else if (result->time.median_s > 1.5 * best->time.median_s)
            break;
    }
    return FC_OK;
}

const fc_tunable fc_pair_mesh_tunable = {
    &fc_pair_mesh_algorithm, FC_SPECS(&fc_param_mesh, &fc_param_order), .search = search};
