/* A job's problem with one thing changed, and the changes that there are. */
#pragma once

#include "runner/base/dice.h"
#include "runner/judge/trial.h"

typedef struct fc_variant {
    /* The variant owns these copies. */
    fc_system system;
    fc_settings method;
    /* At most one of these is set, and then outputs have target_count rows. */
    double (*points)[3];
    int32_t *targets;
    size_t target_count;

    /* For a change to read. */
    const fc_method *backend;
    unsigned inputs; /* the fc_input_bits that matter, with this back end and these parameters */
    bool is_float;   /* the back end works in float, which has fewer digits and decades */
    double length;   /* about the size of the system */
    fc_dice dice;

    /* For a change to set. */
    char name[96];
    double lost_digits; /* how many times the usual rounding a right kernel may suffer */
    bool retunes;       /* it sets a parameter that trades error for time */
    bool rescales;      /* the job's own scales say nothing of this one's */
} fc_variant;

/* A copy of the trial's problem. End with fc_variant_free, also after a failure. */
fc_status fc_variant_of(const fc_trial *trial, fc_dice dice, fc_variant *variant, fc_error *err);
void fc_variant_free(fc_variant *variant);

/* The variant's particles and parameters, as the oracle takes them. */
fc_question fc_variant_question(const fc_trial *trial, const fc_variant *variant);

/* Loads its particles, and its points or targets. */
fc_status fc_variant_load(const fc_variant *variant, fc_driver *driver, fc_error *err);

/* The charges or the masses, whichever the back end reads; NULL for neither. */
double *fc_variant_weights(const fc_variant *variant);

/* ---- Changes ---- */

typedef struct fc_change {
    const char *name; /* completes "the same job with ..." */
    /* False if it has no meaning for this problem. One that the twin refuses is dropped too. */
    bool (*apply)(fc_variant *variant, double amount);
    double amount;
} fc_change;

/* Each list ends with a change that has no name. */
extern const fc_change fc_cell_changes[], fc_position_changes[], fc_species_changes[],
    fc_exclusion_changes[], fc_param_changes[], fc_list_changes[], fc_target_changes[];

/* ---- Changes that histories and families use too ---- */

/* Stretches the cell and the positions along one of x, y and z. */
bool fc_stretch_one_axis(fc_variant *variant, double factor);

/* Shears them, by any one of the six components off the diagonal. */
bool fc_tilt(fc_variant *variant, double slope);

/* Moves each particle by up to this share of the mean spacing. */
bool fc_move_all(fc_variant *variant, double share);

/* Moves one, but neither the first nor the last, which a solver might watch to detect a move. */
bool fc_move_middle(fc_variant *variant, double share);

/* Takes each particle to another periodic image, up to so many cells away. */
bool fc_unwrap(fc_variant *variant, double cells);

/* Takes each particle to this share of its distance from the first. */
bool fc_crowd(fc_variant *variant, double share);

bool fc_reorder(fc_variant *variant, double unused);

/* Every sum over the weights stays as it was, so no solver can tell by one that they changed. */
bool fc_exchange_weights(fc_variant *variant, double unused);

/* Zeroes the weights at that interval, and always those of the first and the last particle. */
bool fc_zero_weights(fc_variant *variant, double every);

/* Replaces the exclusions by random ones, with about twice so many for each particle. */
bool fc_exclude_chains(fc_variant *variant, double partners);

/* Multiplies every parameter that the forces are in proportion to. */
bool fc_scale_strength(fc_variant *variant, double factor);

/* Changes only the twin's parameter of that index; if it has a number for each axis, only one. */
bool fc_change_declared(fc_variant *variant, double index);

/* Lengthens a list of maps in the settings to `count`, with copies of its entries. */
bool fc_repeat_entries(fc_variant *variant, json_t *list, size_t count);

/* Gives the types other names, in the setup and in the settings alike. Each scheme defeats one
 * careless way of matching names. */
bool fc_rename_types(fc_variant *variant, double scheme);
enum { FC_LONGER_NAMES, FC_SHORTER_NAMES, FC_NAMES_BY_CASE, FC_LONG_NAMES, FC_NUMBERS_AS_NAMES };

#define FC_RENAMINGS                                                                               \
    {"type names that begin with earlier ones", fc_rename_types, FC_LONGER_NAMES},                 \
        {"type names that begin later ones", fc_rename_types, FC_SHORTER_NAMES},                   \
        {"type names that differ only in case", fc_rename_types, FC_NAMES_BY_CASE},                \
        {"type names that differ only after 32 letters", fc_rename_types, FC_LONG_NAMES},          \
    {                                                                                              \
        "numbers as type names, in falling order", fc_rename_types, FC_NUMBERS_AS_NAMES            \
    }
