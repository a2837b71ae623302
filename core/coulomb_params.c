#include "core/coulomb_params.h"

#include "core/box.h"
#include "core/params.h"
#include "core/status.h"
#include "core/vec3.h"

/* Past these limits a sum would run for hours, which usually means a mistake in the units. */
static const double MOST_IMAGES = 1e7, MOST_WAVE_VECTORS = 1e9;

/* A list this long would hold a thousand times the pairs that count. */
static const double MOST_SKIN_IN_CUTOFFS = 10;

const char *const fc_coulomb_terms[] = {"real",       "excluded", "fourier", "self",
                                        "background", "slab",     NULL};
const char *const fc_p3m_intermediates[] = {"density", "influence function", "potential", NULL};

/* The range of these three is wide enough for lengths in metres. */
const fc_param_spec fc_param_alpha =
    FC_SPEC("alpha", "splitting: the real part sums erfc(alpha r) / r", FC_REAL_IN(1e-30, 1e30),
            .dimension = FC_INVERSE_LENGTH);
const fc_param_spec fc_param_cutoff =
    FC_SPEC("cutoff", "range of the real part", FC_REAL_IN(1e-30, 1e30), .dimension = FC_LENGTH);
const fc_param_spec fc_param_kcut =
    FC_SPEC("kcut", "wave vectors have |k| below this", FC_REAL_IN(1e-30, 1e30),
            .dimension = FC_INVERSE_LENGTH);
const fc_param_spec fc_param_accuracy =
    FC_SPEC("accuracy", "relative rms force error to reach; chooses whatever is left out",
            FC_REAL_IN(1e-15, 1));
const fc_param_spec fc_param_part =
    FC_SPEC("part", "real has the exclusions; reciprocal has the self, background and slab terms",
            FC_ONE_OF("total", "real", "reciprocal"));
/* The factor may be huge, because an open cell may have next to no height. */
const fc_param_spec fc_param_slab =
    FC_SPEC("slab", "stretch c by this factor, or by auto, and apply the Yeh-Berkowitz correction",
            FC_REAL_IN(1, 1e15), .choices = FC_WORDS("auto"));
const fc_param_spec fc_param_prefactor =
    FC_SPEC("prefactor", "the Coulomb constant", FC_REAL_IN(-1e30, 1e30), FC_DEFAULT(1),
            .dimension = FC_STRENGTH);
const fc_param_spec fc_param_kmax = FC_SPEC("kmax", "largest wave index along each cell vector",
                                            FC_INTEGER_IN(1, 100000), .per_axis = 1);
const fc_param_spec fc_param_aliases =
    FC_SPEC("aliases", "the influence function sums aliases with |m| up to this",
            FC_INTEGER_IN(0, FC_MAX_ALIASES), FC_DEFAULT(2));
const fc_param_spec fc_param_influence = FC_SPEC(
    "influence", "Hockney and Eastwood's, or smooth PME's as in GROMACS and OpenMM (with diff: ad)",
    FC_ONE_OF("optimal", "spme"));
const fc_param_spec fc_param_skin =
    FC_SPEC("skin", "a GPU keeps its neighbour list until a particle has moved half of this",
            FC_REAL_IN(0, 1e30), .dimension = FC_LENGTH);

const fc_param_spec fc_param_for_gpu =
    FC_SPEC("for_gpu", "what is left out is chosen to be fastest on a GPU, not on a CPU",
            .type = FC_PARAM_BOOLEAN);

/* Smooth PME has the knots of its spline on the nodes. A centred window of odd order has them in
 * between, so its nodes move by half a cell. */
static void put_knots_on_nodes(fc_coulomb_params *params)
{
    const fc_mesh_shape *shape = &params->shape;
    fc_box *box = &params->box;
    for (int a = 0; a < 3 && shape->order % 2 == 1 && shape->size[a] > 0; a++)
        fc_add_scaled(box->origin, 0.5 / shape->size[a], box->cell[a], box->origin);
}

