/* Why a frame failed: the causes that any force can have, and the order in which all are tried. */

#include "runner/verify/verifying.h"

/* The floors are compared particle by particle, or that of one close pair would cover all others.
 * The worst rows were picked for their errors, which makes those larger than a second draw of the
 * same noise. */
static fc_status cause_digits(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    const fc_audit *audit = mismatch->audit;
    fc_pattern floors = {0};
    for (size_t r = 0; r < mismatch->rows; r++)
        floors.at[r][0] = audit->row_floors[audit->reference.rows[mismatch->particle[r]]];
    const double error = fc_pattern_distance(mismatch, &mismatch->miss, NULL),
                 floor = fc_pattern_distance(mismatch, &floors, NULL);
    if (isfinite(error) && error <= 3 * floor && error >= floor / 4)
        fc_explain(mismatch, "digits",
                   "The file's few digits alone cause an error of this size. Write more of them%s.",
                   (audit->units || audit->frame->holds_dispersion) &&
                           !audit->frame->position_digits.bits
                       ? "; in LAMMPS, dump_modify ID format float %.17g"
                       : "");
    return FC_OK;
}

/* The name of the units whose constant is `factor` times the one that was used, or NULL. */
static const char *units_for(const fc_audit *audit, double factor)
{
    const fc_settings standard = audit->reference.standard;
    if (!fc_coulomb_constant_of(standard))
        return NULL;
    const double constant = factor * fc_setting(standard, fc_coulomb_constant_of(standard)) *
                            fc_run_dielectric(&audit->frame->run);
    for (const char *const *name = fc_unit_names; *name; name++)
        if (fabs(constant / fc_units_named(*name)->coulomb - 1) < 2e-3 && fabs(factor - 1) > 4e-3)
            return *name;
    return NULL;
}

static const char *meaning_of_factor(const fc_audit *audit, double factor)
{
    const fc_verifying *verifying = fc_verifying_of(audit->reference.standard);
    if (factor < 0 && audit->frame->force_rounding)
        return "they have the opposite sign, as if the file and that of --minus were swapped";
    if (factor < 0)
        return "they have the opposite sign, as gradients do";
    return verifying->meaning_of_factor ? verifying->meaning_of_factor(audit->reference.standard)
                                        : "the units or the amplitudes may differ";
}

fc_status fc_cause_factor(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    double factor = 0;
    const double left = fc_fit(mismatch, &mismatch->given, &mismatch->exact, 1, &factor);
    /* What is left must be small beside the file's forces too, or any tiny forces would fit. */
    if (!fc_accounts_for(mismatch, left) ||
        !(left < 0.2 * fc_pattern_distance(mismatch, &mismatch->given, NULL)))
        return FC_OK;
    const char *units = units_for(mismatch->audit, fabs(factor));
    fc_explain(mismatch, "factor", "The forces are right but for one overall factor, %.6g: %s%s%s.",
               factor,
               units && factor > 0 ? "the units are wrong"
                                   : meaning_of_factor(mismatch->audit, factor),
               units ? "; try --units " : "", units ? units : "");
    fc_set_number(mismatch->explanation, "factor", factor);
    return FC_OK;
}

static fc_status cause_zero(fc_mismatch *mismatch, fc_error *err)
{
    (void)err;
    const fc_frame *frame = mismatch->audit->frame;
    const double *stored = frame->accelerations ? *frame->accelerations : *frame->forces;
    if (fc_distance(stored, NULL, 3 * frame->system.count) == 0)
        fc_explain(mismatch, "zero", "%s",
                   frame->force_rounding
                       ? "The file of --minus has the same forces, so nothing is left of them. It "
                         "must be computed without the force that is judged."
                       : "The file's forces are all zero, as before they are first computed.");
    return FC_OK;
}

