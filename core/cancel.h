/* Lets the program that links the library stop a long call on the CPU, as Python's Ctrl-C does.
 *
 * The flag is that program's, so the library still has no state. A long loop fetches it before its
 * threads start, and skips the rest of its work once it is set. What the loop leaves is then
 * meaningless, so fc_check_cancelled must follow before that is kept or returned. The fc_solver and
 * fc_method calls do this for the methods. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

/* Another thread, or a signal handler, sets it with __atomic_store_n. */
typedef const int *fc_cancel_flag;

/* The program may define this. It gives the flag for the calling thread's present call, or NULL.
 * Once set, that flag must stay set until the call has returned. */
fc_cancel_flag fc_host_cancel_flag(void);

/* The flag for this thread's present call; never NULL. */
fc_cancel_flag fc_cancel_flag_of_call(void);

static inline bool fc_is_cancelled(fc_cancel_flag flag)
{
    return __atomic_load_n(flag, __ATOMIC_RELAXED);
}

/* FC_ERR_CANCELLED if this thread's call is cancelled. */
fc_status fc_check_cancelled(fc_error *err);
