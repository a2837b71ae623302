/* Tree codes at their usual opening angles err by up to forty times the default tolerance. That is
 * allowed only to errors that behave as a tree's do, so that a direct sum with a small fault still
 * fails. */
#include <gsl/gsl_sort_double.h>

#include "core/vec3.h"
#include "reference/gravity/tree.h"
#include "reference/parallel.h"
#include "runner/families/gravity/verify/causes.h"

/* With fewer particles, the means below are too noisy to show anything. */
enum { FEWEST_EXAMINED = 100, MOST_EXAMINED = 512 };

/* The opening angle of our own tree, which shows how such a tree errs on these particles. */
static const double OPENING = 0.7;

/* The figures below are from pytreegrav and REBOUND at opening angles of 0.5 and 0.7. The largest
 * relative rms error was 3.3e-2, in a thin disc. */
static const double MOST_TOLERANCE = 4e-2;

/* The tolerance over the frame's own error, so that no particle or type may be far worse. */
static const double HEADROOM = 1.5;

/* A tree errs on every particle. Over the median error, the lowest decile was at least 0.09 and
 * the rms at most 6. */
static const double LEAST_DECILE = 0.02, MOST_RMS = 10;

/* Its error comes from far away, so neighbours share it: their mean cosine was 0.37 or more, and
 * that of noise, stale positions or another softening 0.23 or less. */
static const double LEAST_AGREEMENT = 0.3;

/* But it jumps wherever a cell opens, which a stray field does not. This is a share of our tree's
 * disagreement between neighbours. */
static const double LEAST_ROUGHNESS = 0.1;

/* A tree loses no mass, so its error leans along the acceleration only as the cells' shapes make
 * it. The mean cosine of the two lay up to 0.38 below and 0.17 above the range from 0 to our
 * tree's. */
static const double LEAN_BELOW = 0.5, LEAN_ABOVE = 0.3;

/* A wrong factor makes every error point along its acceleration, or along one axis. This limits
 * the mean squared cosine with each, which was at most 0.91. */
static const double MOST_ALIGNMENT = 0.97;

/* Particles from all over the frame, each with its nearest neighbour. */
typedef struct neighbours {
    size_t count;
    size_t particle[MOST_EXAMINED], nearest[MOST_EXAMINED];
} neighbours;

typedef struct error_traits {
    double decile, median; /* of the errors, each over its particle's size */
    double agreement, lean, alignment;
} error_traits;

/* The nearest neighbour that feels a force, which a massless one in a file of forces does not. */
static size_t nearest_to(const fc_audit *audit, size_t i)
{
    const fc_system *system = audit->reference.system;
    size_t nearest = i;
    double least2 = INFINITY;
    for (size_t j = 0; j < system->count; j++) {
        double d[3];
        fc_add_scaled(system->positions[j], -1, system->positions[i], d);
        if (fc_dot(d, d) < least2 && j != i && fc_norm(fc_miss_of(audit, j).right) > 0) {
            least2 = fc_dot(d, d);
            nearest = j;
        }
    }
    return nearest;
}

static void pick(const fc_audit *audit, neighbours *picked)
{
    const size_t count = audit->reference.system->count;
    size_t left = 0;
    for (size_t i = 0; i < count; i++)
        left += fc_norm(fc_miss_of(audit, i).right) > 0;
    picked->count = 0;
    for (size_t i = 0; i < count; i++)
        if (fc_norm(fc_miss_of(audit, i).right) > 0 &&
            fc_random_at(i) * (double)left-- < (double)(MOST_EXAMINED - picked->count))
            picked->particle[picked->count++] = i;
#pragma omp parallel for if (fc_worth_threads(picked->count * count, 2))
    for (size_t p = 0; p < picked->count; p++)
        picked->nearest[p] = nearest_to(audit, picked->particle[p]);
}

static double cosine(const double a[3], const double b[3])
{
    return fc_relative(fc_dot(a, b), fc_norm(a) * fc_norm(b));
}

static error_traits traits_of(const fc_audit *audit, const double (*accelerations)[3],
                              const neighbours *picked)
{
    const fc_reference *reference = &audit->reference;
    error_traits traits = {0};
    double relative[MOST_EXAMINED], along_own = 0, along_axis[3] = {0};
    for (size_t p = 0; p < picked->count; p++) {
        const fc_miss own = fc_reference_miss(reference, accelerations, picked->particle[p]),
                      other = fc_reference_miss(reference, accelerations, picked->nearest[p]);
        relative[p] = fc_norm(own.error) / reference->sizes[picked->particle[p]];
        traits.agreement += cosine(own.error, other.error) / (double)picked->count;
        traits.lean += cosine(own.error, own.right) / (double)picked->count;
        along_own += pow(cosine(own.error, own.right), 2);
        for (int a = 0; a < 3; a++)
            along_axis[a] += pow(fc_relative(own.error[a], fc_norm(own.error)), 2);
    }
    gsl_sort(relative, 1, picked->count);
    traits.decile = relative[picked->count / 10];
    traits.median = relative[picked->count / 2];
    traits.alignment = fmax(fmax(along_own, along_axis[0]), fmax(along_axis[1], along_axis[2])) /
                       (double)picked->count;
    return traits;
}

static fc_status traits_of_our_tree(const fc_audit *audit, const neighbours *picked,
                                    error_traits *traits, fc_error *err)
{
    const fc_system *system = audit->reference.system;
    fc_auto_free double (*accelerations)[3] = fc_scratch(system->count, sizeof *accelerations);
    fc_auto_free double *potential = fc_scratch(system->count, sizeof *potential);
    if (!accelerations || !potential)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu accelerations", system->count);
    fc_auto_nbody_params params = {0};
    fc_status status = fc_nbody_params_of(audit->reference.standard, system, &params, err);
    if (!status)
        status = fc_tree_monopole_field(system, &params, OPENING, accelerations, potential, err);
    if (!status)
        *traits = traits_of(audit, (const double (*)[3])accelerations, picked);
    return status;
}

fc_status fc_tree_tolerance(const fc_audit *audit, double *tolerance, fc_error *err)
{
    *tolerance = 0;
    neighbours picked;
    pick(audit, &picked);
    if (picked.count < FEWEST_EXAMINED)
        return FC_OK;
    const error_traits file = traits_of(audit, audit->forces, &picked);
    if (!(file.decile >= LEAST_DECILE * file.median && file.agreement >= LEAST_AGREEMENT &&
          audit->error.relative <= MOST_RMS * file.median && file.alignment <= MOST_ALIGNMENT))
        return FC_OK;
    error_traits ours = {0};
    const fc_status status = traits_of_our_tree(audit, &picked, &ours, err);
    if (!status && 1 - file.agreement >= LEAST_ROUGHNESS * (1 - ours.agreement) &&
        file.lean >= fmin(ours.lean, 0) - LEAN_BELOW &&
        file.lean <= fmax(ours.lean, 0) + LEAN_ABOVE)
        *tolerance = fmin(HEADROOM * fmax(audit->error.relative, file.median), MOST_TOLERANCE);
    return status;
}
