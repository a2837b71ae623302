#include "runner/verify/audit.h"

#include "core/cancel.h"
#include "core/solver.h"
#include "formats/frame_copy.h"
#include "runner/verify/verifying.h"

static fc_status check_forces(const fc_frame *frame, const fc_verifying *verifying, fc_error *err)
{
    if (fc_frame_text(frame, "logged_forces"))
        return fc_fail(
            err, FC_ERR_INPUT,
            "it logs several forces (%s): name those to add up, as in --forces Ewald,Coulomb",
            fc_frame_text(frame, "logged_forces"));
    if (!frame->forces && !(frame->run.code[0] && verifying->predict))
        return fc_fail(
            err, FC_ERR_INPUT,
            "it has no forces: write them too (in LAMMPS, the columns fx fy fz; in a snapshot, "
            "Acceleration for every type), or say where they are with --forces. Without forces, "
            "only a run's own settings can be judged, and it states none");
    if (frame->system.count == 0)
        return fc_fail(err, FC_ERR_INPUT, "it has no particles");
    return FC_OK;
}

static void describe(const fc_audit *audit, fc_result *result)
{
    const fc_reference *reference = &audit->reference;
    *result = (fc_result){.case_name = audit->point->name,
                          .backend = fc_backend_names[reference->question.on_gpu],
                          .precision = fc_precision_names[FC_DOUBLE],
                          .point = json_pack("{s:I}", "frame", (json_int_t)audit->index),
                          .method = json_incref(reference->standard.values),
                          .has_count = true,
                          .count = reference->system->count,
                          .has_force_error = true,
                          .force_error = audit->error};
    json_t *details = fc_result_details(result);
    double step = 0;
    if (fc_frame_numbers(audit->frame, "step", 1, &step, NULL) == FC_OK)
        fc_set_number(details, "step", step);
    fc_set_text(details, "quantity",
                reference->quantity == FC_AS_FORCES ? "force" : "acceleration");
    fc_set_number(details, "rms_force", reference->rms_force);
}

static void forget_sums(fc_audit *audit)
{
    fc_reference_close(&audit->reference);
    fc_values_free(&audit->padded);
    free(audit->row_floors);
    audit->row_floors = NULL;
}

static fc_status measure_and_judge(fc_audit *audit, fc_settings method, fc_exact_options options,
                                   fc_result *result, fc_error *err)
{
    forget_sums(audit);
    fc_result_free(result);
    fc_status status = fc_reference_open(&audit->reference, audit->point, method,
                                         &audit->frame->system, audit->forces, options, err);
    if (status)
        return status;
    if (audit->stated.meaning &&
        (status = fc_accuracy_to_relative(audit->stated, audit->units, audit->reference.rms_force,
                                          &audit->tolerance, err)))
        return status;
    audit->error = fc_reference_measure(&audit->reference, audit->forces);
    if (audit->prediction.forces)
        audit->prediction.error =
            fc_reference_measure(&audit->reference, (const double (*)[3])audit->prediction.forces);
    describe(audit, result);
    status = fc_verify_floor(audit, result->details, err);
    return status ? status : fc_verify_judge(audit, result, err);
}

/* A frame passes only once every particle is either summed exactly or cleared by the screen. */
static fc_status judge(fc_audit *audit, fc_settings method, fc_exact_options options,
                       fc_result *result, fc_error *err)
{
    const fc_verifying *verifying = fc_verifying_of(method);
    options.tolerance = audit->tolerance;
    fc_status status = measure_and_judge(audit, method, options, result, err);
    /* The screen was made for the usual tolerance, before a code's own could be converted. */
    if (!status && audit->reference.question.sampled && audit->tolerance < options.tolerance) {
        options.tolerance = audit->tolerance;
        status = measure_and_judge(audit, method, options, result, err);
    }
    if (!status && audit->stated.value == 0 && result->status == FC_FAIL &&
        verifying->widen_tolerance && !(status = verifying->widen_tolerance(audit, result, err)))
        status = fc_verify_judge(audit, result, err);
    if (status || result->status != FC_PASS || fc_screen_clears_the_rest(audit))
        return status;
    fc_tell(audit->point->observer, FC_NEWS_NOTE,
            "frame %zu: the screen cannot clear every particle at this tolerance, so all %zu get "
            "the exact sum",
            audit->index, audit->frame->system.count);
    options.all = true;
    return measure_and_judge(audit, method, options, result, err);
}

static void warn(const fc_audit *audit, fc_result *result)
{
    const double limit = audit->tolerance * audit->reference.scale;
    if (audit->error.interval[0] < limit && limit < audit->error.interval[1])
        result->warning = "the tolerance lies within the sample's interval; --all settles it";
    if (audit->frame->unfinished && result->status == FC_FAIL)
        result->warning = "the file's last line has no end, so its last number may be cut short";
}

