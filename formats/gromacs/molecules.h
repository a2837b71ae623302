/* The topology of a run input, as GROMACS keeps it: types of molecule, and blocks of copies. */
#pragma once

#include "formats/frame.h"
#include "formats/text.h"

/* An array that grows. */
#define FC_GMX_LIST(type)                                                                          \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, room;                                                                        \
    }

/* The interactions that bear on the Coulomb force. */
typedef enum fc_gmx_kind {
    FC_GMX_OTHER,
    FC_GMX_LJ14,    /* a pair with its atoms' charges, times fudgeQQ */
    FC_GMX_LJC14_Q, /* a pair with a factor and charges of its own */
    FC_GMX_LJC_NB,  /* a pair with charges of its own */
    FC_GMX_VSITE1,
    FC_GMX_VSITE2,
    FC_GMX_VSITE2FD,
    FC_GMX_VSITE3,
    FC_GMX_VSITE3FD,
    FC_GMX_VSITE3FAD,
    FC_GMX_VSITE3OUT,
    FC_GMX_VSITE4FD,
    FC_GMX_VSITE4FDN,
    FC_GMX_VSITEN, /* one parent of a site: n of these follow one another */
    FC_GMX_KINDS
} fc_gmx_kind;

/* One row of the force field's parameters, in the order in which it is printed. */
typedef struct fc_gmx_function {
    fc_gmx_kind kind;
    double values[3];
} fc_gmx_function;

typedef struct fc_gmx_interaction {
    fc_gmx_kind kind;
    int32_t function;
    int32_t atoms[5]; /* a site comes before its parents */
    int atom_count;
} fc_gmx_interaction;

typedef struct fc_gmx_atom {
    double charge, mass;
    int32_t type;      /* among the system's type names */
    bool is_perturbed; /* its Coulomb force differs between the states A and B */
} fc_gmx_atom;

typedef struct fc_gmx_molecule {
    char name[64];
    FC_GMX_LIST(fc_gmx_atom) atoms;
    FC_GMX_LIST(fc_excluded_pair) exclusions;
    FC_GMX_LIST(fc_gmx_interaction) interactions;
} fc_gmx_molecule;

typedef struct fc_gmx_block {
    int32_t molecule, copies;
} fc_gmx_block;

typedef struct fc_gmx_topology {
    int32_t atom_count;
    double fudge_qq;
    FC_GMX_LIST(fc_gmx_function) functions;
    FC_GMX_LIST(fc_gmx_molecule) molecules;
    FC_GMX_LIST(fc_gmx_block) blocks;
    fc_gmx_molecule between; /* the intermolecular interactions, which count the system's atoms */
} fc_gmx_topology;

/* Reads a zeroed topology from the line "topology:" to the heading of the box, and gives `named`
 * the names of its types. The caller frees it, also after a failure. */
fc_status fc_gmx_read_topology(fc_lines *lines, fc_gmx_topology *topology, fc_system *named,
                               fc_error *err);
void fc_gmx_topology_free(fc_gmx_topology *topology);

/* Gives the frame its atoms, exclusions and virtual sites, but no positions yet. */
fc_status fc_gmx_build(const fc_gmx_topology *topology, bool has_free_energy, fc_frame *frame,
                       fc_error *err);
