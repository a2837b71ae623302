#include "formats/lammps_styles.h"

#include <ctype.h>
#include <string.h>

#include "core/names.h"

const char *const fc_atom_style_names[] = {"atomic", "charge", "molecular", "full",
                                           "sphere", "bond",   "angle",     NULL};

/* A letter for each column: id, molecule, type, q, a positive number, x, y and z. Three image flags
 * may follow. The last two styles are `molecular` by other names, and are never inferred. */
static const char *const COLUMNS[] = {"itxyz",   "itqxyz", "imtxyz", "imtqxyz",
                                      "it++xyz", "imtxyz", "imtxyz"};
enum { INFERRED_STYLES = 5, IMAGE_FLAGS = 3, WIDEST_ROW = 10 };

static bool cell_fits(char column, const char *word, size_t types)
{
    int64_t whole = 0;
    const bool is_whole = !strpbrk(word, ".eEdD") && fc_parse_integer(word, &whole, NULL) == FC_OK;
    double number = 0;
    switch (column) {
    case 't': /* or a label */
        return is_whole ? whole >= 1 && (size_t)whole <= types : isalpha((unsigned char)*word);
    case 'm':
        return is_whole && whole >= 0;
    case '+':
        return fc_parse_number(word, strlen(word), &number, NULL) == FC_OK && number > 0;
    default: /* a bad number is reported when the row is read */
        return true;
    }
}

static size_t split(char *text, char *words[WIDEST_ROW + 1])
{
    text[strcspn(text, "#")] = '\0';
    size_t count = 0;
    while (count <= WIDEST_ROW && (words[count] = fc_next_word(&text)))
        count++;
    return count;
}

/* A bit for each style that the row could be in. */
static unsigned styles_that_fit(char *text, const fc_style_clues *clues)
{
    char *words[WIDEST_ROW + 1];
    const size_t count = split(text, words);
    unsigned fitting = 0;
    for (unsigned style = 0; style < INFERRED_STYLES; style++) {
        const size_t width = strlen(COLUMNS[style]);
        bool fits = (count == width || count == width + IMAGE_FLAGS) &&
                    (!clues->has_bonds || strchr(COLUMNS[style], 'm'));
        for (size_t c = 0; fits && c < width; c++)
            fits = cell_fits(COLUMNS[style][c], words[c], clues->types);
        fitting |= fits ? 1U << style : 0;
    }
    return fitting;
}

static fc_status reject_styles(const fc_lines *lines, unsigned fitting, fc_error *err)
{
    const char *names[INFERRED_STYLES + 1] = {0};
    for (unsigned style = 0, count = 0; style < INFERRED_STYLES; style++)
        if (!fitting || fitting >> style & 1)
            names[count++] = fc_atom_style_names[style];
    char list[128];
    fc_names_join(names, list, sizeof list);
    return fc_fail(err, FC_ERR_INPUT,
                   "%s:%zu: the Atoms section names no atom style, and its rows fit %s of: %s; "
                   "choose one with --atom-style (in a case, atom_style)",
                   lines->path, lines->number, fitting ? "each" : "none", list);
}

/* Reads ahead in a second view of the file, until one style is left. */
static fc_status infer_style(const fc_reader *reader, const fc_style_clues *clues, int *style,
                             fc_error *err)
{
    if (reader->lines.bytes == SIZE_MAX)
        return reject_styles(&reader->lines, ~0U, err);
    fc_lines ahead;
    fc_status status = fc_lines_open(reader->path, &ahead, err);
    while (!status && ahead.number < reader->lines.number && !ahead.at_end)
        status = fc_lines_next(&ahead, err);
    unsigned fitting = ~0U;
    for (size_t i = 0; !status && ahead.text && i < clues->atoms && __builtin_popcount(fitting) > 1;
         i++) {
        fitting &= styles_that_fit(ahead.text, clues);
        status = fc_lines_next_filled(&ahead, err);
    }
    fc_lines_close(&ahead);
    if (!status && __builtin_popcount(fitting) != 1)
        return reject_styles(&reader->lines, fitting, err);
    *style = __builtin_ffs((int)fitting) - 1;
    return status;
}

static int count_words(const char *text)
{
    int count = 0;
    for (; *text && *text != '#'; count++) {
        text += strcspn(text, FC_BLANKS "#");
        text += strspn(text, FC_BLANKS);
    }
    return count;
}

fc_status fc_atom_style_layout(const fc_reader *reader, const fc_style_clues *clues,
                               fc_row_layout *layout, fc_error *err)
{
    static const struct {
        char letter, name[7];
        int slot;
    } MEANINGS[] = {{'i', "id", FC_SLOT_ID},          {'t', "type", FC_SLOT_TYPE},
                    {'q', "q", FC_SLOT_CHARGE},       {'x', "x", FC_SLOT_POSITION},
                    {'y', "y", FC_SLOT_POSITION + 1}, {'z', "z", FC_SLOT_POSITION + 2}};
    const char *stated = reader->options.atom_style;
    int style = fc_names_find(fc_atom_style_names, stated ? stated : clues->hint);
    fc_status status = FC_OK;
    if (style < 0)
        status = stated ? fc_names_reject(fc_atom_style_names, "atom style", stated, err)
                        : infer_style(reader, clues, &style, err);
    if (status || style < 0)
        return status;
    const int width = (int)strlen(COLUMNS[style]), count = count_words(reader->lines.text);
    if (count != width && count != width + IMAGE_FLAGS)
        return fc_fail(err, FC_ERR_INPUT,
                       "%s:%zu: the row has %d columns, but atom style %s has %d or %d; name the "
                       "right one with --atom-style (in a case, atom_style)",
                       reader->path, reader->lines.number, count, fc_atom_style_names[style], width,
                       width + IMAGE_FLAGS);
    layout->source = "the section's first has";
    layout->count = count;
    for (int c = 0; c < width; c++)
        for (size_t m = 0; m < sizeof MEANINGS / sizeof *MEANINGS; m++)
            if (MEANINGS[m].letter == COLUMNS[style][c])
                fc_layout_use(layout, c, MEANINGS[m].name, MEANINGS[m].slot);
    return FC_OK;
}
