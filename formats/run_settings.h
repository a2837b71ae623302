/* The Ewald settings of a simulation, as its own input or log states them. */
#pragma once

#include <stdbool.h>

/* Lengths are in the frame's units. It is zeroed if the files state no settings. */
typedef struct fc_run_settings {
    char code[16];      /* the program, as `--for` names it */
    int mesh[3], order; /* zeros if the run has no mesh, as with a plain Ewald sum */
    bool is_ad;         /* LAMMPS's `diff ad`; the other codes differentiate in only one way */
    bool is_p3m_ad;     /* GROMACS's P3M-AD: its smooth PME with P3M's influence function */
    double alpha, cutoff;
    double slab;        /* the factor by which the code pads the cell for a slab; 0 without one */
    double dielectric;  /* divides the Coulomb constant; 0 counts as 1 */
    double lj_cutoff;   /* of Lennard-Jones; 0 if it is unknown, or there is none */
    double lj_switch;   /* where Lennard-Jones starts to be switched off; 0 if it is not */
    double list_cutoff; /* GROMACS's rlist, or 0 if it follows from a tolerance */
    bool has_lj_mesh;   /* dispersion is summed on the same mesh, as with GROMACS's LJ-PME */
    bool is_double;     /* the code is known to work in double precision */
    bool is_adapted;    /* LAMMPS's fix adapt may have scaled a part of the sum */
    int table_bits;     /* of LAMMPS's table of erfc; 0 if it is unknown, or there is none */
    char kspace_style[64]; /* LAMMPS's, such as pppm/tip4p; empty if it is unknown */
    /* LAMMPS's pair_style line, before and after its Coulomb cutoff; empty if it is unknown. The
     * blanks around the cutoff are theirs. */
    char before_cutoff[256], after_cutoff[256];
} fc_run_settings;

static inline bool fc_run_has_mesh(const fc_run_settings *run)
{
    return run->code[0] && run->order > 0;
}

static inline double fc_run_dielectric(const fc_run_settings *run)
{
    return run->dielectric > 0 ? run->dielectric : 1;
}
