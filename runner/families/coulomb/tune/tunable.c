/* What `tune` asks of a frame of charges, and what it says of the settings that it finds. */
#include "runner/families/coulomb/run.h"
#include "runner/families/coulomb/tune/codes.h"
#include "runner/systems/mixing.h"

static const fc_param_spec *const SEARCHED_FOR_CODES[] = {&fc_param_mesh, &fc_param_order,
                                                          &fc_param_alpha, &fc_param_cutoff, NULL};

/* A run that gives the target keeps its padding, which has its part in that error. So does one
 * whose box is the padding. */
static void settle_padding(fc_tuner *tuner, const fc_frame *frame)
{
    const double now = frame->run.slab;
    if (fc_is_padded(tuner->fixed) || frame->system.box.periodic[2])
        return;
    if (fc_tunes_own_run(tuner) && now > 0 && (tuner->accuracy == 0 || now == 1))
        fc_set(tuner->fixed, &fc_param_slab, now);
    else
        fc_set_json(tuner->fixed, &fc_param_slab, json_string("auto"));
}

/* The settings are for the run's own code, unless they ask for what only our methods have, or are
 * to stand beside a plugin's. */
static fc_status choose_code(fc_tuner *tuner, fc_error *err)
{
    const char *named = fc_p3m_tuning_of(tuner)->run->code;
    const char *of_run = !*named && tuner->point->system.log ? "lammps" : named;
    const bool has_prolate = fc_has_prolate_splitting(tuner->fixed) ||
                             fc_setting_is(tuner->fixed, &fc_param_window, FC_WINDOW_PROLATE);
    if (!tuner->code && *of_run && !has_prolate && tuner->point != &tuner->lent_point)
        tuner->code = of_run;
    if (tuner->code && strcmp(tuner->code, FC_OUR_CODE) == 0)
        tuner->code = NULL;
    if (tuner->code && has_prolate)
        return fc_fail(err, FC_ERR_INPUT, "--for %s gives no settings with prolates", tuner->code);
    if (tuner->code)
        tuner->searched = SEARCHED_FOR_CODES;
    return FC_OK;
}

static fc_status take_frame(fc_tuner *tuner, const fc_frame *frame, fc_error *err)
{
    static const fc_run_settings NO_RUN = {0};
    const fc_system_spec *source = &tuner->point->system;
    fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    own->run = fc_takes_dispersion(tuner->fixed) ? &NO_RUN : &frame->run;
    const fc_status status = choose_code(tuner, err);
    if (status)
        return status;
    fc_system_units(source, frame, &own->units, NULL);
    fc_take_coulomb_constant(tuner->fixed, own->units, own->run);
    settle_padding(tuner, frame);
    /* No bonds can be missing from a generated system, or a file whose exclusions were stated. */
    own->guesses_bonds = !source->is_generated && !source->has_bond_scales &&
                         !fc_uses_smooth_pme(own->run->code) && frame->bond_count == 0 &&
                         fc_system_exclusion_entries(&frame->system) == 0;
    for (size_t i = 0; frame->lennard_jones && i < frame->system.count; i++)
        own->sum_repulsion2 += pow(fc_repulsion_of(frame->lennard_jones[i]), 2);
    return tuner->code ? fc_code_adopt(tuner, frame, err) : FC_OK;
}

static fc_status search(fc_tuner *tuner, const fc_frame *frame, fc_error *err)
{
    if (!(tuner->own = calloc(1, sizeof(fc_p3m_tuning))))
        return fc_fail(err, FC_ERR_MEMORY, "no memory to tune p3m");
    fc_status status = fc_check_coulomb_frame(tuner->fixed, frame, err);
    if (status || (status = take_frame(tuner, frame, err)) ||
        (status = fc_settle_target(tuner, err)))
        return status;
    return tuner->frames.scale > 0 ? fc_search_p3m(tuner, err) : FC_OK;
}

static void describe(const fc_tuner *tuner, fc_result *result)
{
    const fc_p3m_tuning *own = fc_p3m_tuning_of(tuner);
    const fc_settings method = {&fc_p3m_algorithm, result->method};
    json_t *details = fc_result_details(result);
    if (own->bonds.share > 0)
        fc_result_add_note(
            result,
            fc_result_text(
                result,
                "The frame seems to hold molecules, but has no bonds. Errors are relative to the "
                "%.0f%% of the force that is left without the pairs that look bonded. Give the "
                "bonds with --topology, or --special-bonds 1,1,1 if no pair is excluded.",
                100 * own->bonds.share));
    const double cutoff = fc_setting(method, &fc_param_cutoff);
    const double needed = fc_cutoff_for_repulsion(tuner);
    if (own->code && cutoff < 0.999 * needed) /* a cutoff is rounded to four digits */
        fc_result_add_note(
            result,
            fc_result_text(
                result,
                "The error is that of the dispersion. %s also cuts the r^-12 repulsion at %g, and "
                "for this accuracy that takes a cutoff of about %.3g.",
                own->code->name, cutoff, needed));
    if (fc_is_padded(method))
        fc_set_number(details, "slab_error", own->slab_error);
    if (own->code) {
        fc_set_text(details, "code", own->code->name);
        json_object_set_new(details, "settings", own->code->settings(tuner, method));
    }
}

static void remark(const fc_tuner *tuner, const fc_result *best, FILE *out)
{
    const double slab = fc_setting((fc_settings){&fc_p3m_algorithm, best->method}, &fc_param_slab);
    if (slab > 0)
        fprintf(out, "\nAll have slab %g, whose padding alone leaves an error of %.2g.\n", slab,
                fc_p3m_tuning_of(tuner)->slab_error);
}

const fc_tunable fc_p3m_tunable = {
    .algorithm = &fc_p3m_algorithm,
    .searched = FC_SPECS(&fc_param_mesh, &fc_param_order, &fc_param_diff, &fc_param_splitting,
                         &fc_param_alpha, &fc_param_bandwidth, &fc_param_cutoff, &fc_param_window,
                         &fc_param_window_bandwidth, &fc_param_kcut, &fc_param_kmax),
    .search = search,
    .codes = fc_code_names,
    .examine_frame = fc_discount_bonds,
    .describe = describe,
    .remark = remark,
};
