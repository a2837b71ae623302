#include "reference/p3m/estimate.h"

#include "core/vec3.h"
#include "reference/coulomb/slab.h"
#include "reference/ewald/bound.h"
#include "reference/p3m/mesh_error.h"
#include "reference/p3m/structure.h"

/* The estimates are means over all placements. With fewer than these, one placement can be off by
 * more than a factor of 2. */
static const double FEWEST_CHARGES = 30, FEWEST_PAIRS = 3, FEWEST_MODES = 6;

/* The largest alpha h at which the formulas hold. */
static const double COARSEST_MESH = 2;

/* A charge's images within about 1 / alpha of each other err alike, so in a cell of width w the
 * squared error is about 1.2 / (alpha w) times the formula's. This alpha w makes that 2. */
static const double THINNEST_CELL = 0.6;

/* A kcut that was meant to be the band may have been rounded down by this factor. */
static const double ROUNDED_BAND = 0.999;

/* Errors grow as the root of the crowding. */
static const double MOST_CROWDING = 1.5, CROWDING_DEVIATIONS = 3;

typedef struct assessment {
    fc_coulomb_params params;
    fc_charge_summary charges;
    bool has_mesh;
    fc_errors dropped; /* by the splitting */
    fc_mesh_error mesh;
} assessment;

/* A band that ends early errs about as much as a splitting whose own band ends there. */
static fc_errors dropped_errors(const assessment *a)
{
    fc_coulomb_params params = a->params;
    const double kept = fc_shortest_neglected_wave(&params) * params.cutoff;
    if (kept < params.bandwidth)
        fc_coulomb_params_screen(&params, fc_prolate_screening(kept) / params.cutoff,
                                 params.cutoff);
    const fc_splitting splitting = fc_splitting_of(&params);
    const fc_lattice reduced = fc_lattice_reduced(&params.box);
    return splitting.type->errors(&splitting, &a->charges, &reduced);
}

static double force_error(const assessment *a)
{
    return hypot(a->dropped.force, a->mesh.errors.force);
}

/* Whether an error has so few independent terms that one of them could dominate the total. */
static bool has_few_terms(double total, double error, double terms, double fewest)
{
    return error * error * fewest > total * total * terms;
}

double fc_coarsest_spacing(const fc_coulomb_params *params)
{
    double spacing = 0;
    for (int i = 0; i < 3; i++)
        spacing = fmax(spacing, fc_norm(params->box.cell[i]) / params->shape.size[i]);
    return spacing;
}

/* Why the estimate is only rough, judged without the positions; NULL if there is no reason. */
static const char *rough_by_parameters(const assessment *a)
{
    const fc_coulomb_params *params = &a->params;
    const double alpha = params->alpha, count = fc_effective_count(&a->charges);
    if (count < FEWEST_CHARGES)
        return "too few charges for a statistical estimate";
    if (a->has_mesh && params->keeps_self_force && params->shape.diff == FC_DIFF_AD)
        return "the estimate leaves out the self-force that is kept";
    if (fc_is_truncated(params) &&
        alpha * params->cutoff < fc_splitting_type_of(params)->least_screening)
        return "alpha times the cutoff, or the bandwidth, is too small for the formula";
    if (fc_shortest_neglected_wave(params) * params->cutoff < ROUNDED_BAND * params->bandwidth)
        return "waves within the band are left out";
    if (a->has_mesh && alpha * fc_coarsest_spacing(params) > COARSEST_MESH)
        return "alpha times the mesh spacing is above 2";
    const fc_lattice reduced = fc_lattice_reduced(&params->box);
    if (a->dropped.force > 0 && alpha * fc_lattice_shortest_vector(&reduced) < THINNEST_CELL)
        return "the cell is so thin that the errors of a charge's images add up";

    /* The squared error of a pair falls by e within 1 / (4 alpha^2 cutoff) past the cutoff. On the
     * mesh it comes from pairs within about 1.5 / alpha. */
    const double force = force_error(a), energy = a->dropped.energy + a->mesh.errors.energy;
    const double pair_density = count * count / (2 * a->charges.volume);
    const double shell = M_PI * params->cutoff / (alpha * alpha);
    const double ball = 4 * M_PI / 3 * pow(1.5 / alpha, 3);
    if (has_few_terms(force, a->dropped.force, pair_density * shell, FEWEST_PAIRS))
        return "too few pairs just past the cutoff for a statistical estimate";
    if (has_few_terms(force, a->mesh.errors.force, pair_density * ball, FEWEST_PAIRS))
        return "too few pairs within 1 / alpha for a statistical estimate";
    if (has_few_terms(force, a->mesh.errors.force, a->mesh.modes, FEWEST_MODES) ||
        has_few_terms(energy, a->mesh.random_energy, a->mesh.energy_modes, FEWEST_MODES))
        return "too few waves carry the mesh error for a statistical estimate";
    return NULL;
}

