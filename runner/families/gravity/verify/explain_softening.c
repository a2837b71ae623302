/* Gravity that is softened otherwise than the exact sum was told. */
#include "core/vec3.h"
#include "runner/families/gravity/verify/causes.h"

/* Each trial is a pass over all particles for each row. */
enum { SOFTENED_ROWS = 3 * FC_WORST_ROWS };

/* Lengths are tried from this share of the worst particle's distance to its nearest neighbour, up
 * to the distance of the furthest. */
static const double SHORTEST = 0.01;

/* Two misfits within this factor cannot be told apart. */
static const double ALIKE = 1.1;

typedef struct softening_fit {
    const fc_mismatch *rows;
    fc_softening_kernel kernel;
    fc_minimum length;
} softening_fit;

/* A length that overflows, or none where two particles coincide, leaves an infinite misfit. */
static double softening_misfit(double softening, void *context)
{
    const softening_fit *fit = context;
    const fc_mismatch *mismatch = fit->rows;
    const fc_reference *reference = &mismatch->audit->reference;
    fc_params params = {.size = sizeof params};
    fc_params_set(&params, fc_param_gravity.name,
                  fc_setting(reference->standard, &fc_param_gravity));
    fc_params_set(&params, fc_param_softening.name, softening);
    fc_params_set_text(&params, fc_param_softening_kernel.name,
                       fc_param_softening_kernel.choices[fit->kernel]);
    fc_pattern model;
    if (fc_forces_on_rows(mismatch, fc_nbody_cpu(), params, &reference->system->box, &model, NULL))
        return INFINITY;
    for (size_t r = 0; r < mismatch->rows; r++)
        fc_add_scaled((const double[3]){0}, 1 / reference->system->masses[mismatch->particle[r]],
                      model.at[r], model.at[r]);
    return fc_pattern_distance(mismatch, &mismatch->given, &model);
}

/* Keeps the first rows that have mass, since only their forces give accelerations. */
static void keep_massive_rows(const fc_mismatch *all, fc_mismatch *kept)
{
    kept->audit = all->audit;
    for (size_t r = 0; r < all->rows && kept->rows < SOFTENED_ROWS; r++) {
        if (all->audit->reference.system->masses[all->particle[r]] == 0)
            continue;
        kept->particle[kept->rows] = all->particle[r];
        memcpy(kept->given.at[kept->rows], all->given.at[r], sizeof *all->given.at);
        memcpy(kept->miss.at[kept->rows++], all->miss.at[r], sizeof *all->miss.at);
    }
}

/* The misfit is flat at both ends of that range, so steps of 3 find the valley first. */
static softening_fit fit_softening(const fc_mismatch *rows, fc_softening_kernel kernel)
{
    const fc_system *system = rows->audit->reference.system;
    double nearest = INFINITY, furthest = 0;
    for (size_t j = 0; j < system->count; j++) {
        const double r = fc_distance(system->positions[j], system->positions[rows->particle[0]], 3);
        nearest = r > 0 ? fmin(nearest, r) : nearest;
        furthest = fmax(furthest, r);
    }
    const fc_bracket range = {SHORTEST * nearest, furthest};
    const double steps = ceil(log(range.high / range.low) / log(3));
    softening_fit fit = {rows, kernel, {0, INFINITY}};
    if (steps > 0 && steps < 1000)
        fit.length = fc_minimize(softening_misfit, &fit, range, (int)steps, 2e-3);
    const fc_minimum none = {0, softening_misfit(0, &fit)};
    if (none.value <= ALIKE * fit.length.value)
        fit.length = none;
    return fit;
}

static const char *name_of(fc_softening_kernel kernel)
{
    return kernel == FC_SOFTENING_SPLINE ? "spline" : "Plummer";
}

static json_t *describe_given(const fc_nbody_params *given, bool is_same_kernel)
{
    if (given->type_count)
        return json_string("those by type");
    if (is_same_kernel || given->softening == 0)
        return json_sprintf("%g", given->softening);
    return json_sprintf("a %s length of %g", name_of(given->kernel), given->softening);
}

static void explain(fc_mismatch *mismatch, const softening_fit *fit, const fc_nbody_params *given)
{
    const char *kernel = fc_param_softening_kernel.choices[fit->kernel];
    const bool is_same_kernel = fit->kernel == given->kernel;
    json_auto_t *instead = describe_given(given, is_same_kernel);
    const double before = fc_pattern_distance(fit->rows, &fit->rows->miss, NULL);
    fc_explain(
        mismatch, "softening",
        "The softening differs: a %s length of %.3g in place of %s removes %.0f%% of the "
        "error of the particles examined. Give the program's own with --set softening=X%s%s.",
        name_of(fit->kernel), fit->length.x, json_string_value(instead),
        floor(100 * (1 - fit->length.value / before)),
        is_same_kernel ? "" : " --set softening_kernel=", is_same_kernel ? "" : kernel);
    fc_set_number(mismatch->explanation, "softening", fit->length.x);
    fc_set_text(mismatch->explanation, "softening_kernel", kernel);
}

fc_status fc_cause_softening(fc_mismatch *mismatch, fc_error *err)
{
    fc_mismatch rows = {0};
    keep_massive_rows(mismatch, &rows);
    const fc_reference *reference = &mismatch->audit->reference;
    fc_auto_nbody_params given = {0};
    const fc_status status =
        fc_nbody_params_of(reference->standard, reference->system, &given, err);
    if (status || rows.rows < 2)
        return status;
    softening_fit best = fit_softening(&rows, given.kernel);
    for (fc_softening_kernel kernel = 0; kernel < FC_SOFTENING_KERNELS; kernel++) {
        const softening_fit other = kernel == given.kernel ? best : fit_softening(&rows, kernel);
        best = ALIKE * other.length.value < best.length.value ? other : best;
    }
    const bool is_given =
        !given.type_count && best.kernel == given.kernel && best.length.x == given.softening;
    if (!is_given && fc_accounts_for(&rows, best.length.value))
        explain(mismatch, &best, &given);
    return FC_OK;
}
