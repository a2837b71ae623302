/* GSL's Gauss-Legendre rule, for integrals that are cut into panels.
 *
 * GSL's adaptive routines report through its global error handler, which a library must leave
 * alone. This rule is a constant table: it allocates nothing and cannot fail. */
#pragma once

#include <gsl/gsl_integration.h>

enum { FC_PANEL_NODES = 20 }; /* one of the sizes that GSL tabulates */

typedef struct fc_node {
    double at, weight;
} fc_node;

static inline void fc_panel_nodes(double begin, double end, fc_node nodes[FC_PANEL_NODES])
{
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(FC_PANEL_NODES);
    for (size_t i = 0; i < FC_PANEL_NODES; i++)
        gsl_integration_glfixed_point(begin, end, i, &nodes[i].at, &nodes[i].weight, rule);
    gsl_integration_glfixed_table_free(rule);
}
