#include "reference/particles.h"

#include <math.h>
#include <stdbool.h>

#include "core/status.h"

static bool is_particle(const fc_input *in, int32_t index)
{
    return index >= 0 && (size_t)index < in->count;
}

/* The one entry in which `owner` lists `partner`, or -1 if there are none or several. */
static int32_t only_entry(const fc_input *in, int32_t owner, int32_t partner)
{
    int32_t entry = -1;
    int times = 0;
    for (int32_t e = in->exclusion_start[owner]; e < in->exclusion_start[owner + 1]; e++)
        if (in->exclusion_partner[e] == partner) {
            entry = e;
            times++;
        }
    return times == 1 ? entry : -1;
}

static fc_status check_partners(const fc_input *in, int32_t i, fc_error *err)
{
    const double *scale = in->exclusion_scale;
    for (int32_t e = in->exclusion_start[i]; e < in->exclusion_start[i + 1]; e++) {
        const int32_t j = in->exclusion_partner[e];
        if (!is_particle(in, j) || j == i)
            return fc_fail(err, FC_ERR_INPUT,
                           "particle %d has exclusion partner %d, which is not another of the %zu "
                           "particles",
                           i, j, in->count);
        if (scale && !isfinite(scale[e]))
            return fc_fail(err, FC_ERR_INPUT,
                           "the exclusion of particles %d and %d has scale %g, which is not finite",
                           i, j, scale[e]);
        const int32_t back = only_entry(in, j, i);
        if (back < 0)
            return fc_fail(err, FC_ERR_INPUT,
                           "the exclusion of particles %d and %d must be listed once from each end",
                           i, j);
        /* As floats, so that it does not matter how the caller rounded each. */
        if (scale && isfinite(scale[back]) && (float)scale[e] != (float)scale[back])
            return fc_fail(err, FC_ERR_INPUT,
                           "the exclusion of particles %d and %d has two scales, %g and %g", i, j,
                           scale[e], scale[back]);
    }
    return FC_OK;
}

static fc_status check_exclusions(const fc_input *in, fc_error *err)
{
    const int32_t *start = in->exclusion_start;
    for (size_t i = 0; i < in->count; i++)
        if (start[i] < 0 || start[i + 1] < start[i])
            return fc_fail(err, FC_ERR_INPUT, "the exclusions of particle %zu run from %d to %d", i,
                           start[i], start[i + 1]);
    fc_status status = FC_OK;
    for (size_t i = 0; i < in->count && !status; i++)
        status = check_partners(in, (int32_t)i, err);
    return status;
}

fc_status fc_particles_check(const fc_input *in, fc_error *err)
{
    for (size_t i = 0; i < in->count; i++) {
        const double *r = fc_position(in, i);
        if (!isfinite(r[0]) || !isfinite(r[1]) || !isfinite(r[2]))
            return fc_fail(err, FC_ERR_INPUT,
                           "particle %zu has position (%g, %g, %g), which is not finite", i, r[0],
                           r[1], r[2]);
        if (!isfinite(fc_charge(in, i)))
            return fc_fail(err, FC_ERR_INPUT, "particle %zu has charge %g, which is not finite", i,
                           fc_charge(in, i));
    }
    for (size_t row = 0; in->targets && row < in->target_count; row++)
        if (!is_particle(in, in->targets[row]))
            return fc_fail(err, FC_ERR_INPUT, "target %zu is particle %d, but there are only %zu",
                           row, in->targets[row], in->count);
    return in->exclusion_start ? check_exclusions(in, err) : FC_OK;
}

fc_status fc_types_check(const fc_input *in, int type_count, fc_error *err)
{
    for (size_t i = 0; in->types && i < in->count; i++)
        if (fc_type(in, i) < 0 || fc_type(in, i) >= type_count)
            return fc_fail(err, FC_ERR_INPUT,
                           "particle %zu has a type that is out of range: %d is outside 0..%d", i,
                           fc_type(in, i), type_count - 1);
    return FC_OK;
}
