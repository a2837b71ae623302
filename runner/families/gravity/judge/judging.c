/* How gravity methods are judged. See docs/verdicts.md. */

#include "runner/families/gravity/judge/coefficients.h"

static fc_natural_scales scales(const fc_system *system, fc_settings method, const fc_values *twin)
{
    (void)system, (void)twin;
    const int nmax = (int)fc_setting(method, &fc_param_nmax),
              lmax = (int)fc_setting(method, &fc_param_lmax);
    return (fc_natural_scales){.contrast = 1, .conditioning = fc_scf_rounding_growth(nmax, lmax)};
}

/* For a Hernquist sphere both |Phi| / (r + a) and Phi^2 / (G M) are the acceleration. */
void fc_typical_accelerations(const fc_system *system, fc_settings method, const double *potential,
                              double *sizes)
{
    const bool is_scf = method.algorithm == &fc_scf_algorithm;
    const fc_scf_params scf = is_scf ? fc_scf_params_of(method) : (fc_scf_params){0};
    double pull = 0;
    for (size_t i = 0; !is_scf && i < system->count; i++)
        pull += fabs(system->masses[i]);
    pull *= fabs(fc_setting(method, &fc_param_gravity));
#pragma omp parallel for if (system->count > FC_THREADED_ROWS)
    for (size_t i = 0; i < system->count; i++) {
        const double depth = fabs(potential[i]);
        sizes[i] = is_scf ? depth / (fc_distance(system->positions[i], scf.center, 3) + scf.scale)
                          : fc_relative(depth * depth, pull);
    }
}

static void row_forces(const fc_system *system, fc_settings method, const fc_values *twin,
                       double *sizes)
{
    fc_typical_accelerations(system, method, twin->column[FC_POTENTIAL], sizes);
    for (size_t i = 0; system->masses && i < system->count; i++)
        sizes[i] *= fabs(system->masses[i]);
}

static fc_status model_field(const fc_model *model, const fc_system *system,
                             const fc_question *question, fc_values *exact, fc_error *err)
{
    const size_t rows = question->sampled ? fc_target_count(question) : system->count;
    const double gravity = fc_setting(question->method, &fc_param_gravity);
    const fc_status status = fc_values_alloc(exact, FC_OUT_FORCES | FC_OUT_ENERGIES, rows, 0, err);
    for (size_t r = 0; r < rows && !status; r++) {
        const size_t i = question->sampled ? (size_t)question->targets[r] : r;
        double *force = fc_values_row(exact, FC_FORCES, r);
        const double weight = gravity * system->masses[i];
        exact->column[FC_ENERGIES][r] =
            weight * fc_model_field(model, system->positions[i], force) / 2;
        for (int a = 0; a < 3; a++)
            force[a] *= weight;
    }
    return status;
}

static fc_status exact_field(fc_cache *cache, const fc_question *question, fc_values *exact,
                             fc_error *err)
{
    const fc_system_spec *origin = &question->point->system;
    if (origin->coefficients.path)
        return fc_fail(err, FC_ERR_UNSUPPORTED, "given coefficients have no exact answer");
    if (question->method.algorithm == &fc_nbody_algorithm)
        return fc_oracle_add(cache, question, question->method, 1, exact, err);

    fc_model model;
    if (!fc_is_own(question->method) && fc_generator_model(origin->recipe.generator, &model) &&
        fc_is_as_built(question)) {
        const fc_system *system = NULL;
        const fc_status status = fc_question_system(cache, question, &system, err);
        return status ? status : model_field(&model, system, question, exact, err);
    }
    fc_auto_settings nbody = fc_settings_for(&fc_nbody_algorithm, question->method);
    const fc_status status = fc_oracle_add(cache, question, nbody, 1, exact, err);
    /* Two particles in one place do not trouble an expansion. */
    if (status == FC_ERR_INPUT && !fc_is_own(question->method))
        return fc_fail_in(err, FC_ERR_UNSUPPORTED, "no direct sum");
    return status;
}

static fc_status prime(fc_driver *driver, const fc_system *system, const fc_question *question,
                       fc_error *err)
{
    const fc_system_spec *origin = &question->point->system;
    if (origin->coefficients.path)
        return fc_scf_load(driver, question->method, &origin->coefficients, err);
    if (system->masses)
        return FC_OK;
    if (!origin->is_generated)
        return fc_fail(err, FC_ERR_INPUT, "%s needs masses, but %.300s has none",
                       driver->method->name, origin->file ? origin->file : "the system");
    return fc_fail(
        err, FC_ERR_INPUT,
        "%s needs masses, but a %s system has none: generate hernquist, plummer or triaxial",
        driver->method->name, fc_generator_names[origin->recipe.generator]);
}

static fc_status examine(const fc_trial *trial, fc_result *result, fc_error *err)
{
    if (!trial->driver->method->expand)
        return FC_OK;
    const fc_status status = fc_scf_judge_expected(trial, err);
    return status ? status : fc_scf_report(trial, result, err);
}

/* A term takes one multiply-add for its coefficient and two for the field and its radial slope, and
 * both halves take two for each radial function. A direct sum takes 16 for each pair. */
static fc_work least_work(fc_settings method, const fc_system *system)
{
    const double n = (double)system->count;
    if (method.algorithm != &fc_scf_algorithm)
        return (fc_work){.fmas = 16 * n * n / 2};
    const double radial = fc_setting(method, &fc_param_nmax) + 1,
                 angular = fc_setting(method, &fc_param_lmax) + 1;
    return (fc_work){.fmas = n * radial * angular * (3 * angular + 4)};
}

static unsigned inputs(fc_settings method)
{
    const bool goes_by_type =
        json_object_size(fc_setting_json(method, &fc_param_softening_by_type)) > 0;
    return goes_by_type ? FC_NBODY_INPUTS : FC_GRAVITY_INPUTS;
}

static const char *exemption(fc_property property, fc_settings method)
{
    if (property == FC_MOMENTUM && method.algorithm == &fc_scf_algorithm)
        return "an expansion about a fixed centre does not conserve momentum";
    return fc_needs_a_lattice(property) ? FC_NO_SUCH_PROPERTY : NULL;
}

static bool singles_out_z(fc_settings method)
{
    return fc_setting(method, &fc_param_axisymmetric) != 0 ||
           fc_setting(method, &fc_param_even_m) != 0 || method.algorithm == &fc_nbody_algorithm;
}

const fc_judging fc_gravity_judging = {
    .scales = scales,
    .exact = exact_field,
    .exemption = exemption,
    .singles_out_z = singles_out_z,
    .row_forces = row_forces,
    .inputs = inputs,
    .prime = prime,
    .examine = examine,
    .work = least_work,
    .exports = fc_scf_exports,
    .export = fc_scf_save,
};
