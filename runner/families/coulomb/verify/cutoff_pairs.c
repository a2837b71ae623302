/* The pairs that lie on a run's cutoff, where rounding decides whether the code counts them. There
 * are many in a crystal, and in solvent that was just tiled from a smaller box. */
#include <float.h>

#include "core/vec3.h"
#include "reference/cells.h"
#include "reference/splittings/gaussian.h"
#include "runner/families/coulomb/verify/causes.h"

/* A distance has the rounding of two positions and of the cell vector between them. */
static const double ROUNDINGS = 3;

typedef struct shell {
    double inner2; /* the square of its inner radius */
    double charge; /* the sum of |q| within it */
} shell;

static void add_shell(void *context, fc_neighbours *batch)
{
    shell *s = context;
    for (int n = 0; n < batch->count; n++)
        s->charge += batch->r2[n] > s->inner2 ? fabs(batch->charge[n]) : 0;
}

/* How far the code's distance of a pair may be from ours, whose cutoff is a little short. */
static double uncertainty(const fc_frame *frame)
{
    const fc_system *system = &frame->system;
    double extent = 0;
    for (int a = 0; a < 3; a++)
        extent = fmax(extent, fc_norm(system->box.cell[a]));
    for (size_t i = 0; i < system->count; i++)
        extent = fmax(extent, fc_norm(system->positions[i]));
    const double in_code = extent * (frame->run.is_double ? DBL_EPSILON : (double)FLT_EPSILON);
    const double in_file = frame->fractional ? extent * fc_digits_step(&frame->position_digits, 0.5)
                                             : fc_digits_step(&frame->position_digits, extent);
    return ROUNDINGS * fmax(in_code, in_file) / 2 + (1 - FC_CUTOFF_SHRINK) * frame->run.cutoff;
}

fc_status fc_measure_cutoff_pairs(const fc_frame *frame, fc_settings method, double *sizes,
                                  fc_error *err)
{
    const fc_system *system = &frame->system;
    const double cutoff = frame->run.cutoff, reach = fmin(uncertainty(frame), cutoff);
    const double unit_force = fc_setting(method, &fc_param_prefactor) * cutoff *
                              fc_screened_pair(frame->run.alpha, cutoff * cutoff).force_over_r;
    const fc_box box = fc_summed_box(method, &system->box);
    const fc_input in = fc_system_input(system);
    fc_cells cells;
    const fc_status status = fc_cells_alloc(&cells, system->count, err);
    if (status)
        return status;
    fc_cells_fill(&cells, &box, cutoff + reach, &in);
#pragma omp parallel for
    for (size_t slot = 0; slot < cells.count; slot++) {
        shell s = {.inner2 = pow(cutoff - reach, 2)};
        fc_cells_visit(&cells, (int32_t)slot, add_shell, &s);
        sizes[cells.particle[slot]] = fabs(unit_force * cells.charge[slot]) * s.charge;
    }
    fc_cells_free(&cells);
    fc_sites_spread_sizes(system, sizes);
    return FC_OK;
}
