/* The text of `verify`. */
#include <stdio.h>

#include "runner/base/accuracy.h"
#include "runner/results/print.h"

void fc_print_frame_row(const fc_result *result, bool first, FILE *out)
{
    const fc_frame_findings *frame = &result->frame;
    if (first)
        fprintf(out, "%5s %10s %9s  %10s %9s %9s %9s  %s\n", "frame", "step", "N", "rms error",
                "largest", "floor", "relative", "status");
    char step[32] = "-";
    if (frame->step.is_present)
        snprintf(step, sizeof step, "%.0f", frame->step.value);
    fprintf(out, "%5.0f %10s %9zu  %10.4g %9.3g %9.1e %9.2e  %s%s\n", frame->index.value, step,
            result->count, fc_rms_error(result).value, fc_largest_error(result).value,
            frame->floor_rms.value, fc_relative_error(result).value,
            fc_is_failure(result->status) ? "FAIL" : fc_verdict_names[result->status],
            frame->judges_settings ? " (settings)" : "");
    fflush(out);
}

static void print_error(const fc_result *result, FILE *out)
{
    const fc_frame_findings *frame = &result->frame;
    const fc_force_error *error = &result->force_error;
    const double rms = fc_rms_error(result).value, floor = frame->floor_rms.value;
    fprintf(out, "  rms force  %.6g%s\n", frame->rms_force.value,
            strcmp(frame->quantity, "force") == 0 ? "" : " per unit mass, like all that follow");
    fprintf(out, "  rms error  %.6g, or %.2e relative; the tolerance is %.3g", rms,
            fc_relative_error(result).value, frame->tolerance.value);
    if (frame->stated_tolerance)
        fprintf(out, ", from %s", frame->stated_tolerance);
    fputc('\n', out);
    if (error->sample > 0)
        fprintf(out, "             from %zu particles; 95%% interval %.4g to %.4g\n", error->sample,
                error->interval[0], error->interval[1]);
    if (frame->run_settings)
        fprintf(out, "  settings   %s\n", fc_label_of(frame->run_settings).text);
    if (!frame->judges_settings)
        fprintf(out, "  floor      %.2g, from the digits that the file keeps%s\n", floor,
                floor > 4 * rms ? "; the error is far below it, so they seem to be exact" : "");
    if (result->slab_error.is_present)
        fprintf(out, "  padding    %.2e relative, from a slab factor of %g alone\n",
                result->slab_error.value, result->padding);
}

static void print_checks(const fc_checks *checks, FILE *out)
{
    fprintf(out, "\nChecks\n  %-28s %9s %9s\n", "", "value", "limit");
    FC_EACH (check, *checks) {
        fprintf(out, "  %-28s %9.2e", check->name, check->value);
        if (check->verdict == FC_SKIP)
            fprintf(out, " %9s\n", "-");
        else
            fprintf(out, " %9.2e  %s\n", check->limit, check->verdict == FC_PASS ? "pass" : "FAIL");
    }
}

static void print_accuracy(const json_t *accuracy, FILE *out)
{
    if (accuracy)
        fputs("\nIn each code's meaning of accuracy\n", out);
    for (const fc_accuracy_meaning *m = fc_accuracy_meanings; m->key; m++)
        if (json_object_get(accuracy, m->key))
            fprintf(out, "  %-10s %9.2e  %s\n", m->code, fc_get_number(accuracy, m->key), m->text);
}

static void print_particles(const fc_frame_findings *frame, FILE *out)
{
    const json_t *row = NULL;
    size_t r = 0;
    fprintf(out, "\nWorst particles\n  %10s  %-10s %10s %9s\n", "id", "type", "error", "relative");
    json_array_foreach (frame->worst_particles, r, row) {
        fc_auto_text *id = fc_value_label(json_object_get(row, "id"), 0);
        fprintf(out, "  %10s  %-10s %10.3g %9.2e\n", id, fc_get_text(row, "type"),
                fc_get_number(row, "error"), fc_get_number(row, "relative"));
    }
    if (json_array_size(frame->by_type) < 2)
        return;
    fprintf(out, "\nBy type\n  %-10s %7s %10s %9s %13s\n", "type", "share", "rms error", "relative",
            "per particle");
    json_array_foreach (frame->by_type, r, row)
        fprintf(out, "  %-10s %6.1f%% %10.3g %9.2e %13.2e\n", fc_get_text(row, "type"),
                100 * fc_get_number(row, "share"), fc_get_number(row, "rms"),
                fc_get_number(row, "relative"), fc_get_number(row, "per_particle"));
}

static void print_axes(const fc_result *result, FILE *out)
{
    fprintf(out, "\nBy axis\n     %9s  %s\n", "component",
            "rms error in ten slices along it, over the frame's");
    const double whole = fc_rms_error(result).value;
    const json_t *components = json_object_get(result->details, "by_component"), *slices = NULL;
    const char *axis = NULL;
    size_t a = 0;
    json_object_foreach (fc_get_path(result->details, "profile.rms"), axis, slices) {
        fprintf(out, "  %s  %9.3g ", axis, json_number_value(json_array_get(components, a++)));
        for (size_t s = 0; s < json_array_size(slices); s++)
            if (json_is_number(json_array_get(slices, s)) && whole > 0)
                fprintf(out, " %4.1f", json_number_value(json_array_get(slices, s)) / whole);
            else
                fprintf(out, " %4s", "-");
        fputc('\n', out);
    }
}

void fc_print_frame_details(const fc_result *result, FILE *out)
{
    const double index = result->frame.index.value;
    if (result->explanation)
        fprintf(out, "\nFrame %.0f fails. %s\n", index, result->explanation);
    if (result->status == FC_MEASURED)
        fprintf(out, "\nFrame %.0f is not judged: %s.\n", index, fc_why_not_judged(result));
    if (result->frame.of_settings)
        fprintf(out, "\n%s\n", result->frame.of_settings);
    if (result->note)
        fprintf(out, "\n%s\n", result->note);
    fprintf(out, "\nFrame %.0f against %s\n", index, fc_label_of(result->method).text);
    print_error(result, out);
    print_checks(&result->checks, out);
    print_accuracy(result->frame.accuracy, out);
    print_particles(&result->frame, out);
    print_axes(result, out);
}
