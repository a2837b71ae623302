/* A Verlet list, which is right unless it is given a fault. */
#pragma once

#include "core/box.h"

/* planted.txt has the variation that must catch each. */
typedef enum Fault {
    NO_FAULT,
    SHORT_LIST,         /* it reaches only 0.9 skins past the cutoff */
    LAST_STEP_ONLY,     /* moves are measured from the call before */
    WHOLE_SKIN,         /* a particle may move by the skin, and not by half of it */
    ONE_CALL_LATE,      /* the moves of one call decide for the next, unless they are jumps */
    STRAIN_IGNORED,     /* only moves within the cell count */
    SHEAR_IGNORED,      /* only the strain's diagonal counts */
    SEPARATE_LIMITS,    /* the moves and the strain may each use up the whole skin */
    NEW_CHARGE_IGNORED, /* a particle that had no charge stays out of the list */
    MORE_IGNORED,       /* so do particles that were added */
    CUTOFF_IGNORED,     /* the list outlasts a new cutoff */
    SAMPLED_MOVES,      /* only every 16th particle is watched */
    STALE_IMAGES,       /* a change of image is no move, but the pairs keep their shifts */
    SUM_AS_CHECKSUM,    /* nothing has moved if the sum of r^2 is the same */
    FEWER_IGNORED,      /* particles that have left still act */
    STALE_CHARGES,      /* the charges are copied when the list is built */
    STALE_EXCLUSIONS,   /* the exclusions are applied when the list is built */
    OVERFLOW_DROPPED,   /* the list has room for twice its first length, and loses the rest */
    FAULT_COUNT
} Fault;

typedef struct Site {
    double fraction[3], charge; /* the coordinates are not wrapped */
} Site;

typedef struct Pair {
    size_t i, j;
    double shift[3]; /* whole cells, which take j to its image beside i */
} Pair;

/* What a list depends on, apart from the particles. */
typedef struct Geometry {
    fc_lattice lattice;
    double cutoff, skin;
} Geometry;

typedef struct List {
    Fault fault;
    Geometry geometry; /* for the owner to set; the cell is wider than 2 (cutoff + skin) */
    Site *sites;
    Pair *pairs;
    size_t pair_count, room;

    /* As they were when the list was built. */
    bool is_built;
    Geometry built_geometry;
    Site *built_sites;
    size_t built_count;

    /* What only faults read. */
    size_t first_pair_count;
    double checksum;
    bool was_due;
} List;

/* These two return false if memory ran out. End with list_free in any case. */
bool list_alloc(List *list, Fault fault, size_t capacity);

/* Reads the particles, and lists the pairs again if it must. */
bool list_refresh(List *list, const fc_input *in);

void list_free(List *list);

/* Whether the pair interacts, and if so, the vector from j to i. */
bool list_pair_acts(const List *list, const fc_input *in, const Pair *pair, double apart[3]);
