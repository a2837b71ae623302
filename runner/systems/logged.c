#include "runner/systems/logged.h"

static fc_status take_logged(fc_source *source, const fc_lammps_run *run, fc_frame *frame,
                             fc_error *err)
{
    const fc_lammps_model *model = &run->model;
    const bool is_dispersion = source->spec->reading.dispersion;
    if (model->has_scales) {
        memcpy(frame->usual_scales, is_dispersion ? model->lj_scales : model->coulomb_scales,
               sizeof frame->usual_scales);
        memcpy(frame->scales_only_spanned, model->scales_only_spanned,
               sizeof frame->scales_only_spanned);
        source->has_noted_bonds |= fc_bonds_exclude(source->spec);
    }
    if (!is_dispersion)
        frame->run = run->settings;
    if (!is_dispersion && run->unsettled && !source->has_noted_log)
        fc_tell(source->observer, FC_NEWS_NOTE, "%s does not settle the run's Ewald settings: %s",
                source->spec->log, run->unsettled);
    source->has_noted_log |= run->unsettled != NULL;
    const char *own = fc_frame_text(frame, "units");
    if (*model->units && own && strcmp(own, model->units) != 0)
        return fc_fail(err, FC_ERR_INPUT, "its run has the units %s, but the frame has %.80s",
                       model->units, own);
    return *model->units ? fc_frame_set_text(frame, "units", model->units, err) : FC_OK;
}

/* The bonds are unknown, rather than absent, and would exclude some pairs. */
static bool lacks_bonds(const fc_source *source, const fc_frame *frame)
{
    return !source->spec->topology && source->reader.format != &fc_lammps_data_format &&
           !frame->bonds && fc_scales_exclude(fc_bond_scales(source->spec, frame));
}

static fc_status add_tip4p(const fc_source *source, const fc_tip4p *model, fc_frame *frame,
                           fc_error *err)
{
    /* A dump numbers the types that a data file and an input may call by their labels. */
    const fc_system *typed = &frame->system;
    if (fc_find_type(typed, model->oxygen) < 0 &&
        fc_find_type(&source->topology.system, model->oxygen) >= 0)
        typed = &source->topology.system;
    const fc_status status = fc_tip4p_add_sites(model, typed, frame, err);
    if (status || !source->spec->tip4p || !lacks_bonds(source, frame))
        return status;
    return fc_tip4p_add_bonds(model, frame, err);
}

static fc_status ask_for_tip4p(const fc_source *source, const fc_tip4p *known, fc_error *err)
{
    char start[sizeof *known + 32] = "O,H,QDIST";
    if (*known->oxygen)
        snprintf(start, sizeof start, "%s,%s,%.10g", known->oxygen, known->hydrogen, known->qdist);
    return fc_fail(err, FC_ERR_INPUT,
                   "%s shows TIP4P water, but not all of its geometry: give --tip4p %s,R0,THETA0",
                   source->spec->log, start);
}

fc_status fc_source_apply_run(fc_source *source, fc_frame *frame, fc_error *err)
{
    const fc_system_spec *spec = source->spec;
    fc_lammps_run run = {0};
    fc_status status = FC_OK;
    if (spec->log && ((status = fc_lammps_log_find(&source->log, frame, &run, err)) ||
                      (status = take_logged(source, &run, frame, err))))
        return fc_fail_in(err, status, "%s", spec->log);
    /* Only the oxygen's charge lies elsewhere. Its other forces act at the atom. */
    if (!fc_bonds_exclude(spec) || spec->reading.dispersion ||
        !(spec->tip4p || run.model.has_tip4p))
        return FC_OK;
    fc_tip4p *model = &run.model.tip4p;
    if (spec->tip4p)
        status = fc_tip4p_parse(spec->tip4p, model, err);
    else if (model->r0 == 0 || model->theta0 == 0)
        status = ask_for_tip4p(source, model, err);
    return status ? status : add_tip4p(source, model, frame, err);
}
