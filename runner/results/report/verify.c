/* The page of `verify`: the worst frame with its explanation, and after the figures every frame. */
#include "runner/base/accuracy.h"
#include "runner/results/report/parts.h"

/* Besides the worst frame, MOST_DETAILED failed frames are shown in detail. A table of more than
 * FEW_FRAMES is folded. */
enum { MOST_DETAILED = 20, FEW_FRAMES = 40 };

static void write_error(FILE *page, const fc_result *result)
{
    const fc_frame_findings *frame = &result->frame;
    const double relative = fc_relative_error(result).value;
    fc_html(page, "<p>The relative rms %s error is ", frame->quantity);
    fc_html(page, isnan(relative) ? "<b>not finite</b>" : "<b>%.2e</b>", relative);
    fc_html(page,
            result->status == FC_MEASURED ? ". The tolerance of %.2e was not applied."
                                          : ", and the tolerance is <b>%.2e</b>.",
            frame->tolerance.value);
    fc_html_unless_empty(page, " It was given as %s.", frame->stated_tolerance);
    if (!frame->judges_settings && !isnan(frame->floor_relative.value))
        fc_html(page, " The file's digits alone cause %.1e, the floor.",
                frame->floor_relative.value);
    if (result->slab_error.is_present)
        fc_html(page, " A slab factor of %g alone causes %.2e.", result->padding,
                result->slab_error.value);
    fputs("</p>\n", page);
}

static void write_reference(FILE *page, const fc_result *result)
{
    const fc_force_error *error = &result->force_error;
    fc_html(page,
            "<p class=\"about\">%.0f particles against the exact sum (%s). The rms %s is %.6g, and "
            "its error %.6g.",
            fc_particle_count(result).value, fc_label_of(result->method).text,
            result->frame.quantity, result->frame.rms_force.value, fc_rms_error(result).value);
    if (error->sample > 0)
        fc_html(page, " That is from a sample of %zu, with a 95%% interval of %.4g to %.4g.",
                error->sample, error->interval[0], error->interval[1]);
    fputs("</p>\n", page);
}

static void write_named_particles(FILE *page, const json_t *explanation)
{
    const json_t *ids = json_object_get(explanation, "ids");
    if (json_array_size(ids) < 2)
        return;
    const bool has_all = fc_get_count(explanation, "count") <= json_array_size(ids);
    fc_html(page, "<details>\n<summary>The ids of %s %zu</summary>\n<pre>",
            has_all ? "these" : "the first", json_array_size(ids));
    for (size_t i = 0; i < json_array_size(ids); i++)
        fprintf(page, "%s%" JSON_INTEGER_FORMAT, i ? " " : "",
                json_integer_value(json_array_get(ids, i)));
    fputs("</pre>\n</details>\n", page);
}

static void write_outcome(FILE *page, const fc_result *result, size_t worst_of)
{
    const char *status = fc_verdict_names[result->status];
    const char *unless_failed = result->status == FC_PASS ? "passes" : "is not judged";
    fc_html(page, "<div class=\"card is-%s\">\n<h2 class=\"%s\">Frame %.0f", status, status,
            result->frame.index.value);
    if (worst_of > 1)
        fc_html(page, ", the worst of %zu,", worst_of);
    fc_html(page, " %s</h2>\n", fc_is_failure(result->status) ? "fails" : unless_failed);
    fc_html_unless_empty(page, "<p class=\"lead\">%s</p>\n", result->explanation);
    write_named_particles(page, json_object_get(result->details, "explanation"));
    if (result->status == FC_MEASURED)
        fc_html(page, "<p class=\"lead\">The reason: %s</p>\n", fc_why_not_judged(result));
    write_error(page, result);
    fc_html_unless_empty(page, "<p>%s</p>\n", result->frame.of_settings);
    if (result->frame.run_settings)
        fc_html(page, "<p class=\"about\">The run's settings: %s.</p>\n",
                fc_label_of(result->frame.run_settings).text);
    fc_html_unless_empty(page, "<p class=\"note\">%s</p>\n", result->note);
    fc_html_unless_empty(page, "<p class=\"alert\">Warning: %s</p>\n", result->warning);
    write_reference(page, result);
    fputs("</div>\n", page);
}

/* A check's `worst_particle` is left out: it is a place in the file, but would be read as an id. */
static void write_checks(FILE *page, const fc_checks *checks)
{
    fputs("<h3>Checks</h3>\n", page);
    for (fc_html_table table = {.page = page}; fc_next_pass(&table);)
        FC_EACH (check, *checks) {
            fc_auto_text *name = fc_sprintf(*fc_or_empty(check->type) ? "%s (type %s)" : "%s",
                                            check->name, check->type);
            fc_write_check(&table, check, name, false);
        }
}

/* An id may need all 64 bits, so it never passes through a double. */
static void id_cell(fc_html_table *table, const char *heading, const json_t *particle)
{
    fc_auto_text *digits = fc_value_label(json_object_get(particle, "id"), 0);
    fc_digits_cell(table, heading, digits);
}

static void vector_cell(fc_html_table *table, const char *heading, const json_t *vector)
{
    fc_auto_text *digits = NULL;
    const json_t *component = NULL;
    size_t a = 0;
    json_array_foreach (vector, a, component)
        fc_append(&digits, ", ", json_is_number(component) ? "%.6g" : "not finite",
                  json_number_value(component));
    fc_digits_cell(table, heading, digits);
}

