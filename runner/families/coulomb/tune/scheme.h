/* A scheme is a splitting, a window, an order and a way of differentiating. Its mesh, alpha and
 * cutoff are planned by theory, whose two errors are corrected by what has been measured. */
#pragma once

#include "runner/families/coulomb/tune/tuning.h"

typedef struct fc_scheme {
    fc_p3m_problem problem;
    size_t shapes; /* of the splitting and the window; below FC_SHAPES */
    double shortest_cutoff, longest_cutoff;
    size_t too_few_nodes; /* a mesh this small has been seen to fail at the cutoff */
    double cost, miss;    /* of its sketch, with the error over the goal */
    const fc_result *result;
} fc_scheme;

/* Starts a scheme with these settings, whatever they leave open, for the tuner's frame. If their
 * slab is auto, it settles the tuner's padding. */
fc_status fc_scheme_open(fc_tuner *tuner, fc_settings given, fc_scheme *scheme, fc_error *err);

/* Also keeps the scheme to what the tuner's code does at that order. */
void fc_scheme_set_order(const fc_tuner *tuner, int order, fc_scheme *scheme);

/* The error that the splitting and the mesh may have together: absolute, and before the prefactor.
 */
double fc_scheme_goal(const fc_tuner *tuner, const fc_scheme *scheme);

/* A cheap plan that meets the goal, found quickly; if there is none, the most accurate. */
fc_p3m_plan fc_scheme_sketch(const fc_tuner *tuner, const fc_scheme *scheme, double goal);

/* The same, but a cutoff that is settled gets the very coarsest mesh, at its best alpha. The goal
 * is then raised by the factor `leniency`, since a mesh that nearly meets it is worth measuring. */
fc_p3m_plan fc_scheme_plan(const fc_tuner *tuner, const fc_scheme *scheme, double goal,
                           double leniency);

/* What theory says of exactly these parameters, or of them at their best alpha if that is 0. */
fc_p3m_plan fc_scheme_assess(const fc_tuner *tuner, const fc_scheme *scheme,
                             fc_coulomb_params params);

/* The plan as a user would type it. The caller frees the settings. */
fc_settings fc_scheme_settings(const fc_tuner *tuner, const fc_p3m_plan *plan);

/* ---- Measuring ---- */

/* Holds a plan to the exact sum, and corrects theory's errors for the scheme's shapes by that. */
fc_status fc_scheme_measure(fc_tuner *tuner, const fc_scheme *scheme, const fc_p3m_plan *plan,
                            fc_settings method, fc_measured *measured, fc_error *err);

/* Times settings that have been measured, and adds their result, with the plan's cost. */
fc_status fc_scheme_record(fc_tuner *tuner, fc_scheme *scheme, const fc_p3m_plan *plan,
                           fc_settings method, fc_measured measured, fc_error *err);

/* The details by which the tuner ranks a plan for another code; NULL without a code. */
json_t *fc_rank_for_code(const fc_tuner *tuner, const fc_p3m_plan *plan);

/* Records the scheme's cheapest setting whose measured error is within the allowance or, failing
 * that, its most accurate. Its result stays NULL if there is no plan. */
fc_status fc_scheme_follow(fc_tuner *tuner, fc_scheme *scheme, fc_error *err);
