/* The window that assigns a particle to the nodes along one axis.
 *
 * A particle at u, counted in nodes, covers `order` nodes from floor(u - order / 2 + 1), and its
 * offset is the fraction that this floor drops. Frequencies are in cycles per node. */
#pragma once

typedef struct fc_window {
    /* The weight of each node, and its derivative by u, for an order up to FC_MAX_ORDER. */
    void (*weights)(int order, double offset, double *weight, double *slope);
    /* U, the Fourier transform. */
    double (*transform)(int order, double frequency);
    /* The sum of U^2 over the frequency and all its aliases. */
    double (*alias_power)(int order, double frequency);
} fc_window;

extern const fc_window fc_bspline;
