/* Why a frame failed: the causes that any force can have, and the order in which all are tried. */
#include <inttypes.h>
#include <string.h>

#include "core/vec3.h"
#include "runner/difference.h"
#include "runner/fields.h"
#include "runner/verify/mismatch.h"

static fc_status cause_digits(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    const double error = mismatch->audit->error.rms, floor = mismatch->audit->floor;
    if (error <= 2 * floor && error >= floor / 4)
        fc_explain(
            mismatch, "digits",
            "The file's few digits alone cause an error of this size. Write more of them; in "
            "LAMMPS, dump_modify ID format float %%.17g.");
    return FC_OK;
}

/* The name of the units whose constant is `factor` times the one that was used, or NULL. */
static const char *units_for(const fc_audit *audit, double factor)
{
    const double constant = factor * fc_get_number(audit->stick.standard, "prefactor");
    for (const char *const *name = fc_unit_names; *name; name++)
        if (fabs(constant / fc_units_named(*name)->coulomb - 1) < 2e-3 && fabs(factor - 1) > 4e-3)
            return *name;
    return NULL;
}

static fc_status cause_factor(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    double factor = 0;
    const double left = fc_fit(mismatch, &mismatch->given, &mismatch->exact, 1, &factor);
    const double size = fc_fit(mismatch, &mismatch->given, NULL, 0, NULL);
    if (size == 0)
        fc_explain(mismatch, "zero",
                   "The file's forces are all zero: it was written before they were computed.");
    /* Against the file's own size too, or any forces that are tiny would fit. */
    if (size == 0 || !fc_accounts_for(mismatch, left) || left > 0.2 * size)
        return FC_OK;
    const char *units = units_for(mismatch->audit, fabs(factor));
    fc_explain(mismatch, "factor",
               "The forces are right but for one overall factor, %.6g: %s%s%s%s.", factor,
               factor < 0 ? "they are gradients, with the opposite sign" : "the units are wrong",
               units ? "; try --units " : "", units ? units : "",
               units || factor < 0 ? "" : ", or a constant such as the dielectric is missing");
    fc_set_number(mismatch->explanation, "factor", factor);
    return FC_OK;
}

static fc_status cause_one_particle(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    const fc_audit *audit = mismatch->audit;
    const double own =
        fc_yardstick_weight(&audit->stick, mismatch->row[0]) * pow(audit->error.max, 2);
    const double others = sqrt(fmax(pow(audit->error.rms, 2) - own, 0));
    if (mismatch->rows > 2 && others <= audit->tolerance * audit->stick.scale &&
        others < 0.2 * audit->error.rms)
        fc_explain(mismatch, "one particle", "Only particle %" PRId64 " is wrong.",
                   fc_frame_id(audit->frame, (size_t)mismatch->particle[0]));
    return FC_OK;
}

static size_t worst_row(const fc_audit *audit)
{
    fc_worst worst = {0};
    for (size_t r = 0; r < audit->stick.exact.rows; r++) {
        double miss[3];
        fc_yardstick_miss(&audit->stick, (const double (*)[3])audit->frame->forces, r, miss);
        worst = fc_worse(worst, (fc_worst){fc_norm(miss), r});
    }
    return worst.particle;
}

/* The worst row, then others at random: equal steps could keep to one atom of each molecule. */
static void pick_rows(const fc_audit *audit, fc_mismatch *mismatch)
{
    const fc_yardstick *stick = &audit->stick;
    const size_t all = stick->exact.rows, worst = worst_row(audit);
    mismatch->rows = all < FC_TRIAL_ROWS ? all : FC_TRIAL_ROWS;
    for (size_t r = 0; r < mismatch->rows; r++) {
        size_t row = worst;
        if (r > 0) {
            const size_t first = (r - 1) * (all - 1) / (mismatch->rows - 1),
                         end = r * (all - 1) / (mismatch->rows - 1);
            row = (worst + 1 + first + (size_t)(fc_random_at(r) * (double)(end - first))) % all;
        }
        const size_t i = fc_yardstick_particle(stick, row);
        mismatch->row[r] = row;
        mismatch->particle[r] = (int32_t)i;
        memcpy(mismatch->given.at[r], audit->frame->forces[i], sizeof mismatch->given.at[r]);
        memcpy(mismatch->exact.at[r], fc_values_row(&stick->exact, FC_FORCES, row),
               sizeof mismatch->exact.at[r]);
        fc_add_scaled(mismatch->given.at[r], -1, mismatch->exact.at[r], mismatch->miss.at[r]);
    }
}

fc_status fc_verify_explain(const fc_audit *audit, json_t *result, fc_error *err)
{
    static fc_cause *const CAUSES[] = {cause_digits,
                                       cause_one_particle,
                                       cause_factor,
                                       fc_cause_exclusion_scales,
                                       fc_cause_unknown_exclusions,
                                       fc_cause_slab,
                                       fc_cause_missing_part,
                                       fc_cause_other_forces};
    enum { GENERAL_CAUSES = 3 };
    const bool is_coulomb = fc_text_is(audit->stick.standard, "part", "total");
    const size_t count = is_coulomb ? sizeof CAUSES / sizeof *CAUSES : GENERAL_CAUSES;
    fc_mismatch mismatch = {.audit = audit};
    pick_rows(audit, &mismatch);
    fc_status status = FC_OK;
    for (size_t c = 0; c < count && !status && !mismatch.explanation; c++)
        status = CAUSES[c](&mismatch, err);
    if (!mismatch.explanation)
        fc_explain(&mismatch, "unknown",
                   "No single cause fits. If the file holds this force alone, its settings are too "
                   "coarse for the tolerance, and `fieldcheck tune` finds better ones.");
    json_object_set_new(result, "explanation", mismatch.explanation);
    return status;
}
