/* Each term must meet the accuracy on its own. So the choice depends on neither the amplitudes nor
 * the particles, and holds for the whole of a ramp. */
#include "core/params.h"
#include "core/status.h"
#include "core/vec3.h"
#include "reference/mesh/fft.h"
#include "reference/pairs/mesh_error.h"

/* The defaults of `accuracy`. Without deconvolution the error is of second order in h. */
static const double DEFAULT_ACCURACY = 1e-4, DEFAULT_BLURRED_ACCURACY = 3e-2;

/* The share of the accuracy to aim for; the rest is for systems that are not quite random. */
static const double AIM = 0.5;

/* The most nodes in a chosen mesh, summed over the types. */
static const double NODES_FOR_ACCURACY = 1 << 27, NODES_BY_DEFAULT = 1 << 23;

enum { SMALLEST_SIDE = 4 };

/* The relative force error of the worst term, or of the first term that exceeds `ceiling`. */
static double relative_error(const fc_pair_params *params, const fc_kernel *kernels, double ceiling)
{
    double worst = 0;
    for (int t = 0; t < params->term_count && worst <= ceiling; t++) {
        fc_kernel unit = kernels[t];
        unit.amplitude = 1;
        bool seen = false;
        for (int before = 0; before < t && !unit.table; before++)
            seen = seen ||
                   (kernels[before].style == unit.style && kernels[before].sigma == unit.sigma &&
                    kernels[before].radius == unit.radius);
        if (seen)
            continue;
        const fc_pair_error error = fc_pair_mesh_error(params, &unit, 1);
        if (error.force2 > 0)
            worst = fmax(worst, sqrt(error.force_variance / error.force2));
    }
    return worst;
}

static int usual_order(const fc_pair_params *params, double accuracy)
{
    if (!params->deconvolve)
        return 2; /* a wider window only blurs more */
    if (accuracy >= 1e-2)
        return 3;
    return accuracy >= 1e-5 ? 5 : FC_USUAL_MAX_ORDER;
}

/* `side` nodes along the longest cell vector, and a like spacing along the others. */
static double lay_mesh(fc_pair_params *params, int side)
{
    double longest = 0, nodes = params->type_count;
    for (int a = 0; a < params->dimensions; a++)
        longest = fmax(longest, fc_norm(params->box.cell[a]));
    for (int a = 0; a < params->dimensions; a++) {
        const double least = ceil(side * (fc_norm(params->box.cell[a]) / longest));
        params->shape.size[a] = fc_fft_friendly_size((int)fmax(least, SMALLEST_SIDE));
        nodes *= params->shape.size[a];
    }
    return nodes;
}

/* The coarsest mesh that meets the goal or, failing that, the finest that is allowed. */
static void pick_mesh(fc_pair_params *params, const fc_kernel *kernels, double goal)
{
    const double most_nodes = params->accuracy > 0 ? NODES_FOR_ACCURACY : NODES_BY_DEFAULT;
    int too_coarse = SMALLEST_SIDE - 1, enough = FC_MAX_MESH_SIDE;
    while (enough - too_coarse > 1) {
        const int side = too_coarse + (enough - too_coarse) / 2;
        if (lay_mesh(params, side) > most_nodes || relative_error(params, kernels, goal) <= goal)
            enough = side;
        else
            too_coarse = side;
    }
    if (lay_mesh(params, enough) > most_nodes)
        lay_mesh(params, too_coarse);
}

/* The lowest order that meets the goal or, failing that, the most accurate. */
static void pick_order(fc_pair_params *params, const fc_kernel *kernels, double goal)
{
    int best = 1;
    double least = INFINITY;
    for (int order = 1; order <= FC_USUAL_MAX_ORDER && least > goal; order++) {
        params->shape.order = order;
        const double error = relative_error(params, kernels, least);
        if (error < least) {
            least = error;
            best = order;
        }
    }
    params->shape.order = best;
}

static fc_status complete(fc_pair_params *params, const fc_kernel *kernels, fc_error *err)
{
    const double usual = params->deconvolve ? DEFAULT_ACCURACY : DEFAULT_BLURRED_ACCURACY;
    const double accuracy = params->accuracy > 0 ? params->accuracy : usual;
    const int *size = params->shape.size;
    if (!params->shape.order && size[0] && params->accuracy > 0)
        pick_order(params, kernels, AIM * accuracy);
    if (!params->shape.order)
        params->shape.order = usual_order(params, accuracy);
    if (!size[0])
        pick_mesh(params, kernels, AIM * accuracy);
    const double error = params->accuracy > 0 ? relative_error(params, kernels, INFINITY) : 0;
    if (error > accuracy)
        return fc_fail(err, FC_ERR_INPUT,
                       "accuracy %g is out of reach: mesh %dx%dx%d at order %d gives %.2g",
                       accuracy, size[0], size[1], size[2], params->shape.order, error);
    return FC_OK;
}

fc_status fc_pair_mesh_choose(const fc_setup *setup, const fc_input *in, fc_params *chosen,
                              fc_error *err)
{
    (void)in;
    fc_pair_params params;
    fc_status status = fc_pair_params_read(setup, &params, err);
    if (status)
        return status;
    const int *size = params.shape.size;
    fc_kernel *kernels = NULL;
    if (!size[0] || !params.shape.order) {
        status = fc_kernels_create(&params, &kernels, err);
        if (!status)
            status = complete(&params, kernels, err);
    }
    fc_params_set(chosen, "order", params.shape.order);
    if (!fc_params_find(chosen, "mesh"))
        fc_params_put(chosen, (fc_param){.name = "mesh",
                                         .count = params.dimensions,
                                         .number = {size[0], size[1], size[2]}});
    fc_kernels_destroy(kernels, params.term_count);
    fc_pair_params_free(&params);
    return status;
}
