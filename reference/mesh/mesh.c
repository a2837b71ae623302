/* The mesh's memory, and everything that happens in Fourier space. */
#include "reference/mesh/mesh.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/cancel.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/buckets.h"
#include "reference/mesh/stencil.h"

/* In place of an axis to differentiate along. */
enum { NO_DERIVATIVE = -1 };

/* The lengths of the mesh's arrays. */
typedef struct lengths {
    size_t reals, modes, tabulated, mixed, gradients;
} lengths;

static lengths lengths_of(const fc_mesh_shape *shape)
{
    const int *size = shape->size;
    const size_t channels = (size_t)shape->channels, reals = channels * fc_mesh_nodes(shape);
    const size_t modes = (size_t)size[0] * (size_t)size[1] * (size_t)(size[2] / 2 + 1);
    return (lengths){
        .reals = reals,
        .modes = modes,
        .tabulated = channels == 1 ? modes : 0,
        .mixed = channels == 1 ? 0 : channels * modes,
        .gradients = shape->diff == FC_DIFF_IK ? (size_t)shape->dimensions * reals : 0,
    };
}

double fc_mesh_bytes(const fc_mesh_shape *shape, size_t capacity)
{
    const lengths n = lengths_of(shape);
    const size_t spectra = ((size_t)shape->channels + 1) * n.modes + n.mixed;
    const size_t doubles = 2 * n.reals + n.gradients + 2 * spectra + n.tabulated;
    return (double)(doubles * sizeof(double) + capacity * (sizeof(fc_site) + sizeof(int32_t)));
}

static fc_status allocate(fc_mesh *mesh, size_t capacity, fc_error *err)
{
    const int *size = mesh->shape.size;
    const size_t channels = (size_t)mesh->shape.channels, rows = (size_t)size[0] * (size_t)size[1];
    const lengths n = lengths_of(&mesh->shape);
    char name[64];
    snprintf(name, sizeof name, "mesh %dx%dx%d", size[0], size[1], size[2]);
    const fc_status status = fc_check_host_memory(fc_mesh_bytes(&mesh->shape, capacity), name, err);
    if (status)
        return status;

    mesh->sites = calloc(capacity + 1, sizeof *mesh->sites);
    mesh->row_start = calloc(rows + FC_BUCKETS_SPARE, sizeof *mesh->row_start);
    mesh->place = calloc(capacity + 1, sizeof *mesh->place);
    mesh->self = calloc(channels, sizeof *mesh->self);
    mesh->density = fftw_alloc_real(n.reals);
    mesh->spectrum = fftw_alloc_complex(channels * mesh->modes);
    mesh->multiplier = fftw_alloc_real(n.tabulated + 1);
    mesh->mixed = fftw_alloc_complex(n.mixed + 1);
    mesh->scratch = fftw_alloc_complex(mesh->modes);
    mesh->potential = fftw_alloc_real(n.reals);
    mesh->gradient = fftw_alloc_real(n.gradients + 1);
    if (!mesh->sites || !mesh->row_start || !mesh->place || !mesh->self || !mesh->density ||
        !mesh->spectrum || !mesh->multiplier || !mesh->mixed || !mesh->scratch ||
        !mesh->potential || !mesh->gradient)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %s", name);
    return fc_fft_plan(&mesh->fft, size, mesh->density, mesh->spectrum, err);
}

fc_status fc_mesh_create(const fc_mesh_shape *shape, size_t capacity, fc_mesh **mesh, fc_error *err)
{
    *mesh = NULL;
    if (shape->channels > FC_MAX_CHANNELS)
        return fc_fail(err, FC_ERR_INPUT, "%d channels are past the limit of %d", shape->channels,
                       FC_MAX_CHANNELS);
    fc_mesh *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a mesh");
    fresh->shape = *shape;
    fresh->window = fc_window_of(shape);
    for (int a = 0; a < 3; a++)
        fresh->support[a] = a < shape->dimensions ? shape->order : 1;
    fresh->nodes = fc_mesh_nodes(shape);
    fresh->modes = lengths_of(shape).modes;
    const fc_status status = allocate(fresh, capacity, err);
    if (status)
        fc_mesh_destroy(fresh);
    else
        *mesh = fresh;
    return status;
}

void fc_mesh_destroy(fc_mesh *mesh)
{
    if (!mesh)
        return;
    fc_fft_free(&mesh->fft);
    free(mesh->sites);
    free(mesh->row_start);
    free(mesh->place);
    free(mesh->self);
    fftw_free(mesh->density);
    fftw_free(mesh->spectrum);
    fftw_free(mesh->multiplier);
    fftw_free(mesh->mixed);
    fftw_free(mesh->scratch);
    fftw_free(mesh->potential);
    fftw_free(mesh->gradient);
    free(mesh);
}

