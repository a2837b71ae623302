#include "runner/exec/placement.h"

#include "gpu/device.h"

fc_status fc_place_sums(const fc_placement *placement, bool wants_gpu, const fc_observer *observer,
                        fc_machine *machine, fc_exact_options *exact, fc_error *err)
{
    const bool cpu_only = placement->backend && strcmp(placement->backend, "cpu") == 0;
    const fc_gpu_need need = wants_gpu && !cpu_only ? FC_GPU_IF_ANY : FC_NO_GPU;
    const fc_status status = fc_describe_machine(
        NULL, placement->device, placement->requires_gpu ? FC_GPU_REQUIRED : need, machine, err);
    /* Whoever has a GPU expects its speed. */
    if (!status && need == FC_GPU_IF_ANY && machine->no_gpu && fc_device_count() > 0)
        fc_tell(observer, FC_NEWS_WARNING, "using the CPU: %s", machine->no_gpu);
    *exact = (fc_exact_options){.on_gpu = !cpu_only && !machine->no_gpu,
                                .all = placement->all,
                                .device = placement->device};
    return status;
}

fc_status fc_check_precision(fc_precision precision, const char *backend,
                             const fc_exact_options *exact, fc_error *err)
{
    if (precision == FC_DOUBLE || exact->on_gpu)
        return FC_OK;
    /* Asking for the CPU is a mistake, and having no GPU is the machine's limit. */
    return fc_fail(err, backend ? FC_ERR_INPUT : FC_ERR_NO_DEVICE, "single precision needs a GPU");
}
