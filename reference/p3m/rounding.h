/* How P3M magnifies the rounding of its density. The influence function undoes the window, which at
 * a high order has all but erased the shortest waves, and so it also raises their noise. That
 * matters only on a mesh so coarse that those waves still carry force. */
#pragma once

#include "core/coulomb_params.h"

/* The rms error of the force over the unit roundoff, without the prefactor, if a code adds each
 * charge's terms to the nodes one by one. It errs on the high side, by about 4 times, for charges
 * that fill the cell. */
double fc_p3m_density_noise(const fc_coulomb_params *params, double count, double sum_q,
                            double sum_q2);
