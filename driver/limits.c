#include "driver/limits.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>

#include "core/box.h"
#include "core/status.h"
#include "core/vec3.h"

const fc_capabilities *fc_capabilities_of(const fc_method *method)
{
    static const fc_capabilities unlimited = {.size = sizeof unlimited};
    return method->capabilities ? method->capabilities : &unlimited;
}

fc_status fc_takes_only(const fc_method *method, fc_error *err, const char *format, ...)
{
    char what[256];
    va_list values;
    va_start(values, format);
    vsnprintf(what, sizeof what, format, values);
    va_end(values);
    return fc_fail(err, FC_ERR_UNSUPPORTED, "%s's %s takes only %s", method->backend, method->name,
                   what);
}

/* The most special kind that its periodic vectors have. */
static fc_cell_shape shape_of(const fc_box *box)
{
    bool upright = true, reduced = true, orthogonal = true, cubic = true;
    for (int a = 0; a < 3; a++) {
        const double *vector = box->cell[a];
        if (!box->periodic[a])
            continue;
        upright = upright && vector[a] > 0;
        cubic = cubic && vector[a] == box->cell[0][0];
        for (int i = a + 1; i < 3; i++)
            upright = upright && vector[i] == 0;
        for (int i = 0; i < a; i++) {
            reduced = reduced && 2 * fabs(vector[i]) <= box->cell[i][i];
            orthogonal = orthogonal && vector[i] == 0;
        }
    }
    if (!upright || !reduced)
        return upright ? FC_CELL_UPRIGHT : FC_CELL_ANY;
    if (!orthogonal)
        return FC_CELL_REDUCED;
    return cubic ? FC_CELL_CUBIC : FC_CELL_ORTHOGONAL;
}

fc_status fc_accepts_cell(const fc_method *method, const fc_box *box, fc_error *err)
{
    static const char *const SHAPES[] = {"any", "upright", "reduced", "orthogonal", "cubic"};
    const fc_cell_shape needed = fc_capabilities_of(method)->cells;
    return shape_of(box) >= needed ? FC_OK : fc_takes_only(method, err, "%s cells", SHAPES[needed]);
}

fc_status fc_accepts_count(const fc_method *method, size_t count, fc_error *err)
{
    const fc_capabilities *limits = fc_capabilities_of(method);
    if (count < limits->min_particles)
        return fc_takes_only(method, err, "%zu or more particles", limits->min_particles);
    if (limits->max_particles > 0 && count > limits->max_particles)
        return fc_takes_only(method, err, "up to %zu particles", limits->max_particles);
    return FC_OK;
}

/* Neutral charges stay so when each is rounded to float. */
static bool is_neutral(const fc_system *system)
{
    double net = 0, gross = 0;
    for (size_t i = 0; system->charges && i < system->count; i++) {
        net += system->charges[i];
        gross += fabs(system->charges[i]);
    }
    return !(fabs(net) > (double)FLT_EPSILON * gross);
}

double fc_exclusion_reach(const fc_method *method, const fc_box *box)
{
    const double share = fc_capabilities_of(method)->max_cutoff;
    if (share == 0 || share > 0.5 || shape_of(box) >= FC_CELL_ORTHOGONAL)
        return INFINITY;
    const fc_lattice lattice = fc_lattice_of(box);
    return fc_lattice_least_width(&lattice) / 2;
}

static bool excludes_beyond(const fc_system *system, double reach)
{
    if (!system->exclusion_start || isinf(reach))
        return false;
    const fc_lattice reduced = fc_lattice_reduced(&system->box);
    for (size_t i = 0; i < system->count; i++)
        for (int32_t e = system->exclusion_start[i]; e < system->exclusion_start[i + 1]; e++) {
            double apart[3];
            fc_add_scaled(system->positions[i], -1, system->positions[system->exclusion_partner[e]],
                          apart);
            fc_lattice_nearest_image(&reduced, apart);
            if (fc_norm(apart) > reach)
                return true;
        }
    return false;
}

fc_status fc_accepts_particles(const fc_method *method, const fc_system *system, fc_error *err)
{
    if (fc_capabilities_of(method)->neutral_only && !is_neutral(system))
        return fc_takes_only(method, err, "neutral systems");
    if (excludes_beyond(system, fc_exclusion_reach(method, &system->box)))
        return fc_takes_only(method, err, "excluded pairs within half a sheared cell's width");
    return fc_accepts_count(method, system->count, err);
}
