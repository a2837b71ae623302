/* The integral of a model's density against the basis.
 *
 * The integrand has a cusp at the centre of the basis, which spherical coordinates about that
 * centre remove. It has another at the model's centre: the polar axis points at that cusp, and the
 * panels in radius and polar angle shrink towards it. */
#include <gsl/gsl_sort_double.h>
#include <string.h>

#include "core/status.h"
#include "core/vec3.h"
#include "reference/gravity/models.h"
#include "reference/gravity/projection.h"
#include "reference/parallel.h"
#include "reference/quadrature.h"

/* The size of the panels that touch the cusp, relative to the model's. They hold the square of this
 * share of the mass, and the quadrature is right to 1e-5 on them. */
static const double FINEST_PANEL = 1e-3;

/* Limits the ratios of scales and offsets, to bound the panel count and the density's rounding. */
static const double WIDEST_RATIO = 1e6;
enum { MOST_PANELS = 512 };

typedef struct rule {
    size_t edge_count, count;
    double edges[MOST_PANELS];
    fc_node nodes[MOST_PANELS * FC_PANEL_NODES];
} rule;

/* Lengths are in the basis's scale, from its centre. */
typedef struct integral {
    fc_basis basis;
    fc_model model;
    double frame[3][3]; /* the last row is the pole */
    rule radii, angles;
    int azimuths;
    double *radial; /* [radius][l][n]: weight s^2 f_nl(s) */
} integral;

static void add_edge(rule *r, double edge)
{
    r->edges[r->edge_count++] = edge;
}

/* Edges at origin + first growth^k, while the step is shorter than `reach`. */
static void add_graded_edges(rule *r, double origin, double first, double growth, double reach)
{
    for (int k = 0; fabs(first) * pow(growth, k) < reach; k++)
        add_edge(r, origin + first * pow(growth, k));
}

static void fill_panels(rule *r)
{
    gsl_sort(r->edges, 1, r->edge_count);
    for (size_t e = 1; e < r->edge_count; e++)
        if (r->edges[e] > r->edges[e - 1]) {
            fc_panel_nodes(r->edges[e - 1], r->edges[e], r->nodes + r->count);
            r->count += FC_PANEL_NODES;
        }
}

/* From the last edge to infinity, by s = edge / v. */
static void add_tail(rule *r)
{
    const double edge = r->edges[r->edge_count - 1];
    fc_node *nodes = r->nodes + r->count;
    fc_panel_nodes(0, 1, nodes);
    for (fc_node *v = nodes; v < nodes + FC_PANEL_NODES; v++)
        *v = (fc_node){.at = edge / v->at, .weight = v->weight * edge / (v->at * v->at)};
    r->count += FC_PANEL_NODES;
}

/* The geometric mean of the semi-axes. */
static double model_size(const fc_model *model)
{
    return model->scale * cbrt(model->axes[0] * model->axes[1] * model->axes[2]);
}

static void place_nodes(integral *task)
{
    const int nmax = task->basis.params.nmax, lmax = task->basis.params.lmax;
    const double offset = fc_norm(task->model.center), size = model_size(&task->model);
    /* A flat model varies over `flattening` radians, and over that share of the radius. */
    const double flattening = fc_model_flattening(&task->model), growth = 1 + 4 * flattening;

    /* With xi = -cos t, f_nl has at most n + 2l half waves in 0 < t < pi. */
    const int radial_panels = 2 + (nmax + 2 * lmax) / 6;
    for (int k = 0; k < radial_panels; k++)
        add_edge(&task->radii, task->basis.radial->radius_at(M_PI * k / radial_panels));
    add_graded_edges(&task->radii, 0, flattening * fmin(1, size) / 2, growth,
                     2 * growth * fmax(1, (size + offset) / flattening));
    const int polar_panels = (int)ceil(lmax / 6.0 + 1 / flattening);
    for (int k = 0; k <= polar_panels; k++)
        add_edge(&task->angles, M_PI * k / polar_panels);
    if (offset > 0) {
        const double finest = FINEST_PANEL * fmin(fmin(size, 1), offset);
        add_edge(&task->radii, offset);
        add_graded_edges(&task->radii, offset, -finest, growth, offset);
        add_graded_edges(&task->radii, offset, finest, growth, growth * fmax(size, offset));
        add_graded_edges(&task->angles, 0, finest / offset, growth, M_PI);
    }
    fill_panels(&task->radii);
    add_tail(&task->radii);
    fill_panels(&task->angles);
    /* Equal steps in azimuth miss the density's harmonic k, of size exp(-k atanh(flattening)). */
    task->azimuths = lmax + 1 + (flattening < 1 ? 4 + (int)(28 / atanh(flattening)) : 0);
}

static void aim_pole(const double at[3], double frame[3][3])
{
    const double theta = atan2(hypot(at[0], at[1]), at[2]), phi = atan2(at[1], at[0]);
    const double rows[3][3] = {{cos(theta) * cos(phi), cos(theta) * sin(phi), -sin(theta)},
                               {-sin(phi), cos(phi), 0},
                               {sin(theta) * cos(phi), sin(theta) * sin(phi), cos(theta)}};
    memcpy(frame, rows, sizeof rows);
}

