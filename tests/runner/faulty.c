#include "tests/runner/faulty.h"

#include <math.h>
#include <stdlib.h>

#include "tests/support/memory.h"

/* Each test has a process to itself. */
static test_fault planted;

typedef struct wrapper {
    fc_solver *inner;
    fc_setup setup;
} wrapper;

static fc_status refuse(const fc_setup *setup, fc_error *err)
{
    if ((planted == TEST_REFUSES_AD || planted == TEST_REFUSES_AD_AND_ERRS) &&
        fc_setup_is(setup, "diff", "ad"))
        return fc_refuse(err, FC_ERR_UNSUPPORTED, "it has no ad");
    if (planted == TEST_REFUSES_PARTS && !fc_setup_is(setup, "part", "total"))
        return fc_refuse(err, FC_ERR_UNSUPPORTED, "it has no parts");
    return FC_OK;
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    *state = NULL;
    if (refuse(setup, err))
        return FC_ERR_UNSUPPORTED;
    wrapper *w = test_alloc(1, sizeof *w);
    w->setup = *setup;
    fc_setup inner = *setup;
    inner.precision = FC_DOUBLE;
    *state = w;
    return fc_solver_create(fc_p3m_cpu(), &inner, &w->inner, err);
}

static fc_status update(void *state, const fc_setup *setup, fc_error *err)
{
    if (refuse(setup, err))
        return FC_ERR_UNSUPPORTED;
    wrapper *w = state;
    fc_setup inner = *setup;
    inner.precision = FC_DOUBLE;
    if (planted == TEST_STALE_BOX)
        inner.box = w->setup.box;
    return fc_solver_update(w->inner, &inner, err);
}

static void destroy(void *state)
{
    if (state)
        fc_solver_destroy(((wrapper *)state)->inner);
}

static double *widened(const wrapper *w, const void *reals, size_t count)
{
    double *wide = test_alloc(count + 1, sizeof *wide);
    for (size_t i = 0; i < count; i++)
        wide[i] = w->setup.precision == FC_SINGLE ? (double)((const float *)reals)[i]
                                                  : ((const double *)reals)[i];
    return wide;
}

static void narrow(const wrapper *w, const double *wide, size_t count, void *reals)
{
    for (size_t i = 0; reals && i < count; i++)
        if (w->setup.precision == FC_SINGLE)
            ((float *)reals)[i] = (float)wide[i];
        else
            ((double *)reals)[i] = wide[i];
}

static fc_input inner_input(const wrapper *w, const fc_input *in)
{
    double *positions = widened(w, in->positions, 3 * in->count);
    for (size_t i = 0; planted == TEST_WRONG_DENSITY && i < 3 * in->count; i++)
        positions[i] += 0.1;
    fc_input inner = *in;
    inner.positions = positions;
    inner.charges = widened(w, in->charges, in->count);
    return inner;
}

static void spoil(const fc_output *out, double (*forces)[3], double *energies)
{
    if (planted == TEST_NAN_FORCE)
        forces[TEST_VICTIM][1] = (double)NAN;
    if (planted == TEST_ONE_WRONG_FORCE || (planted == TEST_WRONG_FORCES_ALONE && !out->energy))
        forces[TEST_VICTIM][2] += 0.01;
    if (planted == TEST_SWAPPED_ENERGIES) {
        const double first = energies[0];
        energies[0] = energies[TEST_VICTIM];
        energies[TEST_VICTIM] = first;
    }
    if (planted == TEST_WRONG_ENERGY && out->energy)
        *out->energy += 1;
    if (planted == TEST_WRONG_VIRIAL && out->virial)
        out->virial[5] += 1;
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const wrapper *w = state;
    if (in->position_stride != 3 || in->charge_stride != 1 || out->force_stride != 3 ||
        out->energy_stride != 1 || out->accumulate)
        return fc_refuse(err, FC_ERR_UNSUPPORTED, "it takes packed arrays, and overwrites them");
    const fc_input input = inner_input(w, in);
    fc_output output = *out;
    output.forces = test_alloc(3 * in->count, sizeof(double));
    output.energies = test_alloc(in->count, sizeof(double));
    const fc_status status = fc_solver_compute(w->inner, &input, &output, err);
    spoil(out, output.forces, output.energies);
    for (size_t i = 0; planted == TEST_REFUSES_AD_AND_ERRS && i < 3 * in->count; i++)
        ((double *)output.forces)[i] *= 1.01;
    narrow(w, output.forces, 3 * in->count, out->forces);
    if (planted != TEST_UNWRITTEN_ENERGIES)
        narrow(w, output.energies, in->count, out->energies);
    return status;
}

static fc_status inspect(void *state, const fc_input *in, int intermediate, double *values,
                         size_t *count, fc_error *err)
{
    const wrapper *w = state;
    const fc_input input = inner_input(w, in);
    return fc_solver_inspect(w->inner, &input, fc_p3m_cpu()->intermediates[intermediate], values,
                             count, err);
}

const fc_method *test_faulty_p3m(test_fault fault)
{
    planted = fault;
    fc_method *method = test_alloc(1, sizeof *method);
    *method = *fc_p3m_cpu();
    method->backend = "faulty";
    method->precisions = 1U << FC_DOUBLE | 1U << FC_SINGLE;
    method->inputs = FC_IN_CHARGES;
    method->create = create;
    method->update = update;
    method->compute = compute;
    method->inspect = inspect;
    method->destroy = destroy;
    return method;
}
