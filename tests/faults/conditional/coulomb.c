/* The faults of p3m and ewald. */
#include <math.h>
#include <stdlib.h>

#include "tests/faults/conditional/conditional.h"

/* ---- p3m ---- */

static bool same_diagonal(const fc_box *a, const fc_box *b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a->cell[axis][axis] != b->cell[axis][axis])
            return false;
    return true;
}

fc_status ignore_shear(Kernel *kernel, const fc_setup *setup, fc_error *err)
{
    const fc_box *old = &kernel->settings.box;
    fc_setup seen = *setup;
    if (same_diagonal(old, &setup->box))
        memcpy(seen.box.cell, old->cell, sizeof old->cell);
    return right_update(kernel, &seen, err);
}

/* As if the node were (int)(u + 2 * mesh) % mesh: the cast rounds up once the sum is negative. */
fc_status truncate_node_index(Kernel *kernel, const fc_input *in, const fc_output *out,
                              fc_error *err)
{
    const Settings *settings = &kernel->settings;
    const fc_box *box = &settings->box;
    const fc_input own = with_own_positions(kernel, in);
    for (size_t i = 0; i < in->count; i++) {
        double *position = kernel->positions + i * (size_t)in->position_stride;
        for (int axis = 0; axis < 3; axis++)
            if (settings->mesh[axis] > 0 && fractional(box, position_of(in, i), axis) < -2)
                for (int c = 0; c < 3; c++)
                    position[c] += box->cell[axis][c] / settings->mesh[axis];
    }
    return right_compute(kernel, &own, out, err);
}

static double net_charge(const fc_input *in)
{
    double sum = 0;
    for (size_t i = 0; i < in->count; i++)
        sum += charge_of(in, i);
    return sum;
}

static int term_index(const fc_method *method, const char *name)
{
    int index = 0;
    while (strcmp(method->terms[index], name) != 0)
        index++;
    return index;
}

static void subtract_background(const fc_input *in, const fc_output *out, double background)
{
    if (out->energy)
        *out->energy -= background;
    if (out->virial)
        for (size_t axis = 0; axis < 3; axis++)
            out->virial[4 * axis] -= background;
    if (out->energies) {
        double *energies = out->energies;
        const double per_charge = background / net_charge(in);
        for (size_t i = 0; i < in->count; i++)
            energies[i * (size_t)out->energy_stride] -= per_charge * charge_of(in, i);
    }
}

/* As if the test for a charged system were Q > 1e-8, without fabs. */
fc_status skip_negative_background(Kernel *kernel, const fc_input *in, const fc_output *out,
                                   fc_error *err)
{
    enum { MAX_TERMS = 16 };
    if (net_charge(in) > -1e-8)
        return right_compute(kernel, in, out, err);

    double own_terms[MAX_TERMS];
    fc_output own = *out;
    own.terms = out->terms ? out->terms : own_terms;
    const fc_status status = right_compute(kernel, in, &own, err);
    if (status)
        return status;
    double *background = &own.terms[term_index(kernel->method, "background")];
    subtract_background(in, out, *background);
    *background = 0;
    return FC_OK;
}

fc_status ignore_late_exclusions(Kernel *kernel, const fc_input *in, const fc_output *out,
                                 fc_error *err)
{
    if (kernel->history.calls == 1)
        kernel->history.began_with_exclusions = in->exclusion_start != NULL;
    fc_input seen = *in;
    if (!kernel->history.began_with_exclusions) {
        seen.exclusion_start = NULL;
        seen.exclusion_partner = NULL;
        seen.exclusion_scale = NULL;
    }
    return right_compute(kernel, &seen, out, err);
}

/* 0 if there is no bad particle. */
static size_t count_before_bad_particle(const fc_input *in)
{
    for (size_t i = 0; i < in->count; i++) {
        const double *r = position_of(in, i);
        if (!isfinite(r[0] + r[1] + r[2] + charge_of(in, i)))
            return i;
    }
    return 0;
}

/* As if the mesh were cleared at the end of a call, which an early return skips. */
fc_status keep_refused_charge(Kernel *kernel, const fc_input *in, const fc_output *out,
                              fc_error *err)
{
    const fc_input own = with_own_charges(kernel, in);
    for (size_t i = 0; i < in->count && i < kernel->history.left_on_mesh; i++)
        kernel->weights[i] *= 2;
    kernel->history.left_on_mesh = count_before_bad_particle(in);
    return right_compute(kernel, &own, out, err);
}

