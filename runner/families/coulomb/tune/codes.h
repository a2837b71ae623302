/* What other programs' mesh Ewald sums can do, and what they cost. */
#pragma once

#include "runner/families/coulomb/tune/tuning.h"

typedef struct fc_code {
    const char *name;
    int orders[2];     /* the lowest that is tried unasked, and the highest that it has */
    int lowest_order;  /* that it has, unless that is the first of those */
    int usual_order;   /* its default; 0 if it has none, or no other */
    int gpu_order;     /* if not 0, the only one that it has on a GPU */
    int vector_order;  /* if not 0, higher orders lack its vectorised loops */
    int largest_prime; /* in the side of a mesh that it keeps as given and transforms well */

    bool has_triclinic, has_slab, has_triclinic_slab, even_sides;
    bool shares_cutoff;          /* with Lennard-Jones, */
    bool takes_longer_cutoff;    /* though Coulomb's may be the longer one */
    bool takes_any_cutoff;       /* also one that reaches a second image */
    bool excludes_within_cutoff; /* the mesh still acts on an excluded pair beyond it */
    bool mixes_arithmetically;   /* and has no other rule for Lennard-Jones */
    bool spme;                   /* it is smooth PME with ad, not P3M with ik */
    bool is_single;              /* it works in single precision unless it is told otherwise */
    char comment_mark;           /* as in fc_tuner */

    double list_buffer;    /* the usual one, if it must fit in half the cell too */
    double reserve;        /* the share of an accuracy that is kept for how it differs from ours */
    double least_accuracy; /* that it has been seen to reach */
    const char *floor_reason;
    fc_p3m_costs costs; /* in nanoseconds on one core */

    double (*own_alpha)(const fc_coulomb_params *params);           /* if it takes none */
    json_t *(*settings)(const fc_tuner *tuner, fc_settings method); /* the text to paste */
} fc_code;

/* The last name stands for our own methods, which have no fc_code. */
#define FC_OUR_CODE "fieldcheck"
extern const char *const fc_code_names[];

/* Sets the tuning's code, and holds fixed what that code's other forces depend on. Fails, saying
 * why, if the code cannot do what is asked. */
fc_status fc_code_adopt(fc_tuner *tuner, const fc_frame *frame, fc_error *err);

bool fc_code_allows(const fc_code *code, int order, fc_diff diff, bool asked);

/* Whether that order would take the mesh off a GPU that the run may use now. */
bool fc_code_leaves_gpu(const fc_tuner *tuner, int order);

/* The order of the run, or else the code's default; may be 0. */
int fc_code_usual_order(const fc_tuner *tuner);

/* Whether that order is tried whatever it costs: the usual one, and the one that stays on a GPU.
 * False without a code. */
bool fc_code_always_offers(const fc_tuner *tuner, int order);

/* Gives a problem the code's influence function, meshes and costs, at the problem's order. */
void fc_code_constrain(const fc_tuner *tuner, fc_p3m_problem *problem);

/* ---- Cutoffs ---- */

/* The longest cutoff, as a share of a periodic width. */
#define FC_NEAREST_IMAGE 0.45

/* For a code that shares its cutoff with Lennard-Jones: holds the run's fixed. Fails if none is
 * known, or if the one that is given would change that force. */
fc_status fc_code_keep_cutoff(fc_tuner *tuner, fc_error *err);

/* Most codes take only the nearest image, with a margin for their neighbour lists. */
double fc_code_longest_cutoff(const fc_tuner *tuner);

/* The cutoff past which a known r^-12 repulsion is a small share of the accuracy; otherwise 0. */
double fc_cutoff_for_repulsion(const fc_tuner *tuner);

/* The cutoff that holds every excluded pair, if the code needs that, enough of a known r^-12
 * repulsion, and the pairs that Lennard-Jones visits anyway; it may be 0. Fails if the excluded
 * pairs are known and no such cutoff may be chosen. Needs an earlier measurement. */
fc_status fc_code_shortest_cutoff(const fc_tuner *tuner, double *shortest, fc_error *err);

/* ---- Slabs ---- */

/* Heights along the normal of a x b. A code's box must hold every atom; an open cell need not. */
typedef struct fc_slab_heights {
    double cell, charges, box;
} fc_slab_heights;

fc_slab_heights fc_slab_heights_of(const fc_system *system);

/* Whether the code's box is open along c, and padded for the mesh alone. If not, as in GROMACS
 * without walls, the box itself holds the padding. A factor of 0 stands for auto. */
bool fc_code_pads_mesh(const fc_tuner *tuner, double factor);

/* Fails if the code does not take the padding that is fixed. */
fc_status fc_code_check_slab(const fc_tuner *tuner, fc_error *err);

/* The least `slab` that the tuner's code takes, with the cutoff if that is fixed. */
double fc_code_least_padding(const fc_tuner *tuner);

/* ---- Each code's own ---- */

double fc_hoomd_alpha(const fc_coulomb_params *params);

typedef json_t *fc_lines_for(const fc_tuner *tuner, fc_settings method);
extern fc_lines_for fc_lammps_lines, fc_gromacs_lines, fc_hoomd_lines, fc_espresso_lines,
    fc_openmm_lines, fc_lammps_dispersion_lines, fc_gromacs_dispersion_lines,
    fc_openmm_dispersion_lines;
