#include "runner/yardstick.h"

#include <string.h>

#include "core/vec3.h"
#include "runner/fields.h"
#include "runner/methods.h"
#include "runner/trial.h"

enum { RANDOM_ROWS = FC_SAMPLE_SIZE - FC_STRONGEST };

static void pick_strongest(const double (*forces)[3], size_t count, int32_t targets[FC_STRONGEST])
{
    double strength[FC_STRONGEST] = {0};
    for (size_t i = 0; i < count; i++) {
        const double square = fc_dot(forces[i], forces[i]);
        if (i >= FC_STRONGEST && !(square > strength[FC_STRONGEST - 1]))
            continue;
        size_t place = i < FC_STRONGEST ? i : FC_STRONGEST - 1;
        for (; place > 0 && square > strength[place - 1]; place--) {
            strength[place] = strength[place - 1];
            targets[place] = targets[place - 1];
        }
        strength[place] = square;
        targets[place] = (int32_t)i;
    }
}

static bool is_strongest(const int32_t *targets, size_t i)
{
    for (int t = 0; t < FC_STRONGEST; t++)
        if ((size_t)targets[t] == i)
            return true;
    return false;
}

/* One from each of equal runs of indices. */
static void pick_others(size_t count, int32_t targets[FC_SAMPLE_SIZE])
{
    for (size_t t = 0; t < RANDOM_ROWS; t++) {
        size_t i = (size_t)(((double)t + fc_random_at(t)) * (double)count / RANDOM_ROWS);
        while (is_strongest(targets, i % count))
            i++;
        targets[FC_STRONGEST + t] = (int32_t)(i % count);
    }
}

size_t fc_yardstick_particle(const fc_yardstick *stick, size_t row)
{
    return stick->question.sampled ? (size_t)stick->targets[row] : row;
}

double fc_yardstick_weight(const fc_yardstick *stick, size_t row)
{
    const double count = (double)stick->system->count;
    return stick->question.sampled && row >= FC_STRONGEST
               ? (count - FC_STRONGEST) / (RANDOM_ROWS * count)
               : 1 / count;
}

static fc_status evaluate(fc_cache *cache, const fc_question *question, fc_values *forces,
                          fc_error *err)
{
    const fc_family *family = fc_family_of(fc_twin_of(question->method));
    return family->twin_is_standard
               ? fc_oracle_add(cache, question, question->method, 1, forces, err)
               : family->exact(cache, question, forces, err);
}

fc_status fc_yardstick_repeat(const fc_yardstick *stick, const fc_system *system,
                              const json_t *method, fc_values *forces, fc_error *err)
{
    fc_cache cache = {0};
    fc_question question = stick->question;
    question.scene.given = system;
    question.method = method;
    const fc_status status = evaluate(&cache, &question, forces, err);
    fc_cache_trim(&cache, 0);
    return status;
}

/* With a sample, the rough forces of all particles are scaled by how they compare on the sample. */
static double rms_force(const fc_yardstick *stick, const double (*rough)[3])
{
    if (!stick->question.sampled)
        return fc_rms(&stick->exact, FC_FORCES);
    const double count = (double)stick->system->count;
    double exact2[2] = {0}, rough2[2] = {0}, all_rough2 = 0; /* the strongest, and the others */
    for (size_t r = 0; r < FC_SAMPLE_SIZE; r++) {
        const double *exact = fc_values_row(&stick->exact, FC_FORCES, r),
                     *own = rough[stick->targets[r]];
        exact2[r >= FC_STRONGEST] += fc_dot(exact, exact);
        rough2[r >= FC_STRONGEST] += fc_dot(own, own);
    }
    const double weakest2 =
        fc_dot(rough[stick->targets[FC_STRONGEST - 1]], rough[stick->targets[FC_STRONGEST - 1]]);
    for (size_t i = 0; i < stick->system->count; i++)
        all_rough2 += fmin(fc_dot(rough[i], rough[i]), weakest2);
    const double others = rough2[1] > 0 ? (all_rough2 - FC_STRONGEST * weakest2) / rough2[1]
                                        : (count - FC_STRONGEST) / RANDOM_ROWS;
    return sqrt((exact2[0] + others * exact2[1]) / count);
}

