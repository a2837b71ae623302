#include "runner/verify/reference.h"

#include <gsl/gsl_statistics_double.h>

#include "core/vec3.h"
#include "runner/judge/spread.h"
#include "runner/judge/trial.h"
#include "runner/verify/verifying.h"

/* A screen aims at a tenth of the tolerance, within these bounds. The lower is near rounding. */
static const double COARSEST_SCREEN = 1e-4, FINEST_SCREEN = 1e-10;

static fc_status answer_by_method(fc_cache *cache, const fc_question *question, fc_values *values,
                                  fc_error *err)
{
    return fc_oracle_add(cache, question, question->method, 1, values, err);
}

static fc_status evaluate(const fc_reference *reference, fc_answerer *answer,
                          const fc_question *question, fc_values *forces, fc_error *err)
{
    fc_auto_cache cache = {0};
    const fc_status status = fc_answer_spread(answer, &cache, question, forces, err);
    if (status || reference->quantity == FC_AS_FORCES)
        return status;
    return fc_forces_to_accelerations(question, reference->quantity == FC_AS_TRACER_ACCELERATIONS,
                                      forces, err);
}

fc_status fc_reference_evaluate(const fc_reference *reference, fc_settings method,
                                const int32_t *targets, size_t count, fc_values *forces,
                                fc_error *err)
{
    fc_question question = reference->question;
    question.method = method;
    question.sampled = targets != NULL;
    question.targets = targets;
    question.target_count = count;
    return evaluate(reference, answer_by_method, &question, forces, err);
}

fc_status fc_reference_repeat(const fc_reference *reference, const fc_system *system,
                              fc_values *forces, fc_error *err)
{
    fc_question question = reference->question;
    question.given = system;
    return evaluate(reference,
                    fc_verifying_of(reference->standard)->standard
                        ? fc_judging_of(reference->standard)->exact
                        : answer_by_method,
                    &question, forces, err);
}

static double force_on(const fc_values *right, size_t i)
{
    return fc_norm(fc_values_row(right, FC_FORCES, i));
}

/* The median force that is not zero, on particles of that type or, if it is negative, of any. */
static double median_force(const fc_system *system, const fc_values *right, int type,
                           double *scratch)
{
    size_t count = 0;
    for (size_t i = 0; i < system->count; i++)
        if ((type < 0 || system->types[i] == type) && force_on(right, i) > 0)
            scratch[count++] = force_on(right, i);
    return gsl_stats_median(scratch, 1, count);
}

/* A particle's typical force is the median of its type, since each type has its own amplitudes. */
static void typical_by_type(const fc_reference *reference, const fc_values *right, double least,
                            double *scratch, double *sizes)
{
    const fc_system *system = reference->system;
    const double overall = median_force(system, right, -1, scratch);
    double medians[FC_MOST_TYPES] = {0};
    for (int t = 0; system->types && t < system->type_count; t++)
        medians[t] = median_force(system, right, t, scratch);
    for (size_t i = 0; i < system->count; i++) {
        const double own = system->types ? medians[system->types[i]] : 0;
        sizes[i] = fmax(own > 0 ? own : overall, least);
    }
}

/* A particle's size is its own force or, if that is larger, a typical one. `right` has a row for
 * every particle. */
static fc_status find_sizes(fc_reference *reference, const fc_values *right, fc_error *err)
{
    const fc_system *system = reference->system;
    const fc_verifying *verifying = fc_verifying_of(reference->standard);
    reference->weak_force =
        FC_FLOOR_SHARE *
        fc_judging_of(reference->standard)->scales(system, reference->standard, right).force;
    fc_auto_free double *scratch = fc_scratch(system->count, sizeof *scratch);
    if (!scratch)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", system->count);
    const double least = fmin(reference->weak_force, fc_rms(right, FC_FORCES));
    (verifying->typical_forces ? verifying->typical_forces : typical_by_type)(
        reference, right, least, scratch, reference->sizes);
    for (size_t i = 0; i < system->count; i++)
        reference->sizes[i] = fmax(force_on(right, i), reference->sizes[i]);
    return FC_OK;
}

/* The screen is in accelerations, those of tracers included, whatever quantity is judged. */
static void weigh_screen(fc_reference *reference)
{
    for (size_t i = 0; i < reference->system->count; i++) {
        const double mass = reference->system->masses[i];
        if (reference->quantity == FC_AS_ACCELERATIONS && mass != 0)
            continue;
        for (int a = 0; a < 3; a++)
            fc_values_row(&reference->screen, FC_FORCES, i)[a] *= mass;
        reference->sizes[i] *= mass == 0 ? 1 : fabs(mass);
    }
}