static void add_row(fc_mismatch *mismatch, size_t i)
{
    const fc_audit *audit = mismatch->audit;
    for (size_t r = 0; r < mismatch->rows && r < FC_WORST_ROWS; r++)
        if ((size_t)mismatch->particle[r] == i)
            return;
    const fc_miss miss = fc_miss_of(audit, i);
    const size_t r = mismatch->rows++;
    mismatch->particle[r] = (int32_t)i;
    memcpy(mismatch->given.at[r], audit->forces[i], sizeof mismatch->given.at[r]);
    memcpy(mismatch->exact.at[r], miss.right, sizeof mismatch->exact.at[r]);
    memcpy(mismatch->miss.at[r], miss.error, sizeof mismatch->miss.at[r]);
}

static void pick_rows(fc_mismatch *mismatch)
{
    enum { RANDOM_ROWS = FC_TRIAL_ROWS - FC_WORST_ROWS };
    size_t worst[FC_WORST_ROWS];
    const size_t count = fc_worst_particles(mismatch->audit, FC_WORST_ROWS, worst);
    for (size_t w = 0; w < count; w++)
        add_row(mismatch, worst[w]);
    /* Draws one row from each equal run, since even steps could pick one atom of each molecule. */
    const fc_sample *sample = &mismatch->audit->reference.sample;
    for (size_t r = 0; r < RANDOM_ROWS; r++) {
        const size_t first = r * sample->count / RANDOM_ROWS,
                     end = (r + 1) * sample->count / RANDOM_ROWS;
        const size_t row = first + (size_t)(fc_random_at(r) * (double)(end - first));
        if (first < end)
            add_row(mismatch, (size_t)sample->particles[row]);
    }
}

fc_cause *const fc_usual_causes[] = {fc_cause_factor, fc_cause_few_particles,
                                     fc_cause_scaled_particles, NULL};

static fc_status try_causes(fc_mismatch *mismatch, fc_cause *const *causes, fc_error *err)
{
    fc_status status = FC_OK;
    for (; *causes && !status && !mismatch->explanation; causes++)
        status = (*causes)(mismatch, err);
    return status;
}

static fc_status try_causes_in_forces(fc_mismatch *mismatch, fc_error *err)
{
    static fc_cause *const FIRST[] = {cause_zero, fc_cause_lost_forces, cause_digits, NULL};
    const fc_settings standard = mismatch->audit->reference.standard;
    const fc_verifying *verifying = fc_verifying_of(standard);
    fc_status status = try_causes(mismatch, FIRST, err);
    if (!status)
        status = try_causes(mismatch,
                            verifying->causes ? verifying->causes(standard) : fc_usual_causes, err);
    return status || mismatch->explanation ? status : fc_cause_some_particles(mismatch, err);
}

/* An error that only looks like that of coarse settings is no excuse for a code whose settings are
 * known, and should give other forces. */
static fc_status explain_wrong_code(fc_mismatch *mismatch, const fc_result *result, fc_error *err)
{
    const fc_status status =
        result->method_verdict == FC_FAIL ? try_causes_in_forces(mismatch, err) : FC_OK;
    if (status || (mismatch->explanation && !fc_text_is(mismatch->explanation, "cause", "coarse")))
        return status;
    json_decref(mismatch->explanation);
    return fc_cause_other_settings(mismatch, err);
}

static fc_status explain_right_code(fc_mismatch *mismatch, fc_error *err)
{
    const fc_verifying *verifying = fc_verifying_of(mismatch->audit->reference.standard);
    fc_cause *const causes[] = {verifying->cause_in_settings, fc_cause_settings, cause_digits,
                                fc_cause_floor, NULL};
    return try_causes(mismatch, causes, err);
}

fc_status fc_verify_explain(const fc_audit *audit, fc_result *result, fc_error *err)
{
    fc_mismatch mismatch = {.audit = audit};
    pick_rows(&mismatch);
    fc_status status = FC_OK;
    if (result->implementation_verdict == FC_FAIL)
        status = explain_wrong_code(&mismatch, result, err);
    else if (result->implementation_verdict == FC_PASS || fc_judges_settings(audit))
        status = explain_right_code(&mismatch, err);
    else
        status = try_causes_in_forces(&mismatch, err);
    if (!mismatch.explanation)
        fc_explain(&mismatch, "unknown", "No cause was found.");
    json_object_set_new(result->details, "explanation", mismatch.explanation);
    return status;
}
