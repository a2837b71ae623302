/* The methods that can be asked for by name: those of some families, and of one plugin. */
#pragma once

#include "runner/methods/family.h"

enum { FC_MOST_ALGORITHMS = 32 };

/* With a plugin, end with fc_plugin_close. */
typedef struct fc_registry {
    const fc_family *const *families;
    /* These lists end with NULL. The first two are in the same order. */
    const fc_algorithm *algorithms[FC_MOST_ALGORITHMS + 1];
    const char *names[FC_MOST_ALGORITHMS + 1];
    const fc_method *methods[3 * FC_MOST_ALGORITHMS + 1]; /* each twin before its other back ends */

    const char *plugin_name;           /* the name of its back end; NULL without a plugin */
    struct fc_adopted_method *adopted; /* its descriptors, in the order of `algorithms` */
} fc_registry;

/* The back ends of the built-in methods. Ends with NULL. */
extern const char *const fc_backend_names[];

/* `families` ends with NULL. */
fc_registry fc_registry_of(const fc_family *const *families);

/* These give NULL if there is none. */
const fc_algorithm *fc_algorithm_find(const fc_registry *registry, const char *name);
const fc_method *fc_method_find(const fc_registry *registry, const char *name, const char *backend);

/* Appends an algorithm, without its methods. Returns its index, or -1 if there is no room. */
int fc_registry_add_algorithm(fc_registry *registry, const fc_algorithm *algorithm);

/* Appends a method, whose algorithm must be there. */
void fc_registry_add(fc_registry *registry, const fc_method *method);