static fc_status examine(fc_audit *audit, fc_settings method, fc_exact_options options,
                         fc_result *result, fc_error *err)
{
    const fc_verifying *verifying = fc_verifying_of(method);
    fc_status status = judge(audit, method, options, result, err);
    if (status)
        return status;
    fc_set_number(result->details, "tolerance", audit->tolerance);
    if (audit->stated.meaning)
        fc_set_text(
            result->details, "stated_tolerance",
            fc_result_text(result, "%s:%g", audit->stated.meaning->key, audit->stated.value));
    fc_check_prediction(audit, result);
    fc_describe_prediction(audit, result);
    warn(audit, result);
    if (verifying->describe)
        status = verifying->describe(audit, result, err);
    if (!status)
        status = fc_verify_breakdown(audit, result->details, err);
    if (status || result->status != FC_FAIL)
        return status;
    fc_tell(audit->point->observer, FC_NEWS_STAGE, "looking for the cause");
    return fc_verify_explain(audit, result, err);
}

/* Gravity is judged by accelerations. Among forces, those on a few heavy bodies would hide all
 * others, and a massless tracer has none. */
static fc_status examine_accelerations(fc_audit *audit, fc_settings method,
                                       fc_exact_options options, fc_result *result, fc_error *err)
{
    const fc_frame *frame = audit->frame;
    if (frame->accelerations) {
        audit->forces = (const double (*)[3])frame->accelerations;
        options.quantity = FC_AS_TRACER_ACCELERATIONS;
        return examine(audit, method, options, result, err);
    }
    const double *masses = frame->system.masses;
    fc_auto_free double (*accelerations)[3] =
        fc_scratch(frame->system.count, sizeof *accelerations);
    if (!accelerations)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu particles", frame->system.count);
    for (size_t i = 0; i < frame->system.count; i++)
        for (int a = 0; a < 3; a++)
            accelerations[i][a] = frame->forces[i][a] / (masses && masses[i] != 0 ? masses[i] : 1);
    audit->forces = (const double (*)[3])accelerations;
    options.quantity = FC_AS_ACCELERATIONS;
    return examine(audit, method, options, result, err);
}

/* A file may keep a site's force beside its parents' shares of it, as OpenMM's state does. Only the
 * parents' forces move anything, so only those are judged. */
static fc_status drop_forces_of_sites(const fc_frame *frame, double (**forces)[3], fc_error *err)
{
    bool failed = false;
    if (!*forces)
        *forces = fc_duplicate(frame->forces, frame->system.count * sizeof **forces, &failed);
    if (failed)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", frame->system.count);
    fc_sites_drop_forces(&frame->system, *forces);
    return FC_OK;
}

/* Forces are judged even if their settings cannot be. */
static fc_status predict(fc_audit *audit, fc_settings method, fc_exact_options options,
                         fc_error *err)
{
    fc_error problem;
    const fc_status status =
        fc_verifying_of(method)->predict(audit, method, options, &audit->prediction, &problem);
    if (status)
        fc_prediction_free(&audit->prediction);
    if (status != FC_ERR_INPUT && status != FC_ERR_UNSUPPORTED)
        return status ? fc_fail(err, status, "%s", problem.message) : FC_OK;
    if (!audit->frame->forces)
        return fc_fail(err, FC_ERR_INPUT,
                       "it has no forces, and the run's settings cannot stand in for them: %s. "
                       "Give a file with the run's forces",
                       problem.message);
    audit->prediction.obstacle = problem;
    return FC_OK;
}

fc_status fc_verify_frame(fc_audit *audit, fc_exact_options options, fc_result *result,
                          fc_error *err)
{
    fc_auto_settings method = fc_settings_copy(audit->point->method);
    const fc_verifying *verifying = fc_verifying_of(method);
    *result = (fc_result){0};
    audit->forces = (const double (*)[3])audit->frame->forces;
    fc_auto_free double (*corrected)[3] = NULL;
    fc_status status = check_forces(audit->frame, verifying, err);
    if (!status && verifying->prepare)
        status = verifying->prepare(audit, method, options, &corrected, err);
    if (!status && audit->frame->forces && audit->frame->system.sites.count > 0)
        status = drop_forces_of_sites(audit->frame, &corrected, err);
    if (!status && verifying->predict && audit->frame->run.code[0])
        status = predict(audit, method, options, err);
    if (corrected || fc_judges_settings(audit))
        audit->forces = (const double (*)[3])(corrected ? corrected : audit->prediction.forces);
    if (!status)
        status = (verifying->per_unit_mass ? examine_accelerations : examine)(audit, method,
                                                                              options, result, err);
    forget_sums(audit);
    fc_prediction_free(&audit->prediction);
    return status ? status : fc_check_cancelled(err);
}
