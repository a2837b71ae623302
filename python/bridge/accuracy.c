#include "python/bridge/accuracy.h"

#include <math.h>

#include "core/box.h"
#include "core/params.h"
#include "reference/p3m/measure.h"
#include "reference/pairs/mesh_error.h"

static fc_status measure_p3m(const fc_setup *setup, const fc_input *in,
                             const fc_charge_summary *charges, double *error, fc_error *err)
{
    /* The reference chooses its own padding, so that it gives the true slab's forces. */
    fc_params params = *setup->params;
    fc_setup exact = *setup;
    exact.params = &params;
    if (fc_params_find(&params, "slab"))
        fc_params_set_text(&params, "slab", "auto");
    fc_p3m_reference reference;
    fc_p3m_measurement measured;
    fc_status status = fc_p3m_reference_open(&reference, &exact, in, charges, err);
    if (!status)
        status = fc_p3m_measure(&reference, setup->params, &measured, err);
    if (!status)
        *error = measured.error / measured.scale;
    fc_p3m_reference_close(&reference);
    return status;
}

static fc_status bound_ewald(const fc_setup *setup, const fc_input *in,
                             const fc_charge_summary *charges, double *error, fc_error *err)
{
    fc_params params = *setup->params;
    fc_setup unit = *setup;
    unit.params = &params;
    fc_params_set(&params, "prefactor", 1);
    fc_estimate estimate = {.size = sizeof estimate};
    const fc_status status = fc_method_estimate(fc_ewald_cpu(), &unit, in, &estimate, err);
    *error = estimate.force_error / fc_force_scale(charges);
    return status;
}

/* That of the worst term. */
static fc_status expect_pair_mesh(const fc_setup *setup, double *error, fc_error *err)
{
    fc_pair_params params;
    fc_status status = fc_pair_params_read(setup, &params, err);
    if (status)
        return status;
    fc_kernel *kernels = NULL;
    status = fc_kernels_create(&params, &kernels, err);
    for (int t = 0; !status && t < params.term_count; t++) {
        fc_kernel unit = kernels[t];
        unit.amplitude = 1;
        const fc_pair_error term = fc_pair_mesh_error(&params, &unit, 1);
        if (term.force2 > 0)
            *error = fmax(*error, sqrt(term.force_variance / term.force2));
    }
    fc_kernels_destroy(kernels, params.term_count);
    fc_pair_params_free(&params);
    return status;
}

fc_status fc_bridge_relative_error(const fc_method *twin, const fc_setup *setup, const fc_input *in,
                                   double *error, fc_error *err)
{
    *error = 0;
    /* A solver would complete these, as the functions below expect. */
    fc_params params;
    fc_setup complete = *setup;
    complete.params = &params;
    fc_box_give_height(&complete.box);
    fc_status status = fc_params_complete(twin, setup->params, &params, err);
    if (status)
        return status;
    if (twin == fc_pair_mesh_cpu())
        return expect_pair_mesh(&complete, error, err);

    fc_input packed = *in;
    packed.position_stride = 3;
    packed.charge_stride = 1;
    fc_charge_summary charges;
    status = fc_charges_summarise(&complete, &packed, &charges, err);
    if (status || charges.sum_q2 == 0)
        return status;
    return (twin == fc_p3m_cpu() ? measure_p3m : bound_ewald)(&complete, &packed, &charges, error,
                                                              err);
}
