#include "core/traps.h"

#include <fenv.h>

/* Each OpenMP thread has traps of its own. */
static _Thread_local fenv_t held;

int fc_traps_mask(const fc_method *method)
{
    if (fegetexcept() <= 0)
        return 0;
#pragma omp parallel if (method->memory == FC_HOST)
    feholdexcept(&held);
    return 1;
}

void fc_traps_restore(const fc_method *method, int masked)
{
    if (!masked)
        return;
#pragma omp parallel if (method->memory == FC_HOST)
    fesetenv(&held);
}
