/* `info`: the build and the hardware. */
#include "runner/cli/commands.h"

static void print_machine(const json_t *machine)
{
    const json_t *gpu = json_object_get(machine, "gpu");
    const char *architectures = fc_get_text(machine, "cuda_architectures");
    printf("fieldcheck  %s, commit %s\n", fc_get_text(machine, "version"),
           fc_get_text(machine, "commit"));
    printf("compiler    %s, %s\n", fc_get_text(machine, "compiler"), fc_get_text(machine, "flags"));
    printf("CUDA        %s%s\n", *architectures ? "built for " : "not built in", architectures);
    printf("system      %s, %.1f GB\n", fc_get_text(machine, "system"),
           fc_get_number(machine, "memory_bytes") / 1e9);
    printf("CPU         %s, %.0f cores\n", fc_get_text(machine, "cpu"),
           fc_get_number(machine, "cores"));
    if (json_is_null(gpu)) {
        printf("GPU         %s\n", fc_get_text(machine, "no_gpu"));
        return;
    }
    printf("GPU         %s, sm_%.0f, %.0f multiprocessors, %.1f GB, %.0f KB of shared memory a "
           "block\n",
           fc_get_text(gpu, "name"), fc_get_number(gpu, "compute_capability"),
           fc_get_number(gpu, "multiprocessors"), fc_get_number(gpu, "memory_bytes") / 1e9,
           fc_get_number(gpu, "shared_bytes") / 1024);
}

fc_status fc_command_info(fc_invocation *call, fc_error *err)
{
    if (call->options.path_count > 0)
        return fc_fail(err, FC_ERR_INPUT, "info takes no argument, but got '%.80s'",
                       call->options.paths[0]);
    if (call->options.lammps_include) {
        printf("%s/examples/fieldcheck.lmp\n", call->root);
        return FC_OK;
    }
    fc_machine machine;
    const fc_status status = fc_describe_machine(
        &call->worker, call->worker.device,
        call->options.require_gpu ? FC_GPU_REQUIRED : FC_GPU_IF_ANY, &machine, err);
    if (call->ranks)
        fc_set_count(machine.facts, "ranks", (size_t)call->ranks->size);
    if (!status && call->options.json)
        fc_print_json(machine.facts, JSON_INDENT(1));
    else if (!status)
        print_machine(machine.facts);
    json_decref(machine.facts);
    return status;
}
