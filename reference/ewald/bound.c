#include "reference/ewald/bound.h"

#include "core/vec3.h"
#include "reference/coulomb/slab.h"
#include "reference/p3m/estimate.h"

/* Bounds the sum of exp(-(r^2 - radius^2) / length^2) over the points with r >= radius of a shifted
 * lattice whose planes are `spacing` apart. At most n(r) = prod(2 r / spacing + 1) points lie
 * within r, and each term is below exp(-(r - radius) / decay) with decay = length^2 / (2 radius).
 * Summing by parts gives n + decay n' + decay^2 n'' + decay^3 n''' at the radius. */
static double gaussian_tail(const double spacing[3], double radius, double length)
{
    const double decay = length * length / (2 * radius);
    double taylor[4] = {1, 0, 0, 0}; /* of n(radius + decay x) */
    for (int a = 0; a < 3; a++) {
        const double value = 2 * radius / spacing[a] + 1, slope = 2 * decay / spacing[a];
        for (int power = 3; power > 0; power--)
            taylor[power] = taylor[power] * value + taylor[power - 1] * slope;
        taylor[0] *= value;
    }
    return taylor[0] + taylor[1] + 2 * taylor[2] + 6 * taylor[3];
}

static double images_within(const fc_lattice *reduced, double radius)
{
    double count = 1;
    for (int a = 0; a < 3; a++)
        count *= 2 * radius / reduced->width[a] + 1;
    return count;
}

/* In both tails a term is a Gaussian times a falling factor, whose value at the cut bounds it. A
 * real part that ends at the cutoff has only so many terms, none larger than the first. */

fc_errors fc_real_tail(const fc_lattice *reduced, const fc_splitting *splitting, double radius)
{
    const bool ends = splitting->type->is_band_limited;
    if (ends && radius >= splitting->cutoff)
        return (fc_errors){0};
    const double terms = ends ? images_within(reduced, splitting->cutoff)
                              : gaussian_tail(reduced->width, radius, 1 / splitting->alpha);
    const fc_pair_term pair = fc_real_pair(splitting, radius * radius);
    const double force = terms * fabs(pair.force_over_r) * radius;
    return (fc_errors){force, terms * fabs(pair.energy) / 2, force * radius / 2};
}

fc_errors fc_wave_tail(const fc_lattice *reduced, const fc_splitting *splitting, double kcut)
{
    double spacing[3];
    for (int a = 0; a < 3; a++)
        spacing[a] = 2 * M_PI / fc_norm(reduced->cell[a]);
    const double width = 2 * splitting->alpha, exponent = pow(kcut / width, 2);
    const double first = splitting->type->envelope(splitting) * exp(-exponent) / (kcut * kcut);
    const double potential = gaussian_tail(spacing, kcut, width) * first / reduced->volume;
    const double virial_per_energy = sqrt(3) + 2 * exponent;
    return (fc_errors){potential * kcut, potential / 2, virial_per_energy * potential / 2};
}

double fc_shortest_neglected_wave(const fc_coulomb_params *params)
{
    double shortest = params->kcut > 0 ? params->kcut : INFINITY;
    for (int a = 0; a < 3 && params->kmax[a]; a++)
        shortest = fmin(shortest, 2 * M_PI * (params->kmax[a] + 1) / fc_norm(params->box.cell[a]));
    return shortest;
}

static fc_errors both_tails(const fc_coulomb_params *params)
{
    const fc_lattice reduced = fc_lattice_reduced(&params->box);
    const fc_splitting splitting = fc_splitting_of(params);
    const double shrink = sqrt(FC_CUTOFF_SHRINK);
    fc_errors real = {0}, waves = {0};
    if (params->has_real && !splitting.type->is_band_limited)
        real = fc_real_tail(&reduced, &splitting, shrink * params->cutoff);
    if (params->has_reciprocal)
        waves = fc_wave_tail(&reduced, &splitting, shrink * fc_shortest_neglected_wave(params));
    return (fc_errors){real.force + waves.force, real.energy + waves.energy,
                       real.virial + waves.virial};
}

fc_status fc_ewald_padded_estimate(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                                   fc_error *err)
{
    fc_coulomb_params params;
    fc_charge_summary charges;
    fc_status status = fc_ewald_params_require(setup, &params, err);
    if (!status)
        status = fc_charges_summarise(setup, in, &charges, err);
    if (status)
        return status;

    if (fc_ewald_needs_stand_in(&params)) {
        params = fc_ewald_stand_in(&params, setup->capacity);
        params.has_real = true; /* the difference of the smooth parts has that tail */
    }
    if (params.has_reciprocal && fc_splitting_type_of(&params)->is_band_limited)
        return fc_expected_error(setup, &params, in, estimate, err);
    const fc_errors sum = both_tails(&params);
    fc_estimate_set(estimate, sum, params.prefactor * charges.largest * charges.sum_abs);
    estimate->kind = FC_ESTIMATE_BOUND;
    estimate->basis = "the sum of the magnitudes of all neglected terms";
    return FC_OK;
}

fc_status fc_ewald_estimate(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                            fc_error *err)
{
    const fc_status status = fc_ewald_padded_estimate(setup, in, estimate, err);
    return status ? status : fc_slab_widen_estimate(setup, in, estimate, err);
}
