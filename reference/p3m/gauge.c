#include "reference/p3m/gauge.h"

#include <stdlib.h>

#include "core/params.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/particles.h"

/* Up to this many charges are all measured; of more, a sample. */
enum { MOST_UNSAMPLED = 5000, SAMPLE_SIZE = 1000 };

/* The Ewald sums are bound to this share of the accuracy asked for. */
static const double EXACT_ENOUGH = 1e-2;

/* Forces below this share of their scale vanish by symmetry. */
static const double VANISHING = 1e-4;

static fc_status evaluate(const fc_method *method, fc_setup setup, const fc_params *params,
                          const fc_input *in, double (*forces)[3], fc_error *err)
{
    fc_solver *solver = NULL;
    setup.params = params;
    fc_status status = fc_solver_create(method, &setup, &solver, err);
    if (!status)
        status =
            fc_solver_compute(solver, in, &(fc_output){sizeof(fc_output), .forces = forces}, err);
    fc_solver_destroy(solver);
    return status;
}

/* The total if alpha is 0, else the real part at that alpha. */
static fc_status exact_forces(const fc_gauge *gauge, double alpha, double (*forces)[3],
                              fc_error *err)
{
    fc_params params = {.size = sizeof params};
    fc_params_set(&params, "accuracy", gauge->accuracy);
    const fc_param *slab = fc_params_find(gauge->setup.params, "slab");
    if (slab)
        fc_params_put(&params, *slab);
    if (alpha > 0) {
        fc_params_set(&params, "alpha", alpha);
        fc_params_set_text(&params, "part", "real");
    }
    fc_setup setup = gauge->setup;
    setup.params = &params;
    const fc_status status = fc_method_choose(fc_ewald_cpu(), &setup, &gauge->sample, &params, err);
    return status ? status : evaluate(fc_ewald_cpu(), setup, &params, &gauge->sample, forces, err);
}

fc_status fc_gauge_open(fc_gauge *gauge, const fc_setup *setup, const fc_input *in,
                        const fc_charge_summary *charges, fc_error *err)
{
    const double accuracy = fc_params_number(setup->params, "accuracy", 0);
    *gauge = (fc_gauge){.setup = *setup,
                        .all = *in,
                        .charges = *charges,
                        .sampled = charges->charged > MOST_UNSAMPLED,
                        .accuracy = fmax(EXACT_ENOUGH * accuracy, fc_param_accuracy.min)};
    gauge->setup.capacity = in->count;
    gauge->all.on_stage = NULL;
    const size_t count = gauge->sampled ? SAMPLE_SIZE : (size_t)charges->charged;
    gauge->targets = calloc(count, sizeof *gauge->targets);
    gauge->total = calloc(count, sizeof *gauge->total);
    gauge->part = calloc(count, sizeof *gauge->part);
    gauge->forces = calloc(in->count, sizeof *gauge->forces);
    if (!gauge->targets || !gauge->total || !gauge->part || !gauge->forces)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the forces of %zu particles", in->count);

    if (gauge->sampled)
        fc_charges_sample(in, charges, count, gauge->targets);
    for (size_t i = 0, t = 0; !gauge->sampled && i < in->count; i++)
        if (fc_charge(in, i) != 0)
            gauge->targets[t++] = (int32_t)i;
    gauge->sample = gauge->all;
    gauge->sample.targets = gauge->targets;
    gauge->sample.target_count = count;
    const bool only_real = fc_params_choice(setup->params, &fc_param_part) == FC_PART_REAL;
    return only_real ? FC_OK : exact_forces(gauge, 0, gauge->total, err);
}

void fc_gauge_close(fc_gauge *gauge)
{
    free(gauge->targets);
    free(gauge->total);
    free(gauge->part);
    free(gauge->forces);
}

/* The reciprocal part is the total less the real part: at P3M's alpha it would need as many waves
 * as the mesh has nodes. */
static fc_status exact_part(const fc_gauge *gauge, const fc_params *params, fc_error *err)
{
    const fc_part part = (fc_part)fc_params_choice(params, &fc_param_part);
    fc_status status = FC_OK;
    if (part != FC_PART_TOTAL)
        status = exact_forces(gauge, fc_params_number(params, "alpha", 0), gauge->part, err);
    for (size_t t = 0; part != FC_PART_REAL && t < gauge->sample.target_count; t++)
        fc_add_scaled(gauge->total[t], part == FC_PART_RECIPROCAL ? -1 : 0, gauge->part[t],
                      gauge->part[t]);
    return status;
}

static fc_reading compare(const fc_gauge *gauge)
{
    const size_t count = gauge->sample.target_count;
    double error2 = 0, exact2 = 0, force2 = 0;
    for (size_t t = 0; t < count; t++) {
        /* A sampled particle stands for the inverse of its chance to be drawn. */
        const double q = fc_charge(&gauge->all, (size_t)gauge->targets[t]);
        const double weight = gauge->sampled ? gauge->charges.sum_q2 / ((double)count * q * q) : 1;
        double miss[3];
        fc_add_scaled(gauge->forces[gauge->targets[t]], -1, gauge->part[t], miss);
        error2 += weight * fc_dot(miss, miss);
        exact2 += weight * fc_dot(gauge->part[t], gauge->part[t]);
    }
    /* A few close pairs dominate the rms force, and a sample would miss them. */
    for (size_t i = 0; i < gauge->all.count; i++)
        force2 += fc_dot(gauge->forces[i], gauge->forces[i]);

    const double n = gauge->charges.count, typical = fc_force_scale(&gauge->charges);
    const bool vanishing = sqrt(exact2 / n) < VANISHING * typical;
    const double rms_force = sqrt((gauge->sampled ? force2 : exact2) / n);
    return (fc_reading){sqrt(error2 / n), vanishing ? FC_WEAK_FORCES * typical : rms_force,
                        vanishing};
}

fc_status fc_gauge_read(const fc_gauge *gauge, const fc_params *params, fc_reading *reading,
                        fc_error *err)
{
    fc_params unit = *params;
    fc_params_set(&unit, "prefactor", 1);
    fc_status status = evaluate(fc_p3m_cpu(), gauge->setup, &unit, &gauge->all, gauge->forces, err);
    if (!status)
        status = exact_part(gauge, params, err);
    if (!status)
        *reading = compare(gauge);
    return status;
}
