/* The wrapper: each call goes to the fault's hook if it has one, or else to the right method. */
#include <stdlib.h>

#include "tests/faults/conditional/conditional.h"

/* ---- The right method ---- */

fc_status right_compute(Kernel *kernel, const fc_input *in, const fc_output *out, fc_error *err)
{
    return kernel->method->compute(kernel->state, in, out, err);
}

fc_status right_evaluate(Kernel *kernel, const fc_input *in, const fc_output *out, fc_error *err)
{
    return kernel->method->evaluate(kernel->state, in, out, err);
}

fc_status right_expand(Kernel *kernel, const fc_input *in, int accumulate, fc_error *err)
{
    return kernel->method->expand(kernel->state, in, accumulate, err);
}

static fc_status replace_state(Kernel *kernel, const fc_setup *setup, fc_error *err)
{
    void *fresh = NULL;
    const fc_status status = kernel->method->create(setup, &fresh, err);
    if (status)
        return status;
    kernel->method->destroy(kernel->state);
    kernel->state = fresh;
    return FC_OK;
}

static Settings read_settings(const fc_setup *setup)
{
    Settings settings = {.box = setup->box,
                         .capacity = setup->capacity,
                         .type_count = setup->type_count,
                         .step = fc_setup_number(setup, "step", 0),
                         .nmax = fc_setup_number(setup, "nmax", 0),
                         .lmax = fc_setup_number(setup, "lmax", 0),
                         .scale = fc_setup_number(setup, "scale", 0),
                         .softening = fc_setup_number(setup, "softening", 0),
                         .G = fc_setup_number(setup, "G", 0)};
    for (int axis = 0; axis < 3; axis++) {
        settings.mesh[axis] = fc_setup_number(setup, "mesh", axis);
        settings.center[axis] = fc_setup_number(setup, "center", axis);
    }
    return settings;
}

/* Never asks to be created afresh, so that a fault's history outlasts the update. */
fc_status right_update(Kernel *kernel, const fc_setup *setup, fc_error *err)
{
    fc_status status = FC_ERR_UNSUPPORTED;
    if (kernel->method->update)
        status = kernel->method->update(kernel->state, setup, err);
    if (status == FC_ERR_UNSUPPORTED)
        status = replace_state(kernel, setup, err);
    if (!status)
        kernel->settings = read_settings(setup);
    return status;
}

/* ---- A kernel's lifetime ---- */

static void destroy(void *state)
{
    Kernel *kernel = state;
    if (!kernel)
        return;
    kernel->method->destroy(kernel->state);
    free(kernel->positions);
    free(kernel->vectors);
    free(kernel->weights);
    free(kernel->indices);
    free(kernel->coefficients);
    free(kernel->old_coefficients);
    free(kernel);
}

static size_t coefficient_count(const void *state)
{
    const Kernel *kernel = state;
    return kernel->method->coefficient_count ? kernel->method->coefficient_count(kernel->state) : 0;
}

static bool allocate_work_space(Kernel *kernel)
{
    /* One to spare, because calloc may return NULL for none. */
    const size_t rows = kernel->settings.capacity + 1, terms = coefficient_count(kernel) + 1;
    kernel->positions = calloc(rows, 4 * sizeof(double));
    kernel->vectors = calloc(rows, 4 * sizeof(double));
    kernel->weights = calloc(rows, sizeof(double));
    kernel->indices = calloc(rows, sizeof(int32_t));
    kernel->coefficients = calloc(terms, sizeof(double));
    kernel->old_coefficients = calloc(terms, sizeof(double));
    return kernel->positions && kernel->vectors && kernel->weights && kernel->indices &&
           kernel->coefficients && kernel->old_coefficients;
}

fc_status create_kernel(const fc_method *method, const Fault *fault, const fc_setup *setup,
                        void **state, fc_error *err)
{
    *state = NULL;
    Kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return fc_refuse(err, FC_ERR_MEMORY, "no memory for a kernel");
    *kernel = (Kernel){.fault = fault, .method = method, .settings = read_settings(setup)};

    fc_status status = method->create(setup, &kernel->state, err);
    if (!status && !allocate_work_space(kernel))
        status = fc_refuse(err, FC_ERR_MEMORY, "no memory for a kernel's work space");
    if (status) {
        destroy(kernel);
        return status;
    }
    if (fault->after_setup)
        fault->after_setup(kernel);
    *state = kernel;
    return FC_OK;
}

static bool fits_work_space(const Kernel *kernel, const fc_setup *setup)
{
    const Settings *old = &kernel->settings, next = read_settings(setup);
    return next.capacity == old->capacity && next.nmax == old->nmax && next.lmax == old->lmax;
}

/* ---- Calls that a fault may take over ---- */

static fc_status update(void *state, const fc_setup *setup, fc_error *err)
{
    Kernel *kernel = state;
    if (!fits_work_space(kernel, setup))
        return fc_refuse(err, FC_ERR_UNSUPPORTED, "the work space has another size");
    UpdateHook *hook = kernel->fault->update ? kernel->fault->update : right_update;
    const fc_status status = hook(kernel, setup, err);
    if (!status && kernel->fault->after_setup)
        kernel->fault->after_setup(kernel);
    return status;
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    Kernel *kernel = state;
    ComputeHook *hook = kernel->fault->compute ? kernel->fault->compute : right_compute;
    kernel->history.calls++;
    return hook(kernel, in, out, err);
}

static fc_status evaluate(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    Kernel *kernel = state;
    ComputeHook *hook = kernel->fault->evaluate ? kernel->fault->evaluate : right_evaluate;
    return hook(kernel, in, out, err);
}

static fc_status expand(void *state, const fc_input *in, int accumulate, fc_error *err)
{
    Kernel *kernel = state;
    ExpandHook *hook = kernel->fault->expand ? kernel->fault->expand : right_expand;
    return hook(kernel, in, accumulate, err);
}

/* ---- Calls that only pass through ---- */

static fc_status check(void *state, fc_error *err)
{
    const Kernel *kernel = state;
    return kernel->method->check(kernel->state, err);
}

static fc_status inspect(void *state, const fc_input *in, int intermediate, double *values,
                         size_t *count, fc_error *err)
{
    const Kernel *kernel = state;
    return kernel->method->inspect(kernel->state, in, intermediate, values, count, err);
}

static fc_status get_coefficients(void *state, double *values, fc_error *err)
{
    const Kernel *kernel = state;
    return kernel->method->get_coefficients(kernel->state, values, err);
}

static fc_status set_coefficients(void *state, const double *values, fc_error *err)
{
    const Kernel *kernel = state;
    return kernel->method->set_coefficients(kernel->state, values, err);
}

fc_method wrap_method(const fc_method *method)
{
    fc_method wrapped = *method;
    wrapped.create = NULL;
    wrapped.compute = compute;
    wrapped.destroy = destroy;
    wrapped.update = update;
    wrapped.check = method->check ? check : NULL;
    wrapped.inspect = method->inspect ? inspect : NULL;
    wrapped.device_bytes = NULL;
    if (method->expand) {
        wrapped.coefficient_count = coefficient_count;
        wrapped.expand = expand;
        wrapped.get_coefficients = get_coefficients;
        wrapped.set_coefficients = set_coefficients;
        wrapped.evaluate = evaluate;
    }
    return wrapped;
}
