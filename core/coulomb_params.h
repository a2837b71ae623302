/* The parameters and names that the Coulomb methods share between back ends. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "core/mesh_params.h"

__BEGIN_DECLS

enum { FC_MAX_ALIASES = 8 };

/* A pair counts if r^2 < FC_CUTOFF_SHRINK cutoff^2. Shells of a crystal often lie exactly on the
 * cutoff, where rounding would otherwise decide, differently on each back end. */
#define FC_CUTOFF_SHRINK (1 - 1e-11)

/* A band may end on the Nyquist planes, or past them by this share, where it has no more waves. */
#define FC_BAND_ROUNDING 1e-12

typedef enum fc_part { FC_PART_TOTAL, FC_PART_REAL, FC_PART_RECIPROCAL } fc_part;

typedef enum fc_influence_kind {
    FC_INFLUENCE_OPTIMAL,
    FC_INFLUENCE_SPME, /* which also keeps each self-force */
    FC_INFLUENCE_PLAIN
} fc_influence_kind;

/* A pair law and the way it is cut in two. The first are the choices of `splitting`, for 1 / r.
 * Each back end has a table with a row for each. */
typedef enum fc_splitting_kind {
    FC_SPLITTING_GAUSSIAN,
    FC_SPLITTING_PROLATE,
    FC_SPLITTING_DISPERSION, /* the Gaussian splitting of -1 / r^6 */
    FC_SPLITTINGS
} fc_splitting_kind;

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
    fc_param_influence, fc_param_skin, fc_param_for_gpu, fc_param_splitting, fc_param_bandwidth,
    fc_param_power, fc_param_keep_self_force;

#define FC_COULOMB_PARAMS                                                                          \
    &fc_param_alpha, &fc_param_cutoff, &fc_param_accuracy, &fc_param_part, &fc_param_slab,         \
        &fc_param_prefactor, &fc_param_splitting, &fc_param_bandwidth, &fc_param_power
#define FC_EWALD_PARAMS &fc_param_kcut, &fc_param_kmax, FC_COULOMB_PARAMS
#define FC_P3M_PARAMS                                                                              \
    &fc_param_mesh, &fc_param_order, &fc_param_diff, &fc_param_influence, &fc_param_aliases,       \
        &fc_param_skin, &fc_param_for_gpu, &fc_param_window, &fc_param_window_bandwidth,           \
        FC_COULOMB_PARAMS, &fc_param_keep_self_force

#define FC_COULOMB_OUTPUTS                                                                         \
    (FC_OUT_FORCES | FC_OUT_ENERGIES | FC_OUT_ENERGY | FC_OUT_VIRIAL | FC_OUT_TERMS)

/* A parameter that is left out reads as 0. */
typedef struct fc_coulomb_params {
    fc_box box; /* the periodic cell: with `slab`, the padded one */
    fc_splitting_kind splitting;
    double alpha;     /* of a prolate splitting: that of the Gaussian that it resembles */
    double bandwidth; /* of a prolate splitting, and otherwise 0 */
    double cutoff, accuracy, slab, prefactor;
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
    fc_influence_kind influence;
    bool keeps_self_force; /* ad leaves each particle's pull on itself in its force */
} fc_coulomb_params;

/* Near its middle a prolate function is exp(-c x^2 / 2), so c = 2 (alpha cutoff)^2. */
static inline double fc_prolate_screening(double bandwidth)
{
    return sqrt(bandwidth / 2);
}

/* Sets alpha and the cutoff, and the bandwidth that goes with them. */
void fc_coulomb_params_screen(fc_coulomb_params *params, double alpha, double cutoff);

/* Whether the smooth parts are the same. */
bool fc_splittings_equal(const fc_coulomb_params *a, const fc_coulomb_params *b);

/* The band c / cutoff that reaches the nearest Nyquist plane of the mesh. */
double fc_widest_band(const fc_coulomb_params *params);

/* With ad, a Gaussian splitting and a B-spline, the optimal influence function sums U^2 k^2 over
 * `aliases` only, as is the custom. Otherwise that sum is exact. */
static inline bool fc_truncates_slope_sum(const fc_coulomb_params *params)
{
    return params->bandwidth == 0 && params->shape.window == FC_WINDOW_BSPLINE;
}

/* A prolate's transform falls too slowly past its band to be summed. So without kcut and kmax,
 * `ewald` sums the waves of a Gaussian splitting that stands in for it, and adds the difference of
 * the two smooth parts over all images within the stand-in's cutoff. Both sums are converged. */
static inline bool fc_ewald_needs_stand_in(const fc_coulomb_params *params)
{
    return params->splitting == FC_SPLITTING_PROLATE && params->has_reciprocal &&
           params->kcut == 0 && params->kmax[0] == 0;
}
fc_coulomb_params fc_ewald_stand_in(const fc_coulomb_params *params, size_t capacity);

fc_status fc_coulomb_params_read(const fc_setup *setup, fc_coulomb_params *params, fc_error *err);

/* Reads the setup again, with this factor in place of its own `slab`. */
fc_status fc_coulomb_params_pad(const fc_setup *setup, double factor, fc_coulomb_params *params,
                                fc_error *err);

/* These read the parameters, and fail if one that a solver needs is missing. */
fc_status fc_ewald_params_require(const fc_setup *setup, fc_coulomb_params *params, fc_error *err);
fc_status fc_p3m_params_require(const fc_setup *setup, fc_coulomb_params *params, fc_error *err);

__END_DECLS
