/* How much a slab is padded while its P3M settings are tuned. */
#include "runner/families/coulomb/judge/padding.h"
#include "reference/coulomb/slab.h"
#include "runner/families/coulomb/tune/codes.h"

/* The sums that measure the padding have this share of the accuracy that was asked for. */
static const double ACCURACY_SHARE = 1e-3;

/* LAMMPS warns of any smaller slab factor, and GROMACS refuses one. */
static const double USUAL_PADDING = 2;

fc_status fc_tune_padding(fc_tuner *tuner, const fc_setup *setup, double allowed,
                          fc_coulomb_params *params, fc_error *err)
{
    double factor = tuner->code ? fc_code_least_padding(tuner) : 1;
    for (int f = 0; f < tuner->frames.count; f++) {
        const fc_input in = fc_system_input(tuner->frames.system[f]);
        fc_charge_summary charges;
        const fc_status status = fc_charges_summarise(setup, &in, &charges, err);
        if (status)
            return status;
        fc_slab slab;
        fc_slab_measure(&slab, &setup->box, &in, &charges);
        factor = fmax(factor, fc_slab_least_factor(&slab, params, FC_PADDING_SHARE * allowed));
    }
    fc_set(tuner->fixed, &fc_param_slab, factor);
    return fc_coulomb_params_pad(setup, factor, params, err);
}

fc_status fc_tuner_measure_padding(fc_tuner *tuner, fc_error *err)
{
    fc_auto_settings method = fc_settings_copy(tuner->frames.reference[0].standard);
    fc_settings_take(method, tuner->fixed, FC_SPECS(&fc_param_slab));
    fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    fc_status status = FC_OK;
    for (int f = 0; f < tuner->frames.count && !status; f++) {
        const fc_reference *reference = &tuner->frames.reference[f];
        fc_question question = reference->question;
        question.method = method;
        question.accuracy = ACCURACY_SHARE * tuner->accuracy;
        fc_auto_cache cache = {0};
        double rms = 0;
        status = fc_measure_padding(&cache, &question, reference->system->count, &rms, err);
        own->slab_error = fmax(own->slab_error, fc_relative(rms, reference->scale));
    }
    return status;
}

/* ---- Other codes' slabs ---- */

fc_slab_heights fc_slab_heights_of(const fc_system *system)
{
    const fc_input in = fc_system_input(system);
    const fc_heights ends = fc_charge_heights(&system->box, &in);
    const double cell = fc_lattice_of(&system->box).width[2], charges = ends.top - ends.bottom;
    return (fc_slab_heights){cell, charges, charges <= cell ? cell : fc_rounded(1.1 * charges, 2)};
}

bool fc_code_pads_mesh(const fc_tuner *tuner, double factor)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    if (!own->code->spme)
        return true;
    if (fc_tunes_own_run(tuner) && own->run->slab > 0)
        return own->run->slab > 1;
    return factor == 0 || factor >= USUAL_PADDING;
}

fc_status fc_code_check_slab(const fc_tuner *tuner, fc_error *err)
{
    const fc_code *code = fc_p3m_tuning_of(tuner)->code;
    const fc_slab_heights h = fc_slab_heights_of(tuner->system);
    const double factor = fc_setting(tuner->fixed, &fc_param_slab), padded = factor * h.cell;
    if (factor == 0 || !fc_code_pads_mesh(tuner, factor))
        return FC_OK;
    if (code->spme && padded < USUAL_PADDING * h.box)
        return fc_fail(
            err, FC_ERR_INPUT,
            "%s pads a slab between walls at least twofold: give a factor of %g or more, or auto",
            code->name, USUAL_PADDING * h.box / h.cell);
    if (padded <= h.box)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s takes no slab without padding: give a factor above %g, or auto",
                       code->name, h.box / h.cell);
    if (fc_setting(tuner->fixed, &fc_param_cutoff) > padded - h.charges)
        return fc_fail(err, FC_ERR_INPUT,
                       "slab %g leaves a gap of %.3g, and %s sums no pairs across it: give a "
                       "shorter cutoff, a larger factor, or auto",
                       factor, padded - h.charges, code->name);
    return FC_OK;
}

double fc_code_least_padding(const fc_tuner *tuner)
{
    const fc_slab_heights h = fc_slab_heights_of(tuner->system);
    const fc_run_settings *run = fc_p3m_tuning_of(tuner)->run;
    const double given = fc_setting(tuner->fixed, &fc_param_cutoff);
    const double cutoff = given > 0 ? given : run->lj_cutoff;
    const double padded = fc_code_pads_mesh(tuner, 0)
                              ? fmax(USUAL_PADDING * h.box, h.charges + cutoff)
                              : fmax(h.cell, cutoff / FC_NEAREST_IMAGE);
    return ceil(10 * padded / h.cell - 1e-9) / 10;
}
