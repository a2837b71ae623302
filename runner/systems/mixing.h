/* The rules by which unlike Lennard-Jones particles interact. */
#pragma once

#include "formats/pair_coeffs.h"

typedef enum fc_mixing {
    FC_MIXING_GEOMETRIC,
    FC_MIXING_ARITHMETIC,
    FC_MIXING_SIXTHPOWER,
    FC_MIXING_RULES
} fc_mixing;

/* LAMMPS's names by fc_mixing, and then other names of those rules. Ends with NULL. */
extern const char *const fc_mixing_names[];

/* A rule's name for a message, with its other name. */
const char *fc_mixing_title(fc_mixing rule);

fc_lennard_jones fc_mix(fc_mixing rule, fc_lennard_jones a, fc_lennard_jones b);

/* With geometric mixing a pair's energy is R_i R_j / r^12 - C_i C_j / r^6. These give C and R. */
double fc_dispersion_of(fc_lennard_jones particle);
double fc_repulsion_of(fc_lennard_jones particle);

/* Fails, naming the rule, unless the coefficients of these types mix geometrically. Where the file
 * has no cross terms, its style's default applies, unless the user has stated the rule. */
fc_status fc_check_mixing(const fc_pair_coeffs *coeffs, const fc_system *system, bool is_stated,
                          fc_error *err);
