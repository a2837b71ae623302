#include "runner/verify/checks.h"

#include "core/vec3.h"
#include "runner/verify/verifying.h"

/* Correct programs err unevenly. In frames from LAMMPS the worst particle had 4 times the frame's
 * relative rms error. A tree's errors have a longer tail: there it had 25 times, and the worst type
 * twice. These multiples of the tolerance are at least double those. */
static const double TYPE_FACTOR = 5, PARTICLE_FACTOR = 20, GRAVITY_PARTICLE_FACTOR = 50;

/* A particle's limit is at most this, unless a type's limit is higher. An error of half the force
 * must fail, and the worst particle of a tree had 0.21. */
static const double MOST_PARTICLE_ERROR = 0.4;

/* Below this share of its size, a screen cannot tell a particle's force from none. */
static const double LEAST_LOST = 1e-3;

/* A screen's worst error anywhere, over its worst in the sample: the tail from a thousand draws to
 * a billion. */
static const double SCREEN_TAIL = 3;

void fc_group_add(fc_group *group, const fc_audit *audit, size_t particle)
{
    const fc_miss miss = fc_miss_of(audit, particle);
    const double error2 = fc_dot(miss.error, miss.error), force2 = fc_dot(miss.right, miss.right);
    const double guess2 = fc_dot(miss.screen_error, miss.screen_error);
    const double size2 = pow(audit->reference.sizes[particle], 2);
    group->count++;
    group->active += error2 != 0 || force2 != 0;
    fc_sampled_sum_add(&group->error2, miss.weight, error2, guess2);
    fc_sampled_sum_add(&group->force2, miss.weight, force2, fc_dot(miss.screen, miss.screen));
    fc_sampled_sum_add(&group->relative2, miss.weight, fc_relative(error2, size2),
                       fc_relative(guess2, size2));
}

double fc_group_relative(const fc_group *group)
{
    return sqrt(
        fc_relative(fc_sampled_sum_total(&group->error2), fc_sampled_sum_total(&group->force2)));
}

double fc_group_per_particle(const fc_group *group)
{
    return sqrt(fc_relative(fc_sampled_sum_total(&group->relative2), group->active));
}

/* A type of a few particles may hold one that is at its own limit. */
double fc_group_limit(const fc_audit *audit, const fc_group *group)
{
    return fmax(TYPE_FACTOR * audit->tolerance,
                fc_particle_limit(audit) / sqrt(fmax(group->active, 1)));
}

