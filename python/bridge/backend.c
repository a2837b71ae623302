#include "python/bridge/backend.h"

#include "runner/cli/program.h"
#include "runner/families/families.h"
#include "runner/methods/own.h"
#include "runner/methods/plugin.h"

fc_status fc_bridge_offer_to(const char *name, const char *family, fc_bridge_offer *offer,
                             fc_error *err)
{
    const fc_registry registry = fc_registry_of(fc_families);
    const fc_method *twin = fc_method_find(&registry, name, "cpu");
    const fc_family *joined = NULL;
    if (!twin &&
        fc_own_family(&registry, &(fc_method){.name = name, .family = family}, &joined, err))
        return FC_ERR_INPUT;
    const fc_method *model = twin ? twin : joined->exact_sum->twin();
    *offer = (fc_bridge_offer){!twin, model->inputs, .outputs = model->outputs};
    size_t count = 0;
    for (const fc_param_spec *const *spec = twin ? twin->params : joined->physical; *spec; spec++)
        offer->params[count++] = *spec;
    if (!twin)
        offer->params[count] = fc_own_shared_param(joined, fc_any_accuracy.name);
    return FC_OK;
}

fc_status fc_bridge_check_plugin(const fc_plugin *plugin, fc_error *err)
{
    fc_registry registry = fc_registry_of(fc_families);
    const fc_status status = fc_plugin_add(&registry, plugin, err);
    fc_plugin_close(&registry);
    return status;
}

int fc_bridge_run_program(const fc_interpreter *interpreter, int argc, char **argv)
{
    return fc_program_run_in(interpreter, argc, argv);
}
