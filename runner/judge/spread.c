#include "runner/judge/spread.h"

fc_status fc_list_loads(const fc_system *system, const int32_t *targets, size_t count,
                        fc_loads *loads, fc_error *err)
{
    *loads = (fc_loads){system, fc_scratch(count + system->sites.count, sizeof *targets), count};
    fc_auto_free bool *marked = fc_scratch(system->count, sizeof *marked);
    if (!loads->particles || !marked)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu targets", count);
    memcpy(loads->particles, targets, count * sizeof *targets);
    for (size_t t = 0; t < count; t++)
        marked[targets[t]] = true;
    fc_sites_mark_loads(system, marked);
    for (size_t t = 0; t < count; t++)
        marked[targets[t]] = false;
    for (size_t i = 0; i < system->count; i++)
        if (marked[i])
            loads->particles[loads->count++] = (int32_t)i;
    return FC_OK;
}

fc_status fc_spread_loads(const fc_loads *loads, double (*forces)[3], fc_error *err)
{
    fc_auto_free double (*all)[3] = fc_scratch(loads->system->count, sizeof *all);
    if (!all)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", loads->system->count);
    for (size_t row = 0; row < loads->count; row++)
        memcpy(all[loads->particles[row]], forces[row], sizeof *all);
    fc_sites_spread(loads->system, all, NULL);
    for (size_t row = 0; row < loads->count; row++)
        memcpy(forces[row], all[loads->particles[row]], sizeof *all);
    return FC_OK;
}

static fc_status answer_at_targets(fc_answerer *answer, fc_cache *cache, fc_question question,
                                   const fc_system *system, fc_values *values, fc_error *err)
{
    const size_t count = fc_target_count(&question);
    fc_loads loads;
    fc_status status = fc_list_loads(system, question.targets, count, &loads, err);
    question.targets = loads.particles;
    question.target_count = loads.count;
    if (!status && !(status = answer(cache, &question, values, err))) {
        status = fc_spread_loads(&loads, (double (*)[3])values->column[FC_FORCES], err);
        values->rows = count;
    }
    free(loads.particles);
    return status;
}

fc_status fc_answer_spread(fc_answerer *answer, fc_cache *cache, const fc_question *question,
                           fc_values *values, fc_error *err)
{
    const fc_system *system = NULL;
    fc_status status = fc_question_system(cache, question, &system, err);
    if (!status && question->sampled && system->sites.count > 0)
        return answer_at_targets(answer, cache, *question, system, values, err);
    if (!status && !(status = answer(cache, question, values, err)))
        fc_sites_spread(system, (double (*)[3])values->column[FC_FORCES],
                        values->outputs & FC_OUT_VIRIAL ? values->virial : NULL);
    return status;
}
