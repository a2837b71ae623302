/* Fills in the mesh, order, alpha and cutoff that a case leaves out. See docs/estimates.md. */
#pragma once

#include "fieldcheck.h"

fc_status fc_p3m_choose(const fc_setup *setup, const fc_input *in, fc_params *chosen,
                        fc_error *err);
