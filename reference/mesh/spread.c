#include "core/cancel.h"
#include "reference/buckets.h"
#include "reference/mesh/stencil.h"
#include "reference/particles.h"
#include "reference/periodic.h"

/* The planes along a that one thread fills. A site whose window spans two slices is read twice. */
enum { SLICE_PLANES = 8 };

static fc_site site_of(const fc_mesh *mesh, const fc_input *in, size_t i)
{
    fc_site site = {.weight = fc_charge(in, i), .particle = (int32_t)i};
    if (mesh->shape.channels > 1)
        site.channel = fc_type(in, i);
    double fraction[3];
    fc_lattice_fraction(&mesh->lattice, fc_position(in, i), fraction);
    for (int a = 0; a < mesh->shape.dimensions; a++) {
        const int size = mesh->shape.size[a];
        const double start = fc_wrap_fraction(fraction[a]) * size + (1 - mesh->shape.order / 2.0);
        const double first = floor(start);
        site.offset[a] = start - first;
        site.first[a] = fc_wrap_index((int)first, size);
    }
    return site;
}

static size_t row_at(const fc_mesh *mesh, int a, int b)
{
    return (size_t)a * (size_t)mesh->shape.size[1] + (size_t)b;
}

void fc_mesh_bin(fc_mesh *mesh, const fc_input *in)
{
    const size_t rows = row_at(mesh, mesh->shape.size[0], 0);
    int32_t *place = mesh->place; /* a particle's row, and then its site; -1 without a weight */
#pragma omp parallel for if (fc_worth_threads(in->count, 30))
    for (size_t i = 0; i < in->count; i++) {
        const fc_site site = site_of(mesh, in, i);
        place[i] = site.weight != 0 ? (int32_t)row_at(mesh, site.first[0], site.first[1]) : -1;
    }
    fc_buckets_clear(mesh->row_start, rows);
    for (size_t i = 0; i < in->count; i++)
        if (place[i] >= 0)
            fc_buckets_count(mesh->row_start, (size_t)place[i]);
    mesh->site_count = fc_buckets_open(mesh->row_start, rows);
    for (size_t i = 0; i < in->count; i++)
        if (place[i] >= 0)
            place[i] = fc_buckets_place(mesh->row_start, (size_t)place[i]);
#pragma omp parallel for if (fc_worth_threads(in->count, 30))
    for (size_t i = 0; i < in->count; i++) {
        if (i + FC_PREFETCH_AHEAD < in->count && place[i + FC_PREFETCH_AHEAD] >= 0)
            fc_prefetch_for_writing(&mesh->sites[place[i + FC_PREFETCH_AHEAD]], sizeof(fc_site));
        if (place[i] >= 0)
            mesh->sites[place[i]] = site_of(mesh, in, i);
    }
}

/* Spreads only the planes begin .. end - 1 of the site's window. */
FC_VECTORISED static void spread_site(const fc_mesh *mesh, const fc_site *site, int begin, int end)
{
    double *density = mesh->density + (size_t)site->channel * mesh->nodes;
    fc_stencil s;
    fc_stencil_of(mesh, site, &s);
    for (int i = begin > 0 ? begin : 0; i < end && i < mesh->support[0]; i++)
        for (int j = 0; j < mesh->support[1]; j++) {
            double *row = density + s.node[0][i] + s.node[1][j];
            const double weight = site->weight * s.weight[0][i] * s.weight[1][j];
            if (s.fits_vector)
#pragma omp simd
                for (size_t k = 0; k < FC_LANES; k++)
                    row[s.node[2][0] + k] += weight * s.weight[2][k];
            else
                for (int k = 0; k < mesh->support[2]; k++)
                    row[s.node[2][k]] += weight * s.weight[2][k];
        }
}

/* A window that starts before plane 0 is an image. With a mesh smaller than the window, several
 * images of one site reach the slice. */
static void spread_slice(const fc_mesh *mesh, int begin, int end)
{
    const int planes = mesh->shape.size[0];
    const size_t plane_nodes = mesh->nodes / (size_t)planes;
    for (size_t c = 0; c < (size_t)mesh->shape.channels; c++)
        memset(mesh->density + c * mesh->nodes + (size_t)begin * plane_nodes, 0,
               (size_t)(end - begin) * plane_nodes * sizeof(double));
    for (int first = begin + 1 - mesh->support[0]; first < end; first++) {
        const int plane = fc_wrap_index(first, planes);
        const int32_t last = mesh->row_start[row_at(mesh, plane + 1, 0)];
        for (int32_t s = mesh->row_start[row_at(mesh, plane, 0)]; s < last; s++)
            spread_site(mesh, &mesh->sites[s], begin - first, end - first);
    }
}

void fc_mesh_spread(fc_mesh *mesh)
{
    const int planes = mesh->shape.size[0];
    const bool threaded = fc_worth_threads(mesh->site_count, fc_mesh_site_ns(mesh)) ||
                          fc_worth_threads(mesh->nodes, mesh->shape.channels);
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic) if (threaded)
    for (int begin = 0; begin < planes; begin += SLICE_PLANES)
        if (!fc_is_cancelled(cancel))
            spread_slice(mesh, begin,
                         begin + SLICE_PLANES < planes ? begin + SLICE_PLANES : planes);
}
