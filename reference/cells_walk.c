/* One particle's walk through its neighbours. Cells outside 0..size - 1 are periodic images. */
#include "core/vec3.h"
#include "reference/cells.h"
#include "reference/parallel.h"
#include "reference/periodic.h"

/* In box lengths: rounding may put a particle this far outside its cell. */
static const double SLACK = 1e-12;

/* So that they take the instruction set of their caller. */
#define INLINED inline __attribute__((always_inline))

/* The particles of the cells in reach. Runs of slots are short, so they are listed first and sifted
 * together. */
typedef struct candidates {
    int count, kept[FC_NEIGHBOUR_BATCH];
    int32_t slot[FC_NEIGHBOUR_BATCH];
    double d[3][FC_NEIGHBOUR_BATCH], r2[FC_NEIGHBOUR_BATCH];
} candidates;

typedef struct walk {
    const fc_cells *cells;
    int32_t centre;
    double position[3];  /* of the centre */
    double place[3];     /* the same, counted in cells */
    int low[3], high[3]; /* the cells within range, inclusive */
    fc_neighbour_visitor *visitor;
    void *context;
    candidates *listed;
} walk;

/* Hands those in range to the visitor. Each is written and only some are kept, which avoids a
 * random branch. */
FC_VECTORISED static void sift(const walk *w)
{
    candidates *listed = w->listed;
    const double limit = w->cells->range * w->cells->range, *charge = w->cells->charge;
    int count = 0;
    for (int n = 0, end = listed->count; n < end; n++) {
        listed->kept[count] = n;
        count += listed->r2[n] < limit;
    }
    fc_neighbours batch;
    batch.count = count;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        const int n = listed->kept[k];
        batch.slot[k] = listed->slot[n];
        batch.charge[k] = charge[listed->slot[n]];
        batch.r2[k] = listed->r2[n];
        batch.d[0][k] = listed->d[0][n];
        batch.d[1][k] = listed->d[1][n];
        batch.d[2][k] = listed->d[2][n];
    }
    listed->count = 0;
    w->visitor(w->context, &batch);
}

/* A whole vector at a time; the next one overwrites the lanes past the end. */
static INLINED void list_run(const walk *w, int32_t begin, int32_t end, const double shift[3])
{
    candidates *listed = w->listed;
    const bool is_home = fc_dot(shift, shift) == 0;
    for (int32_t first = begin; first < end; first += FC_LANES) {
        if (listed->count > FC_NEIGHBOUR_BATCH - FC_LANES)
            sift(w);
        const int n = listed->count;
        const double *x = w->cells->position[0] + first, *y = w->cells->position[1] + first,
                     *z = w->cells->position[2] + first;
#pragma omp simd
        for (int lane = 0; lane < FC_LANES; lane++) {
            const double dx = (w->position[0] - x[lane]) - shift[0],
                         dy = (w->position[1] - y[lane]) - shift[1],
                         dz = (w->position[2] - z[lane]) - shift[2];
            listed->d[0][n + lane] = dx;
            listed->d[1][n + lane] = dy;
            listed->d[2][n + lane] = dz;
            listed->r2[n + lane] = dx * dx + dy * dy + dz * dz;
        }
        for (int lane = 0; lane < FC_LANES; lane++)
            listed->slot[n + lane] = first + lane;
        if (is_home && (unsigned)(w->centre - first) < FC_LANES)
            listed->r2[n + w->centre - first] = INFINITY;
        listed->count += end - first < FC_LANES ? end - first : FC_LANES;
    }
}

/* The cells of column (a, b) whose enclosing spheres come within range; none if *low > *high. */
static INLINED void clip_column(const walk *w, int a, int b, int *low, int *high)
{
    const fc_cells *cells = w->cells;
    const double *axis = cells->step[2];
    const double per_axis2 = 1 / fc_dot(axis, axis), reach = cells->range + cells->radius;
    double aside[3];
    fc_combine((const double[3]){a + 0.5 - w->place[0], b + 0.5 - w->place[1], 0}, cells->step,
               aside);
    const double along = fc_dot(aside, axis) * per_axis2;
    const double half_chord2 = along * along + (reach * reach - fc_dot(aside, aside)) * per_axis2;
    const double half_chord = half_chord2 > 0 ? sqrt(half_chord2) + SLACK * cells->size[2] : -1;
    const double middle = w->place[2] - 0.5 - along;
    const double first = ceil(middle - half_chord), last = floor(middle + half_chord);
    *low = first > w->low[2] ? (int)first : w->low[2];
    *high = last < w->high[2] ? (int)last : w->high[2];
}

/* Along c the cells of one image are one run of slots. */
static INLINED void list_column(const walk *w, int a, int b)
{
    const fc_cells *cells = w->cells;
    const int *size = cells->size;
    int low, high;
    clip_column(w, a, b, &low, &high);
    for (int c = low; c <= high;) {
        const int unwrapped[3] = {a, b, c};
        int cell[3];
        double shift[3] = {0};
        for (int i = 0; i < 3; i++) {
            cell[i] = fc_wrap_index(unwrapped[i], size[i]);
            if (cell[i] != unwrapped[i])
                fc_add_scaled(shift, (double)(unwrapped[i] - cell[i]) / size[i],
                              cells->lattice.cell[i], shift);
        }
        const int run = high - c < size[2] - cell[2] ? high - c + 1 : size[2] - cell[2];
        const int32_t *start = &cells->start[(cell[0] * size[1] + cell[1]) * size[2] + cell[2]];
        list_run(w, start[0], start[run], shift);
        c += run;
    }
}

FC_VECTORISED static void list_columns(walk w)
{
    for (int a = w.low[0]; a <= w.high[0]; a++)
        for (int b = w.low[1]; b <= w.high[1]; b++)
            list_column(&w, a, b);
    sift(&w);
}

void fc_cells_visit(const fc_cells *cells, int32_t slot, fc_neighbour_visitor *visitor,
                    void *context)
{
    candidates listed;
    listed.count = 0;
    walk w = {cells, slot, .visitor = visitor, .context = context, .listed = &listed};
    for (int a = 0; a < 3; a++)
        w.position[a] = cells->position[a][slot];
    double fraction[3];
    fc_lattice_fraction(&cells->lattice, w.position, fraction);
    for (int a = 0; a < 3; a++) {
        const double reach = (cells->range / cells->lattice.width[a] + SLACK) * cells->size[a];
        w.place[a] = fmin(fmax(fraction[a], 0), 1) * cells->size[a];
        w.low[a] = (int)floor(w.place[a] - reach);
        w.high[a] = (int)floor(w.place[a] + reach);
    }
    list_columns(w);
}
