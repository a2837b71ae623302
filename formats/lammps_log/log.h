/* What a LAMMPS log says of its runs: the commands that it echoes, and the settings that the
 * solver reports. See docs/lammps.md. */
#pragma once

#include "formats/tip4p.h"

/* What the forces are forces of. Text is empty where the log is silent. */
typedef struct fc_lammps_model {
    char units[16], atom_style[128];
    bool has_scales;
    double coulomb_scales[3], lj_scales[3]; /* special_bonds */
    bool scales_only_spanned[FC_SPANS];     /* its `angle yes` and `dihedral yes` */
    double dielectric;                      /* 0 if no command sets it */
    bool has_charmm_constant;               /* in place of LAMMPS's own Coulomb constant */
    bool is_adapted;                        /* as in fc_run_settings */
    bool has_tip4p;
    fc_tip4p tip4p; /* with zeros for what is unknown */
} fc_lammps_model;

typedef struct fc_lammps_run {
    fc_lammps_model model;
    fc_run_settings settings;     /* zeroed unless the log settles them all */
    const char *unsettled;        /* why it does not; NULL if it does */
    double first_step, last_step; /* infinite if they are unknown */
    double atoms;                 /* 0 if that is unknown */
} fc_lammps_run;

/* The runs that have charges, in order. */
typedef struct fc_lammps_log {
    fc_lammps_run *runs;
    size_t count;
} fc_lammps_log;

/* `data` is a data file whose Bond Coeffs and Angle Coeffs may complete TIP4P's geometry, or NULL.
 * A log without a run is an error. The caller frees log->runs, also after a failure. */
fc_status fc_lammps_log_read(const char *path, const char *data, fc_lammps_log *log, fc_error *err);

/* The run that holds the frame's step or, for a frame without one, the last. If several do, its
 * settings are settled only where they all agree. The settings get their dielectric here, even if
 * the others are unsettled. */
fc_status fc_lammps_log_find(const fc_lammps_log *log, const fc_frame *frame, fc_lammps_run *run,
                             fc_error *err);
