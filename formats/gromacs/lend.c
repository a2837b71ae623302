#include "formats/gromacs/lend.h"

#include <math.h>
#include <stdlib.h>

#include "core/status.h"
#include "core/vec3.h"
#include "formats/frame_copy.h"

static int compare_heights(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The middle of the widest gap between heights that repeat with a period of 1. Sorts them. */
static double middle_of_gap(double *heights, size_t count)
{
    qsort(heights, count, sizeof *heights, compare_heights);
    double below = heights[count - 1] - 1, above = heights[0];
    for (size_t i = 1; i < count; i++)
        if (heights[i] - heights[i - 1] > above - below) {
            below = heights[i - 1];
            above = heights[i];
        }
    const double middle = (below + above) / 2;
    return middle - round(middle);
}

fc_status fc_gmx_open_slab(fc_frame *frame, fc_error *err)
{
    fc_system *system = &frame->system;
    const double *c = system->box.cell[2];
    if (frame->run.slab == 0)
        return FC_OK;
    system->box.periodic[2] = 0;
    if (frame->run.slab > 1 || system->count == 0 || !(c[2] > 0))
        return FC_OK;
    fc_auto_free double *heights = fc_scratch(system->count, sizeof *heights);
    if (!heights)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu atoms", system->count);
    for (size_t i = 0; i < system->count; i++) {
        const double height = system->positions[i][2] / c[2];
        heights[i] = isfinite(height) ? height - floor(height) : 0;
    }
    const double bottom = middle_of_gap(heights, system->count);
    for (size_t i = 0; i < system->count; i++) {
        double *position = system->positions[i];
        fc_add_scaled(position, -floor(position[2] / c[2] - bottom), c, position);
    }
    return FC_OK;
}

bool fc_gmx_splits_slab(const fc_frame *frame)
{
    const fc_system *system = &frame->system;
    if (!fc_is_of_gromacs(frame) || frame->run.slab != 1)
        return false;
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t i = 0; i < system->count; i++)
        if (system->charges[i] != 0) {
            const double image = floor(system->positions[i][2] / system->box.cell[2][2]);
            lowest = fmin(lowest, image);
            highest = fmax(highest, image);
        }
    return lowest < highest;
}

static fc_status lend_exclusions(const fc_system *from, fc_system *to, fc_error *err)
{
    const size_t entries = fc_system_exclusion_entries(from);
    bool failed = false;
    fc_system_drop_exclusions(to);
    to->exclusion_start =
        fc_duplicate(from->exclusion_start, (from->count + 1) * sizeof(int32_t), &failed);
    to->exclusion_partner =
        fc_duplicate(from->exclusion_partner, entries * sizeof(int32_t), &failed);
    to->exclusion_scale = fc_duplicate(from->exclusion_scale, entries * sizeof(double), &failed);
    return failed ? fc_fail(err, FC_ERR_MEMORY, "no memory for %zu exclusions", entries) : FC_OK;
}

static fc_status lend_types(const fc_system *from, fc_system *to, fc_error *err)
{
    bool failed = false;
    to->types = fc_duplicate(from->types, from->count * sizeof *from->types, &failed);
    fc_status status =
        failed ? fc_fail(err, FC_ERR_MEMORY, "no memory for %zu types", from->count) : FC_OK;
    for (int32_t t = 0, same = 0; t < from->type_count && !status; t++)
        status = fc_system_type(to, from->type_names[t], &same, err);
    return status;
}

/* For a frame that has `per_nm` units of length to the nanometre. */
static void convert_lengths(fc_frame *frame, double per_nm)
{
    /* The powers of length in a site's a, b and c. */
    static const int POWERS[FC_SITE_KINDS][3] = {
        [FC_SITE_2FD] = {1, 0, 0},   [FC_SITE_3FD] = {0, 1, 0}, [FC_SITE_3FAD] = {1, 1, 0},
        [FC_SITE_3OUT] = {0, 0, -1}, [FC_SITE_4FD] = {0, 0, 1}, [FC_SITE_4FDN] = {0, 0, 1}};
    frame->run.alpha /= per_nm;
    frame->run.cutoff *= per_nm;
    frame->run.lj_cutoff *= per_nm;
    frame->run.lj_switch *= per_nm;
    frame->run.list_cutoff *= per_nm;
    for (size_t s = 0; s < frame->system.sites.count; s++) {
        fc_virtual_site *site = &frame->system.sites.list[s];
        site->a *= pow(per_nm, POWERS[site->kind][0]);
        site->b *= pow(per_nm, POWERS[site->kind][1]);
        site->c *= pow(per_nm, POWERS[site->kind][2]);
    }
    fc_sites_place(&frame->system);
}

/* Programs that convert a trajectory write nm or Å, and seldom say which. A barostat changes the
 * cell far less than that factor. */
static fc_status lend_units(const fc_frame *input, fc_frame *frame, fc_error *err)
{
    const char *stated = fc_frame_text(frame, "units");
    const double ratio = fc_norm(frame->system.box.cell[0]) / fc_norm(input->system.box.cell[0]);
    if (stated && strcmp(stated, "gromacs") == 0)
        return FC_OK;
    if (ratio > 0.5 && ratio < 2)
        return stated ? FC_OK : fc_frame_set_text(frame, "units", "gromacs", err);
    if (!(ratio > 5 && ratio < 20))
        return fc_fail(err, FC_ERR_INPUT,
                       "its cell is %.3g times as long as the topology's, so its lengths are "
                       "neither in nm nor in Å",
                       ratio);
    convert_lengths(frame, 10);
    return FC_OK;
}

fc_status fc_gmx_lend(const fc_frame *input, fc_frame *frame, fc_error *err)
{
    fc_system *system = &frame->system;
    system->sites.are_given = fc_gmx_has_given_sites(frame);
    fc_status status = system->types ? FC_OK : lend_types(&input->system, system, err);
    if (status || (status = lend_exclusions(&input->system, system, err)) ||
        (status = fc_gmx_open_slab(frame, err)) ||
        (status = fc_sites_copy(&input->system, system, err)))
        return status;
    return lend_units(input, frame, err);
}
