#include "runner/methods/registry.h"

#include "core/names.h"

const char *const fc_backend_names[] = {"cpu", "gpu", NULL};

void fc_registry_add(fc_registry *registry, const fc_method *method)
{
    const fc_method **end = registry->methods;
    while (*end)
        end++;
    *end = method;
}

int fc_registry_add_algorithm(fc_registry *registry, const fc_algorithm *algorithm)
{
    const int count = fc_names_count(registry->names);
    if (count == FC_MOST_ALGORITHMS)
        return -1;
    registry->algorithms[count] = algorithm;
    registry->names[count] = fc_algorithm_twin(algorithm)->name;
    return count;
}

fc_registry fc_registry_of(const fc_family *const *families)
{
    fc_registry registry = {.families = families};
    for (; *families; families++)
        for (const fc_algorithm *const *a = (*families)->algorithms;
             *a && fc_registry_add_algorithm(&registry, *a) >= 0; a++) {
            fc_registry_add(&registry, (*a)->twin());
            fc_registry_add(&registry, (*a)->gpu ? (*a)->gpu() : NULL);
        }
    return registry;
}

const fc_algorithm *fc_algorithm_find(const fc_registry *registry, const char *name)
{
    const int index = fc_names_find(registry->names, name);
    return index < 0 ? NULL : registry->algorithms[index];
}

const fc_method *fc_method_find(const fc_registry *registry, const char *name, const char *backend)
{
    const fc_method *const *method = registry->methods;
    while (*method &&
           (strcmp((*method)->name, name) != 0 || strcmp((*method)->backend, backend) != 0))
        method++;
    return *method;
}
