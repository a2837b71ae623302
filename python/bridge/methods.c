#include "python/bridge/methods.h"

#include "core/names.h"
#include "core/params.h"
#include "runner/base/units.h"
#include "runner/families/families.h"
#include "runner/methods/registry.h"

fc_status fc_bridge_find_method(const char *name, const fc_method **twin, const fc_method **gpu,
                                fc_error *err)
{
    const fc_registry registry = fc_registry_of(fc_families);
    *twin = fc_method_find(&registry, name, "cpu");
    *gpu = fc_method_find(&registry, name, "gpu");
    return *twin ? FC_OK : fc_names_reject(registry.names, "method", name, err);
}

fc_status fc_bridge_complete_params(const fc_method *method, const fc_params *given,
                                    fc_params *complete, fc_error *err)
{
    return fc_params_complete(method, given, complete, err);
}

fc_status fc_bridge_coulomb_constant(const char *units, double *constant, fc_error *err)
{
    const fc_units *found = fc_units_named(units);
    if (!found)
        return fc_names_reject(fc_unit_names, "units", units, err);
    *constant = found->coulomb;
    return FC_OK;
}

const char *fc_bridge_version(void)
{
    return FC_VERSION;
}
