/* Causes that lie in a cutoff of Lennard-Jones: the dispersion's, or the repulsion's. */
#include "core/vec3.h"
#include "runner/families/coulomb/verify/pair_sums.h"

/* Most of what a cutoff leaves out lies within a tenth of it, so the misfit's dip is that narrow.
 * These steps are of 4%. */
enum { SCAN = 64 };

/* Forces that may be those of a law within some cutoff. */
typedef struct cut_sum {
    const fc_mismatch *mismatch;
    fc_pair_law *law;
    const fc_pattern *forces;
    fc_status status; /* of the first sum that failed */
    fc_error *err;
} cut_sum;

static double cut_misfit(double cutoff, void *context)
{
    cut_sum *sum = context;
    fc_pattern cut;
    if (sum->status ||
        (sum->status = fc_pairs_on_rows(sum->mismatch, sum->law, cutoff, &cut, sum->err)))
        return INFINITY;
    return fc_pattern_distance(sum->mismatch, sum->forces, &cut);
}

/* The cutoff that accounts for the mismatch; 0 if none does. */
static double fit_cutoff(cut_sum *sum)
{
    const double spacing = fc_dispersion_spacing(&sum->mismatch->audit->frame->system);
    const fc_bracket range = {spacing / 2, 2 * FC_USUAL_RANGE * spacing};
    const fc_minimum best = fc_minimize(cut_misfit, sum, range, SCAN, 1e-3);
    /* What is left must be small beside the forces too, or a cutoff without pairs could fit. */
    const bool fits =
        fc_accounts_for(sum->mismatch, best.value) &&
        best.value < FC_MOST_LEFT * fc_pattern_distance(sum->mismatch, sum->forces, NULL);
    return !sum->status && fits ? best.x : 0;
}

fc_status fc_cause_plain_cutoff(fc_mismatch *mismatch, fc_error *err)
{
    cut_sum sum = {mismatch, fc_dispersion_law, &mismatch->given, .err = err};
    const double cutoff = fit_cutoff(&sum);
    if (cutoff > 0)
        fc_explain(mismatch, "plain cutoff",
                   "The dispersion has no long-range part: the forces fit a plain cutoff near "
                   "%.3g, and the error is what that leaves out.",
                   cutoff);
    return sum.status;
}

fc_status fc_cause_repulsion_cutoff(fc_mismatch *mismatch, fc_error *err)
{
    const double given = fc_repulsion_cutoff(mismatch->audit);
    if (given == 0)
        return FC_OK;
    fc_pattern repulsion;
    cut_sum sum = {mismatch, fc_repulsion_law, &repulsion, .err = err};
    sum.status = fc_pairs_on_rows(mismatch, fc_repulsion_law, given, &repulsion, err);
    for (size_t r = 0; r < mismatch->rows; r++)
        fc_add_scaled(repulsion.at[r], 1, mismatch->miss.at[r], repulsion.at[r]);
    const double cutoff = fit_cutoff(&sum);
    /* The fit is not told, since all cutoffs fit that are long enough. */
    if (cutoff > 0)
        fc_explain(mismatch, "repulsion",
                   "The program cuts its repulsion %s %g. Give --repulsion the cutoff of its "
                   "pairs, in the positions' unit.",
                   cutoff > given ? "beyond" : "short of", given);
    return sum.status;
}
