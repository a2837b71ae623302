/* Telling a file's format from its contents. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#include "core/names.h"
#include "formats/reader.h"
#include "formats/table_header.h"

#define NAME_OF(name, format, files) name,
#define ADDRESS_OF(name, format, files) &(format),
#define FILES_OF(name, format, files) files ", "
const char *const fc_format_names[] = {FC_FORMATS(NAME_OF) NULL};
static const fc_format *const FORMATS[] = {FC_FORMATS(ADDRESS_OF) NULL};

/* How much of a file is examined. */
enum { TELLING_BYTES = 256, TELLING_LINES = 200 };

/* Says what the file is, if `kind` is not NULL, and which formats are read. */
static fc_status reject_foreign(const char *path, const char *kind, fc_error *err)
{
    return fc_fail(err, FC_ERR_INPUT,
                   "%.200s is %s. These are read: %sand any of the text formats gzipped", path,
                   kind ? kind : "in no known format", FC_FORMATS(FILES_OF));
}

static const fc_format *format_with_magic(const void *head, size_t bytes, bool is_text)
{
    const fc_format *const *format = FORMATS;
    while (*format &&
           !((*format)->is_text == is_text && fc_has_magic(head, bytes, (*format)->magic)))
        format++;
    return *format;
}

/* Leaves *format NULL for text, and for a file that cannot be read, which fails as text. */
static fc_status binary_format_of(const char *path, const fc_format **format, fc_error *err)
{
    unsigned char head[TELLING_BYTES];
    gzFile file = gzopen(path, "rbe");
    const int bytes = file ? gzread(file, head, sizeof head) : 0;
    if (bytes > 0 && gzdirect(file))
        *format = format_with_magic(head, (size_t)bytes, false);
    gzclose(file);
    const char *kind = bytes > 0 && !*format ? fc_foreign_binary(head, (size_t)bytes) : NULL;
    return kind ? reject_foreign(path, kind, err) : FC_OK;
}

/* What a file's first lines show. */
typedef struct signs {
    size_t lines;              /* how many were neither empty nor comments */
    const fc_format *by_magic; /* the format whose magic starts the first of those */
    bool starts_as_xyz;        /* the first of those holds only a count */
    bool counts_atoms;         /* a line reads "N atoms", as in a LAMMPS data file */
    bool has_types_or_box;     /* a line reads "N atom types" or has "xlo xhi" */
    bool has_lone_number; /* one or two numbers stood alone before any row, unlike in a table */
    bool after_count;     /* the previous line held only a count */
    int named;            /* the number of columns in a header that names x, y and z */
    bool has_tabbed_header;
    bool has_broken_cell;  /* a quoted cell spans lines, which may then look like anything */
    int width;             /* the number of cells in the first row */
    size_t rows, odd_rows; /* odd rows have another width, or too few numbers */
    const char *foreign;   /* the kind of file, if it is one that no reader takes */
} signs;

/* Whether `text` is a count followed by `what`, as in "3 atom types". */
static bool counts(char *text, const char *what)
{
    const size_t digits = strspn(text, "0123456789");
    return digits > 0 && isspace((unsigned char)text[digits]) &&
           fc_after_words(text + digits, what);
}

static void read_table_signs(char *text, signs *seen)
{
    fc_cells cells;
    if (seen->rows == 0 && !fc_split_names(text, &cells, NULL) && fc_names_positions(&cells)) {
        seen->named = cells.filled;
        seen->has_tabbed_header = cells.separator == '\t';
    }
    char separator = fc_separator_of(text);
    if (separator == ' ' && seen->has_tabbed_header && strchr(text, '\t') && !strstr(text, "\t\t"))
        separator = '\t';
    if (*text == '#' || fc_split_cells(text, separator, &cells, NULL) || cells.filled == 0)
        return;
    const int numeric = fc_count_numeric(&cells);
    if (seen->rows == 0 && numeric < (seen->named ? 2 : 3)) {
        seen->has_lone_number |= numeric == cells.filled;
        return;
    }
    /* A title may hold numbers too. */
    if (seen->rows == 0 ||
        (seen->rows == 1 && cells.count != seen->width && numeric == cells.filled)) {
        seen->width = cells.count;
        seen->rows = 0;
    }
    seen->rows++;
    seen->odd_rows += cells.count != seen->width || numeric < 3;
}

