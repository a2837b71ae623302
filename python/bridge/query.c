#include "python/bridge/query.h"

#include <locale.h>

#include "runner/case/subject.h"
#include "runner/exec/interpreter.h"
#include "runner/exec/placement.h"
#include "runner/families/families.h"
#include "runner/methods/plugin.h"
#include "runner/results/print.h"
#include "runner/results/text.h"
#include "runner/systems/source.h"
#include "runner/tune/outcome.h"
#include "runner/verify/audit.h"

void fc_bridge_reply_free(fc_bridge_reply *reply)
{
    free(reply->results);
    free(reply->text);
    fc_text_free(&reply->notes);
    fc_text_free(&reply->warnings);
    *reply = (fc_bridge_reply){0};
}

static void hear(void *context, fc_news kind, const char *text)
{
    fc_bridge_reply *reply = context;
    if (kind == FC_NEWS_NOTE || kind == FC_NEWS_WARNING)
        fc_append(kind == FC_NEWS_NOTE ? &reply->notes : &reply->warnings, "\n", "%s", text);
}

static void restore_locale(const locale_t *previous)
{
    const locale_t ours = uselocale(*previous);
    if (ours != *previous)
        freelocale(ours);
}

/* Files and cases have decimal points, also in a program that has called setlocale, as Qt does. */
#define IN_C_LOCALE                                                                                \
    __attribute__((cleanup(restore_locale), unused)) const locale_t previous_locale =              \
        uselocale(newlocale(LC_ALL_MASK, "C", NULL))

/* ---- The case that a subject amounts to ---- */

/* It points into itself. */
typedef struct loaded {
    fc_registry registry;
    fc_observer observer;
    fc_suite suite;
} loaded;

/* The caller releases *keys, also after a failure. */
static fc_status parse_keys(const char *text, json_t **keys, fc_error *err)
{
    fc_node map = {0};
    const fc_status status = fc_yaml_parse(text, "the keywords", &map, err);
    const char *key = NULL;
    const json_t *unused = NULL;
    *keys = json_object();
    json_object_foreach (map.content, key, unused)
        json_object_set(*keys, key, fc_node_member(map, key).content);
    json_decref(map.content);
    return status;
}

static fc_status add_plugin(const fc_bridge_subject *given, fc_registry *registry, fc_error *err)
{
    const fc_interpreter interpreter = {.begin_job = given->begin_job};
    return fc_interpreter_add_plugin(&interpreter, registry, given->plugin, err);
}

static void unload(loaded *l)
{
    fc_suite_free(&l->suite);
    fc_plugin_close(&l->registry);
}

/* `subject` has only its `edit` set. The caller unloads, also after a failure. */
static fc_status load(const fc_bridge_subject *given, fc_subject subject, bool has_particles,
                      fc_bridge_reply *reply, loaded *l, fc_error *err)
{
    *l = (loaded){.registry = fc_registry_of(fc_families), .observer = {hear, reply}};
    const fc_loader loader = {&l->registry, &l->observer, given->overrides,
                              .has_particles = has_particles};
    json_auto_t *system = NULL, *method = NULL;
    fc_status status = parse_keys(given->system, &system, err);
    if (status || (status = parse_keys(given->method, &method, err)) ||
        (given->plugin && (status = add_plugin(given, &l->registry, err))))
        return status;
    subject.path = given->path;
    subject.force_case = given->force_case;
    subject.topology = given->topology;
    subject.minus = given->minus;
    subject.log = given->log;
    subject.system = system;
    subject.method = method;
    subject.drops_checks = true;
    return fc_subject_load(&loader, &subject, &l->suite, err);
}

/* ---- verify and tune ---- */

/* What both work with. End it with end_work, also after a failure. */
typedef struct work {
    loaded loaded;
    fc_frame frame;
    fc_machine machine;
    fc_exact_options exact;
    FILE *text;
    size_t text_length;
} work;

static fc_status begin_work(const fc_bridge_query *query, fc_subject subject, bool wants_gpu,
                            fc_bridge_reply *reply, work *w, fc_error *err)
{
    const fc_placement placement = {query->backend, query->device,
                                    query->backend && strcmp(query->backend, "gpu") == 0,
                                    query->all};
    const fc_observer *observer = &w->loaded.observer;
    fc_status status = load(&query->subject, subject, true, reply, &w->loaded, err);
    if (!status)
        status = fc_source_take(&w->loaded.suite.points->system, observer, query->frame,
                                query->has_all_exclusions, &w->frame, err);
    if (!status)
        status = fc_place_sums(&placement, wants_gpu, observer, &w->machine, &w->exact, err);
    if (!status && !(w->text = open_memstream(&reply->text, &w->text_length)))
        status = fc_fail(err, FC_ERR_MEMORY, "no memory for the report");
    return status;
}

