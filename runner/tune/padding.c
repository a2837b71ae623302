#include "runner/tune/padding.h"

#include <math.h>

#include "reference/coulomb/slab.h"
#include "runner/difference.h"
#include "runner/fields.h"
#include "runner/padding.h"
#include "runner/tune/codes.h"

fc_status fc_tune_padding(fc_tuner *tuner, const fc_setup *setup, double allowed,
                          fc_coulomb_params *params, fc_error *err)
{
    const fc_input in = fc_system_input(tuner->system);
    fc_charge_summary charges;
    const fc_status status = fc_charges_summarise(setup, &in, &charges, err);
    if (status)
        return status;
    fc_slab slab;
    fc_slab_measure(&slab, &setup->box, &in, &charges);
    double factor = fc_slab_least_factor(&slab, params, FC_PADDING_SHARE * allowed);
    if (tuner->code)
        factor = fmax(factor, fc_code_least_padding(tuner));
    fc_set_number(tuner->fixed, "slab", factor);
    return fc_coulomb_params_pad(setup, factor, params, err);
}

fc_status fc_tuner_measure_padding(fc_tuner *tuner, fc_error *err)
{
    json_auto_t *method = json_copy(tuner->stick.standard);
    json_object_set(method, "slab", json_object_get(tuner->fixed, "slab"));
    double rms = 0;
    const fc_status status =
        fc_measure_padding(tuner->point, method, tuner->system, tuner->exact, &rms, err);
    tuner->slab_error = fc_relative(rms, tuner->stick.scale);
    return status;
}