typedef void mode_visitor(fc_mesh *mesh, size_t mode, const double *matrix, size_t argument);

/* Visits the mode and, with `mirrors`, its images under a change of sign along a and b. */
static void visit_images(fc_mesh *mesh, const int index[3], bool mirrors, const double *matrix,
                         mode_visitor *visit, size_t argument)
{
    const int *size = mesh->shape.size;
    for (int flips = 0; flips < (mirrors ? 4 : 1); flips++) {
        const int image[3] = {flips & 1 ? (size[0] - index[0]) % size[0] : index[0],
                              flips & 2 ? (size[1] - index[1]) % size[1] : index[1], index[2]};
        visit(mesh, fc_mode_at(mesh, image), matrix, argument);
    }
}

/* Calls `visit` with every mode's multiplier, from several threads. It may see a mode twice. */
static void visit_modes(fc_mesh *mesh, mode_visitor *visit, size_t argument)
{
    const int *size = mesh->shape.size;
    const bool threaded = fc_worth_threads(mesh->modes, 100.0 * mesh->shape.channels);
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
    const bool mirrors = mesh->has_mirrored_multiplier;
    const int ends[2] = {mirrors ? size[0] / 2 + 1 : size[0], mirrors ? size[1] / 2 + 1 : size[1]};
#pragma omp parallel for schedule(dynamic) if (threaded)
    for (int a = 0; a < ends[0]; a++) {
        double matrix[FC_MAX_CHANNELS * FC_MAX_CHANNELS];
        for (int b = 0; b < ends[1] && !fc_is_cancelled(cancel); b++)
            for (int c = 0; c <= size[2] / 2; c++) {
                const int index[3] = {a, b, c};
                mesh->multiplier_of(mesh->multiplier_context, index, matrix);
                visit_images(mesh, index, mirrors, matrix, visit, argument);
            }
    }
}

static void tabulate(fc_mesh *mesh, size_t mode, const double *matrix, size_t channel)
{
    mesh->multiplier[mode] = matrix[channel];
}

static void copy_diagonal(fc_mesh *mesh, size_t mode, const double *matrix, size_t channel)
{
    mesh->scratch[mode] = matrix[channel * (size_t)mesh->shape.channels + channel];
}

static void mix(fc_mesh *mesh, size_t mode, const double *matrix, size_t channels)
{
    for (size_t channel = 0; channel < channels; channel++) {
        double complex potential = 0;
        for (size_t source = 0; source < channels; source++)
            potential +=
                matrix[channel * channels + source] * mesh->spectrum[source * mesh->modes + mode];
        mesh->mixed[channel * mesh->modes + mode] = potential;
    }
}

bool fc_mesh_configure(fc_mesh *mesh, const fc_box *box, fc_multiplier *multiplier,
                       const void *context)
{
    const size_t channels = (size_t)mesh->shape.channels;
    mesh->lattice = fc_lattice_of(box);
    mesh->multiplier_of = multiplier;
    mesh->multiplier_context = context;
    if (channels == 1)
        visit_modes(mesh, tabulate, 0);
    for (size_t channel = 0; channel < channels && mesh->shape.diff == FC_DIFF_AD; channel++) {
        if (fc_check_cancelled(NULL))
            return false;
        if (channels > 1)
            visit_modes(mesh, copy_diagonal, channel);
        for (size_t mode = 0; channels == 1 && mode < mesh->modes; mode++)
            mesh->scratch[mode] = mesh->multiplier[mode];
        fc_fft_backward(&mesh->fft, mesh->scratch, mesh->potential);
        fc_self_kernel_fold(mesh, mesh->potential, &mesh->self[channel]);
    }
    return !fc_check_cancelled(NULL);
}

void fc_mesh_keep_self_force(fc_mesh *mesh)
{
    for (int channel = 0; channel < mesh->shape.channels; channel++)
        mesh->self[channel] = (fc_self_kernel){0};
}

static double complex mode_potential(const fc_mesh *mesh, size_t channel, size_t mode)
{
    return mesh->shape.channels == 1 ? mesh->multiplier[mode] * mesh->spectrum[mode]
                                     : mesh->mixed[channel * mesh->modes + mode];
}

