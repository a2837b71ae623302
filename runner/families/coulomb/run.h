/* Another program's run, as settings of our P3M. */
#pragma once

#include "runner/families/coulomb/coulomb.h"

/* LAMMPS's floor is that of its usual table. It is linear, so each bit less makes it four times. */
enum { FC_USUAL_TABLE_BITS = 12 };

/* Whether the code of that name is smooth PME with ad, and not P3M. */
bool fc_uses_smooth_pme(const char *code);

/* The settings at which our P3M computes what the run's code does. The run needs a mesh. The caller
 * frees them. */
fc_settings fc_settings_of_run(const fc_run_settings *run, double prefactor);

/* The relative error that the run's code has at any settings, from its arithmetic alone; 0 if that
 * is unknown. The run needs a cutoff. */
double fc_code_floor(const fc_run_settings *run, const fc_box *box);
