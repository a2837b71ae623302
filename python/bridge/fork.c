#include "python/bridge/fork.h"

#include <omp.h>

void fc_bridge_after_fork(void)
{
    omp_set_num_threads(1);
    omp_set_max_active_levels(0); /* A case's `threads` sets the number again. */
}