static fc_status end_work(work *w, fc_status status, const json_t *results, fc_bridge_reply *reply,
                          fc_error *err)
{
    const bool has_text = w->text && fclose(w->text) == 0;
    if (!status && !(has_text && (reply->results = json_dumps(results, FC_JSON_DIGITS))))
        status = fc_fail(err, FC_ERR_MEMORY, "no memory for the report");
    json_decref(w->machine.facts);
    fc_frame_free(&w->frame);
    unload(&w->loaded);
    return status;
}

static fc_status verify(work *w, fc_accuracy tolerance, size_t index, json_t *results,
                        fc_error *err)
{
    const fc_case *point = w->loaded.suite.points;
    fc_audit audit = fc_audit_of(point, &w->frame, index, tolerance);
    fc_auto_result result = {0};
    fc_warn_of_units(&point->system, &w->frame, point->observer);
    const fc_status status = fc_verify_frame(&audit, w->exact, &result, err);
    if (status)
        return status;
    json_array_append_new(results, fc_result_to_json(&result));
    fc_result_read_details(&result);
    fc_print_frame_row(&result, true, w->text);
    fc_print_frame_details(&result, w->text);
    if (result.warning)
        fc_tell(point->observer, FC_NEWS_WARNING, "%s", result.warning);
    return FC_OK;
}

fc_status fc_bridge_verify(const fc_bridge_query *query, const char *tolerance, size_t index,
                           fc_bridge_reply *reply, fc_error *err)
{
    IN_C_LOCALE;
    work w = {0};
    json_auto_t *results = json_array();
    const bool wants_gpu = query->frame->system.count > FC_WORTH_A_GPU;
    fc_accuracy stated = {0};
    fc_status status = tolerance ? fc_accuracy_parse("tolerance", tolerance, &stated, err) : FC_OK;
    if (!status)
        status = begin_work(query, (fc_subject){0}, wants_gpu, reply, &w, err);
    if (!status)
        status = verify(&w, stated, index, results, err);
    return end_work(&w, status, results, reply, err);
}

fc_status fc_bridge_tune(const fc_bridge_query *query, const char *accuracy, const char *code,
                         bool frees_cutoff, fc_precision precision, fc_bridge_reply *reply,
                         fc_error *err)
{
    IN_C_LOCALE;
    work w = {0};
    json_auto_t *results = NULL;
    fc_accuracy stated = {0};
    fc_status status = accuracy ? fc_accuracy_parse("accuracy", accuracy, &stated, err) : FC_OK;
    if (!status)
        status = begin_work(query, (fc_subject){.edit = fc_open_for_tuning}, true, reply, &w, err);
    fc_tuner tuner = {w.loaded.suite.points,
                      stated.value,
                      code,
                      precision,
                      .exact = w.exact,
                      .meaning = stated.meaning,
                      .frees_cutoff = frees_cutoff};
    if (!status)
        status = fc_tuner_open(&tuner, err);
    if (!status && query->subject.plugin && !fc_is_own(tuner.point->method))
        status = fc_fail(
            err, FC_ERR_INPUT,
            "backend has no method of its own, with a new name, and only such a one is tuned");
    if (!status && !query->subject.plugin)
        status = fc_check_precision(precision, query->backend, &w.exact, err);
    if (!status)
        status = fc_tuner_search(&tuner, &w.frame, err);
    if (!status)
        status = fc_tuner_outcome(&tuner, w.text, &results, err);
    fc_tuner_close(&tuner);
    return end_work(&w, status, results, reply, err);
}

/* ---- Files ---- */

typedef struct fc_bridge_reading {
    loaded loaded;
    fc_source source;
} reading;

fc_status fc_bridge_file_open(const fc_bridge_subject *subject, fc_bridge_file *file, fc_error *err)
{
    IN_C_LOCALE;
    reading *r = file->reading = calloc(1, sizeof *r);
    if (!r)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a reader");
    const fc_status status = load(subject, (fc_subject){0}, false, &file->reply, &r->loaded, err);
    return status ? status
                  : fc_source_open(&r->loaded.suite.points->system, &r->loaded.observer, &r->source,
                                   err);
}

fc_status fc_bridge_file_next(fc_bridge_file *file, fc_error *err)
{
    IN_C_LOCALE;
    fc_source *source = &file->reading->source;
    fc_frame_free(&file->frame);
    const fc_status status = fc_source_next(source, &file->frame, err);
    fc_sites_return_to_atoms(&file->frame.system); /* as the file has them */
    file->frames = source->reader.frames;
    file->finished = source->reader.finished;
    file->cut_short = source->reader.cut_short;
    file->holds_masses = source->reader.format->holds_masses;
    return status;
}

void fc_bridge_file_close(fc_bridge_file *file)
{
    if (file->reading) {
        fc_source_close(&file->reading->source);
        unload(&file->reading->loaded);
    }
    free(file->reading);
    fc_frame_free(&file->frame);
    fc_bridge_reply_free(&file->reply);
    *file = (fc_bridge_file){0};
}
