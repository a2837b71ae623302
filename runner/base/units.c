#include "runner/base/units.h"

#include "core/names.h"

const char *const fc_unit_names[] = {"reduced", "lj",       "real",  "metal", "si",    "gromacs",
                                     "cgs",     "electron", "micro", "nano",  "amber", NULL};

/* LAMMPS's unit styles use its own rounded constants, so that forces compare digit for digit.
 * So does AMBER, in kcal/mol and angstrom, whose files hold each charge times 18.2223. */
static const fc_units UNITS[] = {
    {1, 1, 1, 0},
    {1, 1, 1, 0},
    {332.06371, 1, 1, 1},
    {14.399645, 1, 1, 1},
    {8.9876e9, 1e-10, 1.6021765e-19, 1},
    {138.935457644382, 0.1, 1, 1},
    {1, 1e-8, 4.8032044e-10, 1},
    {1, 1.88972612, 1, 1},
    {8.987556e6, 1e-4, 1.6021765e-7, 1},
    {230.7078669, 0.1, 1, 1},
    {18.2223 * 18.2223, 1, 1, 1},
};

const fc_units *fc_units_named(const char *name)
{
    const int index = name ? fc_names_find(fc_unit_names, name) : -1;
    return index < 0 ? NULL : &UNITS[index];
}

double fc_unit_force(const fc_units *units)
{
    return units->coulomb * units->electron * units->electron / (units->angstrom * units->angstrom);
}