fc_status fc_yardstick_open(fc_yardstick *stick, const json_t *point, const json_t *method,
                            const fc_system *system, const double (*rough)[3],
                            fc_exact_options options, fc_error *err)
{
    const fc_family *family = fc_family_of(fc_twin_of(method));
    *stick = (fc_yardstick){.standard = family->standard(method), .system = system};
    const bool is_quadratic =
        !family->twin_is_standard ||
        (family->exact_method && fc_text_is(stick->standard, "name", family->exact_method));
    fc_question *question = &stick->question;
    *question =
        (fc_question){.scene = {.point = point, .given = system, .targets = stick->targets},
                      .method = stick->standard,
                      .sampled = is_quadratic && !options.all && system->count > FC_SAMPLE_ABOVE,
                      .on_gpu = options.on_gpu,
                      .device = options.device,
                      .crew = options.crew,
                      .unwanted = ~(unsigned)FC_OUT_FORCES};
    if (question->sampled) {
        pick_strongest(rough, system->count, stick->targets);
        pick_others(system->count, stick->targets);
    }
    const fc_status status = evaluate(&stick->cache, question, &stick->exact, err);
    if (status)
        return status;
    stick->rms_force = rms_force(stick, rough);
    const double floor =
        FC_FLOOR_SHARE * family->scales(system, stick->standard, &stick->exact).force;
    stick->scale = stick->rms_force < FC_VANISHING * floor ? floor : stick->rms_force;
    return FC_OK;
}

void fc_yardstick_close(fc_yardstick *stick)
{
    fc_cache_trim(&stick->cache, 0);
    fc_values_free(&stick->exact);
    json_decref(stick->standard);
    stick->standard = NULL;
}

void fc_yardstick_miss(const fc_yardstick *stick, const double (*forces)[3], size_t row,
                       double miss[3])
{
    fc_add_scaled(forces[fc_yardstick_particle(stick, row)], -1,
                  fc_values_row(&stick->exact, FC_FORCES, row), miss);
}

fc_force_error fc_yardstick_measure(const fc_yardstick *stick, const double (*forces)[3])
{
    double mean2 = 0, random2 = 0, random4 = 0, max = 0;
    for (size_t r = 0; r < stick->exact.rows; r++) {
        double miss[3];
        fc_yardstick_miss(stick, forces, r, miss);
        const double square = fc_dot(miss, miss);
        mean2 += fc_yardstick_weight(stick, r) * square;
        max = fmax(max, sqrt(square));
        if (stick->question.sampled && r >= FC_STRONGEST) {
            random2 += square / RANDOM_ROWS;
            random4 += square * square / RANDOM_ROWS;
        }
    }
    /* The central limit theorem, on the mean square of the random rows. */
    const double margin = 1.96 * sqrt(fmax(random4 - random2 * random2, 0) / (RANDOM_ROWS - 1));
    return (fc_force_error){sqrt(mean2),
                            fc_relative(sqrt(mean2), stick->scale),
                            max,
                            {sqrt(fmax(mean2 - margin, 0)), sqrt(mean2 + margin)}};
}

json_t *fc_yardstick_describe(const fc_yardstick *stick, const fc_force_error *error)
{
    json_t *described =
        json_pack("{s:o, s:o, s:o}", "rms", fc_json_number(error->rms), "relative",
                  fc_json_number(error->relative), "max", fc_json_number(error->max));
    if (stick->question.sampled) {
        json_object_set_new(described, "sample", json_integer(FC_SAMPLE_SIZE));
        json_object_set_new(described, "interval", fc_json_numbers(error->interval, 2));
    }
    return described;
}
