#include "reference/p3m/gauge.h"

#include <stdlib.h>

#include "core/params.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/particles.h"

/* Up to this many charges are all measured; of more, a sample. */
enum { MOST_UNSAMPLED = 5000 };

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
    fc_input in = gauge->all;
    in.targets = gauge->sample.particles;
    in.target_count = gauge->sample.count;
    const fc_status status = fc_method_choose(fc_ewald_cpu(), &setup, &in, &params, err);
    return status ? status : evaluate(fc_ewald_cpu(), setup, &params, &in, forces, err);
}

/* Only charges have an error, and it is in proportion to the charge. */
static fc_status sample_charges(fc_gauge *gauge, fc_error *err)
{
    const size_t charged = (size_t)gauge->charges.charged;
    int32_t *particles = calloc(charged, sizeof *particles);
    double *sizes = calloc(charged, sizeof *sizes);
    fc_status status = FC_OK;
    if (!particles || !sizes) {
        status = fc_fail(err, FC_ERR_MEMORY, "no memory to sample %zu charges", charged);
        goto done;
    }
    for (size_t i = 0, c = 0; i < gauge->all.count; i++)
        if (fc_charge(&gauge->all, i) != 0) {
            particles[c] = (int32_t)i;
            sizes[c++] = fabs(fc_charge(&gauge->all, i));
        }
    fc_sample *sample = &gauge->sample;
    status = fc_sample_draw(&(fc_population){.count = charged, .sizes = sizes},
                            charged > MOST_UNSAMPLED ? FC_SAMPLE_SIZE : charged, sample, err);
    sample->population = gauge->all.count;
    for (size_t row = 0; row < sample->count; row++)
        sample->particles[row] = particles[sample->particles[row]];
done:
    free(particles);
    free(sizes);
    return status;
}

fc_status fc_gauge_open(fc_gauge *gauge, const fc_setup *setup, const fc_input *in,
                        const fc_charge_summary *charges, fc_error *err)
{
    const double accuracy = fc_params_number(setup->params, "accuracy", 0);
    *gauge = (fc_gauge){.setup = *setup,
                        .all = *in,
                        .charges = *charges,
                        .accuracy = fmax(EXACT_ENOUGH * accuracy, fc_param_accuracy.min)};
    gauge->setup.capacity = in->count;
    gauge->all.on_stage = NULL;
    const fc_status status = sample_charges(gauge, err);
    if (status)
        return status;
    const size_t count = gauge->sample.count;
    gauge->total = calloc(count, sizeof *gauge->total);
    gauge->part = calloc(count, sizeof *gauge->part);
    gauge->forces = calloc(in->count, sizeof *gauge->forces);
    if (!gauge->total || !gauge->part || !gauge->forces)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the forces of %zu particles", in->count);
    const bool only_real = fc_params_choice(setup->params, &fc_param_part) == FC_PART_REAL;
    return only_real ? FC_OK : exact_forces(gauge, 0, gauge->total, err);
}

void fc_gauge_close(fc_gauge *gauge)
{
    fc_sample_free(&gauge->sample);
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
    for (size_t t = 0; part != FC_PART_REAL && t < gauge->sample.count; t++)
        fc_add_scaled(gauge->total[t], part == FC_PART_RECIPROCAL ? -1 : 0, gauge->part[t],
                      gauge->part[t]);
    return status;
}

/* A few close pairs dominate the rms force and a sample would miss them, so P3M's own forces serve
 * as the screen for it. They may not decide whether the forces vanish. */
static fc_reading compare(const fc_gauge *gauge)
{
    const fc_sample *sample = &gauge->sample;
    const double *forces = *gauge->forces, *exact = *gauge->part;
    const double typical = fc_force_scale(&gauge->charges);
    const bool vanishing = fc_sample_rms(sample, NULL, NULL, exact, 3).rms < VANISHING * typical;
    return (fc_reading){.error = fc_sample_rms(sample, forces, NULL, exact, 3).rms,
                        .scale = vanishing ? FC_WEAK_FORCES * typical
                                           : fc_sample_rms(sample, NULL, forces, exact, 3).rms,
                        .vanishing = vanishing};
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
