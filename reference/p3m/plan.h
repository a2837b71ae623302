/* The cheapest P3M parameters that theory expects to reach a force error. */
#pragma once

#include "reference/coulomb/charges.h"

typedef struct fc_p3m_problem {
    fc_coulomb_params given; /* a value of 0 is to be chosen, if the parts asked for need it */
    fc_charge_summary charges;
    double crowding;   /* neighbours of a charge, over those in an even system */
    double most_nodes; /* in a free mesh */
    int least_side;    /* of a free mesh; may be 0 */
    bool even_sides;
} fc_p3m_problem;

typedef struct fc_p3m_plan {
    fc_coulomb_params params;
    double error; /* rms force error of the parts asked for, in a random system */
    double cost;
    bool holds_band; /* false if what is given leaves the mesh too coarse for it */
    double goal;     /* the one asked for, or what a given splitting lets the estimate reach */
} fc_p3m_plan;

/* If `goal` is out of reach, the most accurate plan. */
fc_p3m_plan fc_p3m_plan_for(const fc_p3m_problem *problem, double goal);

/* Fills in the mesh, order, cutoff, alpha and bandwidths that a case leaves out. */
fc_status fc_p3m_choose(const fc_setup *setup, const fc_input *in, fc_params *chosen,
                        fc_error *err);
