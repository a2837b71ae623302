/* What a search for P3M's settings knows, beyond the tuner. */
#pragma once

#include "reference/p3m/plan.h"
#include "runner/families/coulomb/coulomb.h"
#include "runner/tune/trials.h"

/* Two splittings and two windows make four shapes. The first has what is given, or the defaults. */
enum { FC_SHAPES = 4 };

typedef struct fc_bond_guess {
    double share;        /* of the rms force that is left without the bonded pairs; at most 1 */
    double longest_pair; /* the longest of the bonded pairs */
} fc_bond_guess;

typedef struct fc_p3m_tuning {
    const fc_units *units;      /* may be NULL */
    const struct fc_code *code; /* may be NULL */
    const fc_run_settings *run; /* the frame's */
    bool needs_precision;       /* the run's arithmetic is too coarse for the accuracy */
    double slab_error;          /* what the padding alone leaves, if there is any */
    bool guesses_bonds;         /* the file may lack its bonds */
    double sum_repulsion2;      /* of R^2, with R R / r^12 beside the dispersion; 0 if unknown */
    fc_bond_guess bonds;        /* of the given frame; its share is 0 if none were found */
    double least_cost;          /* by theory, of the settings that have passed; 0 until one has */
    /* The latest measured errors over those of random charges; zeroed until there are any. */
    fc_error_parts factors[FC_SHAPES];
} fc_p3m_tuning;

static inline fc_p3m_tuning *fc_p3m_tuning_of(const fc_tuner *tuner)
{
    return tuner->own;
}

/* Whether the frame's run is one of the code that the settings are for. */
static inline bool fc_tunes_own_run(const fc_tuner *tuner)
{
    return tuner->code && strcmp(fc_p3m_tuning_of(tuner)->run->code, tuner->code) == 0;
}

/* The same, and that run has a mesh. */
static inline bool fc_tunes_own_mesh(const fc_tuner *tuner)
{
    return fc_tunes_own_run(tuner) && fc_run_has_mesh(fc_p3m_tuning_of(tuner)->run);
}

static inline bool fc_has_auto_slab(fc_settings method)
{
    return fc_is_padded(method) && fc_setting(method, &fc_param_slab) == 0;
}

/* Makes the first measurement, and sets the tuner's accuracy and allowance. The frames' scale stays
 * 0 if no setting fits what is fixed. */
fc_status fc_settle_target(fc_tuner *tuner, fc_error *err);

/* Measures and times the settings that theory ranks best. Needs a settled target. */
fc_status fc_search_p3m(fc_tuner *tuner, fc_error *err);

/* The first measurement is that of the run's own settings or, without them, of a modest mesh. */
bool fc_has_baseline(const fc_tuner *tuner);
fc_status fc_measure_baseline(fc_tuner *tuner, fc_error *err);
fc_status fc_measure_pilot(fc_tuner *tuner, fc_error *err);

/* Lets the run's settings compete, which use that share of the accuracy, unless they differ in
 * something that is fixed. */
fc_status fc_enter_baseline(fc_tuner *tuner, double used, fc_error *err);

/* Splits the error of `forces`, which come from `method`, into that of the pairs beyond the cutoff
 * and the rest. Each part is given as a share of the whole. Not for a band-limited splitting. */
fc_status fc_split_error(const fc_reference *reference, fc_settings method, const fc_values *forces,
                         fc_error_parts *shares, fc_error *err);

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
