#include "runner/checkpoint.h"

#include <stdio.h>
#include <unistd.h>

#include "bench/clock.h"
#include "runner/fields.h"
#include "runner/result_status.h"
#include "runner/results.h"

/* Saving may take this long, and this share of the run. */
static const double FREE_SECONDS = 1, SHARE_OF_RUN = 0.02;

/* A skip costs nothing to repeat, and an error may have come from the interruption. */
static void remember(const json_t *document, json_t *earlier)
{
    size_t r = 0;
    json_t *result = NULL;
    json_array_foreach (json_object_get(document, "results"), r, result)
        if (fc_result_finished(result))
            json_object_set(earlier, fc_get_text(result, "job_id"), result);
}

fc_status fc_checkpoint_open(fc_checkpoint *checkpoint, const char *folder, bool resume,
                             fc_error *err)
{
    char main_path[PATH_MAX], aside_path[PATH_MAX];
    snprintf(main_path, sizeof main_path, "%s/results.json", folder);
    snprintf(aside_path, sizeof aside_path, "%s/unfinished.json", folder);
    const bool exists = access(main_path, F_OK) == 0;
    json_auto_t *last = NULL, *aside = NULL;
    fc_status status = exists ? fc_results_read(main_path, &last, err) : FC_OK;
    if (!status && resume && access(aside_path, F_OK) == 0)
        status = fc_results_read(aside_path, &aside, err);

    *checkpoint = (fc_checkpoint){
        .is_aside = exists && !json_is_true(json_object_get(last, "unfinished")),
        .earlier = json_object(),
        .opened_at = fc_clock(),
    };
    snprintf(checkpoint->path, sizeof checkpoint->path, "%s",
             checkpoint->is_aside ? aside_path : main_path);
    if (!resume)
        return FC_OK;
    remember(last, checkpoint->earlier);
    remember(aside, checkpoint->earlier);
    checkpoint->resumed = json_incref(aside ? aside : last);
    return status;
}

json_t *fc_checkpoint_find(const fc_checkpoint *checkpoint, const json_t *job_id)
{
    return json_object_get(checkpoint->earlier, json_string_value(job_id));
}

fc_status fc_checkpoint_save_dropped(const fc_checkpoint *checkpoint, const json_t *job_ids,
                                     const char *folder, fc_error *err)
{
    json_auto_t *left = json_copy(checkpoint->earlier), *document = json_copy(checkpoint->resumed);
    for (size_t j = 0; j < json_array_size(job_ids); j++)
        json_object_del(left, json_string_value(json_array_get(job_ids, j)));
    if (json_object_size(left) == 0)
        return FC_OK;
    json_object_set_new(document, "results", json_array());
    const char *id = NULL;
    json_t *result = NULL;
    json_object_foreach (left, id, result)
        json_array_append(json_object_get(document, "results"), result);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/dropped.json", folder);
    fprintf(stderr, "fieldcheck: %zu results are out of date or not asked for, and move to %s\n",
            json_object_size(left), path);
    return fc_results_write(path, document, err);
}

bool fc_checkpoint_is_due(const fc_checkpoint *checkpoint)
{
    return *checkpoint->path &&
           checkpoint->spent_s < FREE_SECONDS + SHARE_OF_RUN * (fc_clock() - checkpoint->opened_at);
}

fc_status fc_checkpoint_save(fc_checkpoint *checkpoint, json_t *document, fc_error *err)
{
    const double start = fc_clock();
    json_object_set_new(document, "unfinished", json_true());
    const fc_status status = fc_results_write(checkpoint->path, document, err);
    checkpoint->spent_s += fc_clock() - start;
    return status;
}

void fc_checkpoint_close(fc_checkpoint *checkpoint, bool finished)
{
    if (finished && checkpoint->is_aside)
        unlink(checkpoint->path);
    json_decref(checkpoint->earlier);
    json_decref(checkpoint->resumed);
}
