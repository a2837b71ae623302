#include "reference/p3m/measure.h"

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

static void take_params(fc_params *to, const fc_params *from, const char *const *names)
{
    for (; *names; names++) {
        const fc_param *param = fc_params_find(from, *names);
        if (param)
            fc_params_put(to, *param);
    }
}

/* The total or, with `split`, the real part of that splitting. A Gaussian's has no cutoff. */
static fc_status exact_forces(const fc_p3m_reference *reference, const fc_params *split,
                              double (*forces)[3], fc_error *err)
{
    fc_params params = {.size = sizeof params};
    fc_params_set(&params, "accuracy", reference->accuracy);
    take_params(&params, reference->setup.params, FC_WORDS("slab", "power"));
    if (split) {
        fc_params_set_text(&params, "part", "real");
        take_params(&params, split,
                    fc_params_find(split, "alpha") ? FC_WORDS("alpha")
                                                   : FC_WORDS("splitting", "bandwidth", "cutoff"));
    }
    fc_setup setup = reference->setup;
    setup.params = &params;
    fc_input in = reference->all;
    in.targets = reference->sample.particles;
    in.target_count = reference->sample.count;
    const fc_status status = fc_method_choose(fc_ewald_cpu(), &setup, &in, &params, err);
    return status ? status : evaluate(fc_ewald_cpu(), setup, &params, &in, forces, err);
}

/* Only charges have an error, and it is in proportion to the charge. */
static fc_status sample_charges(fc_p3m_reference *reference, fc_error *err)
{
    const size_t charged = (size_t)reference->charges.charged;
    fc_auto_free int32_t *particles = fc_scratch(charged, sizeof *particles);
    fc_auto_free double *sizes = fc_scratch(charged, sizeof *sizes);
    if (!particles || !sizes)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to sample %zu charges", charged);
    for (size_t i = 0, c = 0; i < reference->all.count; i++)
        if (fc_charge(&reference->all, i) != 0) {
            particles[c] = (int32_t)i;
            sizes[c++] = fabs(fc_charge(&reference->all, i));
        }
    fc_sample *sample = &reference->sample;
    const fc_status status =
        fc_sample_draw(&(fc_population){.count = charged, .sizes = sizes},
                       charged > MOST_UNSAMPLED ? FC_SAMPLE_SIZE : charged, sample, err);
    sample->population = reference->all.count;
    for (size_t row = 0; row < sample->count; row++)
        sample->particles[row] = particles[sample->particles[row]];
    return status;
}

fc_status fc_p3m_reference_open(fc_p3m_reference *reference, const fc_setup *setup,
                                const fc_input *in, const fc_charge_summary *charges, fc_error *err)
{
    const double accuracy = fc_params_number(setup->params, "accuracy", 0);
    *reference =
        (fc_p3m_reference){.setup = *setup,
                           .all = *in,
                           .charges = *charges,
                           .accuracy = fmax(EXACT_ENOUGH * accuracy, fc_param_accuracy.min)};
    reference->setup.capacity = in->count;
    reference->all.on_stage = NULL;
    const fc_status status = sample_charges(reference, err);
    if (status)
        return status;
    const size_t count = reference->sample.count;
    reference->total = calloc(count, sizeof *reference->total);
    reference->part = calloc(count, sizeof *reference->part);
    reference->forces = calloc(in->count, sizeof *reference->forces);
    if (!reference->total || !reference->part || !reference->forces)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the forces of %zu particles", in->count);
    const bool only_real = fc_params_choice(setup->params, &fc_param_part) == FC_PART_REAL;
    return only_real ? FC_OK : exact_forces(reference, NULL, reference->total, err);
}

void fc_p3m_reference_close(fc_p3m_reference *reference)
{
    fc_sample_free(&reference->sample);
    free(reference->total);
    free(reference->part);
    free(reference->forces);
}

/* The reciprocal part is the total less the real part: at P3M's alpha it would need as many waves
 * as the mesh has nodes. */
static fc_status exact_part(const fc_p3m_reference *reference, const fc_params *params,
                            fc_error *err)
{
    const fc_part part = (fc_part)fc_params_choice(params, &fc_param_part);
    fc_status status = FC_OK;
    if (part != FC_PART_TOTAL)
        status = exact_forces(reference, params, reference->part, err);
    for (size_t t = 0; part != FC_PART_REAL && t < reference->sample.count; t++)
        fc_add_scaled(reference->total[t], part == FC_PART_RECIPROCAL ? -1 : 0, reference->part[t],
                      reference->part[t]);
    return status;
}

/* A few close pairs dominate the rms force and a sample would miss them, so P3M's own forces serve
 * as the screen for it. Whether the forces vanish is judged from the exact ones alone. */
static fc_p3m_measurement compare(const fc_p3m_reference *reference)
{
    const fc_sample *sample = &reference->sample;
    const double *forces = *reference->forces, *exact = *reference->part;
    const double typical = fc_force_scale(&reference->charges);
    const bool vanishing = fc_sample_rms(sample, NULL, NULL, exact, 3).rms < VANISHING * typical;
    return (fc_p3m_measurement){.error = fc_sample_rms(sample, forces, NULL, exact, 3).rms,
                                .scale = vanishing
                                             ? FC_WEAK_FORCES * typical
                                             : fc_sample_rms(sample, NULL, forces, exact, 3).rms,
                                .vanishing = vanishing};
}

fc_status fc_p3m_measure(const fc_p3m_reference *reference, const fc_params *params,
                         fc_p3m_measurement *measured, fc_error *err)
{
    fc_params unit = *params;
    fc_params_set(&unit, "prefactor", 1);
    fc_status status =
        evaluate(fc_p3m_cpu(), reference->setup, &unit, &reference->all, reference->forces, err);
    if (!status)
        status = exact_part(reference, params, err);
    if (!status)
        *measured = compare(reference);
    return status;
}
