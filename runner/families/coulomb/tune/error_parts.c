/* Theory expects both parts of the error as if the charges lay at random. Neutral molecules screen
 * each other, and the two parts gain from that unequally, so each is measured by itself. */
#include "core/vec3.h"
#include "reference/parallel.h"
#include "runner/families/coulomb/tune/tuning.h"
#include "runner/judge/difference.h"

/* The shares are then good to a few per cent. They only steer the search. */
enum { MOST_TARGETS = 600 };

/* The dropped pairs are summed until their force has fallen by this many factors of e. */
static const double TAIL_DECAY = 5;

/* An even sample of the particles that have any error. Returns how many. */
static size_t pick_targets(const fc_reference *reference, const double (*forces)[3],
                           int32_t *targets)
{
    size_t count = 0;
    for (size_t i = 0; i < reference->system->count; i++)
        if (fc_norm(fc_reference_miss(reference, forces, i).error) != 0)
            targets[count++] = (int32_t)i;
    if (count <= MOST_TARGETS)
        return count;
    for (size_t t = 0; t < MOST_TARGETS; t++) {
        const fc_range run = fc_share(count, (int)t, MOST_TARGETS);
        targets[t] = targets[run.begin + (size_t)(fc_random_at(t) * (double)(run.end - run.begin))];
    }
    return MOST_TARGETS;
}

static fc_status sum_real_part(const fc_reference *reference, fc_settings method, double cutoff,
                               const int32_t *targets, size_t count, fc_values *forces,
                               fc_error *err)
{
    fc_auto_settings real = fc_settings_new(&fc_ewald_algorithm);
    fc_settings_take(
        real, method,
        FC_SPECS(&fc_param_alpha, &fc_param_prefactor, &fc_param_slab, &fc_param_power));
    fc_set(real, &fc_param_part, FC_PART_REAL);
    fc_set(real, &fc_param_cutoff, cutoff);
    return fc_reference_evaluate(reference, real, targets, count, forces, err);
}

fc_status fc_split_error(const fc_reference *reference, fc_settings method, const fc_values *forces,
                         fc_error_parts *shares, fc_error *err)
{
    const double (*all)[3] = (const double (*)[3])forces->column[FC_FORCES];
    fc_auto_free int32_t *targets = fc_scratch(reference->system->count, sizeof *targets);
    if (!targets)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to sample %zu forces",
                       reference->system->count);
    const size_t count = pick_targets(reference, all, targets);
    *shares = (fc_error_parts){0};
    if (count == 0)
        return FC_OK;

    const double cutoff = fc_setting(method, &fc_param_cutoff);
    const double far = hypot(cutoff, sqrt(TAIL_DECAY) / fc_setting(method, &fc_param_alpha));
    fc_auto_values cut = {0}, whole = {0};
    fc_status status = sum_real_part(reference, method, cutoff, targets, count, &cut, err);
    if (status || (status = sum_real_part(reference, method, far, targets, count, &whole, err)))
        return status;
    double real2 = 0, mesh2 = 0;
    for (size_t t = 0; t < count; t++) {
        const fc_miss miss = fc_reference_miss(reference, all, (size_t)targets[t]);
        double real[3];
        fc_add_scaled(fc_values_row(&cut, FC_FORCES, t), -1, fc_values_row(&whole, FC_FORCES, t),
                      real);
        real2 += fc_dot(real, real);
        mesh2 += pow(fc_distance(miss.error, real, 3), 2);
    }
    *shares = (fc_error_parts){sqrt(real2 / (real2 + mesh2)), sqrt(mesh2 / (real2 + mesh2))};
    return FC_OK;
}
