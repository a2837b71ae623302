#include "gpu/coulomb/columns.cuh"

#include <algorithm>
#include <limits>

#include <cub/device/device_scan.cuh>

#include "core/vec3.h"

namespace FC_PRECISION
{

/* The reduced lattice with its longest vector as c, which leaves the fewest ranges to split. */
static fc_lattice upright_lattice(const fc_box &box)
{
    const fc_lattice reduced = fc_lattice_reduced(&box);
    int longest = 2;
    for (int a = 0; a < 2; a++)
        if (fc_norm(reduced.cell[a]) > fc_norm(reduced.cell[longest]))
            longest = a;
    fc_box upright = box;
    for (int a = 0; a < 3; a++)
        memcpy(upright.cell[a], reduced.cell[(longest + 1 + a) % 3], sizeof upright.cell[a]);
    return fc_lattice_of(&upright);
}

/* Columns are half the cutoff wide, where range set-up and wasted pairs balance, but narrow enough
 * to hold work for many lanes, and not so narrow that most are empty. Cells are a quarter of that.
 */
static void divide_space(Columns *columns, int most_cells)
{
    const fc_lattice &lattice = columns->lattice;
    const double spacing = cbrt(lattice.volume / most_cells);
    const double width = std::clamp(columns->cutoff / 2, spacing, 4 * spacing);
    double room = most_cells;
    for (int a = 0; a < 2; a++) {
        columns->count[a] = (int)std::clamp(lattice.width[a] / width, 1.0, room);
        room = floor(room / columns->count[a]);
        const double gap = lattice.width[a] / columns->count[a];
        columns->gap[a] = (real)gap;
        columns->reach[a] = (int)(columns->cutoff / gap) + 1;
    }
    columns->count[2] = (int)std::clamp(4 * columns->height / width, 1.0, room);
    columns->cells_per_length = (real)(columns->count[2] / columns->height);
    columns->cell_levels = std::numeric_limits<Level>::max() / columns->count[2];
}

static PairScales scales_of(const Columns &columns)
{
    const double extent =
        columns.cutoff + columns.gap[0] + columns.gap[1] + columns.height / columns.count[2];
    const double rounding = 4 * (std::numeric_limits<real>::epsilon() * extent +
                                 columns.height * fmax(1 / WORD_RANGE, 0x1p-52));
    const double near = fmin(columns.cutoff, columns.shortest) / 16;
    /* In a sparse or very long box a float cannot place a site well enough for any pair. */
    const bool too_rough = rounding > 2e-6 * columns.cutoff;
    const double inner = too_rough ? 0 : FC_CUTOFF_SHRINK * columns.cutoff - rounding,
                 outer = columns.cutoff + rounding;
    return {(real)(near * near), (real)(inner * inner), (real)(outer * outer), (real)columns.alpha,
            (real)(columns.height / WORD_RANGE)};
}

static Columns columns_of(const fc_coulomb_params &params, int most_cells)
{
    Columns columns = {};
    const fc_lattice &lattice = columns.lattice = upright_lattice(params.box);
    columns.alpha = params.alpha;
    columns.cutoff = params.cutoff;
    columns.height = fc_norm(lattice.cell[2]);
    columns.shortest = fmin(fc_norm(lattice.cell[0]), fc_norm(lattice.cell[1]));
    for (int i = 0; i < 3; i++) {
        columns.axes[1][i] = lattice.dual[1][i] * lattice.width[1];
        columns.axes[2][i] = lattice.cell[2][i] / columns.height;
    }
    fc_cross(columns.axes[1], columns.axes[2], columns.axes[0]);

    divide_space(&columns, most_cells);
    for (int a = 0; a < 2; a++) {
        columns.rise[a] = dot(columns.axes[2], lattice.cell[a]) / columns.height;
        for (int i = 0; i < 2; i++)
            columns.step[a][i] = (real)(dot(columns.axes[i], lattice.cell[a]) / columns.count[a]);
    }
    const double cosine =
        dot(lattice.dual[0], lattice.dual[1]) * lattice.width[0] * lattice.width[1];
    columns.squareness = (real)(1 / (1 + fabs(cosine)));
    columns.scales = scales_of(columns);
    return columns;
}

static __device__ __forceinline__ int cell_of(const Columns &columns, const ColumnPlace &place)
{
    return (place.column[0] * columns.count[1] + place.column[1]) * columns.count[2] +
           cell_in_column(place.site.level, columns.count[2]);
}

static __global__ void count_cells_kernel(CellList cells, Particles particles)
{
    const int i = thread_index();
    if (i >= particles.count)
        return;
    const Particle particle = load_particle(particles, i);
    const int cell = cell_of(*cells.d_columns, column_place(*cells.d_columns, particle));
    cells.sort.d_rank[i] = particle.charge == 0 ? -1 : atomicAdd(&cells.d_first[cell], 1);
}

static __global__ void list_members_kernel(CellList cells, Particles particles)
{
    const int i = thread_index();
    if (i >= particles.count || cells.sort.d_rank[i] < 0)
        return;
    const ColumnPlace place = column_place(*cells.d_columns, fetch_particle(particles, i));
    cells.d_members[cells.d_first[cell_of(*cells.d_columns, place)] + cells.sort.d_rank[i]] = i;
}

/* An order that depends on the particles alone, but for exact twins, which are interchangeable. */
static __device__ bool precedes(const Particle &a, int a_index, const Particle &b, int b_index)
{
    for (int axis = 0; axis < 3; axis++)
        if (a.position[axis] != b.position[axis])
            return a.position[axis] < b.position[axis];
    return a.charge != b.charge ? a.charge < b.charge : a_index < b_index;
}

static __global__ void fill_cells_kernel(CellList cells, Particles particles)
{
    const int i = thread_index();
    if (i >= particles.count || cells.sort.d_rank[i] < 0)
        return;
    const Particle particle = fetch_particle(particles, i);
    const ColumnPlace place = column_place(*cells.d_columns, particle);
    const int *d_cell = &cells.d_first[cell_of(*cells.d_columns, place)];
    int slot = d_cell[0];
    if (cells.d_members) {
        for (int m = d_cell[0]; m < d_cell[1]; m++)
            slot += precedes(fetch_particle(particles, cells.d_members[m]), cells.d_members[m],
                             particle, i);
    } else {
        slot += cells.sort.d_rank[i];
    }
    ((ColumnSite *)cells.sort.d_sites)[slot] = place.site;
    cells.d_index[slot] = i;
    cells.sort.d_rank[i] = slot;
}

CellList cell_list_alloc(Context *context, bool deterministic)
{
    CellList cells = {};
    cells.most_cells = std::max(context->capacity, 1);
    cells.d_columns = FC_ALLOC(context, Columns, 1);
    cells.d_first = FC_ALLOC(context, int, cells.most_cells + 1);
    cells.d_index = FC_ALLOC(context, int, context->capacity);
    cells.d_members = FC_ALLOC(context, int, deterministic ? context->capacity : 0);
    context_note(context,
                 cub::DeviceScan::ExclusiveSum(nullptr, cells.scan_bytes, cells.d_first,
                                               cells.most_cells + 1),
                 "to size a scan");
    cells.d_scan_space = context_alloc(context, cells.scan_bytes, 1);
    cells.sort = context->sort;
    return cells;
}

void cell_list_set(const CellList &cells, const fc_coulomb_params &params, cudaStream_t stream)
{
    upload(cells.d_columns, columns_of(params, cells.most_cells), stream);
}

fc_status cell_list_build(const CellList &cells, const Evaluation &evaluation, fc_error *err)
{
    const Particles &particles = evaluation.particles;
    cudaStream_t stream = evaluation.stream;
    const int blocks = blocks_for(particles.count);
    cudaMemsetAsync(cells.d_first, 0, (cells.most_cells + 1) * sizeof(int), stream);
    count_cells_kernel<<<blocks, PLAIN_BLOCK, 0, stream>>>(cells, particles);
    size_t scan_bytes = cells.scan_bytes;
    const cudaError_t code = cub::DeviceScan::ExclusiveSum(
        cells.d_scan_space, scan_bytes, cells.d_first, cells.most_cells + 1, stream);
    if (code != cudaSuccess)
        return fc_cuda_status(code, "to scan the cells", err);
    if (cells.d_members)
        list_members_kernel<<<blocks, PLAIN_BLOCK, 0, stream>>>(cells, particles);
    fill_cells_kernel<<<blocks, PLAIN_BLOCK, 0, stream>>>(cells, particles);
    return FC_OK;
}

} // namespace FC_PRECISION
