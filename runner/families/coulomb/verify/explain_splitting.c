/* Causes that lie in the splitting: a part that is missing, or one that is split off elsewhere. */
#include "core/vec3.h"
#include "runner/families/coulomb/verify/pair_sums.h"

/* At the smallest alpha, each row has a quarter of a million pairs. */
enum { SEARCHED_ROWS = 2 * FC_WORST_ROWS };

/* A splitting with one free number: alpha or, of a prolate with this cutoff, the bandwidth. */
typedef struct splitting {
    double prolate_cutoff; /* 0 for a Gaussian */
    double value;
} splitting;

static splitting splitting_of(fc_settings method)
{
    if (fc_has_prolate_splitting(method))
        return (splitting){fc_setting(method, &fc_param_cutoff),
                           fc_setting(method, &fc_param_bandwidth)};
    return (splitting){0, fc_setting(method, &fc_param_alpha)};
}

static const char *name_of_value(splitting s)
{
    return s.prolate_cutoff > 0 ? fc_param_bandwidth.name : fc_param_alpha.name;
}

static fc_status real_on_rows(const fc_mismatch *mismatch, splitting s, fc_pattern *forces,
                              fc_error *err)
{
    fc_params params = {.size = sizeof params};
    fc_params_set_text(&params, "part", "real");
    fc_params_set(&params, name_of_value(s), s.value);
    if (s.prolate_cutoff > 0) {
        fc_params_set_text(&params, "splitting", "prolate");
        fc_params_set(&params, "cutoff", s.prolate_cutoff);
    }
    const double slab = fc_is_slab(mismatch->audit) ? (double)INFINITY : 0;
    return fc_ewald_on_rows(mismatch, params, slab, forces, err);
}

/* Forces that may be a real part alone. */
typedef struct real_part {
    const fc_mismatch *mismatch;
    const fc_pattern *forces;
    splitting fitted;
    double left;      /* by the fit */
    fc_status status; /* of the first sum that failed */
    fc_error *err;
} real_part;

static double real_part_misfit(double value, void *context)
{
    real_part *p = context;
    const splitting tried = {p->fitted.prolate_cutoff, value};
    fc_pattern real;
    if (p->status || (p->status = real_on_rows(p->mismatch, tried, &real, p->err)))
        return INFINITY;
    return fc_pattern_distance(p->mismatch, p->forces, &real);
}

/* Tries any bandwidth, or screening lengths from a quarter of the particles' spacing to ten times
 * it. */
static real_part fit_one_kind(real_part part, double prolate_cutoff)
{
    const fc_system *system = part.mismatch->audit->reference.system;
    const double spacing = cbrt(fc_lattice_of(&system->box).volume / (double)system->count);
    const fc_bracket range = prolate_cutoff > 0 ? (fc_bracket){1, FC_MAX_BANDWIDTH}
                                                : (fc_bracket){0.1 / spacing, 4 / spacing};
    part.fitted.prolate_cutoff = prolate_cutoff;
    const fc_minimum best = fc_minimize(real_part_misfit, &part, range, 0, 1e-4);
    part.fitted.value = best.x;
    part.left = best.value;
    return part;
}

/* A prolate is close to a Gaussian, so it is tried only at a cutoff that was given for one. */
static real_part fit_real_part(const fc_mismatch *mismatch, const fc_pattern *forces, fc_error *err)
{
    const double cutoff = splitting_of(mismatch->audit->point->method).prolate_cutoff;
    const real_part gaussian = fit_one_kind((real_part){mismatch, forces, .err = err}, 0);
    if (gaussian.status || cutoff == 0)
        return gaussian;
    const real_part prolate = fit_one_kind(gaussian, cutoff);
    return prolate.status || prolate.left < gaussian.left ? prolate : gaussian;
}

static fc_mismatch first_rows(const fc_mismatch *mismatch)
{
    fc_mismatch few = *mismatch;
    few.rows = few.rows < SEARCHED_ROWS ? few.rows : SEARCHED_ROWS;
    return few;
}

static const char *keys_of_part(const fc_audit *audit, splitting fitted)
{
    if (fitted.prolate_cutoff > 0)
        return "--set bandwidth=C, with the program's own bandwidth";
    if (fc_audits_dispersion(audit))
        return "--set alpha=X, with the program's own alpha";
    return "--set alpha=X, with the program's own alpha; or, if it splits with a prolate, its "
           "splitting, bandwidth and cutoff";
}

fc_status fc_cause_missing_part(fc_mismatch *mismatch, fc_error *err)
{
    static const char *const PARTS[] = {"real", "reciprocal"};
    const fc_audit *audit = mismatch->audit;
    const fc_mismatch few = first_rows(mismatch);
    /* A program that leaves out its pairs leaves out their repulsion too. */
    fc_pattern parts[2] = {few.given, few.given}, lacking = {0};
    for (size_t r = 0; r < few.rows; r++) {
        if (fc_repulsion_cutoff(audit) > 0)
            memcpy(parts[1].at[r], audit->frame->forces[few.particle[r]], sizeof parts[1].at[r]);
        fc_add_scaled(few.exact.at[r], -1, parts[1].at[r], lacking.at[r]);
    }
    for (int kept = 0; kept < 2 && !mismatch->explanation; kept++) {
        const real_part part = fit_real_part(&few, kept == 0 ? &few.given : &lacking, err);
        if (part.status)
            return part.status;
        /* What is left must be small beside each part, or any tiny forces would fit. */
        const double smaller = fmin(fc_pattern_distance(&few, &parts[kept], NULL),
                                    fc_pattern_distance(&few, &lacking, NULL));
        if (!fc_accounts_for(&few, part.left) || part.left > FC_MOST_LEFT * smaller)
            continue;
        fc_explain(mismatch, kept == 0 ? "no reciprocal part" : "no real part",
                   "The %s part is missing: the forces are the %s part alone, at %s near %.3g. To "
                   "judge that part, add --set part=%s %s.",
                   PARTS[1 - kept], PARTS[kept], name_of_value(part.fitted), part.fitted.value,
                   PARTS[kept], keys_of_part(audit, part.fitted));
        fc_set_number(mismatch->explanation, name_of_value(part.fitted), part.fitted.value);
    }
    return FC_OK;
}

/* The total is the same for any splitting, so one part gains what the other loses. */
fc_status fc_cause_splitting(fc_mismatch *mismatch, fc_error *err)
{
    const fc_settings standard = mismatch->audit->reference.standard;
    const splitting given = splitting_of(standard);
    const fc_mismatch few = first_rows(mismatch);
    fc_pattern real;
    const fc_status status = real_on_rows(&few, given, &real, err);
    if (status)
        return status;
    for (size_t r = 0; r < few.rows; r++)
        fc_add_scaled(real.at[r], fc_is_part(standard, FC_PART_REAL) ? 1 : -1, few.miss.at[r],
                      real.at[r]);
    const real_part part = fit_real_part(&few, &real, err);
    if (part.status || !fc_accounts_for(&few, part.left))
        return part.status;
    const bool is_same_kind = part.fitted.prolate_cutoff == given.prolate_cutoff;
    fc_explain(mismatch, "splitting",
               "The program splits the force elsewhere: this part fits %s%s near %.4g, and not %s "
               "%g.",
               is_same_kind ? "" : "the gaussian splitting at ", name_of_value(part.fitted),
               part.fitted.value, name_of_value(given), given.value);
    fc_set_number(mismatch->explanation, name_of_value(part.fitted), part.fitted.value);
    return FC_OK;
}
