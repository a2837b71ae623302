/* The cheapest P3M parameters that theory expects to reach a force error. */
#pragma once

#include "reference/coulomb/charges.h"

/* What the work of one evaluation costs. Only the ratios matter. */
typedef struct fc_p3m_costs {
    double neighbour, image; /* of a charge within the cutoff, and of the cell that is searched */
    double window_node[2];   /* by fc_diff, for spreading and gathering together */
    double transform;        /* for each node and each factor of 2 in their number */
} fc_p3m_costs;

/* The two parts of a force error: the pairs or waves that the splitting drops, and the mesh's. */
typedef struct fc_error_parts {
    double splitting, mesh;
} fc_error_parts;

typedef struct fc_p3m_problem {
    fc_coulomb_params given; /* a value of 0 is to be chosen, if the parts asked for need it */
    fc_charge_summary charges;
    double crowding;   /* neighbours of a charge, over those in an even system */
    double most_nodes; /* in a free mesh */
    int least_side;    /* of a free mesh; may be 0 */
    bool even_sides;
    int largest_prime;  /* in such a side; 0 for 5 */
    fc_p3m_costs costs; /* zeroed for those of our own methods */
    /* This system's errors over those of random charges, if they were measured; else zeroed. */
    fc_error_parts factors;
} fc_p3m_problem;

typedef struct fc_p3m_plan {
    fc_coulomb_params params;
    double error; /* rms force error of the parts asked for */
    fc_error_parts parts;
    double cost;
    bool holds_band; /* false if what is given leaves the mesh too coarse for it */
    double goal;     /* the one asked for, or what a given splitting lets the estimate reach */
} fc_p3m_plan;

/* If `goal` is out of reach, the most accurate plan. */
fc_p3m_plan fc_p3m_plan_for(const fc_p3m_problem *problem, double goal);

/* The first side from `least` on that a free mesh may have. */
int fc_p3m_allowed_side(const fc_p3m_problem *problem, double least);

/* Fills in the mesh, order, cutoff, alpha and bandwidths that a case leaves out. */
fc_status fc_p3m_choose(const fc_setup *setup, const fc_input *in, fc_params *chosen,
                        fc_error *err);
