/* Cases drawn at random, with a bias to the extremes. See docs/plugins.md. */
#pragma once

#include <jansson.h>

#include "formats/frame.h"

/* A case without its `system`, and its particles. */
typedef struct fc_drawn {
    json_t *body;
    fc_frame frame;
    json_t *exclusions; /* as in a case; may be empty */
} fc_drawn;

/* The name of a method, with the odds that each has. `attempt` gives others for the same seed. */
const char *fc_draw_method(uint64_t seed, uint64_t attempt);

/* The same seed gives the same case. End with fc_drawn_free, also after a failure. */
fc_status fc_draw_case(uint64_t seed, const char *name, fc_drawn *drawn, fc_error *err);
void fc_drawn_free(fc_drawn *drawn);

/* ---- For the files of this folder ---- */

typedef struct fc_dice {
    uint64_t next;
} fc_dice;

/* In [low, high). */
double fc_roll(fc_dice *dice, double low, double high);

/* Of equal odds in the logarithm. */
double fc_roll_size(fc_dice *dice, double low, double high);

/* In 0 .. count - 1. */
int fc_roll_index(fc_dice *dice, int count);

bool fc_roll_odds(fc_dice *dice, double odds);

/* What the particles are laid out for. */
typedef struct fc_stage {
    int dimensions;
    int mesh[3];      /* along the cell vectors; any numbers, if there is no mesh */
    bool off_edges;   /* the force jumps on the nodes or half way between them */
    bool in_slab;     /* no particle leaves the cell along c */
    bool needs_types; /* a particle of each */
} fc_stage;

fc_box fc_draw_box(fc_dice *dice, int dimensions);

/* These give the system its particles. The first needs its box. */
fc_status fc_draw_in_box(fc_dice *dice, const fc_stage *stage, int types, fc_system *system,
                         fc_error *err);
fc_status fc_draw_halo(fc_dice *dice, fc_system *system, fc_error *err);