fc_status fc_group_by_type(const fc_audit *audit, fc_group **groups, int *count, fc_error *err)
{
    const fc_system *system = audit->reference.system;
    *count = system->types ? system->type_count : 1;
    if (!(*groups = fc_scratch((size_t)*count, sizeof **groups)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %d types", *count);
    for (size_t i = 0; i < system->count; i++)
        fc_group_add(&(*groups)[system->types ? system->types[i] : 0], audit, i);
    return FC_OK;
}

double fc_particle_error(const fc_audit *audit, size_t particle)
{
    const fc_miss miss = fc_miss_of(audit, particle);
    return fc_relative(fc_norm(miss.error), audit->reference.sizes[particle]);
}

double fc_particle_limit(const fc_audit *audit)
{
    const double factor =
        audit->reference.quantity == FC_AS_FORCES ? PARTICLE_FACTOR : GRAVITY_PARTICLE_FACTOR;
    return fmin(factor * audit->tolerance,
                fmax(MOST_PARTICLE_ERROR, TYPE_FACTOR * audit->tolerance));
}

static bool has_endless_range(const fc_audit *audit)
{
    const fc_verifying *verifying = fc_verifying_of(audit->reference.standard);
    return verifying->has_endless_range && verifying->has_endless_range(audit->reference.standard);
}

bool fc_is_lost(const fc_audit *audit, size_t particle)
{
    if (!audit->frame || fc_norm(audit->forces[particle]) != 0 || !has_endless_range(audit))
        return false;
    const double right = fc_norm(fc_miss_of(audit, particle).right);
    return right > fmax(audit->tolerance, LEAST_LOST) * audit->reference.sizes[particle] &&
           right > 3 * fc_floor_of_force(audit, particle);
}

/* The key that ranks the worst particles: negative within the limit, and positive beyond it. */
static double badness(const fc_audit *audit, size_t i)
{
    const double relative = fc_particle_error(audit, i);
    if (relative <= fc_particle_limit(audit))
        return -1 / fc_norm(fc_miss_of(audit, i).error);
    return isnan(relative) ? (double)INFINITY : relative;
}

size_t fc_worst_particles(const fc_audit *audit, size_t most, size_t *worst)
{
    const fc_sample *sample = &audit->reference.sample;
    for (size_t row = 0; row < sample->count; row++) {
        const size_t i = (size_t)sample->particles[row];
        size_t place = row < most ? row : most;
        for (; place > 0 && badness(audit, i) > badness(audit, worst[place - 1]); place--)
            if (place < most)
                worst[place] = worst[place - 1];
        if (place < most)
            worst[place] = i;
    }
    return sample->count < most ? sample->count : most;
}

bool fc_screen_clears_the_rest(const fc_audit *audit)
{
    const fc_reference *reference = &audit->reference;
    double outside = 0, screen = 0;
    for (size_t i = 0; reference->question.sampled && i < reference->system->count; i++) {
        const fc_miss miss = fc_miss_of(audit, i);
        if (miss.weight == 0)
            outside = fmax(outside, fc_relative(fc_norm(miss.error), reference->sizes[i]));
        else
            screen = fmax(
                screen, fc_relative(fc_distance(miss.screen, miss.right, 3), reference->sizes[i]));
    }
    return outside + SCREEN_TAIL * screen <= fc_particle_limit(audit);
}

/* ---- The checks ---- */

/* Why the tolerance would prove nothing; NULL if it does. */
static const char *why_not_judged(const fc_audit *audit)
{
    const fc_reference *reference = &audit->reference;
    /* The floor is a single draw of the same noise, hence the factor of 3. */
    if (reference->vanishing || (reference->rms_force < 0.1 * reference->weak_force &&
                                 reference->rms_force < 3 * audit->floor))
        return "the exact forces vanish, as they do by symmetry on a perfect lattice, so forces of "
               "zero would pass at any settings: use a frame with displaced particles";
    if (audit->tolerance >= 1)
        return "forces of zero would meet a tolerance of 1 or more";
    return fc_why_settings_prove_nothing(audit);
}

/* With a reason to skip it, the check has no limit. */
static fc_check *add_check(fc_result *result, const char *name, double value, double limit,
                           const char *reason, const char *skipped)
{
    if (!skipped && limit >= 1)
        skipped = "forces of zero would meet the limit that follows from this tolerance";
    fc_check *check = fc_checks_add(&result->checks, FC_CHECK_METHOD, name, value,
                                    skipped ? FC_NO_LIMIT : limit, skipped ? skipped : reason);
    check->is_decisive = check->verdict == FC_PASS;
    return check;
}

static fc_status check_types(const fc_audit *audit, const char *skipped, fc_result *result,
                             fc_error *err)
{
    fc_auto_free fc_group *types = NULL;
    int count = 0;
    const fc_status status = fc_group_by_type(audit, &types, &count, err);
    if (status)
        return status;
    fc_worst worst = {0};
    for (int t = 0; t < count; t++) {
        const double used = fc_group_per_particle(&types[t]) / fc_group_limit(audit, &types[t]);
        worst = fc_worse(worst, (fc_worst){used, (size_t)t});
    }
    const fc_group *type = &types[worst.particle];
    fc_check *check = add_check(result, "worst type vs exact", fc_group_per_particle(type),
                                fc_group_limit(audit, type),
                                "5 x the tolerance, for the rms of its particles' relative errors; "
                                "more for a type of very few",
                                skipped);
    if (audit->reference.system->types)
        check->type =
            fc_result_text(result, "%s", audit->reference.system->type_names[worst.particle]);
    return FC_OK;
}

static void check_lost_forces(const fc_audit *audit, const char *skipped, fc_result *result)
{
    size_t lost = 0;
    for (size_t i = 0; i < audit->reference.system->count; i++)
        lost += fc_is_lost(audit, i);
    if (has_endless_range(audit))
        add_check(
            result, "lost forces", (double)lost, 0,
            "no approximation gives exactly zero for a force that the file's digits would show",
            skipped);
}

static void blame(fc_check *check, fc_worst worst)
{
    check->has_worst_particle = true;
    check->worst_particle = worst.particle;
}

static fc_status add_checks(const fc_audit *audit, const char *skipped, fc_result *result,
                            fc_error *err)
{
    const fc_reference *reference = &audit->reference;
    fc_worst largest = {0}, worst = {0};
    for (size_t row = 0; row < reference->sample.count; row++) {
        const size_t i = (size_t)reference->sample.particles[row];
        const double error = fc_norm(fc_miss_of(audit, i).error);
        largest = fc_worse(largest, (fc_worst){error, i});
        worst = fc_worse(worst, (fc_worst){fc_particle_error(audit, i), i});
    }
    blame(add_check(result, "relative rms force vs exact", audit->error.relative, audit->tolerance,
                    "the tolerance, which --tolerance sets", skipped),
          largest);
    blame(add_check(
              result, "worst particle vs exact", worst.error, fc_particle_limit(audit),
              "20 x the tolerance (in gravity 50 x), relative to its own force or a typical one; "
              "but 0.4 at most, or 5 x the tolerance",
              skipped),
          worst);
    const fc_status status = check_types(audit, skipped, result, err);
    check_lost_forces(audit, skipped, result);
    return status;
}

fc_status fc_verify_judge(const fc_audit *audit, fc_result *result, fc_error *err)
{
    const char *skipped = why_not_judged(audit);
    /* Where nothing should pull, forces of ordinary size are wrong all the same. */
    if (audit->tolerance < 1 && !(audit->error.rms <= audit->reference.weak_force))
        skipped = NULL;
    fc_checks_free(&result->checks);
    const fc_status status = add_checks(audit, skipped, result, err);
    fc_result_conclude(result);
    return status;
}