/* A channel's potential on the nodes, or its derivative along an axis. */
static void synthesise(fc_mesh *mesh, size_t channel, int axis, double *nodes)
{
    const int *size = mesh->shape.size;
    const double turn = axis == NO_DERIVATIVE ? 0 : 2 * M_PI / size[axis];
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for if (fc_worth_threads(mesh->modes, 8))
    for (int a = 0; a < size[0]; a++)
        for (int b = 0; b < size[1] && !fc_is_cancelled(cancel); b++)
            for (int c = 0; c <= size[2] / 2; c++) {
                const int index[3] = {a, b, c};
                const size_t mode = fc_mode_at(mesh, index);
                double complex value = mode_potential(mesh, channel, mode);
                if (axis != NO_DERIVATIVE)
                    value = turn * fc_derivative_index(index[axis], size[axis]) *
                            __builtin_complex(-cimag(value), creal(value)); /* i k value */
                mesh->scratch[mode] = value;
            }
    fc_fft_backward(&mesh->fft, mesh->scratch, nodes);
}

void fc_mesh_convolve(fc_mesh *mesh, bool forces, bool energies)
{
    const size_t channels = (size_t)mesh->shape.channels;
    const bool by_ik = forces && mesh->shape.diff == FC_DIFF_IK;
    for (size_t c = 0; c < channels; c++)
        fc_fft_forward(&mesh->fft, mesh->density + c * mesh->nodes,
                       mesh->spectrum + c * mesh->modes);
    if (channels > 1)
        visit_modes(mesh, mix, channels);
    for (size_t c = 0; c < channels; c++) {
        if (energies || (forces && !by_ik))
            synthesise(mesh, c, NO_DERIVATIVE, mesh->potential + c * mesh->nodes);
        for (int axis = 0; by_ik && axis < mesh->shape.dimensions; axis++)
            synthesise(mesh, c, axis, fc_gradient_mesh(mesh, c, axis));
    }
}

void fc_mesh_field(const fc_mesh *mesh, size_t channel, double *field)
{
    memset(field, 0, 3 * mesh->nodes * sizeof *field);
    for (int axis = 0; axis < mesh->shape.dimensions; axis++) {
        const double *gradient = fc_gradient_mesh(mesh, channel, axis);
        for (size_t i = 0; i < 3; i++) {
            const double factor = mesh->shape.size[axis] * mesh->lattice.dual[axis][i];
            for (size_t node = 0; node < mesh->nodes; node++)
                field[i * mesh->nodes + node] -= factor * gradient[node];
        }
    }
}

double fc_mesh_mode_energy(const fc_mesh *mesh, const int index[3])
{
    const size_t mode = fc_mode_at(mesh, index);
    double energy = 0;
    for (size_t c = 0; c < (size_t)mesh->shape.channels; c++)
        energy +=
            creal(conj(mesh->spectrum[c * mesh->modes + mode]) * mode_potential(mesh, c, mode));
    return fc_mode_copies(mesh, index) * energy / 2;
}

void fc_mesh_mode_tensor(const fc_mesh *mesh, const int index[3], double kk[3][3])
{
    const int *size = mesh->shape.size;
    double turns[3], k[3];
    for (int a = 0; a < 3; a++)
        turns[a] = 2 * M_PI * fc_derivative_index(index[a], size[a]);
    fc_combine(turns, mesh->lattice.dual, k);
    memset(kk, 0, 9 * sizeof kk[0][0]);
    fc_add_outer(kk, 1, k);
    for (int a = 0; a < 3; a++)
        if (fc_is_nyquist(index[a], size[a]))
            fc_add_outer(kk, M_PI * M_PI * size[a] * size[a], mesh->lattice.dual[a]);
}

/* For random positions |rho(k)|^2 over the sum of squared weights is exponential with mean 1, so
 * one of M waves exceeds log M + UNLIKELY with probability exp(-UNLIKELY). */
static const double UNLIKELY = 10;

fc_status fc_mesh_detect_wave(const fc_mesh_shape *shape, const fc_lattice *lattice,
                              const fc_input *in, const double *sum_w2, bool *found, fc_error *err)
{
    fc_mesh *mesh = NULL;
    const fc_status status = fc_mesh_create(shape, in->count, &mesh, err);
    if (status)
        return status;
    mesh->lattice = *lattice;
    fc_mesh_bin(mesh, in);
    fc_mesh_spread(mesh);
    const double limit = log((double)mesh->modes * shape->channels) + UNLIKELY;
    *found = false;
    for (size_t c = 0; c < (size_t)shape->channels; c++) {
        fc_fft_forward(&mesh->fft, mesh->density + c * mesh->nodes, mesh->spectrum);
        double strongest = 0;
        for (size_t mode = 1; mode < mesh->modes; mode++)
            strongest = fmax(strongest, cabs(mesh->spectrum[mode]));
        *found = *found || strongest * strongest > limit * sum_w2[c];
    }
    fc_mesh_destroy(mesh);
    return FC_OK;
}
