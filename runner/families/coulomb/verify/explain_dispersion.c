/* Causes that only dispersion has: the repulsion that programs add to it, other epsilon and sigma,
 * another mixing rule, and a plain cutoff. */
#include "core/vec3.h"
#include "runner/families/coulomb/verify/pair_sums.h"
#include "runner/systems/mixing.h"

/* Where no cutoff is known, pairs are summed over this many spacings of the particles. */
static const double USUAL_RANGE = 3;

/* Two multiples count as one if they differ by less than this share of their distance from 1. */
static const double SAME_MULTIPLE = 0.05;

static double spacing_of(const fc_system *system)
{
    double acting = 0;
    for (size_t i = 0; i < system->count; i++)
        acting += system->charges[i] != 0;
    return cbrt(fc_lattice_of(&system->box).volume / fmax(acting, 1));
}

static fc_status sum_on_rows(const fc_mismatch *mismatch, fc_pair_law *law, double cutoff,
                             fc_pattern *forces, fc_error *err)
{
    const fc_audit *audit = mismatch->audit;
    const fc_pair_sum sum = {audit->frame, &audit->frame->system, law, cutoff,
                             fc_setting(audit->reference.standard, &fc_param_prefactor)};
    *forces = (fc_pattern){0};
    return fc_add_pair_sum(sum, mismatch->particle, mismatch->rows, forces->at, err);
}

static double range_of(const fc_audit *audit)
{
    return fc_repulsion_cutoff(audit) > 0 ? fc_repulsion_cutoff(audit)
                                          : USUAL_RANGE * spacing_of(&audit->frame->system);
}

/* ---- The file's forces as multiples of the dispersion and of the repulsion ---- */

/* Without epsilon and sigma, the repulsion goes as C C if all sigma are alike, and as its square if
 * all epsilon are. A mixture of the two comes close to any other. */
static double repulsion_of_one_sigma(const fc_frame *frame, size_t i, size_t j, double r2)
{
    return frame->system.charges[i] * frame->system.charges[j] / pow(r2, 7);
}

static double repulsion_of_one_epsilon(const fc_frame *frame, size_t i, size_t j, double r2)
{
    return frame->system.charges[i] * frame->system.charges[j] *
           repulsion_of_one_sigma(frame, i, j, r2);
}

typedef struct two_terms {
    bool fits;
    double dispersion,
        repulsion; /* the multiples; the second only if epsilon and sigma are known */
    bool has_repulsion;
} two_terms;

static fc_status fit_two_terms(const fc_mismatch *mismatch, two_terms *fit, fc_error *err)
{
    const fc_frame *frame = mismatch->audit->frame;
    const double range = range_of(mismatch->audit);
    fc_pattern patterns[3] = {mismatch->exact}, whole = {0}, repulsion = {0};
    fc_status status =
        sum_on_rows(mismatch, frame->lennard_jones ? fc_repulsion_law : repulsion_of_one_sigma,
                    range, &patterns[1], err);
    if (!status && !frame->lennard_jones)
        status = sum_on_rows(mismatch, repulsion_of_one_epsilon, range, &patterns[2], err);
    for (size_t r = 0; r < mismatch->rows; r++)
        memcpy(whole.at[r], frame->forces[mismatch->particle[r]], sizeof whole.at[r]);
    double multiples[3];
    const double left = fc_fit(mismatch, &whole, patterns, 3, multiples);
    for (size_t r = 0; r < mismatch->rows; r++)
        for (int p = 1; p < 3; p++)
            fc_add_scaled(repulsion.at[r], multiples[p], patterns[p].at[r], repulsion.at[r]);
    const double size = fc_pattern_distance(mismatch, &whole, NULL);
    /* What is left must be small beside the file's forces too, or any tiny forces would fit. */
    *fit = (two_terms){
        .fits =
            !status && fc_accounts_for(mismatch, left) &&
            left<FC_MOST_LEFT * size, .dispersion = multiples[0], .repulsion = multiples[1],
                 .has_repulsion = fc_pattern_distance(mismatch, &repulsion, NULL)> FC_MOST_LEFT *
                size};
    return status;
}

fc_status fc_cause_repulsion(fc_mismatch *mismatch, fc_error *err)
{
    const fc_audit *audit = mismatch->audit;
    two_terms fit;
    const fc_status status = fit_two_terms(mismatch, &fit, err);
    const bool is_subtracted = fc_repulsion_cutoff(audit) > 0;
    if (!fit.fits || fit.has_repulsion == is_subtracted)
        return status;
    if (fit.has_repulsion && fit.dispersion > 0)
        fc_explain(mismatch, "repulsion",
                   "The forces seem to hold the r^-12 repulsion too, as a program's Lennard-Jones "
                   "forces do. Add --repulsion CUTOFF, with the cutoff of its pairs, to have that "
                   "subtracted%s.",
                   audit->frame->lennard_jones
                       ? ""
                       : ", and give each type's epsilon and sigma with --lennard-jones");
    else if (is_subtracted && fabs(fit.dispersion - 1) < FC_MOST_LEFT)
        fc_explain(mismatch, "no repulsion",
                   "The forces are the dispersion alone, so there is no repulsion to subtract: "
                   "leave --repulsion out.");
    return FC_OK;
}

