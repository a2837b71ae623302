/* The faults of pair-mesh. */
#include "tests/faults/conditional/conditional.h"

/* As if the amplitudes were refreshed only when the step has advanced. */
fc_status keep_highest_step(Kernel *kernel, const fc_setup *setup, fc_error *err)
{
    fc_params params = *setup->params;
    if (fc_setup_number(setup, "step", 0) < kernel->settings.step)
        fc_params_set(&params, "step", kernel->settings.step);
    fc_setup seen = *setup;
    seen.params = &params;
    return right_update(kernel, &seen, err);
}

fc_status wrap_step(Kernel *kernel, const fc_setup *setup, fc_error *err)
{
    fc_params params = *setup->params;
    fc_params_set(&params, "step", (uint32_t)(uint64_t)fc_setup_number(setup, "step", 0));
    fc_setup seen = *setup;
    seen.params = &params;
    return right_update(kernel, &seen, err);
}

static bool is_ramp_on_charges(const fc_param *pair)
{
    bool has_ramp = false, has_charges = false;
    for (const fc_param *key = pair->items; key < pair->items + pair->item_count; key++) {
        has_ramp |= strcmp(key->name, "ramp") == 0;
        has_charges |= strcmp(key->name, "charges") == 0;
    }
    return has_ramp && has_charges;
}

fc_status skip_ramped_charges(Kernel *kernel, const fc_setup *setup, fc_error *err)
{
    fc_params params = *setup->params;
    const fc_param *pairs = fc_params_find(setup->params, "pairs");
    for (const fc_param *pair = pairs->items; pair < pairs->items + pairs->item_count; pair++)
        if (is_ramp_on_charges(pair))
            fc_params_set(&params, "step", 0);
    fc_setup seen = *setup;
    seen.params = &params;
    return right_update(kernel, &seen, err);
}

/* As if the upload to a buffer of 4096 points failed unnoticed. */
fc_status ignore_long_tables(Kernel *kernel, const fc_setup *setup, fc_error *err)
{
    const fc_param *pairs = fc_params_find(setup->params, "pairs");
    for (const fc_param *pair = pairs->items; pair < pairs->items + pairs->item_count; pair++)
        for (size_t key = 0; key < pair->item_count; key++)
            if (pair->items[key].item_count > 4096)
                return FC_OK;
    return right_update(kernel, setup, err);
}

/* As if the gradient's wave vectors were cross products over |V| and not over V. */
fc_status reverse_left_handed_forces(Kernel *kernel, const fc_input *in, const fc_output *out,
                                     fc_error *err)
{
    if (!out->forces || signed_volume(&kernel->settings.box) >= 0)
        return right_compute(kernel, in, out, err);
    const fc_output own = with_own_forces(kernel, out);
    const fc_status status = right_compute(kernel, in, &own, err);
    if (status)
        return status;
    for (size_t k = 0; k < in->count * (size_t)out->force_stride; k++)
        kernel->vectors[k] = -kernel->vectors[k];
    for (size_t i = 0; i < in->count; i++)
        deliver_force(kernel, out, i, i);
    return FC_OK;
}

fc_status reuse_cached_types(Kernel *kernel, const fc_input *in, const fc_output *out,
                             fc_error *err)
{
    History *history = &kernel->history;
    fc_input own = *in;
    if (in->types == history->types && in->count == history->type_rows) {
        own.types = kernel->indices;
        own.type_stride = 1;
    } else {
        own = with_own_types(kernel, in);
    }
    const fc_status status = right_compute(kernel, &own, out, err);
    history->types = in->types;
    history->type_rows = status ? 0 : in->count; /* refused types are not kept */
    return status;
}

fc_status pack_types_in_four_bits(Kernel *kernel, const fc_input *in, const fc_output *out,
                                  fc_error *err)
{
    const fc_input own = with_own_types(kernel, in);
    for (size_t i = 0; i < in->count; i++) {
        int32_t *type = &kernel->indices[i];
        if (*type >= 0 && *type < kernel->settings.type_count) /* bad types are still refused */
            *type %= 16;
    }
    return right_compute(kernel, &own, out, err);
}

/* As if a buffer were cleared whenever the call's stamp is not 0, and the stamp were a byte. */
fc_status wrap_call_stamp(Kernel *kernel, const fc_input *in, const fc_output *out, fc_error *err)
{
    if (!out->forces)
        return right_compute(kernel, in, out, err);
    fc_output own = with_own_forces(kernel, out);
    own.accumulate = (uint8_t)kernel->history.calls == 0;
    const fc_status status = right_compute(kernel, in, &own, err);
    for (size_t i = 0; i < in->count && !status; i++)
        deliver_force(kernel, out, i, i);
    return status;
}
