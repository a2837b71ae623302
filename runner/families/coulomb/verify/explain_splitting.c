/* Causes that lie in the splitting: a part that is missing, or one that is split off elsewhere. */
#include "core/vec3.h"
#include "runner/families/coulomb/verify/pair_sums.h"

/* At the smallest alpha, each row has a quarter of a million pairs. */
enum { SEARCHED_ROWS = 2 * FC_WORST_ROWS };

/* The share of a real part that the steps of a fit leave. */
static const double WELL_FITTED = 1e-4;

/* A Gaussian splitting has only alpha, and a prolate one only the other two. */
typedef enum number { ALPHA, BANDWIDTH, CUTOFF, NUMBERS } number;
static const fc_param_spec *const SPECS[NUMBERS] = {&fc_param_alpha, &fc_param_bandwidth,
                                                    &fc_param_cutoff};

typedef struct splitting {
    double value[NUMBERS];
    number free; /* the one that is fitted, and named */
} splitting;

static splitting splitting_of(fc_settings method)
{
    const number free = fc_has_prolate_splitting(method) ? BANDWIDTH : ALPHA;
    splitting s = {.free = free};
    s.value[free] = fc_setting(method, SPECS[free]);
    s.value[CUTOFF] = free == ALPHA ? 0 : fc_setting(method, &fc_param_cutoff);
    return s;
}

static double slab_of(const fc_mismatch *mismatch)
{
    return fc_is_slab(mismatch->audit) ? (double)INFINITY : 0;
}

static fc_status real_on_rows(const fc_mismatch *mismatch, splitting s, fc_pattern *forces,
                              fc_error *err)
{
    fc_params params = {.size = sizeof params};
    fc_params_set_text(&params, "part", "real");
    fc_params_set_text(&params, "splitting", s.free == ALPHA ? "gaussian" : "prolate");
    for (int n = 0; n < NUMBERS; n++)
        if (s.value[n] > 0)
            fc_params_set(&params, SPECS[n]->name, s.value[n]);
    return fc_ewald_on_rows(mismatch, params, slab_of(mismatch), forces, err);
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
    splitting tried = p->fitted;
    tried.value[tried.free] = value;
    fc_pattern real;
    if (p->status || (p->status = real_on_rows(p->mismatch, tried, &real, p->err)))
        return INFINITY;
    return fc_pattern_distance(p->mismatch, p->forces, &real);
}

/* Fits the free number of `start`, and keeps that fit if it is better than the one so far. */
static void try_splitting(real_part *best, splitting start, fc_bracket range)
{
    real_part part = *best;
    part.fitted = start;
    const fc_minimum found = fc_minimize(real_part_misfit, &part, range, 0, 1e-4);
    part.fitted.value[start.free] = found.x;
    part.left = found.value;
    if (part.status || part.left < best->left)
        *best = part;
}

/* Tries screening lengths from a quarter of the particles' spacing to ten times it. A prolate is
 * close to a Gaussian, so it is tried only if one was given, with one of its numbers kept. */
static real_part fit_real_part(const fc_mismatch *mismatch, const fc_pattern *forces, fc_error *err)
{
    const fc_system *system = mismatch->audit->reference.system;
    const double spacing = cbrt(fc_lattice_of(&system->box).volume / (double)system->count);
    real_part best = {mismatch, forces, .left = INFINITY, .err = err};
    try_splitting(&best, (splitting){.free = ALPHA}, (fc_bracket){0.1 / spacing, 4 / spacing});
    splitting given = splitting_of(mismatch->audit->point->method);
    const double cutoff = given.value[CUTOFF];
    if (cutoff > 0)
        try_splitting(&best, given, (fc_bracket){1, FC_MAX_BANDWIDTH});
    given.free = CUTOFF;
    /* With the right numbers, both would fit but for the search's steps. */
    if (cutoff > 0 && given.value[BANDWIDTH] > 0 &&
        best.left > WELL_FITTED * fc_pattern_distance(mismatch, forces, NULL))
        try_splitting(&best, given, (fc_bracket){cutoff / 2, 2 * cutoff});
    return best;
}

static const char *name_of_free(splitting s)
{
    return SPECS[s.free]->name;
}

static fc_mismatch first_rows(const fc_mismatch *mismatch)
{
    fc_mismatch few = *mismatch;
    few.rows = few.rows < SEARCHED_ROWS ? few.rows : SEARCHED_ROWS;
    return few;
}

static const char *keys_of_part(const fc_audit *audit, splitting fitted)
{
    if (fitted.free != ALPHA)
        return "with the program's own bandwidth and cutoff";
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
        const double value = part.fitted.value[part.fitted.free];
        fc_explain(mismatch, kept == 0 ? "no reciprocal part" : "no real part",
                   "The %s part is missing: the forces are the %s part alone, at %s near %.3g. To "
                   "judge that part, add --set part=%s %s.",
                   PARTS[1 - kept], PARTS[kept], name_of_free(part.fitted), value, PARTS[kept],
                   keys_of_part(audit, part.fitted));
        fc_set_number(mismatch->explanation, name_of_free(part.fitted), value);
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
    const number free = part.fitted.free;
    const bool is_same_kind = given.value[free] > 0;
    const number named = is_same_kind ? free : given.free;
    fc_explain(mismatch, "splitting",
               "The program splits the force elsewhere: this part fits %s%s near %.4g, and not %s "
               "%g.",
               is_same_kind ? "" : "the gaussian splitting at ", SPECS[free]->name,
               part.fitted.value[free], SPECS[named]->name, given.value[named]);
    fc_set_number(mismatch->explanation, SPECS[free]->name, part.fitted.value[free]);
    return FC_OK;
}

/* A real part tends to the whole force as alpha falls, so this is tried before the splitting. */
fc_status fc_cause_both_parts(fc_mismatch *mismatch, fc_error *err)
{
    const fc_mismatch few = first_rows(mismatch);
    fc_pattern whole;
    const fc_status status =
        fc_ewald_on_rows(&few, (fc_params){.size = sizeof(fc_params)}, slab_of(&few), &whole, err);
    if (!status && fc_accounts_for(&few, fc_pattern_distance(&few, &few.given, &whole)))
        fc_explain(mismatch, "both parts",
                   "The forces fit the whole sum, and not one part of it: leave `part` out.");
    return status;
}