/* The dispersion goes as epsilon sigma^6, and the repulsion as epsilon sigma^12. */
fc_status fc_cause_lennard_jones(fc_mismatch *mismatch, fc_error *err)
{
    two_terms fit = {0};
    const fc_status status =
        fc_repulsion_cutoff(mismatch->audit) > 0 ? fit_two_terms(mismatch, &fit, err) : FC_OK;
    const double ratio = fit.repulsion / fit.dispersion;
    if (!fit.fits || !fit.has_repulsion || !(ratio > 0))
        return status;
    if (fabs(fit.repulsion - fit.dispersion) <= SAME_MULTIPLE * fabs(fit.repulsion - 1)) {
        fc_explain(mismatch, "factor", "The forces are right but for one overall factor, %.4g: %s.",
                   fit.repulsion,
                   fit.repulsion < 0 ? "they have the opposite sign, as gradients do"
                                     : "epsilon may be in another unit of energy");
        fc_set_number(mismatch->explanation, "factor", fit.repulsion);
    } else if (fit.dispersion > 0) {
        fc_explain(mismatch, "parameters",
                   "The program seems to have other parameters: the forces fit %.4g times each "
                   "epsilon and %.4g times each sigma. Sigma is where the energy is zero, and the "
                   "minimum lies at 1.1225 sigma.",
                   fit.dispersion / ratio, pow(ratio, 1.0 / 6));
    }
    return FC_OK;
}

/* ---- Mixing ---- */

/* What one term of a pair's force gains if the rule replaces the geometric one. */
static double gain(fc_mixing rule, int power, const fc_frame *frame, size_t i, size_t j, double r2)
{
    const fc_lennard_jones a = frame->lennard_jones[i], b = frame->lennard_jones[j];
    const fc_lennard_jones other = fc_mix(rule, a, b), own = fc_mix(FC_MIXING_GEOMETRIC, a, b);
    const double r = sqrt(r2), sign = power == 12 ? 1 : -1;
    return sign * 4 * power / r2 *
           (other.epsilon * pow(other.sigma / r, power) - own.epsilon * pow(own.sigma / r, power));
}

static double arithmetic_dispersion(const fc_frame *frame, size_t i, size_t j, double r2)
{
    return gain(FC_MIXING_ARITHMETIC, 6, frame, i, j, r2);
}

static double arithmetic_whole(const fc_frame *frame, size_t i, size_t j, double r2)
{
    return arithmetic_dispersion(frame, i, j, r2) + gain(FC_MIXING_ARITHMETIC, 12, frame, i, j, r2);
}

/* This rule's dispersion is the geometric one. */
static double sixthpower_whole(const fc_frame *frame, size_t i, size_t j, double r2)
{
    return gain(FC_MIXING_SIXTHPOWER, 12, frame, i, j, r2);
}

fc_status fc_cause_mixing(fc_mismatch *mismatch, fc_error *err)
{
    static const struct {
        fc_mixing rule;
        bool has_repulsion;
        fc_pair_law *law;
    } TRIALS[] = {{FC_MIXING_ARITHMETIC, false, arithmetic_dispersion},
                  {FC_MIXING_ARITHMETIC, true, arithmetic_whole},
                  {FC_MIXING_SIXTHPOWER, true, sixthpower_whole}};
    const fc_audit *audit = mismatch->audit;
    for (size_t t = 0; audit->frame->lennard_jones && t < sizeof TRIALS / sizeof *TRIALS; t++) {
        if (TRIALS[t].has_repulsion != (fc_repulsion_cutoff(audit) > 0))
            continue;
        fc_pattern gained;
        const fc_status status =
            sum_on_rows(mismatch, TRIALS[t].law, range_of(audit), &gained, err);
        if (status)
            return status;
        if (!fc_accounts_for(mismatch, fc_pattern_distance(mismatch, &mismatch->miss, &gained)))
            continue;
        fc_explain(mismatch, "mixing",
                   "The forces fit %s mixing. Power 6 has only geometric mixing, so this figure is "
                   "not the program's error.",
                   fc_mixing_title(TRIALS[t].rule));
        fc_set_text(mismatch->explanation, "mixing", fc_mixing_names[TRIALS[t].rule]);
        break;
    }
    return FC_OK;
}

/* ---- A plain cutoff ---- */

static double bare_dispersion(const fc_frame *frame, size_t i, size_t j, double r2)
{
    return frame->system.charges[i] * frame->system.charges[j] * fc_bare_force_over_r(true, r2);
}

typedef struct cut_sum {
    const fc_mismatch *mismatch;
    fc_status status; /* of the first sum that failed */
    fc_error *err;
} cut_sum;

static double cut_misfit(double cutoff, void *context)
{
    cut_sum *sum = context;
    fc_pattern cut;
    if (sum->status ||
        (sum->status = sum_on_rows(sum->mismatch, bare_dispersion, cutoff, &cut, sum->err)))
        return INFINITY;
    return fc_pattern_distance(sum->mismatch, &sum->mismatch->given, &cut);
}

/* The misfit falls steeply towards the right cutoff, and then rises to the whole error. */
fc_status fc_cause_plain_cutoff(fc_mismatch *mismatch, fc_error *err)
{
    enum { SCAN = 12 };
    const double spacing = spacing_of(&mismatch->audit->frame->system);
    cut_sum sum = {mismatch, .err = err};
    fc_minimum best = {.x = fc_repulsion_cutoff(mismatch->audit)};
    if (best.x > 0)
        best.value = cut_misfit(best.x, &sum);
    else
        best = fc_minimize(cut_misfit, &sum, (fc_bracket){spacing, 2 * USUAL_RANGE * spacing}, SCAN,
                           1e-4);
    if (!sum.status && fc_accounts_for(mismatch, best.value))
        fc_explain(mismatch, "plain cutoff",
                   "The dispersion has no long-range part: the forces fit a plain cutoff at %.3g, "
                   "and the error is what that leaves out.",
                   best.x);
    return sum.status;
}