/* Leaves the question unsampled if there is no screen. */
static fc_status screen_all(fc_reference *reference, const fc_verifying *verifying,
                            double tolerance, fc_error *err)
{
    const double accuracy = tolerance > 0 ? fmax(tolerance / 10, FINEST_SCREEN) : COARSEST_SCREEN;
    fc_tell(reference->question.point->observer, FC_NEWS_STAGE, "screening");
    fc_status status = verifying->screen(&reference->question, fmin(accuracy, COARSEST_SCREEN),
                                         &reference->screen, err);
    reference->question.sampled = reference->screen.rows > 0;
    if (status || !reference->question.sampled)
        return status;
    fc_sites_spread(reference->system, (double (*)[3])reference->screen.column[FC_FORCES], NULL);
    status = find_sizes(reference, &reference->screen, err);
    if (verifying->per_unit_mass && reference->quantity != FC_AS_TRACER_ACCELERATIONS)
        weigh_screen(reference);
    return status;
}

static fc_status draw_sample(fc_reference *reference, const double (*forces)[3], fc_error *err)
{
    const fc_system *system = reference->system;
    const fc_population population = {.count = system->count,
                                      .forces = forces,
                                      .screen =
                                          (const double (*)[3])reference->screen.column[FC_FORCES],
                                      .sizes = reference->sizes,
                                      .types = system->types,
                                      .type_count = system->type_count};
    fc_sample *sample = &reference->sample;
    const fc_status status = fc_sample_draw(
        &population, reference->question.sampled ? FC_SAMPLE_SIZE : system->count, sample, err);
    for (size_t i = 0; i < system->count; i++)
        reference->rows[i] = -1;
    for (size_t row = 0; row < sample->count; row++)
        reference->rows[sample->particles[row]] = (int32_t)row;
    reference->question.targets = reference->question.sampled ? sample->particles : NULL;
    return status;
}

static fc_sampled_rms rms_of(const fc_reference *reference, const double (*forces)[3])
{
    return fc_sample_rms(&reference->sample, (const double *)forces,
                         reference->screen.column[FC_FORCES], reference->exact.column[FC_FORCES],
                         3);
}

fc_status fc_reference_open(fc_reference *reference, const fc_case *point, fc_settings method,
                            const fc_system *system, const double (*forces)[3],
                            fc_exact_options options, fc_error *err)
{
    const fc_verifying *verifying = fc_verifying_of(method);
    *reference =
        (fc_reference){.standard = verifying->standard ? verifying->standard(method)
                                                       : fc_settings_for(method.algorithm, method),
                       .system = system,
                       .quantity = options.quantity,
                       .rows = calloc(system->count + 1, sizeof *reference->rows),
                       .sizes = calloc(system->count + 1, sizeof *reference->sizes)};
    if (!reference->rows || !reference->sizes)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to measure %zu forces", system->count);

    reference->question =
        (fc_question){.point = point,
                      .given = system,
                      .method = reference->standard,
                      .on_gpu = options.on_gpu,
                      .device = options.device,
                      .divide = options.divide,
                      .unwanted = ~(FC_OUT_FORCES | FC_OUT_POTENTIAL | verifying->outputs)};
    fc_status status = FC_OK;
    if (!options.all && verifying->screen && system->count > FC_SAMPLE_ABOVE)
        status = screen_all(reference, verifying, options.tolerance, err);
    if (!status)
        status = draw_sample(reference, forces, err);
    fc_tell(point->observer, FC_NEWS_STAGE, "exact sum");
    if (!status)
        status = fc_reference_repeat(reference, system, &reference->exact, err);
    fc_tell(point->observer, FC_NEWS_STAGE, "%s", "");
    if (!status && !reference->question.sampled)
        status = find_sizes(reference, &reference->exact, err);
    if (status)
        return status;
    reference->rms_force = rms_of(reference, NULL).rms;
    reference->vanishing = reference->rms_force <= FC_VANISHING * reference->weak_force;
    reference->scale = reference->vanishing ? reference->weak_force : reference->rms_force;
    return FC_OK;
}

void fc_reference_close(fc_reference *reference)
{
    fc_sample_free(&reference->sample);
    fc_values_free(&reference->exact);
    fc_values_free(&reference->screen);
    free(reference->rows);
    free(reference->sizes);
    fc_settings_free(&reference->standard);
    *reference = (fc_reference){0};
}

fc_miss fc_reference_miss(const fc_reference *reference, const double (*forces)[3], size_t particle)
{
    const int32_t row = reference->rows[particle];
    fc_miss miss = {.weight = row < 0 ? 0 : reference->sample.weights[row]};
    miss.screen = fc_values_row(
        reference->question.sampled ? &reference->screen : &reference->exact, FC_FORCES, particle);
    miss.right = row < 0 ? miss.screen : fc_values_row(&reference->exact, FC_FORCES, (size_t)row);
    fc_add_scaled(forces[particle], -1, miss.right, miss.error);
    fc_add_scaled(forces[particle], -1, miss.screen, miss.screen_error);
    return miss;
}

fc_force_error fc_reference_measure(const fc_reference *reference, const double (*forces)[3])
{
    const fc_sampled_rms error = rms_of(reference, forces);
    return (fc_force_error){.rms = error.rms,
                            .relative = fc_relative(error.rms, reference->scale),
                            .max = error.max,
                            .sample = reference->question.sampled ? FC_SAMPLE_SIZE : 0,
                            .interval = {error.interval[0], error.interval[1]}};
}
