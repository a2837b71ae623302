/* What a search for P3M's settings knows, beyond the tuner. */
#pragma once

#include "runner/families/coulomb/coulomb.h"
#include "runner/tune/trials.h"

typedef struct fc_bond_guess {
    double share;        /* of the rms force that is left without the bonded pairs; at most 1 */
    double longest_pair; /* the longest of the bonded pairs */
} fc_bond_guess;

typedef struct fc_p3m_tuning {
    const fc_units *units;      /* may be NULL */
    const struct fc_code *code; /* may be NULL */
    double slab_error;          /* what the padding alone leaves, if there is any */
    bool guesses_bonds;         /* the file may lack its bonds */
    double sum_repulsion2;      /* of R^2, with R R / r^12 beside the dispersion; 0 if unknown */
    fc_bond_guess bonds;        /* of the given frame; its share is 0 if none were found */
} fc_p3m_tuning;

static inline fc_p3m_tuning *fc_p3m_tuning_of(const fc_tuner *tuner)
{
    return tuner->own;
}

/* Times and measures the settings that theory ranks best. */
fc_status fc_search_p3m(fc_tuner *tuner, fc_error *err);

/* Pads `params` by the least factor whose pull is a small share of the error `allowed`, which is
 * absolute and before the prefactor, and holds that factor fixed. */
fc_status fc_tune_padding(fc_tuner *tuner, const fc_setup *setup, double allowed,
                          fc_coulomb_params *params, fc_error *err);

/* Sets `slab_error`, for the factor that is fixed. Needs an earlier measurement. */
fc_status fc_tuner_measure_padding(fc_tuner *tuner, fc_error *err);

/* As fc_tunable.examine_frame: leaves the pairs that look bonded out of the frame's scale. */
fc_status fc_discount_bonds(fc_tuner *tuner, int index, const double (*forces)[3], fc_error *err);

/* The distance of the system's longest excluded pair; 0 if it has none. */
double fc_longest_excluded_pair(const fc_system *system, const fc_structure *structure);
