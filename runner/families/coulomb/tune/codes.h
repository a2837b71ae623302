/* What other programs' mesh Ewald sums can do, and how each is told its settings. */
#pragma once

#include "runner/families/coulomb/tune/tuning.h"

typedef struct fc_code {
    const char *name;
    int orders[2];   /* the lowest and highest that it has, */
    int usual_order; /* and, unless 0, the only one tried unasked */
    bool has_triclinic, has_slab, even_sides;
    bool has_open_slab;          /* it pads a rectangular box itself, and only for the mesh */
    bool excludes_within_cutoff; /* the mesh still acts on an excluded pair beyond it */
    bool mixes_arithmetically;   /* and has no other rule for Lennard-Jones */
    bool spme;                   /* it is smooth PME with ad, not P3M with ik */
    bool balances_alpha; /* it takes no alpha, but sets both parts' estimated errors equal */
    char comment_mark;   /* as in fc_tuner */
    double floor;        /* the least relative error that it can reach */
    const char *floor_reason;
    json_t *(*settings)(const fc_tuner *tuner, fc_settings method); /* the text to paste */
} fc_code;

extern const char *const fc_code_names[];

/* Keeps the tuner to its code's limits. Fails, saying why, if the code cannot meet the request. */
fc_status fc_code_adopt(fc_tuner *tuner, const fc_frame *frame, fc_error *err);

bool fc_code_allows(const fc_code *code, int order, fc_diff diff, bool asked);

/* Other codes take only the nearest image, with a margin for their neighbour lists. */
double fc_code_longest_cutoff(const fc_tuner *tuner);

/* The cutoff past which a known r^-12 repulsion is a small share of the accuracy; otherwise 0. */
double fc_cutoff_for_repulsion(const fc_tuner *tuner);

/* The cutoff that holds every excluded pair, if the code needs that, and enough of a known r^-12
 * repulsion; it may be 0. Fails if the pairs are known and no such cutoff may be chosen. Needs an
 * earlier measurement. */
fc_status fc_code_shortest_cutoff(const fc_tuner *tuner, double *shortest, fc_error *err);

/* The least `slab` that the tuner's code takes, with the cutoff if that is fixed. */
double fc_code_least_padding(const fc_tuner *tuner);
