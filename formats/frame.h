/* One frame of a file: a system, and what the file says about it. */
#pragma once

#include <stdbool.h>

#include "formats/pair_coeffs.h"
#include "formats/run_settings.h"

typedef struct fc_frame_key {
    char *name, *text;
} fc_frame_key;

/* How finely a file stores one kind of number: the most that any of them shows. */
typedef struct fc_digits {
    int significant, decimals; /* of text */
    bool padded;               /* a zero ends some number, so the text drops none */
    int bits;                  /* of a binary number's significand; 0 for text */
} fc_digits;

/* The distance to the next number that the file could have held. */
double fc_digits_step(const fc_digits *digits, double value);

/* What a GSD file lists besides bonds, and HOOMD-blue may have been told to exclude. */
typedef enum fc_link_kind {
    FC_LINK_CONSTRAINT,
    FC_LINK_BODY,
    FC_LINK_ANGLE,
    FC_LINK_DIHEDRAL,
    FC_LINK_SPECIAL_PAIR,
    FC_LINK_KINDS
} fc_link_kind;

/* Pairs of particles: an angle or a dihedral has its two ends. For bodies, each member comes after
 * the number of its body instead, and they are sorted by that. */
typedef struct fc_links {
    int32_t (*ends)[2];
    size_t count;
} fc_links;

/* LAMMPS can be told to scale only those 1-3 pairs, or 1-4 pairs, that an angle or a dihedral
 * spans: `special_bonds angle yes` and `dihedral yes`. They are named by their places in it. */
enum { FC_ONE_THREE, FC_ONE_FOUR, FC_TWO_FOUR, FC_SPANS };

/* The column that holds the C of -C C / r^6. */
#define FC_DISPERSION_COLUMN "dispersion"

/* Owns everything it points to. Arrays that the file does not have are NULL. */
typedef struct fc_frame {
    fc_system system;
    double (*forces)[3];
    double (*accelerations)[3]; /* if the file gives these, from which the forces follow */
    double *energies;
    double *potential;
    double (*torques)[3];
    double (*virials)[6]; /* xx, xy, xz, yy, yz, zz */
    fc_frame_key *keys;   /* the header, apart from the box and the layout of the columns */
    size_t key_count;

    int64_t *ids;        /* the file's names for the particles, which are sorted by them */
    bool unsigned_ids;   /* they are 64 bits without a sign */
    bool shared_ids;     /* two particles may have one, as after a split */
    int32_t (*bonds)[2]; /* indices of particles */
    size_t bond_count;
    double usual_scales[3]; /* the share of 1-2, 1-3 and 1-4 pairs that the file's program keeps */
    bool has_templates;     /* its bonds are in LAMMPS's molecule files, and not here */
    fc_links links[FC_LINK_KINDS];
    fc_links spanned[FC_SPANS];         /* in the order of fc_links_sort */
    bool scales_only_spanned[FC_SPANS]; /* FC_ONE_THREE's holds for FC_TWO_FOUR too */
    fc_run_settings run;

    bool holds_dispersion;           /* its charges are the C of -C C / r^6 */
    fc_pair_coeffs pair_coeffs;      /* read only for dispersion */
    fc_lennard_jones *lennard_jones; /* of each particle, if the C were made from them */
    double *electric_charges;        /* the file's, which those C replaced */

    fc_digits position_digits, charge_digits, force_digits; /* or the accelerations' */
    double *force_rounding; /* of each particle, if the forces are a difference of two files' */
    bool holds_all_forces;  /* its format has only their sum, and nothing was subtracted */
    bool fractional;        /* the positions were stored as fractions of the cell */
    bool unfinished;        /* its last line has no end, so the last number may be cut */
} fc_frame;

typedef struct fc_particle_id {
    int64_t number; /* if it fits */
    bool fits;
    char text[24];
} fc_particle_id;

/* The file's name for particle i: its id, or else its place, counted from 0. */
fc_particle_id fc_frame_id(const fc_frame *frame, size_t i);

/* The index of the particle with that id; -1 if there is none. */
int64_t fc_frame_find(const fc_frame *frame, int64_t id);

/* Puts the particles in the order of their ids, if they have any, and the types in that of their
 * names. Call it before bonds are added. */
fc_status fc_frame_sort(fc_frame *frame, fc_error *err);

/* Gives a sheet's cell a height if it has none, refuses a bad cell or a negative mass, and places
 * the virtual sites. */
fc_status fc_frame_check(fc_frame *frame, fc_error *err);

/* For a reader that has put accelerations in place of the forces. They are kept beside the forces,
 * which say nothing of a massless tracer. */
fc_status fc_frame_weigh_accelerations(fc_frame *frame, fc_error *err);

/* The value of a header key, whatever the case of its letters; NULL if there is none. */
const char *fc_frame_text(const fc_frame *frame, const char *key);

/* Fails, naming the key, unless it holds exactly `count` finite numbers. */
fc_status fc_frame_numbers(const fc_frame *frame, const char *key, size_t count, double *numbers,
                           fc_error *err);

/* These add the key or replace it. */
fc_status fc_frame_set_text(fc_frame *frame, const char *key, const char *text, fc_error *err);
fc_status fc_frame_set_numbers(fc_frame *frame, const char *key, size_t count,
                               const double *numbers, fc_error *err);

void fc_frame_drop_key(fc_frame *frame, const char *key);

/* The rms error that the stored digits give particle i's force, or its acceleration if the file
 * holds those. */
double fc_frame_force_rounding(const fc_frame *frame, size_t i);

/* Drops the results and the keys, for when they no longer describe the system. */
void fc_frame_drop_results(fc_frame *frame);

/* Leaves a zeroed frame, and accepts one. */
void fc_frame_free(fc_frame *frame);
