/* The plugin's entry: all six methods without a fault, or the one method that has the fault. */
#include <stdlib.h>

#include "tests/faults/conditional/conditional.h"

static const Fault no_fault;
static const Fault *planted = &no_fault;

/* `create` is not told its method, so each has its own. */

static fc_status create_p3m(const fc_setup *setup, void **state, fc_error *err)
{
    return create_kernel(fc_p3m_cpu(), planted, setup, state, err);
}

static fc_status create_ewald(const fc_setup *setup, void **state, fc_error *err)
{
    return create_kernel(fc_ewald_cpu(), planted, setup, state, err);
}

static fc_status create_scf(const fc_setup *setup, void **state, fc_error *err)
{
    return create_kernel(fc_scf_cpu(), planted, setup, state, err);
}

static fc_status create_nbody(const fc_setup *setup, void **state, fc_error *err)
{
    return create_kernel(fc_nbody_cpu(), planted, setup, state, err);
}

static fc_status create_pair_mesh(const fc_setup *setup, void **state, fc_error *err)
{
    return create_kernel(fc_pair_mesh_cpu(), planted, setup, state, err);
}

static fc_status create_external(const fc_setup *setup, void **state, fc_error *err)
{
    return create_kernel(fc_external_cpu(), planted, setup, state, err);
}

typedef struct Offer {
    const fc_method *(*cpu_method)(void);
    fc_status (*create)(const fc_setup *setup, void **state, fc_error *err);
    fc_method wrapped; /* filled in when the plugin is loaded */
} Offer;

static Offer offers[] = {
    {.cpu_method = fc_p3m_cpu, .create = create_p3m},
    {.cpu_method = fc_ewald_cpu, .create = create_ewald},
    {.cpu_method = fc_scf_cpu, .create = create_scf},
    {.cpu_method = fc_nbody_cpu, .create = create_nbody},
    {.cpu_method = fc_pair_mesh_cpu, .create = create_pair_mesh},
    {.cpu_method = fc_external_cpu, .create = create_external},
};

enum { METHOD_COUNT = sizeof offers / sizeof *offers };

const fc_plugin *fieldcheck_plugin(void)
{
    static const fc_method *offered[METHOD_COUNT + 1];
    static const fc_plugin plugin = {.size = sizeof plugin,
                                     .interface_version = FC_PLUGIN_INTERFACE,
                                     .name = "conditional",
                                     .methods = offered};

    const Fault *fault = find_fault(getenv("PLANTED_FAULT"));
    planted = fault ? fault : &no_fault;

    int count = 0;
    for (int m = 0; m < METHOD_COUNT; m++) {
        Offer *offer = &offers[m];
        const fc_method *method = offer->cpu_method();
        if (fault && strcmp(fault->method, method->name) != 0)
            continue;
        offer->wrapped = wrap_method(method);
        offer->wrapped.create = offer->create;
        offered[count++] = &offer->wrapped;
    }
    offered[count] = NULL;
    return &plugin;
}
