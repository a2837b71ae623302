/* The particles that a case's `system` describes. See docs/cases.md. */
#pragma once

#include "formats/coefficients.h"
#include "formats/reader.h"
#include "runner/base/json.h"
#include "runner/base/observer.h"
#include "runner/base/units.h"
#include "runner/methods/settings.h"
#include "runner/systems/generate.h"

typedef struct fc_coefficient_file {
    const char *path; /* NULL if there is none */
    fc_convention convention;
} fc_coefficient_file;

/* Text is borrowed, and is NULL where the case gives none. */
typedef struct fc_system_spec {
    const fc_method *method; /* the twin that it is built for */
    const char *units;

    bool is_generated; /* rather than read from a file, or given in memory */
    fc_recipe recipe;  /* used only then */
    const char *file, *topology;
    const char *minus; /* a file whose forces are subtracted */
    const char *log;   /* of the LAMMPS run */
    const char *tip4p; /* as fc_tip4p_parse takes it */
    fc_read_options reading;
    bool has_frame, has_bond_scales;
    size_t frame;
    double bond_scales[3];
    unsigned links; /* a bit for each fc_link_kind that is excluded */

    /* With reading.dispersion. */
    json_t *lennard_jones; /* maps a type to [epsilon, sigma] */
    bool states_mixing;    /* as geometric, since no other rule is taken */
    double
        repulsion_cutoff; /* the file's forces hold the r^-12 term up to here; 0 if they do not */

    size_t molecule_size;     /* 0 counts as 1 */
    const json_t *exclusions; /* a list of [i, j] or [i, j, scale] */
    bool is_replicated;
    int copies[3];
    fc_coefficient_file coefficients; /* for a field that is given, not computed */
} fc_system_spec;

/* Reads or generates the particles. A file's stored forces, energies and keys come along unless
 * `replicate` changes the system. On success the caller releases *frame with fc_frame_free; on
 * failure it is zeroed. */
fc_status fc_system_build(const fc_system_spec *spec, const fc_observer *observer, fc_frame *frame,
                          fc_error *err);

/* Excludes pairs, beside any that the frame excludes already, and replicates the cell. */
fc_status fc_system_finish(const fc_system_spec *spec, fc_frame *frame, fc_error *err);

/* A file's bonds matter only to a method that takes exclusions. */
static inline bool fc_bonds_exclude(const fc_system_spec *spec)
{
    return spec->method->inputs & FC_IN_EXCLUSIONS;
}

/* The share of their interaction that the frame's 1-2, 1-3 and 1-4 pairs keep. */
static inline const double *fc_bond_scales(const fc_system_spec *spec, const fc_frame *frame)
{
    return spec->has_bond_scales ? spec->bond_scales : frame->usual_scales;
}

static inline bool fc_scales_exclude(const double scales[3])
{
    return scales[0] != 1 || scales[1] != 1 || scales[2] != 1;
}

/* The units that the case states, or else the frame's; *units is NULL if neither has any. */
fc_status fc_system_units(const fc_system_spec *spec, const fc_frame *frame, const fc_units **units,
                          fc_error *err);

/* Sets the method's Coulomb constant to that of the units over the run's dielectric, unless it has
 * been given another one than that of the units. */
void fc_take_coulomb_constant(fc_settings method, const fc_units *units,
                              const fc_run_settings *run);

/* Warns if the case's units overrule the frame's with another Coulomb constant. */
void fc_warn_of_units(const fc_system_spec *spec, const fc_frame *frame,
                      const fc_observer *observer);
