/* A Nyquist index of an even mesh stands for both N / 2 and -N / 2. Smooth PME and the plain
 * influence function have no sum over aliases to settle which, so each program chooses for itself.
 * That changes k^2 in a sheared cell, and the virial's k k in any cell. Programs also differ in
 * how they mend smooth PME's |b|^2 where it vanishes. */
#pragma once

#include "core/coulomb_params.h"

/* How far another choice may move the results from the twin's. */
typedef struct fc_nyquist_spread {
    double force, particle_energy; /* rms, if every mode moves by the most that it can */
    double energy, virial;         /* bounds; the virial's is of the Frobenius norm */
} fc_nyquist_spread;

fc_status fc_p3m_nyquist_spread(const fc_coulomb_params *params, const fc_input *in,
                                fc_nyquist_spread *spread, fc_error *err);
