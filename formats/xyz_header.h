/* The second line of an extended XYZ frame: its box, its columns and its other keys. */
#pragma once

#include "formats/frame.h"

/* The numbers that a row can give. */
typedef enum fc_xyz_slot {
    FC_XYZ_UNUSED = -1,
    FC_XYZ_POSITION = 0,
    FC_XYZ_FORCE = 3,
    FC_XYZ_CHARGE = 6,
    FC_XYZ_MASS = 7,
    FC_XYZ_ENERGY = 8,
    FC_XYZ_ORIENTATION = 9,
    FC_XYZ_POTENTIAL = 13,
    FC_XYZ_TORQUE = 14,
    FC_XYZ_VIRIAL = 17,
    FC_XYZ_SLOTS = 23
} fc_xyz_slot;

enum { FC_XYZ_MOST_COLUMNS = 4096, FC_XYZ_ARRAYS = 9 };

/* One of a frame's per-particle arrays of numbers. */
typedef struct fc_xyz_array {
    const char *name;
    int slot, width;
    double *values; /* NULL if the frame lacks it */
} fc_xyz_array;

/* In the order in which they are written. */
void fc_xyz_arrays(const fc_frame *frame, fc_xyz_array arrays[FC_XYZ_ARRAYS]);

typedef struct fc_xyz_column {
    const char *name; /* static text; NULL if the column is unused */
    int slot;
} fc_xyz_column;

typedef struct fc_xyz_layout {
    bool declared; /* by a Properties key */
    int count;
    int species; /* the column that names the type, or -1 */
    bool has[FC_XYZ_SLOTS];
    fc_xyz_column columns[FC_XYZ_MOST_COLUMNS];
} fc_xyz_layout;

/* Fills in the frame's box and keys. Overwrites `line`. */
fc_status fc_xyz_parse_header(char *line, fc_frame *frame, fc_xyz_layout *layout, fc_error *err);
