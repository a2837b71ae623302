/* Finds the Coulomb cutoff among the arguments of a pair_style line. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "formats/lammps_log/commands.h"

/* After `leading` other arguments come the cutoffs of Lennard-Jones, the outer one last, and then
 * Coulomb's. Where that is left out, it equals the one before. */
typedef struct layout {
    const char *pattern;
    int leading, lj_cutoffs;
} layout;

#define SUFFIXES "?(/cs)" FC_SUFFIXES

static const layout LAYOUTS[] = {
    {"coul/long" SUFFIXES, 0, 0},
    {"lj/charmm?(fsw)/coul/long" SUFFIXES, 0, 2},
    {"@(lj/@(cut|class2|expand|sdk|spica)|born|buck|nm/cut)/coul/long" SUFFIXES, 0, 1},
    {"lj/cut/thole/long" SUFFIXES, 1, 1},
    {"@(lj|buck)/long/coul/long" SUFFIXES, 2, 1},
    {"tip4p/@(long|cut)" SUFFIXES, 5, 0},
    {"lj/cut/tip4p/@(long|cut)" SUFFIXES, 5, 1},
    {"lj/long/tip4p/long" SUFFIXES, 7, 1},
};

static const layout *layout_of(const char *style)
{
    for (size_t l = 0; l < sizeof LAYOUTS / sizeof *LAYOUTS; l++)
        if (fc_matches(LAYOUTS[l].pattern, style))
            return &LAYOUTS[l];
    return NULL;
}

bool fc_is_coulomb_style(const char *style)
{
    return layout_of(style) != NULL;
}

/* The five arguments that end at `end` are two atom types, a bond type, an angle type and qdist. */
static void take_tip4p(const fc_words *command, int end, fc_pair_line *pair)
{
    snprintf(pair->tip4p.oxygen, sizeof pair->tip4p.oxygen, "%s", fc_word(command, end - 5));
    snprintf(pair->tip4p.hydrogen, sizeof pair->tip4p.hydrogen, "%s", fc_word(command, end - 4));
    for (int kind = 0; kind < FC_BONDED_KINDS; kind++)
        snprintf(pair->tip4p_types[kind], FC_TYPE_NAME_SIZE, "%s",
                 fc_word(command, end - 3 + kind));
    pair->tip4p.qdist = fmax(fc_word_number(command, end - 1), 0);
}

/* Returns whether the words fit. */
static bool join(const fc_words *command, int first, int end, bool blank_first, char *text,
                 size_t size)
{
    size_t used = 0;
    for (int w = first; w < end && used < size; w++)
        used += (size_t)snprintf(text + used, size - used, "%s%s%s", blank_first ? " " : "",
                                 fc_word(command, w), blank_first ? "" : " ");
    return used < size;
}

static void forget_text(fc_pair_line *pair)
{
    memset(pair->before_cutoff, 0, sizeof pair->before_cutoff);
    memset(pair->after_cutoff, 0, sizeof pair->after_cutoff);
}

static fc_pair_line read_style(const fc_words *command, int style, const layout *arguments)
{
    fc_pair_line pair = {0};
    const int first_cutoff = style + 1 + arguments->leading,
              coulomb = first_cutoff + arguments->lj_cutoffs;
    const double own = fc_word_number(command, coulomb);
    pair.lj_cutoff = arguments->lj_cutoffs ? fmax(fc_word_number(command, coulomb - 1), 0) : 0;
    pair.cutoff = isnan(own) ? pair.lj_cutoff : own;
    if (!(pair.cutoff > 0))
        return (fc_pair_line){0};
    if (strstr(fc_word(command, style), "tip4p"))
        take_tip4p(command, first_cutoff, &pair);
    if (command->count == FC_MOST_WORDS ||
        !join(command, 0, coulomb, false, pair.before_cutoff, sizeof pair.before_cutoff) ||
        !join(command, coulomb + !isnan(own), command->count, true, pair.after_cutoff,
              sizeof pair.after_cutoff))
        forget_text(&pair);
    return pair;
}

/* A hybrid may have several Coulomb styles. LAMMPS demands one cutoff of them all, but the line
 * cannot then be split in two. */
fc_pair_line fc_pair_line_of(const fc_words *command)
{
    fc_pair_line pair = {0};
    int found = 0;
    for (int w = 1; w < command->count; w++) {
        const layout *arguments = layout_of(fc_word(command, w));
        if (!arguments)
            continue;
        const fc_pair_line style = read_style(command, w, arguments);
        if (found++ == 0 || *style.tip4p.oxygen)
            pair = style;
    }
    if (found > 1)
        forget_text(&pair);
    return pair;
}
