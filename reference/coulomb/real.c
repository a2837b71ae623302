/* Each particle sums over all its neighbours. That visits every pair twice, but no thread writes to
 * another's particle, and a target needs nothing but its own row. */
#include "core/cancel.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/coulomb/sums.h"
#include "reference/parallel.h"
#include "reference/particles.h"

/* Two charges coincide if their force over distance is past this, and so about to overflow. */
static const double STRONGEST = 1e300;

/* Two displacements of one pair are the same image if they differ by less than this share of the
 * cell's width: far above rounding, and far below any lattice vector. */
static const double SAME_IMAGE = 1e-6;

enum { NONE = -1 };

/* The sums of one particle, for a unit charge. */
typedef struct row_sum {
    const fc_cells *cells;
    const fc_input *in;
    const fc_splitting *splitting;
    double coincident2; /* the r^2 below which two charges coincide */
    int32_t particle;
    double close2;      /* no excluded or coincident neighbour has a larger r^2 */
    int32_t coincident; /* a neighbour in the same place, or NONE */
    double screened, excluded, force[3], virial[3][3];
} row_sum;

typedef struct share_sum {
    fc_totals totals;
    int32_t coincident[2];
} share_sum;

static double image_tolerance(const fc_lattice *lattice)
{
    return SAME_IMAGE * fc_lattice_least_width(lattice);
}

/* d points from the partner to the particle. Both search alike, so they agree if images tie. */
static void nearest_image(const row_sum *sum, int32_t partner, double d[3])
{
    const double sign = sum->particle < partner ? 1 : -1;
    const double *here = fc_position(sum->in, (size_t)sum->particle);
    const double *there = fc_position(sum->in, (size_t)partner);
    for (int i = 0; i < 3; i++)
        d[i] = sign * (here[i] - there[i]);
    fc_lattice_nearest_image(&sum->cells->lattice, d);
    for (int i = 0; i < 3; i++)
        d[i] *= sign;
}

/* Each partner's nearest image keeps its scale of the whole law, less the smooth part, whatever
 * the cutoff. */
static void add_excluded_pairs(row_sum *sum)
{
    const fc_input *in = sum->in;
    const double *scales = in->exclusion_scale;
    const int32_t *start = &in->exclusion_start[sum->particle];
    for (int32_t e = start[0]; e < start[1]; e++) {
        const int32_t partner = in->exclusion_partner[e];
        const double charge = fc_charge(in, (size_t)partner), scale = scales ? scales[e] : 0;
        if (charge == 0)
            continue;
        double d[3];
        nearest_image(sum, partner, d);
        const double r2 = fc_dot(d, d), r = sqrt(r2);
        const fc_pair_term smooth = sum->splitting->type->smooth_pair(sum->splitting, r2);
        fc_pair_term whole = {0, 0};
        if (r2 >= sum->coincident2)
            whole = fc_whole_pair(sum->splitting, r2);
        else if (scale != 0)
            sum->coincident = partner;
        const double force_over_r = charge * (scale * whole.force_over_r - smooth.force_over_r);
        sum->excluded += charge * (scale * whole.energy - smooth.energy);
        fc_add_scaled(sum->force, force_over_r, d, sum->force);
        fc_add_outer(sum->virial, force_over_r, d);
        const double close = r + image_tolerance(&sum->cells->lattice);
        sum->close2 = fmax(sum->close2, close * close);
    }
}

static bool is_excluded_image(const row_sum *sum, int32_t neighbour, const double d[3])
{
    const fc_input *in = sum->in;
    if (!in->exclusion_start)
        return false;
    const int32_t *start = &in->exclusion_start[sum->particle];
    for (int32_t e = start[0]; e < start[1]; e++)
        if (in->exclusion_partner[e] == neighbour) {
            double gap[3];
            nearest_image(sum, neighbour, gap);
            fc_add_scaled(gap, -1, d, gap);
            return fc_norm(gap) < image_tolerance(&sum->cells->lattice);
        }
    return false;
}

static void zero_entry(fc_neighbours *batch, int n, double range)
{
    batch->charge[n] = batch->d[0][n] = batch->d[1][n] = batch->d[2][n] = 0;
    batch->r2[n] = range * range;
}

/* An excluded image is left out rather than subtracted, which would lose digits at small r. */
static void zero_excluded(row_sum *sum, fc_neighbours *batch)
{
    for (int n = 0; n < batch->count; n++) {
        if (batch->r2[n] > sum->close2)
            continue;
        const int32_t neighbour = sum->cells->particle[batch->slot[n]];
        const double d[3] = {batch->d[0][n], batch->d[1][n], batch->d[2][n]};
        if (is_excluded_image(sum, neighbour, d))
            zero_entry(batch, n, sum->cells->range);
        else if (batch->r2[n] < sum->coincident2)
            sum->coincident = neighbour;
    }
}

