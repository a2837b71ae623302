/* Lends another library's array to a solver, through the DLPack protocol. */
#pragma once

#include "fieldcheck.h"

/* What a field of fc_input or fc_output accepts, and where that field is. */
typedef struct fc_bridge_field {
    int device_type, device; /* DLPack's numbers */
    int is_integer, bits;
    int columns;        /* 0 for one number a particle */
    int widest_stride;  /* between rows, in elements */
    uintptr_t *address; /* in the struct */
    int *stride;        /* likewise; NULL if it has none */
} fc_bridge_field;

/* `tensor` is the pointer in a capsule named "dltensor". If the field accepts it as it lies, this
 * sets the field and returns the number of rows. Otherwise it returns -1. */
int64_t fc_bridge_borrow(const fc_bridge_field *field, uintptr_t tensor);
