/* The parameters and names that the Coulomb methods share between back ends. */
#pragma once

#include <stdbool.h>

#include "core/mesh_params.h"

__BEGIN_DECLS

enum { FC_MAX_ALIASES = 8 };

/* A pair counts if r^2 < FC_CUTOFF_SHRINK cutoff^2. Shells of a crystal often lie exactly on the
 * cutoff, where rounding would otherwise decide, differently on each back end. */
#define FC_CUTOFF_SHRINK (1 - 1e-11)

typedef enum fc_part { FC_PART_TOTAL, FC_PART_REAL, FC_PART_RECIPROCAL } fc_part;

enum { FC_INFLUENCE_OPTIMAL, FC_INFLUENCE_SPME };

typedef enum fc_coulomb_term {
    FC_TERM_REAL,
    FC_TERM_EXCLUDED,
    FC_TERM_FOURIER,
    FC_TERM_SELF,
    FC_TERM_BACKGROUND,
    FC_TERM_SLAB,
    FC_COULOMB_TERMS
} fc_coulomb_term;

typedef enum fc_p3m_intermediate {
    FC_P3M_DENSITY,   /* charge on each node */
    FC_P3M_INFLUENCE, /* G(k) / V on the half spectrum */
    FC_P3M_POTENTIAL  /* on each node */
} fc_p3m_intermediate;

extern const char *const fc_coulomb_terms[];
extern const char *const fc_p3m_intermediates[];

extern const fc_param_spec fc_param_accuracy, fc_param_alpha, fc_param_cutoff, fc_param_part,
    fc_param_slab, fc_param_prefactor, fc_param_kcut, fc_param_kmax, fc_param_aliases,
    fc_param_influence, fc_param_skin, fc_param_for_gpu;

#define FC_COULOMB_PARAMS                                                                          \
    &fc_param_alpha, &fc_param_cutoff, &fc_param_accuracy, &fc_param_part, &fc_param_slab,         \
        &fc_param_prefactor
#define FC_EWALD_PARAMS &fc_param_kcut, &fc_param_kmax, FC_COULOMB_PARAMS
#define FC_P3M_PARAMS                                                                              \
    &fc_param_mesh, &fc_param_order, &fc_param_diff, &fc_param_influence, &fc_param_aliases,       \
        &fc_param_skin, &fc_param_for_gpu, FC_COULOMB_PARAMS

#define FC_COULOMB_OUTPUTS                                                                         \
    (FC_OUT_FORCES | FC_OUT_ENERGIES | FC_OUT_ENERGY | FC_OUT_VIRIAL | FC_OUT_TERMS)

/* A parameter that is left out reads as 0. */
typedef struct fc_coulomb_params {
    fc_box box; /* the periodic cell: with `slab`, the padded one */
    double alpha, cutoff, accuracy, slab, prefactor;
    bool slab_is_free; /* auto, or left out in a cell that is open along c: `slab` reads as 1 */
    bool has_real, has_reciprocal;
    /* ewald */
    double kcut;
    int kmax[3];
    /* p3m */
    fc_mesh_shape shape;
    int aliases;
    double skin;  /* changes only the speed, and only on a GPU */
    bool for_gpu; /* whose costs decide the parameters that are left out */
    bool spme;    /* the influence function of smooth PME, which also keeps each self-force */
} fc_coulomb_params;

fc_status fc_coulomb_params_read(const fc_setup *setup, fc_coulomb_params *params, fc_error *err);

/* Reads the setup again, with this factor in place of its own `slab`. */
fc_status fc_coulomb_params_pad(const fc_setup *setup, double factor, fc_coulomb_params *params,
                                fc_error *err);

/* These read the parameters, and fail if one that a solver needs is missing. */
fc_status fc_ewald_params_require(const fc_setup *setup, fc_coulomb_params *params, fc_error *err);
fc_status fc_p3m_params_require(const fc_setup *setup, fc_coulomb_params *params, fc_error *err);

__END_DECLS
