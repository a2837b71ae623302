/* Inside core: reading the list `pairs`. */
#pragma once

#include "core/pair_params.h"

/* Appends the terms of one entry to params->terms, in no order. On failure too, the caller releases
 * `params`. */
fc_status fc_pair_entry_read(const fc_setup *setup, const fc_param *entry, fc_pair_params *params,
                             fc_error *err);
