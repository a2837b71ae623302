#include "formats/lammps_log/commands.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/text.h"

enum { BONDS, ANGLES };

fc_words fc_words_of(char *line)
{
    fc_words words = {0};
    line[strcspn(line, "#")] = '\0';
    while (words.count < FC_MOST_WORDS && (words.at[words.count] = fc_next_word(&line)))
        words.count++;
    return words;
}

const char *fc_word(const fc_words *words, int index)
{
    return index >= 0 && index < words->count && index < FC_MOST_WORDS ? words->at[index] : "";
}

bool fc_word_is(const fc_words *words, int index, const char *word)
{
    return strcmp(fc_word(words, index), word) == 0;
}

double fc_word_number(const fc_words *words, int index)
{
    const char *word = fc_word(words, index);
    double number = 0;
    return *word && !fc_parse_number(word, strlen(word), &number, NULL) ? number : (double)NAN;
}

static bool has_word(const fc_words *words, const char *word)
{
    for (int w = 1; w < words->count; w++)
        if (fc_word_is(words, w, word))
            return true;
    return false;
}

/* The rest of the array is zeroed, so that equal states have equal bytes. */
static void keep_arguments(const fc_words *command, int most, char *text, size_t size)
{
    memset(text, 0, size);
    for (size_t w = 1, used = 0; (int)w < command->count && (int)w <= most && used < size; w++)
        used += (size_t)snprintf(text + used, size - used, "%s%s", used ? " " : "", command->at[w]);
}

/* ---- Bonds and angles ---- */

/* Which of a style's coefficients is the equilibrium; -1 if that is unknown. */
static int place_of_equilibrium(const char *style)
{
    static const struct {
        const char *style;
        int place;
    } PLACES[] = {{"harmonic", 1}, {"charmm", 1}, {"cosine/squared", 1},
                  {"class2", 0},   {"zero", 0},   {"morse", 2}};
    for (size_t p = 0; p < sizeof PLACES / sizeof *PLACES; p++)
        if (strcmp(style, PLACES[p].style) == 0)
            return PLACES[p].place;
    return -1;
}

/* The word at `first` names the types, as in 2, *, 2* or 2*4. */
static void set_equilibria(fc_bonded_style *style, const fc_words *row, int first)
{
    const bool is_hybrid = strcmp(style->name, "hybrid") == 0;
    const int coefficients = first + 1 + is_hybrid;
    if (coefficients > row->count || fc_word_is(row, coefficients, "bb") ||
        fc_word_is(row, coefficients, "ba")) /* class2's cross terms */
        return;
    const int place = place_of_equilibrium(is_hybrid ? row->at[first + 1] : style->name);
    const char *star = strchr(row->at[first], '*');
    const long low = strtol(row->at[first], NULL, 10);
    const long last = star && star[1] ? strtol(star + 1, NULL, 10) : FC_BONDED_TYPES;
    const long high = star ? last : low;
    for (long type = low > 1 ? low : 1; type <= high && type < FC_BONDED_TYPES; type++)
        style->equilibrium[type] =
            place < 0 ? (double)NAN : fc_word_number(row, coefficients + place);
}

fc_status fc_lammps_read_equilibria(const char *data, fc_lammps_state *state, fc_error *err)
{
    fc_bonded_style in_file[2] = {0}, *section = NULL;
    for (int kind = BONDS; kind <= ANGLES; kind++)
        memcpy(in_file[kind].name, state->bonded[kind].name, FC_STYLE_SIZE);
    fc_auto_lines lines = {0};
    fc_status status = fc_lines_open(data, &lines, err);
    while (!status && !(status = fc_lines_next_filled(&lines, err)) && lines.text) {
        const fc_words row = fc_words_of(lines.text);
        if (fc_word_is(&row, 1, "Coeffs") && fc_word_is(&row, 0, "Bond"))
            section = &in_file[BONDS];
        else if (fc_word_is(&row, 1, "Coeffs") && fc_word_is(&row, 0, "Angle"))
            section = &in_file[ANGLES];
        else if (isnan(fc_word_number(&row, 0)))
            section = NULL;
        else if (section)
            set_equilibria(section, &row, 0);
    }
    for (int kind = BONDS; kind <= ANGLES; kind++)
        for (int type = 1; type < FC_BONDED_TYPES; type++)
            if (state->bonded[kind].equilibrium[type] == 0)
                state->bonded[kind].equilibrium[type] = in_file[kind].equilibrium[type];
    return status;
}

static void bonded_style(fc_bonded_style *style, const fc_words *command)
{
    *style = (fc_bonded_style){0};
    keep_arguments(command, 1, style->name, sizeof style->name);
}

/* ---- Other commands ---- */

static void take_scales(const fc_words *command, int first, double scales[3])
{
    for (int s = 0; s < 3; s++)
        scales[s] = fc_word_number(command, first + s);
}

