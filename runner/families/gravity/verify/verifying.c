/* How other programs' gravity is verified. See docs/verify.md. */
#include "reference/gravity/tree.h"
#include "runner/families/gravity/verify/causes.h"

/* The tree's relative rms error is about this times the fourth power of its opening angle. */
static const double TREE_ERROR = 1e-2;

/* At the smallest angle the tree sums about 1e5 terms for each particle. */
static const double SMALLEST_OPENING = 0.1, LARGEST_OPENING = 0.5;

static bool is_direct_sum(fc_settings method)
{
    return method.algorithm == &fc_nbody_algorithm;
}

static fc_status screen_by_tree(const fc_question *question, double accuracy, fc_values *screen,
                                fc_error *err)
{
    const fc_system *system = question->given;
    if (!system->masses || !is_direct_sum(question->method))
        return FC_OK;
    const double opening =
        fmin(fmax(pow(accuracy / TREE_ERROR, 0.25), SMALLEST_OPENING), LARGEST_OPENING);
    fc_auto_nbody_params params = {0};
    fc_status status = fc_nbody_params_of(question->method, system, &params, err);
    if (!status)
        status = fc_values_alloc(screen, FC_OUT_FORCES | FC_OUT_POTENTIAL, system->count, 0, err);
    return status
               ? status
               : fc_tree_field(system, &params, opening, (double (*)[3])screen->column[FC_FORCES],
                               screen->column[FC_POTENTIAL], err);
}

/* Softening lowers the accelerations further than the potential, so none exceeds the rms. */
/* NOLINTBEGIN(readability-non-const-parameter): the hook's signature */
static void typical_forces(const fc_reference *reference, const fc_values *right, double least,
                           double *scratch, double *sizes)
{
    (void)least, (void)scratch;
    const double rms = fc_rms(right, FC_FORCES);
    fc_typical_accelerations(reference->system, reference->standard, right->column[FC_POTENTIAL],
                             sizes);
    for (size_t i = 0; i < reference->system->count; i++)
        sizes[i] = fmin(sizes[i], rms);
}
/* NOLINTEND(readability-non-const-parameter) */

static fc_status allow_for_a_tree(fc_audit *audit, fc_result *result, fc_error *err)
{
    double tolerance = 0;
    const fc_status status = is_direct_sum(audit->reference.standard)
                                 ? fc_tree_tolerance(audit, &tolerance, err)
                                 : FC_OK;
    if (tolerance > audit->tolerance) {
        audit->tolerance = tolerance;
        result->note = "The errors are those of a tree code, so the frame has the wider tolerance "
                       "of one; --tolerance sets another.";
    }
    return status;
}

static fc_cause *const *causes(fc_settings method)
{
    static fc_cause *const OF_A_DIRECT_SUM[] = {fc_cause_factor, fc_cause_softening,
                                                fc_cause_few_particles, fc_cause_scaled_particles,
                                                NULL};
    return is_direct_sum(method) ? OF_A_DIRECT_SUM : fc_usual_causes;
}

static const char *meaning_of_factor(fc_settings method)
{
    (void)method;
    return "the units or G may differ";
}

const fc_verifying fc_gravity_verifying = {
    .per_unit_mass = true,
    .screen = screen_by_tree,
    .typical_forces = typical_forces,
    .has_endless_range = is_direct_sum,
    .widen_tolerance = allow_for_a_tree,
    .causes = causes,
    .meaning_of_factor = meaning_of_factor,
};
