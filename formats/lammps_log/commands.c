#include "formats/lammps_log/commands.h"

#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/text.h"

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

bool fc_matches(const char *pattern, const char *word)
{
    return fnmatch(pattern, word, FNM_EXTMATCH) == 0;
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
        const char *pattern;
        int place;
    } PLACES[] = {{"@(class2|zero)" FC_SUFFIXES, 0},
                  {"@(harmonic|charmm|cosine/squared)" FC_SUFFIXES, 1},
                  {"morse" FC_SUFFIXES, 2}};
    for (size_t p = 0; p < sizeof PLACES / sizeof *PLACES; p++)
        if (fc_matches(PLACES[p].pattern, style))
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
    const long low = strtol(row->at[first], NULL, 10); /* 0 for a label */
    const long last = star && star[1] ? strtol(star + 1, NULL, 10) : FC_BONDED_TYPES;
    const long high = star ? last : low;
    for (long type = low > 1 ? low : 1; type <= high && type < FC_BONDED_TYPES; type++)
        style->equilibrium[type] =
            place < 0 ? (double)NAN : fc_word_number(row, coefficients + place);
}

/* FC_BONDED_KINDS for the title of any other section of a data file. */
static int kind_of_section(const fc_words *title)
{
    if (fc_word_is(title, 0, "Bond"))
        return FC_BOND;
    return fc_word_is(title, 0, "Angle") ? FC_ANGLE : FC_BONDED_KINDS;
}

/* Takes the equilibria that no command has set, and puts numbers in place of TIP4P's labels. */
static fc_status read_data(const char *data, fc_lammps_state *state, fc_error *err)
{
    fc_bonded_style in_file[FC_BONDED_KINDS] = {state->bonded[FC_BOND], state->bonded[FC_ANGLE]};
    int section = FC_BONDED_KINDS;
    bool has_labels = false;
    fc_auto_lines lines = {0};
    fc_status status = fc_lines_open(data, &lines, err);
    while (!status && !(status = fc_lines_next_filled(&lines, err)) && lines.text) {
        const fc_words row = fc_words_of(lines.text);
        if (row.count > 0 && isnan(fc_word_number(&row, 0))) {
            section = kind_of_section(&row);
            has_labels = fc_word_is(&row, 2, "Labels");
        } else if (section < FC_BONDED_KINDS && !has_labels) {
            set_equilibria(&in_file[section], &row, 0);
        } else if (section < FC_BONDED_KINDS &&
                   fc_word_is(&row, 1, state->pair.tip4p_types[section])) {
            snprintf(state->pair.tip4p_types[section], FC_TYPE_NAME_SIZE, "%s", fc_word(&row, 0));
        }
    }
    for (int kind = 0; kind < FC_BONDED_KINDS; kind++)
        for (int type = 1; type < FC_BONDED_TYPES; type++)
            if (state->bonded[kind].equilibrium[type] == 0)
                state->bonded[kind].equilibrium[type] = in_file[kind].equilibrium[type];
    return status;
}

static double equilibrium_of_water(const fc_lammps_state *state, int kind)
{
    const long type = strtol(state->pair.tip4p_types[kind], NULL, 10);
    return type >= 1 && type < FC_BONDED_TYPES ? state->bonded[kind].equilibrium[type] : 0;
}

fc_status fc_lammps_find_water(fc_lammps_state *state, const char *data, fc_error *err)
{
    const bool needs_data =
        equilibrium_of_water(state, FC_BOND) == 0 || equilibrium_of_water(state, FC_ANGLE) == 0;
    const fc_status status = needs_data && data ? read_data(data, state, err) : FC_OK;
    state->pair.tip4p.r0 = fmax(equilibrium_of_water(state, FC_BOND), 0);
    state->pair.tip4p.theta0 = fmax(equilibrium_of_water(state, FC_ANGLE), 0);
    return status;
}

static void bonded_style(fc_bonded_style *style, const fc_words *command)
{
    *style = (fc_bonded_style){0};
    keep_arguments(command, 1, style->name, sizeof style->name);
}

/* ---- Other commands ---- */

static bool says_yes(const fc_words *command, int index)
{
    return fc_matches("@(yes|on|true|1)", fc_word(command, index));
}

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
    memset(model->scales_only_spanned, 0, sizeof model->scales_only_spanned);
    for (int w = 1; w < command->count; w++) {
        if (fc_word_is(command, w, "angle"))
            model->scales_only_spanned[FC_ONE_THREE] = says_yes(command, w + 1);
        if (fc_word_is(command, w, "dihedral"))
            model->scales_only_spanned[FC_ONE_FOUR] = says_yes(command, w + 1);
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
        memset(model->scales_only_spanned, 0, sizeof model->scales_only_spanned);
    }
}

/* As in `pair_modify pair coul/long special coul 0 0 0.5`, for one style of a hybrid. */
static void pair_modify(fc_pair_line *pair, const fc_words *command)
{
    if (!fc_word_is(command, 1, "pair") || !fc_is_coulomb_style(fc_word(command, 2)))
        return;
    for (int w = 3; w < command->count; w++)
        if (fc_word_is(command, w, "special") && !fc_word_is(command, w + 1, "lj")) {
            take_scales(command, w + 2, pair->own_scales);
            pair->has_own_scales = true;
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
            state->skips_kspace = !says_yes(command, w + 1);
}

static void set_charges(fc_lammps_state *state, const fc_words *command)
{
    for (int w = 3; w < command->count; w++)
        if (fc_word_is(command, w, "charge") && fc_word_number(command, w + 1) != 0)
            state->has_lost_charges = false;
        else if (fc_word_is(command, w, "charge") && fc_word_is(command, 2, "all"))
            state->has_lost_charges = true;
}

/* What fix adapt sets, as with `pair coul/long scale 1 1 v_lambda`, outlasts the fix. */
static void fix(fc_lammps_state *state, const fc_words *command)
{
    state->has_charge_fix |= fc_matches("@(qeq|acks2|electrode)/*", fc_word(command, 3));
    if (!fc_matches("adapt?(/fep)", fc_word(command, 3)))
        return;
    for (int w = 5; w < command->count; w++)
        state->model.is_adapted |= fc_word_is(command, w, "kspace") ||
                                   (fc_matches("*@(coul|tip4p)*", fc_word(command, w)) &&
                                    fc_matches("@(scale|lambda)", fc_word(command, w + 1)));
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
    else if (strcmp(name, "pair_modify") == 0)
        pair_modify(&state->pair, command);
    else if (strcmp(name, "bond_style") == 0)
        bonded_style(&state->bonded[FC_BOND], command);
    else if (strcmp(name, "angle_style") == 0)
        bonded_style(&state->bonded[FC_ANGLE], command);
    else if (strcmp(name, "bond_coeff") == 0)
        set_equilibria(&state->bonded[FC_BOND], command, 1);
    else if (strcmp(name, "angle_coeff") == 0)
        set_equilibria(&state->bonded[FC_ANGLE], command, 1);
    else if (strcmp(name, "kspace_style") == 0)
        kspace_style(state, command);
    else if (strcmp(name, "kspace_modify") == 0)
        kspace_modify(state, command);
    else if (strcmp(name, "set") == 0)
        set_charges(state, command);
    else if (strcmp(name, "fix") == 0)
        fix(state, command);
    else if (strcmp(name, "package") == 0)
        state->may_be_single |= has_word(command, "gpu") || has_word(command, "intel");
}
