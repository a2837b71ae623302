#include "python/bridge/backend.h"

#include "core/names.h"
#include "runner/cli/program.h"
#include "runner/families/families.h"
#include "runner/methods/plugin.h"

fc_status fc_bridge_model_of(const char *name, const char *family, const fc_method **model,
                             fc_error *err)
{
    (void)family;
    const fc_registry registry = fc_registry_of(fc_families);
    *model = fc_method_find(&registry, name, "cpu");
    return *model ? FC_OK : fc_names_reject(registry.names, "method", name, err);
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
