/* The histories that any solver can have. */
#include "runner/judge/variations/histories.h"

#include "gpu/device.h"
#include "runner/judge/variations/varying.h"

fc_status fc_evaluate_again(const fc_trial *trial, fc_driver *driver, fc_values *values,
                            fc_error *err)
{
    const fc_status status = fc_driver_load(driver, trial->system, NULL, 0, err);
    return status ? status : fc_driver_evaluate(driver, fc_driver_outputs(driver), values, err);
}

fc_status fc_compute_first(fc_driver *driver, const fc_variant *variant, size_t count,
                           unsigned outputs, fc_error *err)
{
    fc_auto_system first = {0};
    fc_status status = fc_system_copy(&variant->system, count, &first, err);
    if (!status)
        status = fc_driver_load(driver, &first, NULL, 0, err);
    if (!status)
        status = fc_driver_launch(driver, outputs, err);
    return status ? status : fc_solver_check(driver->solver, err);
}

/* Exposes a solver that sizes anything by its first call, or by its capacity. */
static fc_status start_small(const fc_trial *trial, fc_variant *other, fc_values *values,
                             fc_error *err)
{
    fc_auto_driver driver = fc_driver_like(trial->driver);
    driver.capacity = 2 * trial->system->count + 1001;
    driver.default_stream = true;
    fc_status status = fc_oracle_configure(trial->cache, &trial->question, &driver, err);
    if (!status)
        status =
            fc_compute_first(&driver, other, (other->system.count + 3) / 4, FC_OUT_FORCES, err);
    return status ? status : fc_evaluate_again(trial, &driver, values, err);
}

/* Changes the box and the parameters. The particles keep their places within the cell. */
static fc_question alter(const fc_trial *trial, fc_variant *other)
{
    fc_stretch_one_axis(other, 1.125);
    fc_settings_scale_lengths(other->method, 1.0625);
    fc_scale_strength(other, 0.75);
    return fc_variant_question(trial, other);
}

/* A method of one's own is asked only what both it and the exact sum take. */
bool fc_twin_takes(const fc_question *question)
{
    fc_auto_driver twin = {.method = fc_twin_of(question->method)};
    while (!(twin.method->precisions >> twin.precision & 1))
        twin.precision++;
    fc_auto_cache cache = {0};
    fc_auto_values exact = {0};
    if (fc_is_own(question->method) &&
        fc_judging_of(question->method)->exact(&cache, question, &exact, NULL) != FC_OK)
        return false;
    fc_auto_values values = {0};
    return fc_oracle_compute(NULL, question, &twin, &values, NULL) == FC_OK;
}

static fc_status share_the_process(const fc_trial *trial, fc_variant *other, bool outlives,
                                   fc_values *values, fc_error *err)
{
    const fc_question question = alter(trial, other);
    if (!fc_twin_takes(&question))
        return FC_OK;
    fc_auto_driver second = fc_driver_like(trial->driver);
    fc_status status = fc_oracle_configure(NULL, &question, &second, err);
    if (!status)
        status = fc_compute_first(&second, other, other->system.count, second.method->outputs, err);
    if (!outlives)
        fc_driver_close(&second);
    return status ? status : fc_evaluate_again(trial, trial->driver, values, err);
}

static fc_status beside_another(const fc_trial *trial, fc_variant *other, fc_values *values,
                                fc_error *err)
{
    return share_the_process(trial, other, true, values, err);
}

static fc_status after_another(const fc_trial *trial, fc_variant *other, fc_values *values,
                               fc_error *err)
{
    return share_the_process(trial, other, false, values, err);
}

static fc_status update_unused(const fc_trial *trial, fc_variant *other, fc_values *values,
                               fc_error *err)
{
    const fc_question question = alter(trial, other);
    if (!fc_twin_takes(&question))
        return FC_OK;
    fc_auto_driver driver = fc_driver_like(trial->driver);
    fc_status status = fc_oracle_configure(NULL, &question, &driver, err);
    for (int update = 0; update < 2 && !status; update++)
        status = fc_oracle_configure(trial->cache, &trial->question, &driver, err);
    return status ? status : fc_evaluate_again(trial, &driver, values, err);
}

