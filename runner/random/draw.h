/* Cases drawn at random, with a bias to the extremes. See docs/plugins.md. */
#pragma once

#include "core/system.h"
#include "runner/base/dice.h"
#include "runner/methods/registry.h"
#include "runner/methods/settings.h"

/* An algorithm's `draw` fills in the settings and the system, and may add to the rest. */
typedef struct fc_drawn {
    fc_dice dice;
    fc_settings method;
    fc_system system;
    json_t *body;            /* the case, without its `system` */
    json_t *exclusions;      /* as in a case */
    const fc_method *plugin; /* whose capabilities the case must suit; may be NULL */
} fc_drawn;

/* Draws an algorithm by its odds. Each `attempt` is another draw for the same seed. */
const fc_algorithm *fc_draw_algorithm(const fc_registry *registry, uint64_t seed, uint64_t attempt);

/* The same seed gives the same case. End with fc_drawn_free, also after a failure. */
fc_status fc_draw_case(const fc_algorithm *algorithm, uint64_t seed, fc_drawn *drawn,
                       fc_error *err);
/* The same for a plugin's method, which accepts the case unless no draw can suit it. */
fc_status fc_draw_case_for(const fc_method *plugin, const fc_algorithm *algorithm, uint64_t seed,
                           fc_drawn *drawn, fc_error *err);
void fc_drawn_free(fc_drawn *drawn);

/* The `draw` of a method of one's own. */
fc_status fc_draw_for_own(fc_drawn *drawn, fc_error *err);

/* ---- For the families' draws ---- */

/* Draws a number with three decimals, which keeps a saved case readable. */
double fc_roll_rounded(fc_dice *dice, double low, double high);

#define FC_ROLL_WORD(dice, ...)                                                                    \
    (const char *const[]){                                                                         \
        __VA_ARGS__}[fc_roll_index(dice, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))]

/* What the particles must suit. */
typedef struct fc_placement {
    int dimensions;
    int mesh[3];      /* along the cell vectors; any numbers, if there is no mesh */
    bool off_edges;   /* the force jumps on the nodes or half way between them */
    bool in_slab;     /* no particle leaves the cell along c */
    bool needs_types; /* there must be a particle of each type */
} fc_placement;

/* Up to a few hundred particles, and often a number that is awkward for a kernel. */
size_t fc_draw_count(fc_dice *dice);

/* Gives the system its box, of a kind that the plugin accepts. */
void fc_draw_cell(fc_drawn *drawn, int dimensions);

/* ---- For a plugin. A draw that it does not accept in the end, or that fails with
 * FC_ERR_UNSUPPORTED, is made again. ---- */

double fc_drawn_longest_cutoff(const fc_drawn *drawn);

/* Moves the settings so far to the nearest that it accepts. Call it before placing particles. */
void fc_fit_drawn_settings(fc_drawn *drawn);

/* Drops particles and exclusions, or cancels the net charge, and checks the whole case. */
fc_status fc_fit_drawn_system(fc_drawn *drawn, fc_error *err);

/* Gives a system that has its box particles with charges and types. */
fc_status fc_draw_in_box(fc_dice *dice, const fc_placement *placement, int types, fc_system *system,
                         fc_error *err);