static void write_particles(FILE *page, const json_t *particles)
{
    const json_t *row = NULL;
    size_t r = 0;
    fputs("<h3>Worst particles</h3>\n", page);
    for (fc_html_table table = {.page = page}; fc_next_pass(&table);)
        json_array_foreach (particles, r, row) {
            fc_begin_row(&table, NULL);
            id_cell(&table, "id", row);
            fc_word_cell(&table, "type", fc_get_text(row, "type"));
            fc_number_cell(&table, "error", FC_CELL_NUMBER, fc_get_optional(row, "error"));
            fc_number_cell(&table, "relative", FC_CELL_NUMBER, fc_get_optional(row, "relative"));
            vector_cell(&table, "in the file", json_object_get(row, "force"));
            vector_cell(&table, "exact", json_object_get(row, "exact"));
        }
}

static void write_types(FILE *page, const json_t *types)
{
    const json_t *row = NULL;
    size_t r = 0;
    fputs("<h3>By type</h3>\n", page);
    for (fc_html_table table = {.page = page}; fc_next_pass(&table);)
        json_array_foreach (types, r, row) {
            fc_begin_row(&table, NULL);
            fc_word_cell(&table, "type", fc_get_text(row, "type"));
            fc_number_cell(&table, "share", FC_CELL_PERCENT, fc_get_optional(row, "share"));
            fc_number_cell(&table, "rms error", FC_CELL_NUMBER, fc_get_optional(row, "rms"));
            fc_number_cell(&table, "relative", FC_CELL_NUMBER, fc_get_optional(row, "relative"));
            fc_number_cell(&table, "per particle", FC_CELL_NUMBER,
                           fc_get_optional(row, "per_particle"));
        }
}

static void write_accuracy(FILE *page, const json_t *accuracy)
{
    fputs("<h3>In each code's meaning of accuracy</h3>\n", page);
    for (fc_html_table table = {.page = page}; fc_next_pass(&table);)
        for (const fc_accuracy_meaning *m = fc_accuracy_meanings; m->key; m++)
            if (json_object_get(accuracy, m->key)) {
                fc_begin_row(&table, NULL);
                fc_word_cell(&table, "code", m->code);
                fc_number_cell(&table, "error", FC_CELL_NUMBER, fc_get_optional(accuracy, m->key));
                fc_text_cell(&table, "meaning", m->text);
            }
}

static void write_frame(FILE *page, const fc_result *result, size_t worst_of)
{
    write_outcome(page, result, worst_of);
    write_checks(page, &result->checks);
    write_particles(page, result->frame.worst_particles);
}

void fc_write_worst_frame(FILE *page, fc_results frames)
{
    write_frame(page, fc_worst_frame(frames), frames.count);
}

static void write_row(fc_html_table *table, const fc_result *result)
{
    const fc_frame_findings *frame = &result->frame;
    fc_begin_row(table, NULL);
    fc_number_cell(table, "frame", FC_CELL_COUNT, frame->index);
    fc_number_cell(table, "step", FC_CELL_COUNT, frame->step);
    fc_number_cell(table, "N", FC_CELL_COUNT, fc_particle_count(result));
    fc_status_cell(table, "status", result);
    fc_number_cell(table, "relative error", FC_CELL_NUMBER, fc_relative_error(result));
    fc_number_cell(table, "tolerance", FC_CELL_NUMBER, frame->tolerance);
    fc_number_cell(table, "floor", FC_CELL_NUMBER, frame->floor_relative);
    fc_number_cell(table, "rms error", FC_CELL_NUMBER, fc_rms_error(result));
    fc_number_cell(table, "largest", FC_CELL_NUMBER, fc_largest_error(result));
    id_cell(table, "worst id", json_array_get(frame->worst_particles, 0));
    fc_word_cell(table, "judged", frame->judges_settings ? "settings" : NULL);
    fc_word_cell(table, "cause",
                 json_string_value(fc_get_path(result->details, "explanation.cause")));
    fc_text_cell(table, "not judged because", result->message);
    fc_text_cell(table, "warning", result->warning);
}

void fc_write_frames(FILE *page, fc_results frames)
{
    const fc_result *worst = fc_worst_frame(frames);
    const bool has_types = json_array_size(worst->frame.by_type) > 1;
    if (has_types || worst->frame.accuracy)
        fc_html(page, "<h2>More of frame %.0f</h2>\n", worst->frame.index.value);
    if (has_types)
        write_types(page, worst->frame.by_type);
    if (worst->frame.accuracy)
        write_accuracy(page, worst->frame.accuracy);
    if (frames.count < 2)
        return;
    fc_html(page, "<h2>Frames</h2>\n<details%s>\n<summary>All %zu</summary>\n",
            frames.count <= FEW_FRAMES ? " open" : "", frames.count);
    for (fc_html_table table = {.page = page}; fc_next_pass(&table);)
        FC_EACH (result, frames)
            write_row(&table, result);
    fputs("</details>\n", page);
    size_t failed = 0;
    FC_EACH (result, frames) {
        if (result == worst || !fc_is_failure(result->status) || failed++ >= MOST_DETAILED)
            continue;
        fc_html(page, "<details>\n<summary>Why frame %.0f fails</summary>\n",
                result->frame.index.value);
        write_frame(page, result, 1);
        fputs("</details>\n", page);
    }
    if (failed > MOST_DETAILED)
        fc_html(page, "<p class=\"about\">The details of %zu more are in results.json.</p>\n",
                failed - MOST_DETAILED);
}
