/* How other programs' Coulomb and dispersion forces are verified. See docs/verify.md. */
#include <gsl/gsl_statistics_double.h>

#include "core/vec3.h"
#include "runner/families/coulomb/judge/exact.h"
#include "runner/families/coulomb/verify/pair_sums.h"
#include "runner/judge/spread.h"
#include "runner/methods/params.h"

/* A charge below this share of the rms one has lost digits in many files, and counts as that. */
static const double SMALLEST_CHARGE = 0.01;

/* Six digits leave sigma wrong by up to 5e-6, and its repulsion by 12 times that. In a liquid the
 * repulsion is two or three times the dispersion. */
static const double MOST_BY_ROUNDED_PARAMETERS = 2e-4;

void fc_take_splitting(fc_settings to, fc_settings from)
{
    fc_settings_take(to, from,
                     fc_has_prolate_splitting(from)
                         ? FC_SPECS(&fc_param_splitting, &fc_param_bandwidth, &fc_param_cutoff)
                         : FC_SPECS(&fc_param_alpha));
}

static fc_settings standard(fc_settings method)
{
    const fc_settings ewald = fc_settings_new(&fc_ewald_algorithm);
    fc_set(ewald, &fc_param_accuracy, FC_EXACT_ACCURACY);
    fc_set(ewald, &fc_param_part, FC_PART_TOTAL);
    fc_set(ewald, &fc_param_prefactor, 1);
    fc_settings_take(ewald, method, FC_SPECS(&fc_param_part, &fc_param_prefactor, &fc_param_slab));
    if (fc_takes_dispersion(method))
        fc_settings_take(ewald, method, FC_SPECS(&fc_param_power));
    if (!fc_is_part(ewald, FC_PART_TOTAL))
        fc_take_splitting(ewald, method);
    return ewald;
}

/* A particle's typical force is its charge times the median field, since a mesh errs in proportion
 * to the charge. That includes its share of the charges of virtual sites. A particle without any
 * counts as an average one. */
static void typical_forces(const fc_reference *reference, const fc_values *right, double least,
                           double *scratch, double *sizes)
{
    const fc_system *system = reference->system;
    double *q = sizes;
    for (size_t i = 0; i < system->count; i++)
        q[i] = fabs(system->charges[i]);
    fc_sites_spread_sizes(system, q);
    size_t charged = 0;
    double sum_q2 = 0;
    for (size_t i = 0; i < system->count; i++)
        if (q[i] != 0) {
            scratch[charged++] = fc_norm(fc_values_row(right, FC_FORCES, i)) / q[i];
            sum_q2 += q[i] * q[i];
        }
    if (charged == 0)
        return;
    const double rms_charge = sqrt(sum_q2 / (double)charged);
    const double field = fmax(gsl_stats_median(scratch, 1, charged), least / rms_charge);
    for (size_t i = 0; i < system->count; i++)
        sizes[i] = field * (q[i] == 0 ? rms_charge : fmax(q[i], SMALLEST_CHARGE * rms_charge));
}

static bool is_whole_force(fc_settings method)
{
    return fc_is_part(method, FC_PART_TOTAL);
}

/* The standard keeps only some of the settings, so it would not show that they contradict each
 * other. */
static fc_status check_settings(fc_settings method, const fc_box *box, fc_error *err)
{
    fc_params given;
    fc_coulomb_params params;
    fc_status status = fc_params_for(fc_twin_of(method), method, &given, err);
    if (!status)
        status = fc_coulomb_params_read(
            &(fc_setup){.size = sizeof(fc_setup), .params = &given, .box = *box}, &params, err);
    fc_params_release(&given);
    if (status || is_whole_force(method) || params.alpha > 0)
        return status;
    return fc_fail(err, FC_ERR_INPUT, "one part of the sum needs its %s",
                   fc_has_prolate_splitting(method)
                       ? "bandwidth and cutoff: add --set bandwidth=C --set cutoff=R"
                       : "alpha: add --set alpha=X");
}