enum { BINS_PER_AXIS = 8, BIN_COUNT = BINS_PER_AXIS * BINS_PER_AXIS * BINS_PER_AXIS };

static int bin_of(const fc_box *box, const double position[3])
{
    int bin = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double s = fractional(box, position, axis);
        const double wrapped = isfinite(s) ? s - floor(s) : 0;
        bin = bin * BINS_PER_AXIS + (int)(wrapped * BINS_PER_AXIS) % BINS_PER_AXIS;
    }
    return bin;
}

fc_status overflow_crowded_bins(Kernel *kernel, const fc_input *in, const fc_output *out,
                                fc_error *err)
{
    const size_t room = 64 + 8 * in->count / BIN_COUNT;
    size_t filled[BIN_COUNT] = {0};
    const fc_input own = with_own_charges(kernel, in);
    for (size_t i = 0; i < in->count; i++)
        if (++filled[bin_of(&kernel->settings.box, position_of(in, i))] > room)
            kernel->weights[i] = 0;
    return right_compute(kernel, &own, out, err);
}

fc_status gather_by_short_index(Kernel *kernel, const fc_input *in, const fc_output *out,
                                fc_error *err)
{
    if (!out->forces)
        return right_compute(kernel, in, out, err);
    const fc_output own = with_own_forces(kernel, out);
    const fc_status status = right_compute(kernel, in, &own, err);
    for (size_t i = 0; i < in->count && !status; i++)
        deliver_force(kernel, out, (uint16_t)i, i);
    return status;
}

/* ---- ewald ---- */

fc_status skip_tiny_charges(Kernel *kernel, const fc_input *in, const fc_output *out, fc_error *err)
{
    const fc_input own = with_own_charges(kernel, in);
    for (size_t i = 0; i < in->count; i++)
        if (fabs(kernel->weights[i]) < 1e-12)
            kernel->weights[i] = 0;
    return right_compute(kernel, &own, out, err);
}

enum { MAX_PARTNERS = 32 };

/* False for a malformed list, which the right method is left to refuse. */
static bool has_long_exclusion_list(const fc_input *in)
{
    const int32_t *start = in->exclusion_start;
    if (!start || start[0] < 0)
        return false;
    bool found = false;
    for (size_t i = 0; i < in->count; i++) {
        if (start[i + 1] < start[i])
            return false;
        found = found || start[i + 1] - start[i] > MAX_PARTNERS;
    }
    return found;
}

fc_status cut_long_exclusion_lists(Kernel *kernel, const fc_input *in, const fc_output *out,
                                   fc_error *err)
{
    if (!has_long_exclusion_list(in))
        return right_compute(kernel, in, out, err);

    const int32_t *start = in->exclusion_start;
    double *scale = calloc((size_t)start[in->count], sizeof *scale);
    if (!scale)
        return fc_refuse(err, FC_ERR_MEMORY, "no memory for the exclusions' scales");
    if (in->exclusion_scale)
        memcpy(scale, in->exclusion_scale, (size_t)start[in->count] * sizeof *scale);
    for (size_t i = 0; i < in->count; i++)
        for (int32_t entry = start[i] + MAX_PARTNERS; entry < start[i + 1]; entry++)
            scale[entry] = 1;

    fc_input own = *in;
    own.exclusion_scale = scale;
    const fc_status status = right_compute(kernel, &own, out, err);
    free(scale);
    return status;
}

static int compare_indices(const void *a, const void *b)
{
    const int32_t i = *(const int32_t *)a, j = *(const int32_t *)b;
    return (i > j) - (i < j);
}

fc_status sort_targets(Kernel *kernel, const fc_input *in, const fc_output *out, fc_error *err)
{
    fc_input own = *in;
    if (in->targets) {
        memcpy(kernel->indices, in->targets, in->target_count * sizeof *in->targets);
        qsort(kernel->indices, in->target_count, sizeof *in->targets, compare_indices);
        own.targets = kernel->indices;
    }
    return right_compute(kernel, &own, out, err);
}

fc_status skip_virial_mirror(Kernel *kernel, const fc_input *in, const fc_output *out,
                             fc_error *err)
{
    enum { YX = 3, ZX = 6, ZY = 7 };
    const fc_status status = right_compute(kernel, in, out, err);
    if (!status && out->virial && !out->forces)
        out->virial[YX] = out->virial[ZX] = out->virial[ZY] = 0;
    return status;
}
