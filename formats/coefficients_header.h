/* What the comments of a coefficient file say about it. */
#pragma once

#include "formats/coefficients.h"

/* Version 1 does not name its basis. */
enum { FC_COEFFICIENTS_VERSION = 2 };

#define FC_COEFFICIENTS_TITLE "fieldcheck SCF coefficients"
#define FC_COEFFICIENTS_END "end of the coefficients"

typedef struct fc_coefficients_header {
    fc_coefficients stated; /* nmax and lmax are -1 if they are not */
    int version;            /* 0 if it is not stated */
    bool is_ours, has_basis, has_end;
    /* By convention: whether its arrays are named (Acos, Snlm), and whether its program is. */
    bool names_arrays[FC_CONVENTION_UNSTATED], names_program[FC_CONVENTION_UNSTATED];
} fc_coefficients_header;

/* Takes in one comment, without its #, and cuts it up. */
fc_status fc_coefficients_header_add(fc_coefficients_header *header, char *comment, fc_error *err);

/* After the last comment, decides *convention, which arrives as the one that the caller named. */
fc_status fc_coefficients_header_finish(const fc_coefficients_header *header,
                                        fc_convention *convention, fc_error *err);

/* `number` as an order or an index in 0..most. */
fc_status fc_coefficients_order(const char *name, double number, int most, int *order,
                                fc_error *err);
