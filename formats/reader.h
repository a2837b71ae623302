/* The frames of a file in any format, one at a time. See docs/formats.md. */
#pragma once

#include "formats/foreign.h"
#include "formats/frame.h"
#include "formats/text.h"

/* The user's answers to what a file leaves ambiguous. Text may be NULL, and is borrowed. */
typedef struct fc_read_options {
    const char *format;     /* one of fc_format_names */
    const char *atom_style; /* of a LAMMPS data file, with its arguments */
    const char *columns;    /* of a table, in place of its header */
    const char *forces;     /* where the forces are: a property, three columns, or logs to add up */
    const char *charges;    /* the property or column that holds the charges */
    bool dispersion;        /* the C of -C C / r^6 are wanted, and come before electric charges */
} fc_read_options;

typedef struct fc_reader {
    const struct fc_format *format;
    const char *path;
    fc_read_options options;
    fc_lines lines; /* of a text format */
    void *state;    /* of a binary one */
    char units[32]; /* that a dump has stated, which it does only once */
    size_t frames;  /* read so far */
    bool finished;  /* there is no further frame */
    bool cut_short; /* the last failure was that the file ends within a frame */
} fc_reader;

typedef struct fc_format {
    bool is_text;
    bool holds_masses; /* rather than charges */
    bool names_columns;
    bool is_of_gromacs;
    bool has_one_frame; /* `next` is then called only once */
    /* How a binary file starts, or a text file's first line that is neither empty nor a comment.
     * Without it a file needs --format, unless detect.c knows the format by other signs. */
    fc_magic magic;
    /* Fills a zeroed frame, or sets `finished`. The caller frees the frame after a failure. */
    fc_status (*next)(fc_reader *reader, fc_frame *frame, fc_error *err);
    void (*close)(void *state); /* may be NULL */
} fc_format;

/* One row for each reader: its name, its descriptor, and what a message calls its files.
 * mk/fuzz.mk takes the names from here. */
#define FC_FORMATS(ROW)                                                                            \
    ROW("xyz", fc_xyz_format, "extended XYZ")                                                      \
    ROW("lammps-data", fc_lammps_data_format, "LAMMPS data files")                                 \
    ROW("lammps-dump", fc_lammps_dump_format, "LAMMPS text dumps")                                 \
    ROW("gsd", fc_gsd_format, "GSD")                                                               \
    ROW("gadget", fc_gadget_format, "Gadget HDF5")                                                 \
    ROW("tpr", fc_tpr_format, "GROMACS's .tpr")                                                    \
    ROW("trr", fc_trr_format, ".trr")                                                              \
    ROW("xtc", fc_xtc_format, ".xtc")                                                              \
    ROW("gmx-dump", fc_gmx_dump_format, "the text of gmx dump")                                    \
    ROW("table", fc_table_format, "tables of m x y z")

#define FC_DECLARE_FORMAT(name, format, files) extern const fc_format format;
FC_FORMATS(FC_DECLARE_FORMAT)

extern const char *const fc_format_names[]; /* ends with NULL */

/* The format that `options` names or, failing that, the file's contents show. */
fc_status fc_format_of(const char *path, const fc_read_options *options, const fc_format **format,
                       fc_error *err);

/* `options` may be NULL. Borrows `path`. Call fc_reader_close whether or not this succeeds. */
fc_status fc_reader_open(const char *path, const fc_read_options *options, fc_reader *reader,
                         fc_error *err);
void fc_reader_close(fc_reader *reader);

/* The next frame, which the caller releases with fc_frame_free. It is zeroed after a failure, and
 * once reader->finished is set. A file without any frame is an error. */
fc_status fc_reader_next(fc_reader *reader, fc_frame *frame, fc_error *err);

/* The same for frame `index`, counted from 0, which must exist and lie ahead. */
fc_status fc_reader_seek(fc_reader *reader, size_t index, fc_frame *frame, fc_error *err);

/* Opens, seeks and closes. */
fc_status fc_frame_read(const char *path, const fc_read_options *options, size_t index,
                        fc_frame *frame, fc_error *err);
