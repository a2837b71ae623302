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
    FC_SPEC("alpha", "of the Gaussian splitting: the real part sums erfc(alpha r) / r",
            FC_REAL_IN(1e-30, 1e30), .dimension = FC_INVERSE_LENGTH);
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
    "influence",
    "Hockney and Eastwood's; smooth PME's as in GROMACS and OpenMM (with diff: ad); or phi / U^2",
    FC_ONE_OF("optimal", "spme", "plain"));
const fc_param_spec fc_param_keep_self_force = FC_SPEC(
    "keep_self_force", "with ad, the forces are the slope of the mesh energy, as by autograd",
    .type = FC_PARAM_BOOLEAN);
const fc_param_spec fc_param_splitting =
    FC_SPEC("splitting", "how the pair law is cut into a real and a reciprocal part",
            FC_ONE_OF("gaussian", "prolate"));
const fc_param_spec fc_param_bandwidth =
    FC_SPEC("bandwidth", "c of the prolate splitting: the waves have |k| below c / cutoff",
            FC_REAL_IN(1, FC_MAX_BANDWIDTH));
const fc_param_spec fc_param_power =
    FC_SPEC("power", "1 for q q / r, or 6 for -C C / r^6, where the charges are the C",
            FC_INTEGER_IN(1, 6), FC_DEFAULT(1));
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

static fc_status read_dispersion(const fc_setup *setup, fc_coulomb_params *params, fc_error *err)
{
    if (params->splitting != FC_SPLITTING_GAUSSIAN)
        return fc_fail(err, FC_ERR_INPUT, "power 6 has only the gaussian splitting, not %s",
                       fc_param_splitting.choices[params->splitting]);
    if (params->slab > 0 || !setup->box.periodic[2])
        return fc_fail(err, FC_ERR_INPUT,
                       "power 6 has no slab: it needs a cell that is periodic along x, y and z");
    params->splitting = FC_SPLITTING_DISPERSION;
    return FC_OK;
}

static fc_status read_splitting(const fc_setup *setup, fc_coulomb_params *params, fc_error *err)
{
    const double power = fc_params_number(setup->params, "power", 1);
    const bool is_prolate = params->splitting == FC_SPLITTING_PROLATE;
    if (power != 1 && power != 6)
        return fc_fail(err, FC_ERR_INPUT,
                       "power %g is unknown: it is 1 for Coulomb's law, or 6 for dispersion",
                       power);
    if (is_prolate && params->alpha > 0)
        return fc_fail(err, FC_ERR_INPUT,
                       "alpha %g goes only with splitting gaussian: the prolate splitting takes "
                       "bandwidth and cutoff",
                       params->alpha);
    if (!is_prolate && params->bandwidth > 0)
        return fc_fail(err, FC_ERR_INPUT, "bandwidth %g goes only with splitting prolate",
                       params->bandwidth);
    if (is_prolate && params->cutoff > 0)
        params->alpha = fc_prolate_screening(params->bandwidth) / params->cutoff;
    return power == 6 ? read_dispersion(setup, params, err) : FC_OK;
}

static fc_status check_band(const fc_coulomb_params *params, fc_error *err)
{
    const int *size = params->shape.size;
    const double most = fc_widest_band(params) * params->cutoff;
    if (params->bandwidth <= most * (1 + FC_BAND_ROUNDING))
        return FC_OK;
    return fc_fail(err, FC_ERR_INPUT,
                   "bandwidth %g is more than mesh %dx%dx%d can hold: at cutoff %g the most is "
                   "%.4g; give a finer mesh or a longer cutoff",
                   params->bandwidth, size[0], size[1], size[2], params->cutoff, most);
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
        .splitting = (fc_splitting_kind)fc_params_choice(given, &fc_param_splitting),
        .bandwidth = fc_params_number(given, "bandwidth", 0),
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
        .influence = (fc_influence_kind)fc_params_choice(given, &fc_param_influence),
    };
    params->keeps_self_force = params->influence == FC_INFLUENCE_SPME ||
                               fc_params_number(given, "keep_self_force", 0) != 0;
    if (!periodic[0] || !periodic[1])
        return fc_fail(err, FC_ERR_INPUT,
                       "pbc is \"%c %c %c\", but a Coulomb sum needs a cell (in XYZ, a Lattice) "
                       "that is periodic along x, y and z, or along x and y",
                       periodic[0] ? 'T' : 'F', periodic[1] ? 'T' : 'F', periodic[2] ? 'T' : 'F');
    for (int i = 0; i < 3 && params->slab > 0; i++)
        params->box.cell[2][i] *= params->slab;

    fc_status status = read_splitting(setup, params, err);
    if (!status)
        status = fc_params_axes(given, "kmax", 3, params->kmax, err);
    if (!status)
        status = fc_mesh_shape_read(given, 3, &params->shape, err);
    if (!status && params->has_reciprocal && params->shape.size[0] && params->cutoff > 0)
        status = check_band(params, err);
    if (status || params->influence != FC_INFLUENCE_SPME)
        return status;
    if (params->shape.window != FC_WINDOW_BSPLINE)
        return fc_fail(err, FC_ERR_INPUT, "influence spme needs window bspline, not %s",
                       fc_param_window.choices[params->shape.window]);
    put_knots_on_nodes(params);
    return FC_OK;
}