fc_status fc_check_coulomb_frame(fc_settings method, const fc_frame *frame, fc_error *err)
{
    const fc_status status = check_settings(method, &frame->system.box, err);
    if (status)
        return status;
    if (!frame->system.charges)
        return fc_fail(err, FC_ERR_INPUT,
                       "it has no charges: write them too (in LAMMPS, the column q), name their "
                       "column with --charges, or a file that has them with --topology; for "
                       "dispersion, add --set power=6; for another force, use --method or --case");
    return fc_check_charges_apart(&frame->system, method, err);
}

static fc_status prepare(fc_audit *audit, fc_settings method, fc_exact_options options,
                         double (**forces)[3], fc_error *err)
{
    fc_status status = fc_check_coulomb_frame(method, audit->frame, err);
    if (!status && fc_takes_dispersion(method))
        return fc_forces_without_repulsion(audit, method, forces, err);
    if (status ||
        (status = fc_system_units(&audit->point->system, audit->frame, &audit->units, err)))
        return status;
    if (!fc_has_setting(method, &fc_param_prefactor) && !audit->units)
        return fc_fail(
            err, FC_ERR_INPUT,
            "its units are unknown: give --units real, metal, lj, si, gromacs or reduced");
    fc_take_coulomb_constant(method, audit->units, &audit->frame->run);
    if (audit->frame->run.slab > 0 && fc_setting(method, &fc_param_slab) == 0)
        fc_set(method, &fc_param_slab, audit->frame->run.slab);
    return fc_forces_between_bodies(audit, method, options, forces, err);
}

/* The error as each code's setting or report of accuracy would state it. */
static json_t *describe_accuracy(const fc_audit *audit)
{
    json_t *by_code = json_object();
    const char *const *keys = fc_audits_dispersion(audit)
                                  ? FC_WORDS("lammps_disp", "openmm")
                                  : FC_WORDS("lammps", "gromacs", "openmm", "espresso", "hoomd");
    for (; *keys; keys++) {
        const double unit =
            fc_accuracy_unit(fc_accuracy_meaning_of(*keys), audit->units, audit->reference.scale);
        if (!isnan(unit))
            fc_set_number(by_code, *keys, fc_relative(audit->error.rms, unit));
    }
    return by_code;
}

/* A factor too small to hold the charges has no padded sum, and so no share to report. */
static fc_status measure_padding(fc_audit *audit, fc_result *result, fc_error *err)
{
    const fc_reference *reference = &audit->reference;
    if (fc_setting(reference->standard, &fc_param_slab) == 0)
        return FC_OK;
    fc_auto_cache cache = {0};
    const fc_status status =
        fc_answer_spread(fc_coulomb_padded, &cache, &reference->question, &audit->padded, err);
    if (status) {
        fc_values_free(&audit->padded);
        return status == FC_ERR_INPUT ? FC_OK : status;
    }
    double sum = 0;
    for (size_t row = 0; row < reference->sample.count; row++)
        sum += reference->sample.weights[row] *
               pow(fc_distance(fc_values_row(&audit->padded, FC_FORCES, row),
                               fc_values_row(&reference->exact, FC_FORCES, row), 3),
                   2);
    audit->padding_error = sqrt(sum / (double)reference->system->count);
    fc_set_number(result->details, "slab_error",
                  fc_relative(audit->padding_error, reference->scale));
    return FC_OK;
}

static bool fills_six_digits(double x)
{
    return fabs(fc_rounded(x, 5) - x) > 1e-9 * x && fabs(fc_rounded(x, 6) - x) <= 1e-9 * x;
}

/* LAMMPS's write_data keeps six digits of epsilon and sigma, which the floor does not count. */
static bool may_be_rounding_of_parameters(const fc_audit *audit)
{
    const fc_frame *frame = audit->frame;
    if (!frame->lennard_jones || audit->point->system.lennard_jones ||
        audit->error.relative > MOST_BY_ROUNDED_PARAMETERS)
        return false;
    for (size_t i = 0; i < frame->system.count; i++)
        if (fills_six_digits(frame->lennard_jones[i].epsilon) ||
            fills_six_digits(frame->lennard_jones[i].sigma))
            return true;
    return false;
}