FC_VECTORISED static void add_screened_pairs(row_sum *sum, const fc_neighbours *batch)
{
    double energy[FC_NEIGHBOUR_BATCH], force_over_r[FC_NEIGHBOUR_BATCH];
    sum->splitting->type->real_pairs(sum->splitting, batch->count, batch->r2, energy, force_over_r);
    double u = 0, fx = 0, fy = 0, fz = 0, xx = 0, xy = 0, xz = 0, yy = 0, yz = 0, zz = 0;
#pragma omp simd reduction(+ : u, fx, fy, fz, xx, xy, xz, yy, yz, zz)
    for (int n = 0; n < batch->count; n++) {
        const double x = batch->d[0][n], y = batch->d[1][n], z = batch->d[2][n];
        const double f = batch->charge[n] * force_over_r[n];
        u += batch->charge[n] * energy[n];
        fx += f * x;
        fy += f * y;
        fz += f * z;
        xx += f * x * x;
        xy += f * x * y;
        xz += f * x * z;
        yy += f * y * y;
        yz += f * y * z;
        zz += f * z * z;
    }
    const double virial[3][3] = {{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}};
    sum->screened += u;
    fc_add_scaled(sum->force, 1, (const double[3]){fx, fy, fz}, sum->force);
    for (int a = 0; a < 3; a++)
        fc_add_scaled(sum->virial[a], 1, virial[a], sum->virial[a]);
}

FC_VECTORISED static bool has_close_pair(const fc_neighbours *batch, double close2)
{
    int close = 0;
#pragma omp simd reduction(| : close)
    for (int n = 0; n < batch->count; n++)
        close |= batch->r2[n] <= close2;
    return close;
}

static void add_batch(void *context, fc_neighbours *batch)
{
    row_sum *sum = context;
    if (has_close_pair(batch, sum->close2))
        zero_excluded(sum, batch);
    while (batch->count > 0 && batch->count % FC_LANES)
        zero_entry(batch, batch->count++, sum->cells->range);
    add_screened_pairs(sum, batch);
}

static void add_row(row_sum sum, size_t row, const fc_sums *sums, share_sum *share)
{
    const size_t i = fc_row_particle(sum.in, row);
    const double charge = fc_charge(sum.in, i);
    if (charge == 0)
        return;
    sum.particle = (int32_t)i;
    if (sum.in->exclusion_start)
        add_excluded_pairs(&sum);
    fc_cells_visit(sum.cells, sum.cells->slot[i], add_batch, &sum);
    if (sum.coincident != NONE) {
        share->coincident[0] = sum.particle < sum.coincident ? sum.particle : sum.coincident;
        share->coincident[1] = sum.particle < sum.coincident ? sum.coincident : sum.particle;
    }

    for (int a = 0; a < 3; a++) {
        sum.force[a] *= charge;
        fc_add_scaled(share->totals.virial[a], charge / 2, sum.virial[a], share->totals.virial[a]);
    }
    fc_sums_add_row(sums, row, sum.force, charge / 2 * (sum.screened + sum.excluded));
    share->totals.terms[FC_TERM_REAL] += charge / 2 * sum.screened;
    share->totals.terms[FC_TERM_EXCLUDED] += charge / 2 * sum.excluded;
}

fc_status fc_real_add(const fc_cells *cells, const fc_splitting *splitting, const fc_input *in,
                      fc_sums *sums, fc_error *err)
{
    const double coincident2 = pow(STRONGEST, -2.0 / (splitting->type->power + 2));
    const row_sum empty = {
        cells, in, splitting, coincident2, .close2 = coincident2, .coincident = NONE};
    const size_t rows = in->targets ? in->target_count : cells->count;
    const double row_ns = 150 + 8 * fc_cells_neighbours(cells);
    share_sum shares[FC_SHARES];
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic) if (fc_worth_threads(rows, row_ns))
    for (int s = 0; s < FC_SHARES; s++) {
        /* Without targets, the order of the cells keeps the neighbours in the cache. */
        const fc_range range = fc_share(rows, s, FC_SHARES);
        share_sum share = {.coincident = {NONE, NONE}};
        for (size_t n = range.begin; n < range.end && !fc_is_cancelled(cancel); n++)
            add_row(empty, in->targets ? n : (size_t)cells->particle[n], sums, &share);
        shares[s] = share;
    }
    for (int s = 0; s < FC_SHARES; s++) {
        if (shares[s].coincident[0] != NONE)
            return fc_fail(err, FC_ERR_INPUT,
                           "charged particles %d and %d coincide, so their force is not finite",
                           shares[s].coincident[0], shares[s].coincident[1]);
        fc_totals_add(&sums->totals, &shares[s].totals);
    }
    return FC_OK;
}