void fc_coulomb_params_screen(fc_coulomb_params *params, double alpha, double cutoff)
{
    params->alpha = alpha;
    params->cutoff = cutoff;
    if (params->splitting == FC_SPLITTING_PROLATE)
        params->bandwidth = 2 * pow(alpha * cutoff, 2);
}

bool fc_splittings_equal(const fc_coulomb_params *a, const fc_coulomb_params *b)
{
    return a->splitting == b->splitting && a->alpha == b->alpha && a->bandwidth == b->bandwidth;
}

/* A wave's index along a cell vector is at most |k| times its length over 2 pi. */
double fc_widest_band(const fc_coulomb_params *params)
{
    double widest = INFINITY;
    for (int a = 0; a < 3; a++)
        widest = fmin(widest, M_PI * params->shape.size[a] / fc_norm(params->box.cell[a]));
    return widest;
}

/* Both Gaussians end at exp(-36). This cutoff gives the two sums about the same work. */
fc_coulomb_params fc_ewald_stand_in(const fc_coulomb_params *params, size_t capacity)
{
    const double balanced =
        2 * cbrt(fc_lattice_of(&params->box).volume / sqrt((double)capacity + 1));
    fc_coulomb_params gaussian = *params;
    gaussian.splitting = FC_SPLITTING_GAUSSIAN;
    gaussian.bandwidth = 0;
    gaussian.cutoff = fmax(params->cutoff, balanced);
    gaussian.alpha = 6 / gaussian.cutoff;
    gaussian.kcut = 12 * gaussian.alpha;
    return gaussian;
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

static fc_status check_images(const fc_coulomb_params *params, fc_error *err)
{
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

static fc_status require_splitting(const fc_setup *setup, fc_coulomb_params *params, fc_error *err)
{
    const fc_status status = fc_coulomb_params_read(setup, params, err);
    if (status)
        return status;
    if (params->slab_is_free)
        return missing("slab", err);
    if (params->splitting == FC_SPLITTING_PROLATE && params->alpha == 0)
        return missing(params->bandwidth == 0 ? "bandwidth" : "cutoff", err);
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
    return check_images(params, err);
}

static fc_status check_waves(const fc_coulomb_params *params, fc_error *err)
{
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

fc_status fc_ewald_params_require(const fc_setup *setup, fc_coulomb_params *params, fc_error *err)
{
    fc_status status = require_splitting(setup, params, err);
    if (status || !params->has_reciprocal)
        return status;
    if (!fc_ewald_needs_stand_in(params))
        return check_waves(params, err);
    const fc_coulomb_params stand_in = fc_ewald_stand_in(params, setup->capacity);
    status = check_images(&stand_in, err);
    return status ? status : check_waves(&stand_in, err);
}

fc_status fc_p3m_params_require(const fc_setup *setup, fc_coulomb_params *params, fc_error *err)
{
    const fc_status status = require_splitting(setup, params, err);
    if (status || !params->has_reciprocal)
        return status;
    if (params->shape.size[0] == 0)
        return missing("mesh", err);
    if (params->shape.order == 0)
        return missing("order", err);
    return fc_lacks_window_bandwidth(&params->shape) ? missing("window_bandwidth", err) : FC_OK;
}