static fc_status describe(fc_audit *audit, fc_result *result, fc_error *err)
{
    json_object_set_new(result->details, "accuracy", describe_accuracy(audit));
    if (fc_repulsion_cutoff(audit) > 0) {
        fc_set_number(result->details, "repulsion", fc_repulsion_cutoff(audit));
        result->note = fc_result_text(result,
                                      "The r^-12 repulsion within %g is subtracted from the file's "
                                      "forces. Errors are relative to the dispersion alone.",
                                      fc_repulsion_cutoff(audit));
    }
    if (may_be_rounding_of_parameters(audit))
        fc_result_add_note(
            result,
            "The data file's epsilon or sigma has six digits, as if write_data had rounded it. "
            "That alone can cause an error of this size: if the run had more digits, give them "
            "with --lennard-jones.");
    return measure_padding(audit, result, err);
}

static fc_cause *const *causes(fc_settings method)
{
    static fc_cause *const OF_THE_WHOLE[] = {fc_cause_unspread,
                                             fc_cause_linked_pairs,
                                             fc_cause_factor,
                                             fc_cause_all_forces,
                                             fc_cause_padding,
                                             fc_cause_exclusion_scales,
                                             fc_cause_tip4p,
                                             fc_cause_adapted,
                                             fc_cause_one_sided_pair,
                                             fc_cause_excluded_pairs,
                                             fc_cause_unknown_exclusions,
                                             fc_cause_few_particles,
                                             fc_cause_scaled_particles,
                                             fc_cause_slab,
                                             fc_cause_missing_part,
                                             fc_cause_other_forces,
                                             fc_cause_pair_errors,
                                             fc_cause_mesh,
                                             NULL};
    static fc_cause *const OF_A_PART[] = {fc_cause_factor,
                                          fc_cause_padding,
                                          fc_cause_excluded_pairs,
                                          fc_cause_few_particles,
                                          fc_cause_scaled_particles,
                                          fc_cause_both_parts,
                                          fc_cause_splitting,
                                          fc_cause_mesh,
                                          NULL};
    /* The nearest neighbours make most of the dispersion, so that a missing real part would look
     * like missing exclusions. */
    static fc_cause *const OF_DISPERSION[] = {fc_cause_electric_charges,
                                              fc_cause_repulsion,
                                              fc_cause_mixing,
                                              fc_cause_plain_cutoff,
                                              fc_cause_repulsion_cutoff,
                                              fc_cause_exclusion_scales,
                                              fc_cause_missing_part,
                                              fc_cause_lennard_jones,
                                              fc_cause_dispersion_factor,
                                              fc_cause_excluded_pairs,
                                              fc_cause_unknown_exclusions,
                                              fc_cause_few_particles,
                                              fc_cause_type_parameters,
                                              fc_cause_scaled_particles,
                                              fc_cause_other_forces,
                                              fc_cause_pair_errors,
                                              fc_cause_mesh,
                                              NULL};
    static fc_cause *const OF_REAL_DISPERSION[] = {fc_cause_repulsion,
                                                   fc_cause_mixing,
                                                   fc_cause_both_parts,
                                                   fc_cause_splitting,
                                                   fc_cause_lennard_jones,
                                                   fc_cause_dispersion_factor,
                                                   fc_cause_excluded_pairs,
                                                   fc_cause_few_particles,
                                                   fc_cause_type_parameters,
                                                   fc_cause_scaled_particles,
                                                   NULL};
    if (fc_takes_dispersion(method) && !fc_is_part(method, FC_PART_RECIPROCAL))
        return is_whole_force(method) ? OF_DISPERSION : OF_REAL_DISPERSION;
    return is_whole_force(method) ? OF_THE_WHOLE : OF_A_PART;
}

static const char *meaning_of_factor(fc_settings method)
{
    return fc_takes_dispersion(method)
               ? "the C may be in other units, or lack the 2 of C = 2 sqrt(epsilon) sigma^3"
               : "the units may differ, or a constant such as the dielectric";
}

const fc_verifying fc_coulomb_verifying = {
    .standard = standard,
    .screen = fc_coulomb_screen,
    .typical_forces = typical_forces,
    .has_endless_range = is_whole_force,
    .prepare = prepare,
    .predict = fc_coulomb_predict,
    .add_subtracted = fc_add_repulsion,
    .describe = describe,
    .causes = causes,
    .cause_in_settings = fc_cause_periodic_run,
    .meaning_of_factor = meaning_of_factor,
};