/* A table may have a few bad rows, which its reader will then report. */
static bool is_table(const signs *seen, bool has_columns)
{
    const bool fits_header = seen->named > 0 && abs(seen->width - seen->named) <= 1;
    if (seen->named > 0 && seen->lines == 1)
        return true;
    return seen->rows > 0 && (has_columns || fits_header ||
                              (!seen->has_lone_number && seen->odd_rows <= 1 + seen->rows / 10));
}

static void read_signs(const fc_lines *lines, signs *seen)
{
    char *text = lines->text;
    if (lines->number == 3 && seen->after_count && fc_is_gro_atom(lines->buffer)) {
        seen->foreign = "a GROMACS structure (.gro)";
        seen->starts_as_xyz = false; /* though its title is empty */
    }
    seen->after_count = fc_is_count(text);
    read_table_signs(text, seen);
    seen->has_broken_cell |=
        !seen->foreign && seen->lines <= seen->rows + 1 && fc_has_open_quote(text);
    if (!seen->foreign && !(seen->named && seen->rows))
        seen->foreign = fc_foreign_text(text);
    if (!*text || *text == '#')
        return;
    if (seen->lines++ == 0) {
        seen->starts_as_xyz = fc_is_count(text);
        seen->by_magic = format_with_magic(text, strlen(text), true);
    }
    /* gmx dump starts with the name of its file, and its notes may have been saved too. */
    if (!seen->starts_as_xyz && (strcmp(text, "inputrec:") == 0 ||
                                 (fc_after_words(text, "natoms=") && strstr(text, " step="))))
        seen->by_magic = &fc_gmx_dump_format;
    seen->counts_atoms |= counts(text, " atoms");
    seen->has_types_or_box |= counts(text, " atom types") || strstr(text, "xlo xhi");
}

static bool is_data_file(const signs *seen)
{
    return seen->counts_atoms && seen->has_types_or_box;
}

static bool has_xyz_extension(const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') : path;
    return strcasestr(name, ".xyz") || strcasestr(name, ".extxyz");
}

static const fc_format *format_shown(const signs *seen, const char *path, bool has_columns)
{
    if (seen->by_magic)
        return seen->by_magic;
    if (is_data_file(seen))
        return &fc_lammps_data_format;
    if (seen->starts_as_xyz)
        return &fc_xyz_format;
    if (seen->has_broken_cell)
        return &fc_table_format;
    if (seen->foreign)
        return NULL;
    if (has_xyz_extension(path) && !seen->named && !has_columns)
        return &fc_xyz_format;
    return is_table(seen, has_columns) ? &fc_table_format : NULL;
}

static fc_status text_format_of(const char *path, bool has_columns, const fc_format **format,
                                fc_error *err)
{
    signs seen = {0};
    fc_auto_lines lines;
    fc_status status = fc_lines_open(path, &lines, err);
    while (!status && seen.lines < TELLING_LINES && !seen.by_magic && !is_data_file(&seen) &&
           !(status = fc_lines_next(&lines, err)) && lines.text)
        read_signs(&lines, &seen);
    /* An XYZ file may go wrong in a frame that is never read. */
    if (status && !seen.starts_as_xyz)
        return status;
    if (seen.lines == 0 && !seen.foreign)
        return fc_fail(err, FC_ERR_INPUT, "%s: the file is empty", path);
    *format = format_shown(&seen, path, has_columns);
    return *format ? FC_OK : reject_foreign(path, seen.foreign, err);
}

fc_status fc_format_of(const char *path, const fc_read_options *options, const fc_format **format,
                       fc_error *err)
{
    struct stat about;
    const bool is_pipe = stat(path, &about) == 0 && S_ISFIFO(about.st_mode);
    *format = NULL;
    fc_status status = is_pipe ? FC_OK : binary_format_of(path, format, err);
    if (options && options->format) {
        const int named = fc_names_find(fc_format_names, options->format);
        if (named < 0)
            return fc_names_reject(fc_format_names, "format", options->format, err);
        *format = status && FORMATS[named]->is_text ? NULL : FORMATS[named];
        return *format ? FC_OK : status;
    }
    if (is_pipe)
        return fc_fail(err, FC_ERR_INPUT, "%s is a pipe: name its format with --format", path);
    return status || *format ? status
                             : text_format_of(path, options && options->columns, format, err);
}
