/* What the commands of a LAMMPS input have set, as far as it concerns the Coulomb force. */
#pragma once

#include "formats/lammps_log/log.h"

enum { FC_MOST_WORDS = 128, FC_STYLE_SIZE = 64, FC_BONDED_TYPES = 1024 };

enum { FC_BOND, FC_ANGLE, FC_BONDED_KINDS };

typedef struct fc_words {
    char *at[FC_MOST_WORDS];
    int count;
} fc_words;

/* Cuts a line into its first FC_MOST_WORDS words, up to a comment. */
fc_words fc_words_of(char *line);

/* Empty if there is no such word. */
const char *fc_word(const fc_words *words, int index);

bool fc_word_is(const fc_words *words, int index, const char *word);

/* The word as a number; NaN if it is none, or absent. */
double fc_word_number(const fc_words *words, int index);

/* The pattern is a shell's, with extglob. */
bool fc_matches(const char *pattern, const char *word);

/* The pattern of what an accelerator package may add to the name of a style. */
#define FC_SUFFIXES "?(/omp|/opt|/gpu|/intel|/kk|/kk/device|/kk/host)"

/* What a pair_style line says of the real part of the sum. Starts zeroed. */
typedef struct fc_pair_line {
    double cutoff, lj_cutoff; /* 0 if they are unknown */
    char before_cutoff[sizeof(fc_run_settings){0}.before_cutoff];
    char after_cutoff[sizeof(fc_run_settings){0}.after_cutoff];
    fc_tip4p tip4p; /* without r0 and theta0 */
    /* The bond type and the angle type that have those, by number or by label. */
    char tip4p_types[FC_BONDED_KINDS][FC_TYPE_NAME_SIZE];
    bool has_own_scales; /* from `pair_modify special`, in place of special_bonds */
    double own_scales[3];
} fc_pair_line;

/* Whether this pair style is a known one that computes the real part of the sum. */
bool fc_is_coulomb_style(const char *style);

fc_pair_line fc_pair_line_of(const fc_words *command);

/* The bonds, or the angles. */
typedef struct fc_bonded_style {
    char name[FC_STYLE_SIZE];
    double equilibrium[FC_BONDED_TYPES]; /* by type; 0 until it is set, and NaN if it is unknown */
} fc_bonded_style;

/* Starts zeroed, as LAMMPS does. */
typedef struct fc_lammps_state {
    fc_lammps_model model;
    fc_pair_line pair;
    fc_bonded_style bonded[FC_BONDED_KINDS];
    char kspace_style[FC_STYLE_SIZE];
    double slab; /* NaN for a geometry that is no padded slab */
    bool is_ad, skips_kspace, has_lost_charges;
    bool has_charge_fix; /* a fix sets the charges, which may be zero before it acts */
    bool may_be_single;  /* an accelerator package may work in single precision */
    bool is_hidden;      /* settings may have changed without a trace in the log */
} fc_lammps_state;

/* Does nothing for a line that is no command of interest. */
void fc_lammps_obey(fc_lammps_state *state, const fc_words *command);

/* Completes the r0 and theta0 of the pair style's TIP4P water, from the commands or else from the
 * data file, which may be NULL. They stay 0 if neither has them. */
fc_status fc_lammps_find_water(fc_lammps_state *state, const char *data, fc_error *err);
