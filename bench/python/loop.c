/* The loop that a C program has, for overhead.py to time beside Python's. */
#include "fieldcheck.h"

/* NOLINTNEXTLINE(misc-use-internal-linkage): Python finds it by its name */
fc_status fc_repeat(long calls, fc_solver *solver, const fc_input *in, const fc_output *out)
{
    fc_status status = FC_OK;
    for (long call = 0; call < calls && !status; call++)
        status = fc_solver_compute(solver, in, out, NULL);
    return status;
}
