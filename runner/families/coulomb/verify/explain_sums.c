/* Causes that lie in the sum as a whole: padding, or a slab correction. */
#include "core/vec3.h"
#include "runner/families/coulomb/verify/causes.h"

fc_status fc_ewald_on_rows(const fc_mismatch *mismatch, fc_params params, double slab,
                           fc_pattern *forces, fc_error *err)
{
    const fc_reference *reference = &mismatch->audit->reference;
    fc_params_set(&params, "accuracy", FC_TRIAL_ACCURACY);
    fc_params_set(&params, "prefactor", fc_setting(reference->standard, &fc_param_prefactor));
    fc_params_set(&params, "power", fc_setting(reference->standard, &fc_param_power));
    if (isinf(slab))
        fc_params_set_text(&params, "slab", "auto");
    else if (slab > 0)
        fc_params_set(&params, "slab", slab);
    fc_box box = reference->system->box;
    box.periodic[2] = 1;
    return fc_forces_on_rows(mismatch, fc_ewald_cpu(), params, &box, forces, err);
}

static void blame_padding(fc_mismatch *mismatch, double factor)
{
    fc_explain(
        mismatch, "padding",
        "The slab has too little padding: the forces fit a cell stretched by %g, whose images "
        "across the gap still pull. `fieldcheck tune --slab auto` finds a factor that is enough.",
        factor);
    fc_set_number(mismatch->explanation, "slab", factor);
}

fc_status fc_cause_padding(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    const fc_audit *audit = mismatch->audit;
    if (audit->padded.rows == 0)
        return FC_OK;
    fc_pattern padded;
    for (size_t r = 0; r < mismatch->rows; r++)
        memcpy(padded.at[r],
               fc_values_row(&audit->padded, FC_FORCES,
                             (size_t)audit->reference.rows[mismatch->particle[r]]),
               sizeof padded.at[r]);
    if (fc_accounts_for(mismatch, fc_pattern_distance(mismatch, &mismatch->given, &padded)))
        blame_padding(mismatch, fc_setting(audit->reference.standard, &fc_param_slab));
    return FC_OK;
}

/* A dipole term is a uniform field, and with net charge one that grows along z. */
static fc_status list_fields(const fc_mismatch *mismatch, fc_pattern patterns[4], fc_error *err)
{
    const fc_system *system = &mismatch->audit->frame->system;
    for (int p = 0; p < 4; p++) {
        fc_auto_free double (*forces)[3] = fc_scratch(system->count, sizeof *forces);
        if (!forces)
            return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", system->count);
        for (size_t i = 0; i < system->count; i++)
            forces[i][p < 3 ? p : 2] = system->charges[i] * (p < 3 ? 1 : system->positions[i][2]);
        fc_spread_to_rows(mismatch, forces, &patterns[p]);
    }
    return FC_OK;
}

static fc_status try_uniform_field(fc_mismatch *mismatch, fc_error *err)
{
    fc_pattern patterns[4] = {0};
    const fc_status status = list_fields(mismatch, patterns, err);
    if (status)
        return status;
    double field[4];
    const int count =
        fc_accounts_for(mismatch, fc_fit(mismatch, &mismatch->miss, patterns, 3, field)) ? 3 : 4;
    if (mismatch->rows < 4 ||
        !fc_accounts_for(mismatch, fc_fit(mismatch, &mismatch->miss, patterns, count, field)))
        return FC_OK;
    const bool along_z = hypot(field[0], field[1]) < 0.2 * fabs(field[2]) || count == 4;
    fc_explain(mismatch, along_z ? "slab" : "field",
               "The difference is a uniform field, (%.3g, %.3g, %.3g) per unit charge: %s.",
               field[0], field[1], field[2],
               along_z ? "a slab correction that one side lacks, or an applied field"
                       : "an applied field, or a boundary other than tin foil");
    return FC_OK;
}

fc_status fc_cause_periodic_run(fc_mismatch *mismatch, fc_error *err)
{
    if (!fc_is_slab(mismatch->audit) || mismatch->audit->frame->run.slab > 0)
        return FC_OK;
    fc_pattern periodic;
    const fc_status status =
        fc_ewald_on_rows(mismatch, (fc_params){.size = sizeof(fc_params)}, 0, &periodic, err);
    if (!status &&
        fc_accounts_for(mismatch, fc_pattern_distance(mismatch, &mismatch->given, &periodic)))
        fc_explain(mismatch, "slab",
                   "The frame is judged as a slab, but the run has no slab correction: it is "
                   "periodic along z.");
    return status;
}

fc_status fc_cause_slab(fc_mismatch *mismatch, fc_error *err)
{
    /* The paddings to try: none, the true slab, a cell with its own gap, and the usual factors. */
    static const double FACTORS[] = {0, INFINITY, 1, 3, 2};
    double best = 0, least = INFINITY;
    for (size_t f = 0; f < sizeof FACTORS / sizeof *FACTORS; f++) {
        fc_pattern other;
        if (FACTORS[f] == (fc_is_slab(mismatch->audit) ? (double)INFINITY : 0))
            continue;
        const fc_status status = fc_ewald_on_rows(mismatch, (fc_params){.size = sizeof(fc_params)},
                                                  FACTORS[f], &other, err);
        if (status == FC_ERR_INPUT) /* the charges do not fit */
            continue;
        if (status)
            return status;
        /* A later factor must be clearly better. */
        const double left = fc_pattern_distance(mismatch, &mismatch->given, &other);
        if (left < 0.5 * least) {
            least = left;
            best = FACTORS[f];
        }
    }
    if (!fc_accounts_for(mismatch, least))
        return try_uniform_field(mismatch, err);
    if (best == 0)
        fc_explain(mismatch, "slab",
                   "The forces have no slab correction: they are periodic along z.");
    else if (fc_is_slab(mismatch->audit))
        blame_padding(mismatch, best);
    else if (isinf(best))
        fc_explain(mismatch, "slab", "The forces are those of a slab: they fit --slab auto.");
    else
        fc_explain(mismatch, "slab", "The forces have a slab correction: they fit --slab %g.",
                   best);
    return FC_OK;
}
