/* How Coulomb methods are judged. See docs/verdicts.md. */

#include "core/box.h"
#include "core/vec3.h"
#include "reference/coulomb/charges.h"
#include "reference/p3m/nyquist.h"
#include "reference/p3m/rounding.h"
#include "runner/families/coulomb/judge/exact.h"
#include "runner/families/coulomb/judge/padding.h"
#include "runner/families/mesh.h"

/* The smooth part of 1 / r^6 is about this many times as strong as that of 1 / r. */
static double smooth_strength(fc_settings method)
{
    const double power = fc_setting(method, &fc_param_power);
    return pow(fc_screening_of(method), power - 1) / power;
}

/* The potential of the longest wave among random unit charges. Only the transform of 1 / r keeps
 * growing with the length of a wave. */
static double longest_wave(const fc_system *system, fc_settings method)
{
    const fc_box box = fc_summed_box(method, &system->box);
    const fc_lattice lattice = fc_lattice_of(&box);
    const double length = fc_setting(method, &fc_param_power) == 1
                              ? fmax(lattice.width[0], fmax(lattice.width[1], lattice.width[2]))
                              : 6 / fc_screening_of(method);
    return length * length / (M_PI * lattice.volume) * sqrt(2 * (double)system->count);
}

/* ad takes differences of the potential between nodes, and so carries the rounding of all of it: a
 * charge's own peak, and the longest wave. This is that potential over the finest spacing. */
static double potential_slope(const fc_system *system, fc_settings method, double q2)
{
    if (!fc_setting_is(method, &fc_param_diff, FC_DIFF_AD) || fc_is_part(method, FC_PART_REAL) ||
        !fc_has_setting(method, &fc_param_mesh))
        return 0;
    const fc_box box = fc_summed_box(method, &system->box);
    const fc_lattice lattice = fc_lattice_of(&box);
    double spacing = INFINITY;
    for (int a = 0; a < 3; a++)
        spacing = fmin(spacing, lattice.width[a] / fc_setting_along(method, &fc_param_mesh, a));
    const double potential = M_2_SQRTPI * fc_screening_of(method) + longest_wave(system, method);
    return smooth_strength(method) * q2 * potential / spacing;
}

/* False if the settings have no complete sum on a mesh. */
static bool read_mesh_sum(fc_settings method, const fc_box *box, fc_coulomb_params *params)
{
    return fc_has_setting(method, &fc_param_mesh) && fc_read_coulomb(method, box, params) &&
           params->has_reciprocal && params->alpha > 0 && params->shape.order > 0 &&
           !fc_lacks_window_bandwidth(&params->shape);
}

static double density_noise(const fc_system *system, fc_settings method, double sum_q,
                            double sum_q2)
{
    fc_coulomb_params params;
    return read_mesh_sum(method, &system->box, &params)
               ? fc_p3m_density_noise(&params, (double)system->count, sum_q, sum_q2)
               : 0;
}

static fc_status latitude(const fc_method *plugin, const fc_system *system, fc_settings method,
                          fc_latitude *found, fc_error *err)
{
    fc_coulomb_params params;
    if (!read_mesh_sum(method, &system->box, &params))
        return FC_OK;
    /* A scheme of its own need not follow the twin's sums over aliases. */
    if (plugin->conventions && params.influence == FC_INFLUENCE_OPTIMAL)
        params.influence = FC_INFLUENCE_PLAIN;
    const fc_input in = fc_system_input(system);
    fc_nyquist_spread spread;
    const fc_status status = fc_p3m_nyquist_spread(&params, &in, &spread, err);
    /* The rms values are those of one pattern of changes, and another may give somewhat more. */
    *found =
        (fc_latitude){{[FC_FORCES] = 2 * spread.force, [FC_ENERGIES] = 2 * spread.particle_energy},
                      spread.energy,
                      spread.virial};
    return status;
}

/* In a thin cell a charge's own images are its nearest neighbours. Their forces cancel, but their
 * rounding does not. A slab has no images along c. */
static double neighbour_distance(fc_box box, bool is_slab, double spacing)
{
    const double stretch = is_slab ? fmax(spacing / fc_lattice_of(&box).width[2], 1) : 1;
    for (int i = 0; i < 3; i++)
        box.cell[2][i] *= stretch;
    const fc_lattice reduced = fc_lattice_reduced(&box);
    return fmin(spacing, fc_lattice_shortest_vector(&reduced));
}

