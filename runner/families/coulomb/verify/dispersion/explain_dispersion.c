/* Causes that only dispersion has: the repulsion that programs add to it, other epsilon and sigma,
 * and another mixing rule. */
#include "core/vec3.h"
#include "runner/families/coulomb/verify/pair_sums.h"
#include "runner/systems/mixing.h"

/* Two multiples count as one if they differ by less than this share of their distance from 0
 * and from 1. */
static const double SAME_MULTIPLE = 0.05;

/* Enough digits to show that the larger change of two multiples is one. */
static int digits_to_tell(double a, double b)
{
    return (int)fmin(fmax(4, 2 - log10(fmax(fabs(a - 1), fabs(b - 1)))), 9);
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
    /* The multiples; the second only if epsilon and sigma are known. */
    double dispersion, repulsion;
    bool has_repulsion;
} two_terms;

static fc_status fit_two_terms(const fc_mismatch *mismatch, two_terms *fit, fc_error *err)
{
    const fc_frame *frame = mismatch->audit->frame;
    const double range = fc_pair_range(mismatch->audit);
    fc_pattern patterns[3] = {mismatch->exact}, whole = {0}, repulsion = {0};
    fc_status status =
        fc_pairs_on_rows(mismatch, frame->lennard_jones ? fc_repulsion_law : repulsion_of_one_sigma,
                         range, &patterns[1], err);
    if (!status && !frame->lennard_jones)
        status = fc_pairs_on_rows(mismatch, repulsion_of_one_epsilon, range, &patterns[2], err);
    for (size_t r = 0; r < mismatch->rows; r++)
        memcpy(whole.at[r], frame->forces[mismatch->particle[r]], sizeof whole.at[r]);
    double multiples[3];
    const double left = fc_fit(mismatch, &whole, patterns, 3, multiples);
    for (size_t r = 0; r < mismatch->rows; r++)
        for (int p = 1; p < 3; p++)
            fc_add_scaled(repulsion.at[r], multiples[p], patterns[p].at[r], repulsion.at[r]);
    const double slight = FC_MOST_LEFT * fc_pattern_distance(mismatch, &whole, NULL);
    *fit = (two_terms){.dispersion = multiples[0], .repulsion = multiples[1]};
    /* What is left must be small beside the file's forces too, or any tiny forces would fit. */
    fit->fits = !status && fc_accounts_for(mismatch, left) && left < slight;
    fit->has_repulsion = fc_pattern_distance(mismatch, &repulsion, NULL) > slight;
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
    if (fabs(fit.repulsion - fit.dispersion) <=
        SAME_MULTIPLE * fmin(fabs(fit.repulsion), fabs(fit.repulsion - 1))) {
        fc_explain(mismatch, "factor", "The forces are right but for one overall factor, %.4g: %s.",
                   fit.repulsion,
                   fit.repulsion < 0 ? "they have the opposite sign, as gradients do"
                                     : "epsilon and the forces may be in different units");
        fc_set_number(mismatch->explanation, "factor", fit.repulsion);
    } else if (fit.dispersion > 0) {
        const double epsilon = fit.dispersion / ratio, sigma = pow(ratio, 1.0 / 6);
        const int digits = digits_to_tell(epsilon, sigma);
        fc_explain(mismatch, "parameters",
                   "The program seems to have other parameters: the forces fit %.*g times each "
                   "epsilon and %.*g times each sigma. Sigma is in the positions' unit, and is "
                   "where the energy is zero; the minimum lies at 1.1225 sigma.",
                   digits, epsilon, digits, sigma);
    }
    return FC_OK;
}

/* A true factor would scale the repulsion too. Once that is subtracted, bonds of one length that
 * should have been excluded would pass for a factor. */
fc_status fc_cause_dispersion_factor(fc_mismatch *mismatch, fc_error *err)
{
    return fc_repulsion_cutoff(mismatch->audit) > 0 ? FC_OK : fc_cause_factor(mismatch, err);
}

/* ---- The parameters of one type, or of one pair of types ---- */

/* Each type costs a few sums, and each of many has too few rows to be told by. */
enum { MOST_TRIED_TYPES = 16 };

