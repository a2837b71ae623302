#include "runner/judge/question.h"

#include <zlib.h>

static fc_status take_steps(const fc_question *question, const fc_system *start, fc_system *system,
                            fc_error *err)
{
    double count = (double)start->count;
    for (size_t s = 0; s < question->steps; s++)
        if (fc_case_step(question->point, s).kind == FC_STEP_COUNT)
            count = *fc_case_step(question->point, s).amount;
    if (count > (double)start->count)
        return fc_fail(err, FC_ERR_INPUT, "count %.0f is past the system's %zu particles", count,
                       start->count);

    const fc_status status = fc_system_copy(start, (size_t)count, system, err);
    for (size_t s = 0; s < question->steps && !status; s++) {
        const fc_step step = fc_case_step(question->point, s);
        fc_step_take(&step, s, system);
    }
    if (question->rounded)
        fc_system_round_to_float(system);
    return status;
}

static fc_status keep_system_and_run(fc_frame *frame, fc_error *err)
{
    const fc_run_settings run = frame->run;
    const char *stated = fc_frame_text(frame, "units");
    char units[32];
    snprintf(units, sizeof units, "%s", stated ? stated : "");
    fc_frame_drop_results(frame);
    frame->run = run;
    return *units ? fc_frame_set_text(frame, "units", units, err) : FC_OK;
}

static fc_status make_frame(fc_cache *cache, const void *request, void *item, size_t *bytes,
                            fc_error *err)
{
    const fc_question *question = request;
    fc_frame *frame = item;
    fc_status status = FC_OK;
    if (question->steps == 0 && !question->rounded) {
        status = fc_system_build(&question->point->system, question->point->observer, frame, err);
        if (!status)
            status = keep_system_and_run(frame, err);
    } else {
        const fc_system *start = NULL;
        status = fc_question_system(cache, &(fc_question){.point = question->point}, &start, err);
        if (!status)
            status = take_steps(question, start, &frame->system, err);
    }
    *bytes = 5 * sizeof(double) * frame->system.count;
    return status;
}

static void release_frame(void *item)
{
    fc_frame_free(item);
}

bool fc_is_as_built(const fc_question *question)
{
    for (size_t s = 0; s < question->steps; s++)
        if (fc_case_step(question->point, s).kind != FC_STEP_SET)
            return false;
    return true;
}

static json_t *particles_key(const fc_question *question)
{
    const fc_case *point = question->point;
    json_t *key =
        json_pack("[O, b, b, b]", json_object_get(point->json, "system"), question->rounded,
                  fc_bonds_exclude(&point->system), point->system.reading.dispersion);
    for (size_t s = 0; s < question->steps; s++)
        json_array_append(key, json_array_get(json_object_get(point->json, "steps"), s));
    return key;
}

/* The key has only what the twin declares, so a sweep over a GPU's tuning shares its answers. */
json_t *fc_question_key(const fc_question *question)
{
    const Bytef *targets = (const Bytef *)question->targets;
    const uInt size = targets ? (uInt)(fc_target_count(question) * sizeof *question->targets) : 0;
    return json_pack("[o, I, I, o, b, b, i]", particles_key(question),
                     (json_int_t)crc32(0, targets, size), (json_int_t)adler32(1, targets, size),
                     fc_settings_for(question->method.algorithm, question->method).values,
                     question->sampled, question->on_gpu,
                     (int)(question->unwanted & fc_twin_of(question->method)->outputs));
}

fc_status fc_sample_evenly(fc_question *question, size_t count, fc_sample *sample, fc_error *err)
{
    const fc_status status = fc_sample_draw(
        &(fc_population){.count = count}, question->sampled ? FC_SAMPLE_SIZE : count, sample, err);
    question->targets = question->sampled ? sample->particles : NULL;
    return status;
}

fc_status fc_question_frame(fc_cache *cache, const fc_question *question, const fc_frame **frame,
                            fc_error *err)
{
    static const fc_cached_type frames = {sizeof(fc_frame), make_frame, release_frame};
    const void *item = NULL;
    const fc_status status =
        fc_cache_get(cache, &frames, particles_key(question), question, &item, err);
    *frame = item;
    return status;
}

fc_status fc_question_system(fc_cache *cache, const fc_question *question, const fc_system **system,
                             fc_error *err)
{
    *system = question->given;
    if (question->given)
        return FC_OK;
    const fc_frame *frame = NULL;
    const fc_status status = fc_question_frame(cache, question, &frame, err);
    if (!status)
        *system = &frame->system;
    return status;
}
