#include "reference/cells.h"

#include <stdlib.h>

#include "core/status.h"
#include "core/vec3.h"
#include "reference/buckets.h"
#include "reference/particles.h"
#include "reference/periodic.h"

/* Finer cells fit the sphere better, and coarser ones give longer runs of particles. */
static const double PARTICLES_PER_CELL = 4, MOST_CELLS_PER_RANGE = 12;

/* In box lengths: rounding may put a particle this far outside its cell. */
static const double SLACK = 1e-12;

fc_status fc_cells_alloc(fc_cells *cells, size_t capacity, fc_error *err)
{
    const size_t slots = capacity + 1;
    const size_t slot_bytes = sizeof(fc_cell_particle) + 3 * sizeof(int32_t);
    *cells = (fc_cells){0};
    const fc_status status =
        fc_check_host_memory((double)(slots * slot_bytes), "the cell list", err);
    if (status)
        return status;
    cells->start = calloc(slots + FC_BUCKETS_SPARE, sizeof *cells->start);
    cells->sorted = calloc(slots, sizeof *cells->sorted);
    cells->particle = calloc(slots, sizeof *cells->particle);
    cells->slot = calloc(slots, sizeof *cells->slot);
    if (cells->start && cells->sorted && cells->particle && cells->slot)
        return FC_OK;
    fc_cells_free(cells);
    return fc_fail(err, FC_ERR_MEMORY, "no memory for a cell list of %zu particles", capacity);
}

void fc_cells_free(fc_cells *cells)
{
    free(cells->start);
    free(cells->sorted);
    free(cells->particle);
    free(cells->slot);
    *cells = (fc_cells){0};
}

size_t fc_cell_grid(const fc_lattice *lattice, double edge, size_t most, int size[3])
{
    for (;; edge *= 1.1) {
        double total = 1;
        for (int a = 0; a < 3; a++) {
            size[a] = (int)fmax(1, fmin(lattice->width[a] / edge, 1e6));
            total *= size[a];
        }
        if (total <= fmax((double)most, 1))
            return (size_t)total;
    }
}

size_t fc_cell_index(const fc_lattice *lattice, const int size[3], const double position[3])
{
    double fraction[3];
    fc_lattice_fraction(lattice, position, fraction);
    size_t index = 0;
    for (int a = 0; a < 3; a++) {
        const int along = (int)(fc_wrap_fraction(fraction[a]) * size[a]);
        index = index * (size_t)size[a] + (size_t)(along < size[a] ? along : size[a] - 1);
    }
    return index;
}

static size_t lay_out_grid(fc_cells *cells, size_t particles)
{
    const fc_lattice *lattice = &cells->lattice;
    const double filled = cbrt(PARTICLES_PER_CELL * lattice->volume / (double)(particles + 1));
    const double edge = fmax(cells->range / MOST_CELLS_PER_RANGE, fmin(filled, cells->range));
    const size_t total = fc_cell_grid(lattice, edge, particles, cells->size);
    for (int a = 0; a < 3; a++)
        for (int i = 0; i < 3; i++)
            cells->step[a][i] = lattice->cell[a][i] / cells->size[a];
    cells->radius = 0;
    for (int signs = 0; signs < 4; signs++) {
        double corner[3];
        fc_combine((const double[3]){0.5, signs & 1 ? 0.5 : -0.5, signs & 2 ? 0.5 : -0.5},
                   cells->step, corner);
        cells->radius = fmax(cells->radius, fc_norm(corner));
    }
    return total;
}

/* Subtracts whole cell vectors, so a position that is already inside keeps every bit. */
static void wrap_position(const fc_lattice *lattice, const double position[3], double wrapped[3])
{
    double whole[3], shift[3];
    fc_lattice_fraction(lattice, position, whole);
    for (int a = 0; a < 3; a++)
        whole[a] = floor(whole[a]);
    fc_combine(whole, lattice->cell, shift);
    fc_add_scaled(position, -1, shift, wrapped);
}

void fc_cells_fill(fc_cells *cells, const fc_box *box, double range, const fc_input *in)
{
    cells->lattice = fc_lattice_reduced(box);
    cells->range = range;
    const size_t total = lay_out_grid(cells, in->count);

    int32_t *cell_of = cells->slot; /* until each particle is placed */
    fc_buckets_clear(cells->start, total);
    for (size_t i = 0; i < in->count; i++) {
        if (fc_charge(in, i) == 0)
            continue;
        cell_of[i] = (int32_t)fc_cell_index(&cells->lattice, cells->size, fc_position(in, i));
        fc_buckets_count(cells->start, (size_t)cell_of[i]);
    }
    cells->count = fc_buckets_open(cells->start, total);
    for (size_t i = 0; i < in->count; i++) {
        if (fc_charge(in, i) == 0)
            continue;
        const int32_t slot = fc_buckets_place(cells->start, (size_t)cell_of[i]);
        cells->slot[i] = slot;
        cells->particle[slot] = (int32_t)i;
        cells->sorted[slot].charge = fc_charge(in, i);
        wrap_position(&cells->lattice, fc_position(in, i), cells->sorted[slot].position);
    }
}

