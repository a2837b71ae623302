/* Causes that lie in the sum as a whole: padding, a slab correction, or a part that is missing. */
#include "core/vec3.h"
#include "runner/families/coulomb/verify/causes.h"

static const double TRIAL_ACCURACY = 1e-5;

/* At the smallest alpha, each row has a quarter of a million pairs. */
enum { SEARCHED_ROWS = 2 * FC_WORST_ROWS };

/* An Ewald sum on the rows: the total if alpha is 0, else its real part. A slab of 0 is none, and
 * an infinite one is the true two-dimensional sum. */
static fc_status ewald_on_rows(const fc_mismatch *mismatch, double alpha, double slab,
                               fc_pattern *forces, fc_error *err)
{
    const fc_reference *reference = &mismatch->audit->reference;
    fc_params params = {.size = sizeof params};
    fc_params_set(&params, "accuracy", TRIAL_ACCURACY);
    fc_params_set(&params, "prefactor", fc_setting(reference->standard, &fc_param_prefactor));
    fc_params_set(&params, "power", fc_setting(reference->standard, &fc_param_power));
    if (isinf(slab))
        fc_params_set_text(&params, "slab", "auto");
    else if (slab > 0)
        fc_params_set(&params, "slab", slab);
    if (alpha > 0) {
        fc_params_set(&params, "alpha", alpha);
        fc_params_set_text(&params, "part", "real");
    }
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
static void try_uniform_field(fc_mismatch *mismatch)
{
    const fc_system *system = &mismatch->audit->frame->system;
    fc_pattern patterns[4] = {0};
    for (size_t r = 0; r < mismatch->rows; r++) {
        const int32_t i = mismatch->particle[r];
        for (int a = 0; a < 3; a++)
            patterns[a].at[r][a] = system->charges[i];
        patterns[3].at[r][2] = system->charges[i] * system->positions[i][2];
    }
    double field[4];
    const int count =
        fc_accounts_for(mismatch, fc_fit(mismatch, &mismatch->miss, patterns, 3, field)) ? 3 : 4;
    if (mismatch->rows < 4 ||
        !fc_accounts_for(mismatch, fc_fit(mismatch, &mismatch->miss, patterns, count, field)))
        return;
    const bool along_z = hypot(field[0], field[1]) < 0.2 * fabs(field[2]) || count == 4;
    fc_explain(mismatch, along_z ? "slab" : "field",
               "The difference is a uniform field, (%.3g, %.3g, %.3g) per unit charge: %s.",
               field[0], field[1], field[2],
               along_z ? "a slab correction that one side lacks, or an applied field"
                       : "an applied field, or a boundary other than tin foil");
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
        const fc_status status = ewald_on_rows(mismatch, 0, FACTORS[f], &other, err);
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
        try_uniform_field(mismatch);
    else if (best == 0)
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

/* Forces that may be a real part alone. */
typedef struct real_part {
    const fc_mismatch *mismatch;
    const fc_pattern *forces;
    fc_status status; /* of the first sum that failed */
    fc_error *err;
} real_part;

static double real_part_misfit(double alpha, void *context)
{
    real_part *p = context;
    fc_pattern real;
    const double slab = fc_is_slab(p->mismatch->audit) ? (double)INFINITY : 0;
    if (p->status || (p->status = ewald_on_rows(p->mismatch, alpha, slab, &real, p->err)))
        return INFINITY;
    return fc_pattern_distance(p->mismatch, p->forces, &real);
}

/* Tries screening lengths from a quarter of the particles' spacing to ten times it. */
fc_status fc_cause_missing_part(fc_mismatch *mismatch, fc_error *err)
{
    static const char *const PARTS[] = {"real", "reciprocal"};
    const fc_system *system = mismatch->audit->reference.system;
    const double spacing = cbrt(fc_lattice_of(&system->box).volume / (double)system->count);
    fc_mismatch few = *mismatch;
    few.rows = few.rows < SEARCHED_ROWS ? few.rows : SEARCHED_ROWS;
    fc_pattern lacking = {0};
    for (size_t r = 0; r < mismatch->rows; r++)
        fc_add_scaled(lacking.at[r], -1, mismatch->miss.at[r], lacking.at[r]);
    for (int kept = 0; kept < 2 && !mismatch->explanation; kept++) {
        real_part part = {&few, kept == 0 ? &mismatch->given : &lacking, .err = err};
        const fc_minimum alpha =
            fc_minimize(real_part_misfit, &part, (fc_bracket){0.1 / spacing, 4 / spacing}, 0, 2e-3);
        if (part.status)
            return part.status;
        if (!fc_accounts_for(&few, alpha.value) ||
            alpha.value > 0.2 * fc_pattern_distance(&few, &few.given, NULL))
            continue;
        fc_explain(
            mismatch, kept == 0 ? "no reciprocal part" : "no real part",
            "The %s part is missing: the forces are the %s part alone, at alpha near %.3g. To "
            "judge that part, add --set part=%s --set alpha=X, with the program's own alpha.",
            PARTS[1 - kept], PARTS[kept], alpha.x, PARTS[kept]);
        fc_set_number(mismatch->explanation, "alpha", alpha.x);
    }
    return FC_OK;
}
