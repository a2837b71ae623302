#include "gpu/coulomb/columns.cuh"

#include <algorithm>
#include <limits>

#include "core/vec3.h"
#include "gpu/sort.cuh"
#include "gpu/upload.cuh"

namespace FC_PRECISION
{

/* A column two spacings wide makes clusters about as tall as wide. A little wider is better, if
 * a whole number of columns then spans the cutoff and every call searches. A cell holds about one
 * particle. */
static void divide_space(Columns *columns, const CellList &cells)
{
    const fc_lattice &lattice = columns->lattice;
    const double compact = 2 * cbrt(lattice.volume / cells.most_cells);
    const double range = columns->list_radius * columns->cutoff;
    const double spanning = fmax(rint(range / compact - 0.1), 1);
    const double width = columns->list_radius > 1 ? compact : fmax(range / spanning, compact);
    int room = cells.most_columns;
    for (int a = 0; a < 2; a++) {
        columns->count[a] = (int)std::clamp(lattice.width[a] / width, 1.0, (double)room);
        room /= columns->count[a];
        const double gap = lattice.width[a] / columns->count[a];
        /* Halfway to where pairs stop counting, so that rounding cannot add a column. */
        columns->reach[a] = (int)ceil(pow(FC_CUTOFF_SHRINK, 0.25) * range / gap);
    }
    room = cells.most_cells / (columns->count[0] * columns->count[1]);
    columns->count[2] = (int)std::clamp(32 * fc_norm(lattice.cell[2]) / width, 1.0, (double)room);
    columns->cell_levels = std::numeric_limits<Level>::max() / columns->count[2];
}

static void set_lengths(Columns *columns)
{
    const fc_lattice &lattice = columns->lattice;
    const double height = columns->height = fc_norm(lattice.cell[2]) / columns->cutoff;
    double extent = 1 + height / columns->count[2];
    for (int a = 0; a < 2; a++) {
        double step[2];
        for (int i = 0; i < 2; i++) {
            step[i] = dot(columns->axes[i], lattice.cell[a]) / columns->count[a] / columns->cutoff;
            columns->step[a][i] = (real)step[i];
        }
        extent += hypot(step[0], step[1]);
    }
    const auto edge = [&](int a, int axis) {
        return (real)(dot(lattice.cell[a], columns->axes[axis]) / columns->cutoff / WORD_RANGE);
    };
    columns->edges = {edge(0, 0), edge(0, 2), edge(1, 0), edge(1, 1), edge(1, 2), edge(2, 2)};
    columns->level_height = (real)(height / WORD_RANGE);
    columns->cells_per_length = (real)(columns->count[2] / height);
    columns->rounding = (real)(4 * (std::numeric_limits<real>::epsilon() * extent +
                                    height * fmax(1 / WORD_RANGE, 0x1p-52)));
    columns->home2 = (real)pow(columns->shortest / columns->cutoff / 2, 2);
}

static Columns columns_of(const fc_coulomb_params &params, double skin, const CellList &cells,
                          fc_basis *basis)
{
    Columns columns = {};
    fc_basis afresh = {}; /* without a list, no result should depend on earlier boxes */
    const fc_lattice reduced = fc_lattice_reduced(&params.box);
    const fc_lattice &lattice = columns.lattice =
        fc_upright_lattice(&params.box, &reduced, skin > 0 ? basis : &afresh);
    memcpy(columns.shortest_edges, reduced.cell, sizeof reduced.cell);
    columns.cutoff = params.cutoff;
    columns.list_radius =
        holds_list(lattice, params.cutoff + skin) ? (real)(1 + skin / params.cutoff) : 1;
    columns.per_cutoff = 1 / params.cutoff;
    columns.per_height = 1 / fc_norm(lattice.cell[2]);
    columns.shortest = fc_lattice_shortest_vector(&reduced);
    for (int i = 0; i < 3; i++) {
        columns.axes[1][i] = lattice.dual[1][i] * lattice.width[1];
        columns.axes[2][i] = lattice.cell[2][i] * columns.per_height;
    }
    fc_cross(columns.axes[1], columns.axes[2], columns.axes[0]);
    for (int a = 0; a < 2; a++)
        columns.rise[a] = dot(columns.axes[2], lattice.cell[a]) * columns.per_height;
    divide_space(&columns, cells);
    set_lengths(&columns);
    return columns;
}

static __device__ __forceinline__ int cell_of(const Columns &columns, const ColumnPlace &place)
{
    return (place.column[0] * columns.count[1] + place.column[1]) * columns.count[2] +
           cell_in_column(place.site.level, columns.count[2]);
}

static __device__ __forceinline__ bool is_stale(const CellList &cells)
{
    return !cells.d_stale || *cells.d_stale;
}

/* Stages each charged particle's site. CPU twin: fc_cells_fill.
 * Mapping: one block per batch. Traffic: 16 B read and 20 B written per particle, coalesced. */
static __global__ void __launch_bounds__(SORT_BLOCK, 2)
    stage_cells_kernel(CellList cells, Particles particles)
{
    __shared__ Columns s_columns;
    let_next_kernel_start();
    if (!is_stale(cells))
        return;
    copy_to_shared(&s_columns, cells.d_columns);
    stage_batch<ColumnSite>(cells.sort, particles,
                            [&](int i, const Particle &particle, ColumnSite *site) {
                                cells.d_rank[i] = -1;
                                if (particle.charge == 0)
                                    return -1;
                                const ColumnPlace place = column_place(s_columns, particle);
                                *site = place.site;
                                return cell_of(s_columns, place);
                            });
}

/* The index decides only between identical particles, which are interchangeable. */
static __device__ bool precedes(const Particle &a, int a_index, const Particle &b, int b_index)
{
    for (int axis = 0; axis < 3; axis++)
        if (a.position[axis] != b.position[axis])
            return a.position[axis] < b.position[axis];
    return a.charge != b.charge ? a.charge < b.charge : a_index < b_index;
}

/* A site's rank among the `members` of its cell, in an order that no input changes. */
static __device__ int repeatable_rank(const Particles &particles, int i, const int *members,
                                      int count)
{
    const Particle own = fetch_particle(particles, i);
    int rank = 0;
    for (int n = 0; n < count; n++)
        rank += precedes(fetch_particle(particles, members[n]), members[n], own, i);
    return rank;
}

/* Writes the sites in the order of their cells, and each cell's first. CPU twin: fc_cells_fill.
 * Mapping: one block per group of cells.
 * Traffic: 20 B read in runs and 24 B written per particle, coalesced, and its rank scattered. */
template <bool DETERMINISTIC>
static __global__ void __launch_bounds__(SORT_BLOCK)
    sort_cells_kernel(CellList cells, Particles particles)
{
    const Sort &sort = cells.sort;
    follow_previous_kernel();
    if (!is_stale(cells))
        return;
    extern __shared__ int4 s_memory[];
    __shared__ Runs s_runs;
    const Piece piece = piece_at(sort, (int)blockIdx.x, 0);
    ColumnSite *s_sites = (ColumnSite *)s_memory, *d_sites = cells.d_sites + piece.first;
    int *s_index = (int *)(s_sites + sort.shared_sites), *s_ends = s_index + sort.shared_sites;
    int *d_index = cells.d_index + piece.first, *d_members = cells.d_members + piece.first;
    const bool fits = piece.count <= sort.shared_sites;
    const auto put = [&](const Staged<ColumnSite> &staged, int n) {
        (fits ? s_sites : d_sites)[n] = staged.site;
        (fits ? s_index : d_index)[n] = staged.particle;
        cells.d_rank[staged.particle] = piece.first + n;
    };
    if (!DETERMINISTIC) {
        sort_piece<ColumnSite>(sort, particles.count, piece, &s_runs, s_ends, put);
    } else {
        sort_piece<ColumnSite>(sort, particles.count, piece, &s_runs, s_ends,
                               [&](const auto &staged, int n) { d_members[n] = staged.particle; });
        visit_piece<ColumnSite>(
            sort, particles.count, piece, &s_runs, false, [&](const auto &staged) {
                const int start = key_start(s_ends, staged.key);
                put(staged, start + repeatable_rank(particles, staged.particle, d_members + start,
                                                    s_ends[staged.key] - start));
            });
    }
    for (int n = (int)threadIdx.x; n < piece.count && fits; n += SORT_BLOCK) {
        d_sites[n] = s_sites[n];
        d_index[n] = s_index[n];
    }
    for (int key = (int)threadIdx.x; key < sort.group_keys; key += SORT_BLOCK) {
        const int cell = piece.group * sort.group_keys + key;
        if (cell < cells.most_cells)
            cells.d_first[cell + 1] = piece.first + s_ends[key];
    }
}

/* Cuts each column into clusters. They are numbered from the column's first site / CLUSTER + its
 * own number, which leaves room for them all without a scan, and perhaps for an empty one.
 * Mapping: one warp per column. Traffic: 16 B written per cluster. The CPU has no clusters. */
static __global__ void __launch_bounds__(PLAIN_BLOCK) clusters_kernel(CellList cells)
{
    const Columns &columns = *cells.d_columns;
    const int column = thread_index() / WARP, stack = columns.count[2], row = columns.count[1];
    const int column_count = columns.count[0] * row;
    await_previous_kernel();
    clear_group_sums(cells.sort);
    if (column >= column_count || !is_stale(cells))
        return;
    const int first = cells.d_first[column * stack], end = cells.d_first[(column + 1) * stack];
    for (int n = (int)threadIdx.x % WARP; n <= end / CLUSTER - first / CLUSTER; n += WARP) {
        const int site = first + n * CLUSTER;
        cells.d_clusters[first / CLUSTER + column + n] =
            site < end ? Cluster{site, min(end - site, CLUSTER), {column / row, column % row}}
                       : Cluster{};
    }
    if (column == column_count - 1 && threadIdx.x % WARP == 0)
        *cells.d_cluster_count = end / CLUSTER + column_count;
}

static auto sorting_kernel(const CellList &cells)
{
    return cells.deterministic ? sort_cells_kernel<true> : sort_cells_kernel<false>;
}

CellList cell_list_alloc(Context *context, bool deterministic, void *d_sites_room,
                         void *d_words_room)
{
    const int capacity = context->capacity;
    CellList cells = {};
    cells.deterministic = deterministic;
    cells.most_cells = std::clamp(capacity, 1, MOST_KEYS);
    /* A cube has the most columns: a quarter of its particles to the power 2/3. */
    cells.most_columns = (int)ceil(pow(cells.most_cells, 2.0 / 3) / 3);
    cells.d_columns = FC_ALLOC(context, Columns, 1);
    cells.d_sites = FC_ALLOC(context, ColumnSite, capacity + PASS);
    cells.d_clusters = FC_ALLOC(context, Cluster, most_clusters(cells, capacity));
    cells.d_cluster_count = FC_ALLOC(context, int, 1);
    cells.d_first = FC_ALLOC(context, int, cells.most_cells + 1);
    cells.d_index = FC_ALLOC(context, int, capacity);
    cells.d_rank = FC_ALLOC(context, int, capacity);
    if (context->status)
        return cells;
    cells.sort = sort_alloc(context, cells.most_cells, false, (const void *)stage_cells_kernel,
                            (const void *)sorting_kernel(cells));
    cells.sort.d_staged = d_sites_room;
    cells.sort.d_tags = (int *)d_words_room;
    cells.d_members = cells.sort.d_tags + capacity;
    return cells;
}

void cell_list_set(const CellList &cells, const fc_coulomb_params &params, double skin, int power,
                   const LawChoice &laws, fc_basis *basis, const Context &context)
{
    Columns columns = columns_of(params, skin, cells, basis);
    columns.energy_unit = pow(columns.per_cutoff, power);
    columns.laws = laws;
    upload(context, cells.d_columns, columns);
}

void cell_list_build(const CellList &cells, const Evaluation &evaluation)
{
    const Particles &particles = evaluation.particles;
    const Sort &sort = cells.sort;
    cudaStream_t stream = evaluation.stream;
    const Start early = {evaluation.context->starts_early};
    stage_cells_kernel<<<blocks_for(particles.count, sort.batch), SORT_BLOCK,
                         sort.staging.shared_bytes, stream>>>(cells, particles);
    launch_with(early, sorting_kernel(cells), sort.groups, sort.sorting, stream, cells, particles);
    launch_with(early, clusters_kernel, blocks_for(cells.most_columns * WARP), {PLAIN_BLOCK, 0},
                stream, cells);
}

} // namespace FC_PRECISION
