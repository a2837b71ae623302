/* LAMMPS's four-site water, whose fourth site is in no file. See docs/virtual-sites.md. */
#pragma once

#include "formats/frame.h"

enum { FC_TYPE_NAME_SIZE = 64 };

/* Zeroed if there is no such water. */
typedef struct fc_tip4p {
    char oxygen[FC_TYPE_NAME_SIZE], hydrogen[FC_TYPE_NAME_SIZE]; /* the names of their types */
    double qdist;                                                /* from the oxygen to its charge */
    double r0, theta0; /* the model's bond, and its angle in degrees */
} fc_tip4p;

/* From "O,H,QDIST,R0,THETA0". */
fc_status fc_tip4p_parse(const char *text, fc_tip4p *model, fc_error *err);

/* Makes each oxygen an implicit virtual site, and places it. As in LAMMPS, its hydrogens are the
 * atoms with the next two ids, and its charge keeps the oxygen's exclusions. `typed` has the
 * particles' types: the frame's own system, or a topology's. */
fc_status fc_tip4p_add_sites(const fc_tip4p *model, const fc_system *typed, fc_frame *frame,
                             fc_error *err);

/* Gives a frame that has such sites, but no topology, the two bonds of each water. Fails if other
 * atoms seem to be bonded too. */
fc_status fc_tip4p_add_bonds(const fc_tip4p *model, fc_frame *frame, fc_error *err);

/* The type of that name; -1 if the system has none. */
int32_t fc_find_type(const fc_system *system, const char *name);
