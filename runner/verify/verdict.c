#include "runner/verify/verdict.h"

#include <math.h>

#include "core/status.h"
#include "runner/family.h"
#include "runner/fields.h"
#include "runner/methods.h"
#include "runner/subject.h"

static fc_status check_forces(const fc_frame *frame, fc_error *err)
{
    if (fc_frame_text(frame, "logged_forces"))
        return fc_fail(
            err, FC_ERR_INPUT,
            "it logs several forces (%s): name those to add up, as in --forces Ewald,Coulomb",
            fc_frame_text(frame, "logged_forces"));
    if (!frame->forces)
        return fc_fail(err, FC_ERR_INPUT,
                       "it has no forces: write them too (in LAMMPS, the columns fx fy fz), or say "
                       "where they are with --forces");
    if (frame->system.count == 0)
        return fc_fail(err, FC_ERR_INPUT, "it has no particles");
    return FC_OK;
}

/* Gives a Coulomb method its constant. */
static fc_status settle_units(fc_audit *audit, json_t *method, fc_error *err)
{
    fc_status status = fc_check_coulomb_frame(method, audit->frame, err);
    if (!status)
        status = fc_subject_units(audit->point, audit->frame, &audit->units, err);
    if (status || json_object_get(method, "prefactor"))
        return status;
    if (!audit->units)
        return fc_fail(
            err, FC_ERR_INPUT,
            "its units are unknown: give --units real, metal, lj, si, gromacs or reduced");
    fc_set_number(method, "prefactor", audit->units->coulomb);
    return FC_OK;
}

/* The error as each code's setting or report of accuracy would state it. */
static json_t *describe_accuracy(const fc_audit *audit)
{
    const fc_force_error *error = &audit->error;
    json_t *by_code = json_object();
    const double of_unit_force = audit->units ? error->rms / fc_unit_force(audit->units) : 0;
    if (audit->units)
        fc_set_number(by_code, "lammps", of_unit_force);
    if (audit->units && audit->units->is_physical)
        fc_set_number(by_code, "gromacs", of_unit_force * fc_unit_force(fc_units_named("gromacs")));
    fc_set_number(by_code, "openmm", error->relative);
    fc_set_number(by_code, "espresso", error->rms);
    fc_set_number(by_code, "hoomd", error->rms);
    return by_code;
}

static json_t *figures(void)
{
    return json_pack("[{s:s, s:s, s:[s, s], s:s, s:s, s:s}, {s:s, s:s, s:[s], s:[s], s:s, s:s}]",
                     "title", "Error by frame", "x", "frame", "y", "force_error.relative",
                     "floor.relative", "y_label", "relative rms force error", "x_label", "frame",
                     "log", "y", "title", "Error across the cell", "x", "profile.position", "y",
                     "profile.rms", "split", "frame", "x_label",
                     "fraction of the way along the axis", "y_label",
                     "rms force error (force units)");
}

static json_t *describe(const fc_audit *audit, bool passed)
{
    const char *status = passed ? "pass" : "fail";
    const fc_yardstick *stick = &audit->stick;
    json_t *result = json_pack(
        "{s:O, s:{s:I}, s:O, s:s, s:s, s:I, s:s, s:{s:s, s:s}, s:o, s:o, s:[{s:s, s:s, s:o, s:f, "
        "s:b, s:s}]}",
        "case", json_object_get(audit->point, "case"), "point", "frame", (json_int_t)audit->index,
        "method", stick->standard, "backend", stick->question.on_gpu ? "gpu" : "cpu", "precision",
        "double", "n", (json_int_t)audit->frame->system.count, "status", status, "verdicts",
        "implementation", "skip", "method", status, "force_error",
        fc_yardstick_describe(stick, &audit->error), "rms_force", fc_json_number(stick->rms_force),
        "checks", "name", "relative rms force vs exact", "kind", "method", "value",
        fc_json_number(audit->error.relative), "limit", audit->tolerance, "pass", passed, "reason",
        "the tolerance, which --tolerance sets");
    double step = 0;
    if (fc_frame_numbers(audit->frame, "step", 1, &step, NULL) == FC_OK)
        fc_set_number(result, "step", step);
    json_t *drawn = figures();
    if (audit->index > 0) /* one profile is enough */
        json_array_remove(drawn, 1);
    json_object_set_new(result, "figures", drawn);
    const double limit = audit->tolerance * stick->scale;
    if (audit->error.interval[0] < limit && limit < audit->error.interval[1])
        fc_set_text(result, "warning",
                    "the tolerance lies within the sample's interval; --all settles it");
    if (audit->frame->unfinished && !passed)
        fc_set_text(result, "warning",
                    "the file's last line has no end, so its last number may be cut short");
    return result;
}

static fc_status judge(fc_audit *audit, bool is_coulomb, json_t **result, fc_error *err)
{
    audit->error = fc_yardstick_measure(&audit->stick, (const double (*)[3])audit->frame->forces);
    const bool passed = audit->error.relative <= audit->tolerance;
    *result = describe(audit, passed);
    if (is_coulomb)
        json_object_set_new(*result, "accuracy", describe_accuracy(audit));
    fc_status status = fc_verify_floor(audit, *result, err);
    if (!status)
        status = fc_verify_breakdown(audit, *result, err);
    return status || passed ? status : fc_verify_explain(audit, *result, err);
}

fc_status fc_verify_frame(fc_audit *audit, fc_exact_options options, json_t **result, fc_error *err)
{
    const fc_frame *frame = audit->frame;
    json_auto_t *method = json_copy(json_object_get(audit->point, "method")), *made = NULL;
    const bool is_coulomb = fc_family_of(fc_twin_of(method)) == &fc_coulomb_family;
    fc_status status = check_forces(frame, err);
    if (!status && is_coulomb)
        status = settle_units(audit, method, err);
    if (!status)
        status = fc_yardstick_open(&audit->stick, audit->point, method, &frame->system,
                                   (const double (*)[3])frame->forces, options, err);
    if (!status)
        status = judge(audit, is_coulomb, &made, err);
    fc_yardstick_close(&audit->stick);
    *result = status ? NULL : json_incref(made);
    return status;
}