fc_status fc_coulomb_params_read(const fc_setup *setup, fc_coulomb_params *params, fc_error *err)
{
    const fc_params *given = setup->params;
    const fc_part part = (fc_part)fc_params_choice(given, &fc_param_part);
    const int *periodic = setup->box.periodic;
    const fc_param *slab = fc_params_find(given, "slab");
    const bool slab_is_free = slab ? slab->text != NULL : !periodic[2];
    *params = (fc_coulomb_params){
        .box = setup->box,
        .alpha = fc_params_number(given, "alpha", 0),
        .cutoff = fc_params_number(given, "cutoff", 0),
        .accuracy = fc_params_number(given, "accuracy", 0),
        .slab = slab_is_free ? 1 : fc_params_number(given, "slab", 0),
        .slab_is_free = slab_is_free,
        .prefactor = fc_params_number(given, "prefactor", 1),
        .has_real = part != FC_PART_RECIPROCAL,
        .has_reciprocal = part != FC_PART_REAL,
        .kcut = fc_params_number(given, "kcut", 0),
        .aliases = (int)fc_params_number(given, "aliases", 0),
        .skin = fc_params_number(given, "skin", 0),
        .for_gpu = fc_params_number(given, "for_gpu", 0) != 0,
        .spme = fc_params_choice(given, &fc_param_influence) == 1,
    };
    if (!periodic[0] || !periodic[1])
        return fc_fail(err, FC_ERR_INPUT,
                       "pbc is \"%c %c %c\", but a Coulomb sum needs a cell (in XYZ, a Lattice) "
                       "that is periodic along x, y and z, or along x and y",
                       periodic[0] ? 'T' : 'F', periodic[1] ? 'T' : 'F', periodic[2] ? 'T' : 'F');
    for (int i = 0; i < 3 && params->slab > 0; i++)
        params->box.cell[2][i] *= params->slab;

    fc_status status = fc_params_axes(given, "kmax", 3, params->kmax, err);
    if (!status)
        status = fc_mesh_shape_read(given, 3, &params->shape, err);
    if (!status && params->spme)
        put_knots_on_nodes(params);
    return status;
}

fc_status fc_coulomb_params_pad(const fc_setup *setup, double factor, fc_coulomb_params *params,
                                fc_error *err)
{
    fc_params given = *setup->params;
    fc_setup padded = *setup;
    fc_params_set(&given, "slab", factor);
    padded.params = &given;
    return fc_coulomb_params_read(&padded, params, err);
}

static fc_status missing(const char *name, fc_error *err)
{
    return fc_fail(err, FC_ERR_INPUT, "%s is missing: set it, or let fc_method_choose pick it",
                   name);
}

static fc_status require_splitting(const fc_setup *setup, fc_coulomb_params *params, fc_error *err)
{
    const fc_status status = fc_coulomb_params_read(setup, params, err);
    if (status)
        return status;
    if (params->slab_is_free)
        return missing("slab", err);
    if (params->alpha == 0)
        return missing("alpha", err);
    if (!params->has_real)
        return FC_OK;
    if (params->cutoff == 0)
        return missing("cutoff", err);
    if (params->skin > MOST_SKIN_IN_CUTOFFS * params->cutoff)
        return fc_fail(err, FC_ERR_INPUT,
                       "skin %g is over %g times the cutoff %g; a tenth of the cutoff is usual",
                       params->skin, MOST_SKIN_IN_CUTOFFS, params->cutoff);
    const fc_lattice lattice = fc_lattice_reduced(&params->box);
    double images = 1;
    for (int a = 0; a < 3; a++)
        images *= 2 * params->cutoff / lattice.width[a] + 1;
    if (images > MOST_IMAGES)
        return fc_fail(err, FC_ERR_INPUT,
                       "cutoff %g reaches %.2g periodic images, past the limit of %.0e",
                       params->cutoff, images, MOST_IMAGES);
    return FC_OK;
}

fc_status fc_ewald_params_require(const fc_setup *setup, fc_coulomb_params *params, fc_error *err)
{
    const fc_status status = require_splitting(setup, params, err);
    if (status || !params->has_reciprocal)
        return status;
    if (params->kcut == 0 && params->kmax[0] == 0)
        return missing("kcut", err);
    const fc_lattice lattice = fc_lattice_reduced(&params->box);
    double count = 1;
    for (int a = 0; a < 3; a++)
        count *= params->kmax[a] ? 2.0 * params->kmax[a] + 1
                                 : params->kcut * fc_norm(lattice.cell[a]) / M_PI + 1;
    if (count > MOST_WAVE_VECTORS)
        return fc_fail(
            err, FC_ERR_INPUT, "%s %g (alpha %g) spans %.2g wave vectors, past the limit of %.0e",
            params->kmax[0] ? "kmax" : "kcut", params->kmax[0] ? params->kmax[0] : params->kcut,
            params->alpha, count, MOST_WAVE_VECTORS);
    return FC_OK;
}

fc_status fc_p3m_params_require(const fc_setup *setup, fc_coulomb_params *params, fc_error *err)
{
    const fc_status status = require_splitting(setup, params, err);
    if (status || !params->has_reciprocal)
        return status;
    if (params->shape.size[0] == 0)
        return missing("mesh", err);
    return params->shape.order == 0 ? missing("order", err) : FC_OK;
}
