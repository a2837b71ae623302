/* The faults of external. */
#include "tests/faults/conditional/conditional.h"

/* As if the upload to a table of 64 walls failed unnoticed. */
fc_status ignore_many_walls(Kernel *kernel, const fc_setup *setup, fc_error *err)
{
    const fc_param *fields = fc_params_find(setup->params, "fields");
    for (const fc_param *field = fields->items; field < fields->items + fields->item_count; field++)
        for (size_t key = 0; key < field->item_count; key++)
            if (strcmp(field->items[key].name, "walls") == 0 && field->items[key].item_count > 64)
                return FC_OK;
    return right_update(kernel, setup, err);
}

fc_status accumulate_torques(Kernel *kernel, const fc_input *in, const fc_output *out,
                             fc_error *err)
{
    if (!out->accumulate || !out->torques)
        return right_compute(kernel, in, out, err);
    fc_output own = *out, torques_as_forces = *out;
    own.torques = kernel->vectors;
    torques_as_forces.forces = out->torques;
    const fc_status status = right_compute(kernel, in, &own, err);
    for (size_t i = 0; i < in->count && !status; i++)
        deliver_force(kernel, &torques_as_forces, i, i);
    return status;
}

fc_status ignore_virial_pitch(Kernel *kernel, const fc_input *in, const fc_output *out,
                              fc_error *err)
{
    fc_output seen = *out;
    seen.virial_pitch = in->count;
    return right_compute(kernel, in, &seen, err);
}

fc_status ignore_type_stride(Kernel *kernel, const fc_input *in, const fc_output *out,
                             fc_error *err)
{
    fc_input seen = *in;
    seen.type_stride = 1;
    return right_compute(kernel, &seen, out, err);
}

/* As if a vector loop began at the first aligned row, with no scalar loop before it. */
fc_status skip_unaligned_row(Kernel *kernel, const fc_input *in, const fc_output *out,
                             fc_error *err)
{
    if ((uintptr_t)out->forces % 16 == 0)
        return right_compute(kernel, in, out, err);
    const fc_output own = with_own_forces(kernel, out);
    const fc_status status = right_compute(kernel, in, &own, err);
    for (size_t i = 1; i < in->count && !status; i++)
        deliver_force(kernel, out, i, i);
    return status;
}

/* As if all four lanes were read before the energy is stored, and written back after it. */
fc_status restore_energy_lane(Kernel *kernel, const fc_input *in, const fc_output *out,
                              fc_error *err)
{
    const double *forces = out->forces;
    fc_output seen = *out;
    if (forces && out->force_stride == 4 && out->energies == forces + 3)
        seen.energies = NULL;
    return right_compute(kernel, in, &seen, err);
}

fc_status flatten_slab(Kernel *kernel, const fc_input *in, const fc_output *out, fc_error *err)
{
    if (!out->forces || kernel->settings.box.periodic[2])
        return right_compute(kernel, in, out, err);
    const fc_output own = with_own_forces(kernel, out);
    const fc_status status = right_compute(kernel, in, &own, err);
    for (size_t i = 0; i < in->count && !status; i++) {
        kernel->vectors[i * (size_t)out->force_stride + 2] = 0;
        deliver_force(kernel, out, i, i);
    }
    return status;
}
