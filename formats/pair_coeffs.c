#include "formats/pair_coeffs.h"

#include <stdlib.h>
#include <string.h>

/* A style's name goes on with its electrostatics and accelerator, as in lj/cut/coul/long/omp. */
bool fc_is_lennard_jones_style(const char *style)
{
    static const char *const STEMS[] = {"lj/cut",    "lj/long",    "lj/charmm", "lj/charmmfsw",
                                        "lj/smooth", "lj/gromacs", "lj/mdf",    NULL};
    if (strstr(style, "/soft") || strstr(style, "/sphere"))
        return false;
    for (const char *const *stem = STEMS; *stem; stem++) {
        const size_t length = strlen(*stem);
        if (strncmp(style, *stem, length) == 0 && (!style[length] || style[length] == '/'))
            return true;
    }
    return false;
}

const fc_lennard_jones *fc_pair_coeffs_of(const fc_pair_coeffs *coeffs, const char *type)
{
    for (size_t r = coeffs->count; r-- > 0;) {
        const fc_pair_coeff *row = &coeffs->rows[r];
        if (row->types[0] == row->types[1] &&
            strcmp(coeffs->names.type_names[row->types[0]], type) == 0)
            return &row->value;
    }
    return NULL;
}

void fc_pair_coeffs_free(fc_pair_coeffs *coeffs)
{
    fc_system_free(&coeffs->names);
    free(coeffs->rows);
    *coeffs = (fc_pair_coeffs){0};
}
