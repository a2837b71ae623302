/* The mesh engine: bin, spread, transform, multiply, transform back, gather. It knows no physics.
 *
 * Channel c has the potential phi_c(k) = sum_d multiplier_cd(k) rho_d(k), where rho_d is the
 * density of type d. A particle of weight q feels -q grad phi and has the energy q phi / 2. */
#pragma once

#include "core/box.h"
#include "core/mesh_params.h"
#include "reference/mesh/fft.h"
#include "reference/mesh/window.h"
#include "reference/parallel.h"

/* Writes the symmetric channels x channels matrix of the mode with these indices, each counted from
 * 0. It includes the 1 / volume of the Fourier series. Called from several threads at once. */
typedef void fc_multiplier(const void *context, const int index[3], double *matrix);

enum { FC_MAX_CHANNELS = 64 };

typedef struct fc_site {
    double offset[3]; /* see window.h */
    double weight;
    int first[3]; /* node of the window, wrapped */
    int32_t channel, particle;
} fc_site;

/* The potential (i, j, k) nodes away from a unit weight, summed over the signs of i, j and k. */
typedef struct fc_self_kernel {
    double at[FC_MAX_ORDER][FC_MAX_ORDER][FC_LANES];
} fc_self_kernel;

typedef struct fc_mesh {
    fc_mesh_shape shape;
    fc_window window;
    int support[3];     /* of the window: the order, or 1 along c in two dimensions */
    fc_lattice lattice; /* in two dimensions c is the unit normal, and the volume an area */
    size_t nodes, modes;
    fc_fft fft;
    fc_multiplier *multiplier_of;
    const void *multiplier_context;
    bool has_mirrored_multiplier; /* its user says that the sign of no index matters to it */

    size_t site_count;
    fc_site *sites;     /* those with a weight, sorted by the row (a, b) of their first node */
    int32_t *row_start; /* the first site of each row */
    int32_t *place;     /* for sorting: one for each particle */

    double *density;          /* [channel][node] */
    double complex *spectrum; /* [channel][mode], of the density */
    double complex *mixed;    /* [channel][mode], of the potential; with several channels */
    double *multiplier;       /* [mode]; with one channel */
    double complex *scratch;  /* [mode] */
    double *potential;        /* [channel][node] */
    double *gradient;         /* [channel][axis][node], per node spacing; ik only */
    fc_self_kernel *self;     /* [channel]; ad only */
} fc_mesh;

/* About how long one core takes to spread a site. Its window's rows are vectors. */
static inline double fc_mesh_site_ns(const fc_mesh *mesh)
{
    return 20 + 3 * mesh->support[0] * mesh->support[1];
}

double fc_mesh_bytes(const fc_mesh_shape *shape, size_t capacity);

/* On success the caller owns *mesh, and configures it before use. */
fc_status fc_mesh_create(const fc_mesh_shape *shape, size_t capacity, fc_mesh **mesh,
                         fc_error *err);
void fc_mesh_destroy(fc_mesh *mesh); /* accepts NULL */

/* Sets the box, whose c must be the unit normal in two dimensions, and the multiplier. With one
 * channel the multiplier is tabulated now. With several the table would be too large, so
 * fc_mesh_convolve calls it again: `context` must stay valid. Returns false if the call was
 * cancelled, which leaves the mesh to be configured again. */
bool fc_mesh_configure(fc_mesh *mesh, const fc_box *box, fc_multiplier *multiplier,
                       const void *context);

/* With ad: stops subtracting each particle's force on itself, until the next fc_mesh_configure. */
void fc_mesh_keep_self_force(fc_mesh *mesh);

/* The steps of one evaluation, in order. */

/* Weights are the charges, or 1. With several channels, the caller has checked that every type is
 * one of them. */
void fc_mesh_bin(fc_mesh *mesh, const fc_input *in);
void fc_mesh_spread(fc_mesh *mesh);
/* Fills the spectrum, and whatever meshes gather needs for these outputs. */
void fc_mesh_convolve(fc_mesh *mesh, bool forces, bool energies);
/* Adds into the arrays that are not NULL. With ad, no particle feels its own force. */
void fc_mesh_gather(const fc_mesh *mesh, double (*forces)[3], double *energies);

/* After convolve, for ik: the Cartesian components [3][node] of -grad phi. */
void fc_mesh_field(const fc_mesh *mesh, size_t channel, double *field);

/* A mode's index along an axis, from -size / 2 to size / 2. A Nyquist index is positive. */
static inline int fc_centred_index(int index, int size)
{
    return 2 * index > size ? index - size : index;
}

static inline bool fc_is_nyquist(int index, int size)
{
    return 2 * index == size;
}

/* The same for a derivative, where a Nyquist index counts as 0 because it has no sign. */
static inline int fc_derivative_index(int index, int size)
{
    return fc_is_nyquist(index, size) ? 0 : fc_centred_index(index, size);
}

/* The position of a mode in the half spectrum. */
static inline size_t fc_mode_at(const fc_mesh *mesh, const int index[3])
{
    const int *size = mesh->shape.size;
    return ((size_t)index[0] * (size_t)size[1] + (size_t)index[1]) * (size_t)(size[2] / 2 + 1) +
           (size_t)index[2];
}

/* How many modes of the full spectrum this one stands for: 2 if the half lacks its opposite. */
static inline int fc_mode_copies(const fc_mesh *mesh, const int index[3])
{
    return index[2] == 0 || fc_is_nyquist(index[2], mesh->shape.size[2]) ? 1 : 2;
}

/* After convolve: the energy of a mode, with that of its opposite if the half spectrum lacks it. */
double fc_mesh_mode_energy(const fc_mesh *mesh, const int index[3]);

/* k_a k_b of a mode, as the mean over the signs of its Nyquist indices. */
void fc_mesh_mode_tensor(const fc_mesh *mesh, const int index[3], double kk[3][3]);

/* Whether one wave of a channel's density is far stronger than random positions would give.
 * `sum_w2` has the sum of the squared weights of each channel. */
fc_status fc_mesh_detect_wave(const fc_mesh_shape *shape, const fc_lattice *lattice,
                              const fc_input *in, const double *sum_w2, bool *found, fc_error *err);
