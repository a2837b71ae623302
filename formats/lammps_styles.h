/* The columns of the Atoms section of a LAMMPS data file. */
#pragma once

#include "formats/columns.h"
#include "formats/reader.h"

/* What the rest of the file says about the section. */
typedef struct fc_style_clues {
    const char *hint; /* the comment on its title; "" if there is none */
    size_t atoms, types;
    bool has_bonds;
} fc_style_clues;

/* The reader stands on the section's first row. The style is the one that the options or the hint
 * name, or else the only one that fits every row. */
fc_status fc_atom_style_layout(const fc_reader *reader, const fc_style_clues *clues,
                               fc_row_layout *layout, fc_error *err);