/* One particle's walk through its neighbours. Cells outside 0..size - 1 are periodic images. */
typedef struct walk {
    const fc_cells *cells;
    int32_t centre;
    double place[3];     /* of the centre, counted in cells */
    int low[3], high[3]; /* the cells within range, inclusive */
    fc_neighbour_visitor *visitor;
    void *context;
    fc_neighbours *batch;
} walk;

static void flush(const walk *w)
{
    w->visitor(w->context, w->batch);
    w->batch->count = 0;
}

/* Every candidate is written and only those in range are kept, which avoids a random branch. */
static void collect_run(const walk *w, int32_t begin, int32_t end, const double shift[3])
{
    const fc_cell_particle *sorted = w->cells->sorted;
    const fc_cell_particle centre = sorted[w->centre];
    const double limit = w->cells->range * w->cells->range;
    const double offset[3] = {shift[0], shift[1], shift[2]};
    const int32_t itself = fc_dot(shift, shift) == 0 ? w->centre : -1;
    fc_neighbours *batch = w->batch;
    int n = batch->count;
    for (int32_t j = begin; j < end; j++) {
        double d[3];
        for (int i = 0; i < 3; i++)
            batch->d[i][n] = d[i] = (centre.position[i] - sorted[j].position[i]) - offset[i];
        const double r2 = fc_dot(d, d);
        batch->r2[n] = r2;
        batch->slot[n] = j;
        batch->charge[n] = sorted[j].charge;
        n += (r2 < limit) & (j != itself);
        if (n == FC_NEIGHBOUR_BATCH) {
            batch->count = n;
            flush(w);
            n = 0;
        }
    }
    batch->count = n;
}

/* The cells of column (a, b) whose enclosing spheres come within range; none if *low > *high. */
static void clip_column(const walk *w, int a, int b, int *low, int *high)
{
    const fc_cells *cells = w->cells;
    const double *axis = cells->step[2];
    const double axis2 = fc_dot(axis, axis), reach = cells->range + cells->radius;
    double aside[3];
    fc_combine((const double[3]){a + 0.5 - w->place[0], b + 0.5 - w->place[1], 0}, cells->step,
               aside);
    const double along = fc_dot(aside, axis) / axis2;
    const double half_chord2 = along * along + (reach * reach - fc_dot(aside, aside)) / axis2;
    const double half_chord = half_chord2 > 0 ? sqrt(half_chord2) + SLACK * cells->size[2] : -1;
    const double middle = w->place[2] - 0.5 - along;
    const double first = ceil(middle - half_chord), last = floor(middle + half_chord);
    *low = first > w->low[2] ? (int)first : w->low[2];
    *high = last < w->high[2] ? (int)last : w->high[2];
}

/* Along c the cells of one image are one run of slots. */
static void collect_column(const walk *w, int a, int b)
{
    const fc_cells *cells = w->cells;
    const int *size = cells->size;
    int low, high;
    clip_column(w, a, b, &low, &high);
    for (int c = low; c <= high;) {
        const int unwrapped[3] = {a, b, c};
        int cell[3];
        double image[3], shift[3];
        for (int i = 0; i < 3; i++) {
            cell[i] = fc_wrap_index(unwrapped[i], size[i]);
            image[i] = (double)(unwrapped[i] - cell[i]) / size[i];
        }
        fc_combine(image, cells->lattice.cell, shift);
        const int run = high - c < size[2] - cell[2] ? high - c + 1 : size[2] - cell[2];
        const int32_t *start = &cells->start[(cell[0] * size[1] + cell[1]) * size[2] + cell[2]];
        collect_run(w, start[0], start[run], shift);
        c += run;
    }
}

void fc_cells_visit(const fc_cells *cells, int32_t slot, fc_neighbour_visitor *visitor,
                    void *context)
{
    fc_neighbours batch;
    batch.count = 0;
    walk w = {cells, slot, .visitor = visitor, .context = context, .batch = &batch};
    double fraction[3];
    fc_lattice_fraction(&cells->lattice, cells->sorted[slot].position, fraction);
    for (int a = 0; a < 3; a++) {
        const double reach = (cells->range / cells->lattice.width[a] + SLACK) * cells->size[a];
        w.place[a] = fmin(fmax(fraction[a], 0), 1) * cells->size[a];
        w.low[a] = (int)floor(w.place[a] - reach);
        w.high[a] = (int)floor(w.place[a] + reach);
    }
    for (int a = w.low[0]; a <= w.high[0]; a++)
        for (int b = w.low[1]; b <= w.high[1]; b++)
            collect_column(&w, a, b);
    flush(&w);
}