/* Sets *reason if the positions of the charges are not like random ones. */
static fc_status rough_by_structure(const assessment *a, const fc_box *box, const fc_input *in,
                                    const char **reason, fc_error *err)
{
    const double scales[2] = {1 / a->params.alpha, a->params.cutoff};
    for (int s = 0; s < (fc_is_truncated(&a->params) ? 2 : 1); s++) {
        fc_crowding crowding;
        const fc_status status =
            fc_measure_crowding(box, in, &a->charges, scales[s], &crowding, err);
        if (status)
            return status;
        if (crowding.factor > MOST_CROWDING + CROWDING_DEVIATIONS * crowding.noise) {
            *reason = "the charges are clustered or layered";
            return FC_OK;
        }
    }
    bool wave = false, ordered = false;
    fc_status status = fc_detect_charge_wave(&a->params.box, in, &a->charges, &wave, err);
    if (!status && !wave)
        status = fc_detect_order(&a->params.box, in, &a->charges, &ordered, err);
    if (wave)
        *reason = "the charges form a crystal, layers or a charged cluster";
    if (ordered)
        *reason = "neighbouring charges are ordered, as in molecules or a dense liquid";
    return status;
}

fc_status fc_expected_error(const fc_setup *setup, const fc_coulomb_params *params,
                            const fc_input *in, fc_estimate *estimate, fc_error *err)
{
    assessment a = {.params = *params, .has_mesh = params->has_reciprocal && params->shape.size[0]};
    fc_status status = fc_charges_summarise(setup, in, &a.charges, err);
    if (status)
        return status;
    if (a.charges.sum_q2 == 0 || !(a.has_mesh || fc_is_truncated(params))) {
        *estimate =
            (fc_estimate){estimate->size, FC_ESTIMATE_BOUND,
                          .basis = a.charges.sum_q2 == 0 ? "there is no charge"
                                                         : "the real part ends at the cutoff"};
        return FC_OK;
    }

    if (fc_is_truncated(params))
        a.dropped = dropped_errors(&a);
    if (a.has_mesh)
        a.mesh = fc_p3m_mesh_error(params, &a.charges);
    const fc_errors sum = {force_error(&a), a.dropped.energy + a.mesh.errors.energy,
                           a.dropped.virial + a.mesh.errors.virial};
    fc_estimate_set(estimate, sum, params->prefactor);

    const char *reason = rough_by_parameters(&a);
    if (!reason)
        status = rough_by_structure(&a, &setup->box, in, &reason, err);
    estimate->kind = reason ? FC_ESTIMATE_ROUGH : FC_ESTIMATE_EXPECTED;
    estimate->basis = reason ? reason : "Kolafa-Perram and Hockney-Eastwood";
    return status;
}

fc_status fc_p3m_padded_estimate(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                                 fc_error *err)
{
    fc_coulomb_params params;
    const fc_status status = fc_p3m_params_require(setup, &params, err);
    return status ? status : fc_expected_error(setup, &params, in, estimate, err);
}

fc_status fc_p3m_estimate(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                          fc_error *err)
{
    const fc_status status = fc_p3m_padded_estimate(setup, in, estimate, err);
    return status ? status : fc_slab_widen_estimate(setup, in, estimate, err);
}
