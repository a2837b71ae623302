#include "runner/families/coulomb/verify/pair_sums.h"

#include "core/cancel.h"
#include "core/vec3.h"
#include "reference/cells.h"
#include "reference/parallel.h"
#include "runner/systems/mixing.h"

/* A cutoff of 10 sigma holds 4000 neighbours in a liquid. Far more mean a mistake in the units. */
static const double MOST_NEIGHBOURS = 5e4;

typedef struct row_sum {
    const fc_pair_sum *sum;
    const fc_cells *cells;
    size_t i;
    double force[3];
} row_sum;

/* Only the nearest image of an excluded pair is scaled. Any other is a cell's width from it. */
static double share_kept(const row_sum *row, int32_t j, const double d[3])
{
    const fc_system *system = row->sum->system;
    const int32_t entry = fc_exclusion_entry(system, (int32_t)row->i, j);
    if (entry < 0)
        return 1;
    const fc_lattice *reduced = &row->cells->lattice;
    double nearest[3];
    fc_displacement(system, reduced, row->i, (size_t)j, nearest);
    const double width = fmin(reduced->width[0], fmin(reduced->width[1], reduced->width[2]));
    if (fc_distance(d, nearest, 3) > width / 2)
        return 1;
    return system->exclusion_scale ? system->exclusion_scale[entry] : 0;
}

static bool counts(const fc_pair_sum *sum, size_t i, int32_t j)
{
    if (!sum->only)
        return true;
    const int32_t first = sum->only->first, a = sum->system->types[i], b = sum->system->types[j];
    const int32_t partner = a == first ? b : a;
    return (a == first || b == first) &&
           (sum->only->second == FC_OTHER_TYPES ? partner != first : partner == sum->only->second);
}

static void add_pairs(void *context, fc_neighbours *batch)
{
    row_sum *row = context;
    for (int n = 0; n < batch->count; n++) {
        const int32_t j = row->cells->particle[batch->slot[n]];
        const double d[3] = {batch->d[0][n], batch->d[1][n], batch->d[2][n]};
        const double share = counts(row->sum, row->i, j) ? share_kept(row, j, d) : 0;
        if (share != 0)
            fc_add_scaled(row->force,
                          share * row->sum->law(row->sum->frame, row->i, (size_t)j, batch->r2[n]),
                          d, row->force);
    }
}

fc_status fc_add_pair_sum(fc_pair_sum sum, const int32_t *particles, size_t rows,
                          double (*forces)[3], fc_error *err)
{
    const fc_input in = fc_system_input(sum.system);
    fc_cells cells;
    const fc_status status = fc_cells_alloc(&cells, in.count, err);
    if (status)
        return status;
    fc_cells_fill(&cells, &sum.system->box, sum.cutoff, &in);
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic, 16) if (fc_worth_threads(rows, 5000))
    for (size_t r = 0; r < rows; r++) {
        row_sum row = {&sum, &cells, .i = particles ? (size_t)particles[r] : r};
        if (sum.system->charges[row.i] != 0 && !fc_is_cancelled(cancel))
            fc_cells_visit(&cells, cells.slot[row.i], add_pairs, &row);
        fc_add_scaled(forces[r], sum.factor, row.force, forces[r]);
    }
    fc_cells_free(&cells);
    return fc_check_cancelled(err);
}

double fc_repulsion_law(const fc_frame *frame, size_t i, size_t j, double r2)
{
    return 12 * fc_repulsion_of(frame->lennard_jones[i]) *
           fc_repulsion_of(frame->lennard_jones[j]) / pow(r2, 7);
}

double fc_dispersion_law(const fc_frame *frame, size_t i, size_t j, double r2)
{
    return frame->system.charges[i] * frame->system.charges[j] * fc_bare_force_over_r(true, r2);
}