/* The dispersion and the repulsion between these types. */
static fc_status terms_of_types(const fc_mismatch *mismatch, fc_type_pair types,
                                fc_pattern terms[2], fc_error *err)
{
    fc_pair_law *const laws[2] = {fc_dispersion_law, fc_repulsion_law};
    fc_status status = FC_OK;
    for (int t = 0; t < 2 && !status; t++) {
        fc_pair_sum sum = fc_audit_pairs(mismatch->audit, laws[t], fc_pair_range(mismatch->audit));
        sum.only = &types;
        terms[t] = (fc_pattern){0};
        status = fc_add_pair_sum(sum, mismatch->particle, mismatch->rows, terms[t].at, err);
    }
    return status;
}

static const fc_lennard_jones *parameters_of(const fc_frame *frame, int32_t type)
{
    for (size_t i = 0; i < frame->system.count; i++)
        if (frame->system.types[i] == type)
            return &frame->lennard_jones[i];
    return NULL;
}

typedef struct type_fit {
    fc_type_pair types;
    double left;
    double epsilon, sigma; /* as multiples of those that were given */
} type_fit;

/* Keeps the better fit in *best. A type with other parameters also has other cross terms. */
static fc_status try_types(const fc_mismatch *mismatch, fc_type_pair types, type_fit *best,
                           fc_error *err)
{
    const bool is_one = types.first == types.second;
    fc_pattern terms[4];
    fc_status status = terms_of_types(mismatch, types, terms, err);
    if (!status && is_one)
        status =
            terms_of_types(mismatch, (fc_type_pair){types.first, FC_OTHER_TYPES}, terms + 2, err);
    if (status)
        return status;
    double gains[4];
    const double left = fc_fit(mismatch, &mismatch->miss, terms, is_one ? 4 : 2, gains);
    const double dispersion = 1 + gains[0], repulsion = 1 + gains[1];
    /* The cross terms of a type fit whatever those of a pair do, so it must be clearly better. */
    if (left < (is_one ? 0.5 : 1) * best->left && dispersion > 0 && repulsion > 0)
        *best = (type_fit){types, left, dispersion * dispersion / repulsion,
                           pow(repulsion / dispersion, 1.0 / 6)};
    return FC_OK;
}

static void blame_types(fc_mismatch *mismatch, type_fit fit)
{
    const fc_frame *frame = mismatch->audit->frame;
    const int32_t first = fit.types.first, second = fit.types.second;
    const fc_lennard_jones *a = parameters_of(frame, first), *b = parameters_of(frame, second);
    if (!a || !b)
        return;
    const fc_lennard_jones given = fc_mix(FC_MIXING_GEOMETRIC, *a, *b);
    const double epsilon = fit.epsilon * given.epsilon, sigma = fit.sigma * given.sigma;
    const int digits = digits_to_tell(fit.epsilon, fit.sigma);
    if (first == second)
        fc_explain(mismatch, "parameters",
                   "The program seems to have other parameters for the type %.80s: the forces fit "
                   "epsilon %.*g and sigma %.*g, in place of %g and %g.",
                   frame->system.type_names[first], digits, epsilon, digits, sigma, given.epsilon,
                   given.sigma);
    else
        fc_explain(mismatch, "mixing",
                   "The forces fit an explicit cross term between the types %.80s and %.80s, with "
                   "epsilon %.*g and sigma %.*g. Power 6 has only geometric mixing, which gives %g "
                   "and %g, so this figure is not the program's error.",
                   frame->system.type_names[first], frame->system.type_names[second], digits,
                   epsilon, digits, sigma, given.epsilon, given.sigma);
}

/* A wrong cross term has the worst particle at one of its ends. */
fc_status fc_cause_type_parameters(fc_mismatch *mismatch, fc_error *err)
{
    const fc_system *system = &mismatch->audit->frame->system;
    if (fc_repulsion_cutoff(mismatch->audit) == 0 || !system->types ||
        system->type_count > MOST_TRIED_TYPES)
        return FC_OK;
    const int32_t worst = system->types[mismatch->particle[0]];
    type_fit best = {.left = INFINITY};
    fc_status status = FC_OK;
    for (int32_t t = 0; t < system->type_count && !status; t++)
        if (t != worst)
            status = try_types(mismatch, (fc_type_pair){worst, t}, &best, err);
    for (int32_t t = 0; t < system->type_count && !status; t++)
        status = try_types(mismatch, (fc_type_pair){t, t}, &best, err);
    if (!status && fc_accounts_for(mismatch, best.left))
        blame_types(mismatch, best);
    return status;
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
            fc_pairs_on_rows(mismatch, TRIALS[t].law, fc_pair_range(audit), &gained, err);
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
