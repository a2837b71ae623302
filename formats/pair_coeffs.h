/* The Lennard-Jones parameters in a LAMMPS data file's Pair Coeffs or PairIJ Coeffs. */
#pragma once

#include <stdbool.h>

#include "core/system.h"

typedef struct fc_lennard_jones {
    double epsilon, sigma;
} fc_lennard_jones;

typedef struct fc_pair_coeff {
    int32_t types[2]; /* alike in Pair Coeffs */
    fc_lennard_jones value;
} fc_pair_coeff;

/* Starts zeroed. It has rows only if the style is Lennard-Jones's. */
typedef struct fc_pair_coeffs {
    bool is_present;
    char style[64];  /* from the section's comment; may be empty */
    fc_system names; /* holds only the names of the types */
    fc_pair_coeff *rows;
    size_t count;
} fc_pair_coeffs;

/* Whether the style is 4 epsilon ((sigma / r)^12 - (sigma / r)^6), and its coefficients start with
 * epsilon and sigma. */
bool fc_is_lennard_jones_style(const char *style);

/* The last row for that type with itself, which is the one that LAMMPS keeps; NULL if none. */
const fc_lennard_jones *fc_pair_coeffs_of(const fc_pair_coeffs *coeffs, const char *type);

void fc_pair_coeffs_free(fc_pair_coeffs *coeffs);