fc_pair_sum fc_audit_pairs(const fc_audit *audit, fc_pair_law *law, double cutoff)
{
    return (fc_pair_sum){audit->frame, &audit->frame->system, law, cutoff,
                         .factor = fc_setting(audit->reference.standard, &fc_param_prefactor)};
}

fc_status fc_pairs_on_rows(const fc_mismatch *mismatch, fc_pair_law *law, double cutoff,
                           fc_pattern *forces, fc_error *err)
{
    *forces = (fc_pattern){0};
    return fc_add_pair_sum(fc_audit_pairs(mismatch->audit, law, cutoff), mismatch->particle,
                           mismatch->rows, forces->at, err);
}

double fc_dispersion_spacing(const fc_system *system)
{
    double acting = 0;
    for (size_t i = 0; i < system->count; i++)
        acting += system->charges[i] != 0;
    return cbrt(fc_lattice_of(&system->box).volume / fmax(acting, 1));
}

/* A cutoff that holds hardly any pairs is likely to be in another unit. */
double fc_pair_range(const fc_audit *audit)
{
    const double spacing = fc_dispersion_spacing(&audit->frame->system);
    return fc_repulsion_cutoff(audit) > spacing ? fc_repulsion_cutoff(audit)
                                                : FC_USUAL_RANGE * spacing;
}

static fc_status check_repulsion(const fc_audit *audit, fc_settings method, fc_error *err)
{
    const fc_system *system = &audit->frame->system;
    const double cutoff = fc_repulsion_cutoff(audit);
    if (!audit->frame->lennard_jones)
        return fc_fail(err, FC_ERR_INPUT,
                       "--repulsion needs each type's epsilon and sigma, which the C alone do not "
                       "give: use --lennard-jones, or a data file with Pair Coeffs as --topology");
    if (fc_is_part(method, FC_PART_RECIPROCAL))
        return fc_fail(err, FC_ERR_INPUT,
                       "the reciprocal part holds no repulsion: leave --repulsion out");
    const double neighbours =
        4 * M_PI / 3 * pow(cutoff, 3) * (double)system->count / fc_lattice_of(&system->box).volume;
    if (neighbours > MOST_NEIGHBOURS)
        return fc_fail(err, FC_ERR_INPUT,
                       "--repulsion %g reaches %.2g neighbours of each particle, past the limit of "
                       "%.0e: give the cutoff in the file's unit of length",
                       cutoff, neighbours, MOST_NEIGHBOURS);
    return FC_OK;
}

static fc_pair_sum repulsion_among(const fc_audit *audit, const fc_system *system, double factor)
{
    return (fc_pair_sum){audit->frame, system, fc_repulsion_law, fc_repulsion_cutoff(audit),
                         .factor = factor};
}

fc_status fc_forces_without_repulsion(const fc_audit *audit, fc_settings method,
                                      double (**forces)[3], fc_error *err)
{
    const fc_system *system = &audit->frame->system;
    *forces = NULL;
    if (fc_repulsion_cutoff(audit) == 0)
        return FC_OK;
    const fc_status status = check_repulsion(audit, method, err);
    if (status)
        return status;
    if (!(*forces = calloc(system->count, sizeof **forces)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", system->count);
    memcpy(*forces, audit->frame->forces, system->count * sizeof **forces);
    return fc_add_pair_sum(repulsion_among(audit, system, -fc_setting(method, &fc_param_prefactor)),
                           NULL, system->count, *forces, err);
}

fc_status fc_add_repulsion(const fc_audit *audit, const fc_system *system, double sign,
                           fc_values *forces, fc_error *err)
{
    const fc_reference *reference = &audit->reference;
    if (fc_repulsion_cutoff(audit) == 0)
        return FC_OK;
    const double factor = sign * fc_setting(reference->standard, &fc_param_prefactor);
    return fc_add_pair_sum(repulsion_among(audit, system, factor), reference->sample.particles,
                           reference->sample.count, (double (*)[3])forces->column[FC_FORCES], err);
}