static fc_natural_scales scales(const fc_system *system, fc_settings method, const fc_values *twin)
{
    double sum_q = 0, sum_q2 = 0, max_q2 = 0;
    for (size_t i = 0; i < system->count; i++) {
        const double q2 = system->charges[i] * system->charges[i];
        sum_q += system->charges[i];
        sum_q2 += q2;
        max_q2 = fmax(max_q2, q2);
    }
    if (sum_q2 == 0)
        return (fc_natural_scales){.contrast = 1};
    const double n = (double)system->count, q2 = sum_q2 / n;
    const fc_input in = fc_system_input(system);
    const bool is_slab = fc_is_padded(method) || !system->box.periodic[2];
    const double volume =
        is_slab ? fc_slab_volume(&system->box, &in) : fc_lattice_of(&system->box).volume;
    const double spacing = cbrt(volume / n);
    const double alpha = fc_screening_of(method), power = fc_setting(method, &fc_param_power);

    double force = 0, energy = 0;
    if (!fc_is_part(method, FC_PART_RECIPROCAL)) {
        force = power * q2 / pow(neighbour_distance(system->box, is_slab, spacing), power + 1);
        energy = q2 / pow(spacing, power);
    }
    if (!fc_is_part(method, FC_PART_REAL)) {
        /* The rms force among random charges, and the size of a charge's cancelling self-force. */
        const double random = sqrt(8 * alpha * sqrt(M_PI / 2) * q2 * sum_q2 / volume);
        force = fmax(force, smooth_strength(method) * fmax(random, alpha * alpha * q2));
        /* In a very long cell, neutral molecules cancel the longest wave, but not its rounding. */
        const double wave = is_slab ? 0 : longest_wave(system, method) / 2;
        energy = fmax(energy, smooth_strength(method) * q2 * fmax(alpha / sqrt(M_PI), wave));
    }
    const double prefactor = fabs(fc_setting(method, &fc_param_prefactor));
    const double typical = fmax(prefactor * force, fc_rms(twin, FC_FORCES) / FC_FLOOR_SHARE);
    return (fc_natural_scales){
        .force = prefactor * force,
        .energy = prefactor * energy,
        .contrast = sqrt(max_q2 / q2),
        .conditioning = fc_relative(prefactor * potential_slope(system, method, q2), typical),
        .noise = prefactor * density_noise(system, method, sum_q, sum_q2)};
}

/* The pairs and waves of fc_ewald_stand_in, over N^(3/2). */
static const double STAND_IN_WORK = 1600;

/* A pair, taken once, needs about 25 multiply-adds, and a particle 3 for each wave. A window needs
 * one for each node to spread, and three (ik) or two (ad) to gather. */
static fc_work least_work(fc_settings method, const fc_system *system)
{
    const double n = (double)system->count, volume = fc_lattice_of(&system->box).volume;
    const double sphere = 4 * M_PI / 3;
    fc_work least = {0};
    if (!fc_is_part(method, FC_PART_RECIPROCAL))
        least.fmas =
            25 * n * n / (2 * volume) * sphere * pow(fc_setting(method, &fc_param_cutoff), 3);
    if (fc_is_part(method, FC_PART_REAL))
        return least;
    least.mesh = fc_mesh_shape_of(method, 3, 1);
    if (least.mesh.channels)
        least.fmas += n * pow(least.mesh.order, 3) * (least.mesh.diff == FC_DIFF_IK ? 4 : 3);
    else if (fc_has_setting(method, &fc_param_kcut))
        least.fmas +=
            3 * n * volume * sphere / 2 * pow(fc_setting(method, &fc_param_kcut) / (2 * M_PI), 3);
    else if (fc_has_prolate_splitting(method) && !fc_has_setting(method, &fc_param_kmax))
        least.fmas += STAND_IN_WORK * pow(n, 1.5);
    return least;
}

static const char *mesh_coulomb_exemption(fc_property property, fc_settings method)
{
    const bool by_ad = fc_setting_is(method, &fc_param_diff, FC_DIFF_AD),
               spme = fc_setting_is(method, &fc_param_influence, FC_INFLUENCE_SPME),
               keeps_self_force = spme || fc_setting(method, &fc_param_keep_self_force) != 0;
    if (property == FC_MOMENTUM && by_ad)
        return "ad conserves energy, not momentum";
    if (property == FC_REPLICATION && by_ad && !keeps_self_force)
        return "the self-force that ad removes includes that of a particle's images";
    if (property == FC_REPLICATION && spme && (int)fc_setting(method, &fc_param_order) % 2 == 1)
        return "at an odd order, smooth PME's Nyquist mode borrows from a neighbour";
    if (property == FC_GRADIENT && !(by_ad && keeps_self_force))
        return "only ad that keeps the self-force gives the exact gradient of the mesh energy";
    if (property == FC_STRAIN && !spme)
        return "the virial leaves out how the optimal influence function follows the cell";
    if (property == FC_STRAIN && !fc_is_part(method, FC_PART_RECIPROCAL))
        return "the energy jumps as pairs cross the cutoff";
    return fc_mesh_exemption(property, method);
}

static const char *exemption(fc_property property, fc_settings method)
{
    if (property == FC_TRUE_SLAB && !(fc_is_padded(method) && fc_is_part(method, FC_PART_TOTAL)))
        return "it needs the total, with `slab`";
    if (property == FC_REPLICATION && fc_has_setting(method, &fc_param_kmax))
        return "kmax counts the waves of one cell";
    const bool limits_waves = method.algorithm == &fc_p3m_algorithm ||
                              fc_has_setting(method, &fc_param_kcut) ||
                              fc_has_setting(method, &fc_param_kmax);
    if (fc_has_prolate_splitting(method) && property == FC_STRAIN && limits_waves)
        return "the energy jumps as waves cross the edge of the band";
    return method.algorithm == &fc_p3m_algorithm ? mesh_coulomb_exemption(property, method) : NULL;
}

static fc_scaling scaling(fc_settings method)
{
    const int power = (int)fc_setting(method, &fc_param_power);
    return (fc_scaling){power, .has_one_sign = power == 6};
}

const fc_judging fc_coulomb_judging = {
    .scales = scales,
    .exact = fc_coulomb_exact,
    .exemption = exemption,
    .scaling = scaling,
    .force_jumps = fc_mesh_force_jumps,
    .admits = fc_check_charges_apart,
    .latitude = latitude,
    .work = least_work,
    .judge_true_slab = fc_judge_by_parry,
    .examine = fc_examine_padding,
    .measure_padding = fc_add_padding_error,
};