static fc_status refuse_update(const fc_trial *trial, fc_variant *other, fc_values *values,
                               fc_error *err)
{
    const fc_question question = alter(trial, other);
    other->system.box.periodic[1] = 0; /* which every periodic method refuses */
    if (fc_varying_of(other->method)->spoil)
        fc_varying_of(other->method)->spoil(other->method);
    if (trial->driver->coefficients_given || fc_twin_takes(&question) ||
        fc_oracle_configure(NULL, &question, trial->driver, NULL) == FC_OK)
        return FC_OK;
    return fc_evaluate_again(trial, trial->driver, values, err);
}

/* A weight that is NaN must show, as a refusal or in the outputs. It is never an index, so a solver
 * that does not look for it takes no harm. */
static fc_status meet_nan(const fc_trial *trial, fc_variant *other, fc_values *values,
                          fc_error *err)
{
    fc_driver *driver = trial->driver;
    double *weights = fc_variant_weights(other);
    if (!weights || other->system.count < 2)
        return FC_OK;
    for (size_t i = 0; i < other->system.count; i++)
        weights[i] = i == 0 ? weights[i] : (double)NAN;
    fc_auto_values spoilt = {0};
    fc_status status = fc_variant_load(other, driver, err);
    if (!status)
        status = fc_driver_evaluate(driver, fc_driver_outputs(driver), &spoilt, err);
    const fc_question question = fc_variant_question(trial, other);
    const bool hidden =
        !status && fc_values_count_nonfinite(&spoilt) == 0 && !fc_twin_takes(&question);
    if (hidden)
        return fc_fail(err, FC_ERR_INPUT, "it gave finite outputs for weights that are NaN");
    return status && status != FC_ERR_INPUT ? status
                                            : fc_evaluate_again(trial, driver, values, err);
}

static fc_status inspect_others(const fc_trial *trial, fc_variant *other, fc_values *values,
                                fc_error *err)
{
    fc_driver *driver = trial->driver;
    if (!driver->method->inspect || driver->coefficients_given || !fc_move_all(other, 0.3))
        return FC_OK;
    fc_status status = fc_variant_load(other, driver, err);
    for (const char *const *name = driver->method->intermediates; name && *name && !status;
         name++) {
        fc_auto_free double *numbers = NULL;
        size_t count = 0;
        /* Not every part has every intermediate. */
        if (fc_driver_inspect(driver, *name, &numbers, &count, err) == FC_ERR_DEVICE)
            status = FC_ERR_DEVICE;
    }
    return status ? status : fc_evaluate_again(trial, driver, values, err);
}

/* The graph is captured on other particles, and the job's own then take their addresses. */
static fc_status replay_graph(const fc_trial *trial, fc_variant *other, fc_values *values,
                              fc_error *err)
{
    fc_driver *driver = trial->driver;
    if (driver->method->memory != FC_DEVICE || !driver->method->capturable ||
        !fc_move_all(other, 0.3))
        return FC_OK;
    void *graph = NULL;
    fc_status status = fc_variant_load(other, driver, err);
    if (!status && !(status = fc_graph_begin(driver->stream, err))) {
        status = fc_driver_launch(driver, fc_driver_outputs(driver), err);
        const fc_status ended = fc_graph_end(driver->stream, &graph, status ? NULL : err);
        status = status ? status : ended;
    }
    if (!status)
        status = fc_driver_load(driver, trial->system, NULL, 0, err);
    if (!status)
        status = fc_driver_poison(driver, err);
    if (!status)
        status = fc_graph_launch(graph, driver->stream, err);
    if (!status)
        status = fc_driver_read(driver, fc_driver_outputs(driver), values, err);
    fc_graph_destroy(graph);
    return status;
}

const fc_history fc_solver_histories[] = {
    {"spare capacity and a small first call", start_small},
    {"another solver beside it", beside_another},
    {"another solver made and destroyed", after_another},
    {"updates before the first call", update_unused},
    {"a refused update before", refuse_update},
    {"NaN in the call before", meet_nan},
    {"inspect before", inspect_others},
    {"a graph that was captured on other particles", replay_graph},
    {0},
};