static size_t radial_width(const fc_basis *basis)
{
    return (size_t)(basis->params.nmax + 1) * (size_t)(basis->params.lmax + 1);
}

static int tabulate_radial(const integral *task)
{
    const fc_scf_params *params = &task->basis.params;
    double *f = task->radial;
    int status = 0;
    for (const fc_node *s = task->radii.nodes; s < task->radii.nodes + task->radii.count; s++)
        for (int l = 0; l <= params->lmax && !status; l++) {
            const fc_polar place = {.s = s->at, .map = task->basis.radial->map(s->at)};
            status = fc_basis_radial(&task->basis, l, &place, f);
            for (int n = 0; n <= params->nmax; n++)
                *f++ *= s->weight * s->at * s->at;
        }
    return status;
}

/* along[l][n] = int density f_nl s^2 ds */
FC_VECTORISED static void integrate_ray(const integral *task, const double direction[3],
                                        double *restrict along)
{
    const size_t width = radial_width(&task->basis);
    memset(along, 0, width * sizeof *along);
    for (size_t k = 0; k < task->radii.count; k++) {
        const double s = task->radii.nodes[k].at;
        const double position[3] = {s * direction[0], s * direction[1], s * direction[2]};
        const double density = fc_model_density(&task->model, position);
        for (size_t i = 0; i < width; i++)
            along[i] += density * task->radial[k * width + i];
    }
}

static int add_ray(const void *context, size_t ray, double complex *sums)
{
    const integral *task = context;
    const fc_basis *basis = &task->basis;
    const fc_node theta = task->angles.nodes[ray / (size_t)task->azimuths];
    const double step = 2 * M_PI / task->azimuths;
    const double phi = step * (double)(ray % (size_t)task->azimuths), sine = sin(theta.at);
    double direction[3], along[FC_DEGREES * FC_RADIAL_ORDERS];
    fc_combine((const double[3]){sine * cos(phi), sine * sin(phi), cos(theta.at)}, task->frame,
               direction);
    integrate_ray(task, direction, along);
    fc_harmonics harmonics;
    const int status = fc_basis_harmonics(basis, direction, &harmonics);
    for (int l = 0; l <= basis->params.lmax && !status; l++)
        fc_basis_add(basis, l, theta.weight * sine * step,
                     along + (size_t)l * (size_t)(basis->params.nmax + 1), &harmonics, sums);
    return status;
}

static fc_status rescale(const fc_model *model, const fc_scf_params *params, fc_model *rescaled,
                         fc_error *err)
{
    *rescaled = *model;
    rescaled->scale /= params->scale;
    for (int i = 0; i < 3; i++)
        rescaled->center[i] = (model->center[i] - params->center[i]) / params->scale;
    const double size = model_size(rescaled), offset = fc_norm(rescaled->center);
    if (!(fmax(1, fmax(size, offset)) <= WIDEST_RATIO * fmin(1, size)))
        return fc_fail(err, FC_ERR_INPUT,
                       "a model of size %g, %g from the center, is out of reach of a basis of "
                       "scale %g: keep these within a factor of %g",
                       model_size(model), offset * params->scale, params->scale, WIDEST_RATIO);
    /* An offset that is lost in rounding needs no panels. */
    if (offset < 1e-15 * fmin(1, size))
        memset(rescaled->center, 0, sizeof rescaled->center);
    return FC_OK;
}

static fc_status integrate(integral *task, double *coefficients, fc_error *err)
{
    aim_pole(task->model.center, task->frame);
    place_nodes(task);
    const size_t rays = task->angles.count * (size_t)task->azimuths;
    const double ray_ns = (double)task->radii.count * (30 + (double)radial_width(&task->basis) / 4);
    fc_auto_free double *radial =
        fc_scratch(task->radii.count * radial_width(&task->basis), sizeof *radial);
    fc_auto_free double complex *sums = fc_projection_alloc(&task->basis, rays);
    if (!radial || !sums)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the quadrature of a model");
    task->radial = radial;
    fc_status status = fc_basis_status(tabulate_radial(task), err);
    if (!status)
        status = fc_project(&task->basis, rays, ray_ns, add_ray, task, sums, err);
    if (!status)
        memcpy(coefficients, sums, fc_basis_size(&task->basis) * sizeof *sums);
    return status;
}

fc_status fc_model_coefficients(const fc_model *model, const fc_scf_params *params,
                                double *coefficients, fc_error *err)
{
    fc_auto_free integral *task = fc_scratch(1, sizeof *task);
    if (!task)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for the quadrature of a model");
    fc_status status = fc_model_check(model, err);
    if (!status)
        status = fc_basis_init(&task->basis, params, err);
    if (!status)
        status = rescale(model, params, &task->model, err);
    return status ? status : integrate(task, coefficients, err);
}