/* Each command starts from LAMMPS's default, which excludes all three kinds of pair. */
static void special_bonds(fc_lammps_model *model, const fc_words *command)
{
    static const struct {
        const char *name;
        double lj[3], coulomb[3];
    } PRESETS[] = {{"charmm", {0}, {0}},
                   {"amber", {0, 0, 0.5}, {0, 0, 5.0 / 6}},
                   {"dreiding", {0, 0, 1}, {0, 0, 1}},
                   {"fene", {0, 1, 1}, {0, 1, 1}}};
    model->has_scales = true;
    memset(model->lj_scales, 0, sizeof model->lj_scales);
    memset(model->coulomb_scales, 0, sizeof model->coulomb_scales);
    for (int w = 1; w < command->count; w++) {
        for (size_t p = 0; p < sizeof PRESETS / sizeof *PRESETS; p++)
            if (fc_word_is(command, w, PRESETS[p].name)) {
                memcpy(model->lj_scales, PRESETS[p].lj, sizeof model->lj_scales);
                memcpy(model->coulomb_scales, PRESETS[p].coulomb, sizeof model->coulomb_scales);
            }
        if (fc_word_is(command, w, "lj") || fc_word_is(command, w, "lj/coul"))
            take_scales(command, w + 1, model->lj_scales);
        if (fc_word_is(command, w, "coul") || fc_word_is(command, w, "lj/coul"))
            take_scales(command, w + 1, model->coulomb_scales);
    }
}

/* Not a command, but LAMMPS's report whenever it lists the bonded pairs. */
static void special_factors(fc_lammps_model *model, const fc_words *report)
{
    if (fc_word_is(report, 3, "lj:"))
        take_scales(report, 4, model->lj_scales);
    if (fc_word_is(report, 3, "coul:")) {
        take_scales(report, 4, model->coulomb_scales);
        model->has_scales = true;
    }
}

/* A new solver has none of the old one's modifications. */
static void kspace_style(fc_lammps_state *state, const fc_words *command)
{
    keep_arguments(command, 1, state->kspace_style, sizeof state->kspace_style);
    state->slab = 0;
    state->is_ad = state->skips_kspace = false;
}

static void kspace_modify(fc_lammps_state *state, const fc_words *command)
{
    for (int w = 1; w < command->count; w++)
        if (fc_word_is(command, w, "slab"))
            state->slab = fc_word_number(command, w + 1);
        else if (fc_word_is(command, w, "wire"))
            state->slab = (double)NAN;
        else if (fc_word_is(command, w, "diff"))
            state->is_ad = fc_word_is(command, w + 1, "ad");
        else if (fc_word_is(command, w, "compute"))
            state->skips_kspace = !fc_word_is(command, w + 1, "yes");
}

static void set(fc_lammps_state *state, const fc_words *command)
{
    for (int w = 3; w < command->count; w++)
        if (fc_word_is(command, w, "charge") && fc_word_number(command, w + 1) != 0)
            state->has_lost_charges = false;
        else if (fc_word_is(command, w, "charge") && fc_word_is(command, 2, "all"))
            state->has_lost_charges = true;
}

static bool hides_settings(const fc_words *command)
{
    return (fc_word_is(command, 0, "echo") &&
            (fc_word_is(command, 1, "none") || fc_word_is(command, 1, "screen"))) ||
           (fc_word_is(command, 0, "fix") && fc_word_is(command, 3, "tune/kspace"));
}

void fc_lammps_obey(fc_lammps_state *state, const fc_words *command)
{
    fc_lammps_model *model = &state->model;
    const char *name = fc_word(command, 0);
    state->is_hidden |= hides_settings(command);
    if (strcmp(name, "clear") == 0)
        *state = (fc_lammps_state){0};
    else if (strcmp(name, "units") == 0)
        keep_arguments(command, 1, model->units, sizeof model->units);
    else if (strcmp(name, "atom_style") == 0)
        keep_arguments(command, FC_MOST_WORDS, model->atom_style, sizeof model->atom_style);
    else if (strcmp(name, "dielectric") == 0)
        model->dielectric = fc_word_number(command, 1);
    else if (strcmp(name, "special_bonds") == 0)
        special_bonds(model, command);
    else if (strcmp(name, "special") == 0)
        special_factors(model, command);
    else if (strcmp(name, "pair_style") == 0)
        state->pair = fc_pair_line_of(command);
    else if (strcmp(name, "bond_style") == 0 || strcmp(name, "angle_style") == 0)
        bonded_style(&state->bonded[*name == 'a'], command);
    else if (strcmp(name, "bond_coeff") == 0 || strcmp(name, "angle_coeff") == 0)
        set_equilibria(&state->bonded[*name == 'a'], command, 1);
    else if (strcmp(name, "kspace_style") == 0)
        kspace_style(state, command);
    else if (strcmp(name, "kspace_modify") == 0)
        kspace_modify(state, command);
    else if (strcmp(name, "set") == 0)
        set(state, command);
    else if (strcmp(name, "package") == 0)
        state->may_be_single |= has_word(command, "gpu") || has_word(command, "intel");
}
