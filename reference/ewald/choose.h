/* The cheapest Ewald parameters whose error bound meets `accuracy`. */
#pragma once

#include "fieldcheck.h"

fc_status fc_ewald_choose(const fc_setup *setup, const fc_input *in, fc_params *chosen,
                          fc_error *err);
