/* The CPU P3M behind another descriptor, in both precisions, with a fault planted in it. */
#pragma once

#include "fieldcheck.h"

enum { TEST_VICTIM = 17 }; /* the particle that a fault in one particle hits */

typedef enum test_fault {
    TEST_NO_FAULT,
    TEST_NAN_FORCE,
    TEST_UNWRITTEN_ENERGIES,
    TEST_ONE_WRONG_FORCE,
    TEST_SWAPPED_ENERGIES,
    TEST_WRONG_ENERGY,
    TEST_WRONG_VIRIAL,
    TEST_WRONG_DENSITY,      /* the charges are spread from the wrong place */
    TEST_WRONG_FORCES_ALONE, /* only when nothing else is asked for */
    TEST_STALE_BOX,
    TEST_REFUSES_AD,          /* and is otherwise right */
    TEST_REFUSES_AD_AND_ERRS, /* by 1% */
    TEST_REFUSES_PARTS
} test_fault;

const fc_method *test_faulty_p3m(test_fault fault);
