/* Forces that are judged as dispersion, but hold the Coulomb force of the file's charges too. */
#include "core/vec3.h"
#include "runner/families/coulomb/verify/pair_sums.h"

/* With a Coulomb constant of 1, and the exclusions of the dispersion. */
static fc_status coulomb_on_rows(const fc_mismatch *mismatch, fc_pattern *forces, fc_error *err)
{
    fc_system charged = *mismatch->audit->reference.system;
    charged.charges = mismatch->audit->frame->electric_charges;
    fc_audit audit = *mismatch->audit;
    audit.reference.system = &charged;
    fc_mismatch of_charges = *mismatch;
    of_charges.audit = &audit;
    fc_params params = {.size = sizeof params};
    fc_params_set(&params, "accuracy", FC_TRIAL_ACCURACY);
    return fc_forces_on_rows(&of_charges, fc_ewald_cpu(), params, &charged.box, forces, err);
}

/* The repulsion is fitted beside it, since whoever left the charges on may have left that too. */
fc_status fc_cause_electric_charges(fc_mismatch *mismatch, fc_error *err)
{
    const fc_frame *frame = mismatch->audit->frame;
    if (!frame->electric_charges ||
        fc_distance(frame->electric_charges, NULL, frame->system.count) == 0)
        return FC_OK;
    fc_pattern patterns[2];
    fc_status status = coulomb_on_rows(mismatch, &patterns[0], err);
    if (status == FC_ERR_INPUT) /* these charges have no sum */
        return FC_OK;
    if (status || (status = fc_pairs_on_rows(mismatch, fc_repulsion_law,
                                             fc_pair_range(mismatch->audit), &patterns[1], err)))
        return status;
    double multiples[2];
    const double left = fc_fit(mismatch, &mismatch->miss, patterns, 2, multiples);
    const double coulomb = multiples[0] * fc_pattern_distance(mismatch, &patterns[0], NULL);
    if (fc_accounts_for(mismatch, left) && left < FC_MOST_LEFT * coulomb)
        fc_explain(mismatch, "other forces",
                   "The forces hold the Coulomb force of the file's charges too, with a constant "
                   "near %.4g. Write them with the charges set to zero.",
                   multiples[0]);
    return FC_OK;
}
