#include "reference/gravity/models.h"

#include "core/status.h"
#include "core/vec3.h"
#include "reference/quadrature.h"

/* The work of fc_model_coefficients grows as the inverse cube of the flattening. */
static const double LEAST_FLATTENING = 0.1;

fc_model fc_model_sphere(fc_density_profile profile)
{
    return (fc_model){.profile = profile, .mass = 1, .scale = 1, .axes = {1, 1, 1}};
}

fc_model fc_model_triaxial(void)
{
    return (fc_model){.profile = FC_HERNQUIST,
                      .mass = 1,
                      .scale = 1,
                      .center = {0.1, -0.05, 0.08},
                      .axes = {1, 0.8, 0.6}};
}

static double shortest_axis(const fc_model *model)
{
    return fmin(model->axes[0], fmin(model->axes[1], model->axes[2]));
}

static double longest_axis(const fc_model *model)
{
    return fmax(model->axes[0], fmax(model->axes[1], model->axes[2]));
}

double fc_model_flattening(const fc_model *model)
{
    return shortest_axis(model) / longest_axis(model);
}

static fc_status check_range(const char *name, double value, double least, double most,
                             fc_error *err)
{
    if (value >= least && value <= most)
        return FC_OK;
    return fc_fail(err, FC_ERR_INPUT, "%s %g is outside %g..%g", name, value, least, most);
}

fc_status fc_model_check(const fc_model *model, fc_error *err)
{
    fc_status status = check_range("mass", model->mass, 1e-60, 1e60, err);
    if (!status)
        status = check_range("scale", model->scale, fc_param_scale.min, fc_param_scale.max, err);
    for (int i = 0; i < 3 && !status; i++)
        status =
            check_range("center", model->center[i], fc_param_center.min, fc_param_center.max, err);
    for (int i = 0; i < 3 && !status; i++)
        status = check_range("axes", model->axes[i], 1e-3, 1e3, err);
    if (!status && fc_model_flattening(model) < LEAST_FLATTENING)
        return fc_fail(err, FC_ERR_INPUT,
                       "axes %g, %g, %g: the shortest must be at least %g of the longest",
                       model->axes[0], model->axes[1], model->axes[2], LEAST_FLATTENING);
    return status;
}

/* 4 pi times the density of the sphere of mass 1 and scale 1, at radius s. */
static double profile_density(fc_density_profile profile, double s)
{
    const double outer = profile == FC_HERNQUIST ? 1 + s : 1 + s * s;
    return profile == FC_HERNQUIST ? 2 / (s * outer * outer * outer)
                                   : 3 / (outer * outer * sqrt(outer));
}

/* The integral of profile_density(t) t dt from s outwards. */
static double outer_potential(fc_density_profile profile, double s)
{
    const double outer = profile == FC_HERNQUIST ? 1 + s : 1 + s * s;
    return 1 / (outer * (profile == FC_HERNQUIST ? outer : sqrt(outer)));
}

double fc_model_density(const fc_model *model, const double position[3])
{
    double x[3], volume = 4 * M_PI;
    for (int i = 0; i < 3; i++) {
        const double length = model->scale * model->axes[i];
        x[i] = (position[i] - model->center[i]) / length;
        volume *= length;
    }
    return model->mass / volume * profile_density(model->profile, fc_norm(x));
}

/* This and the next take x in scale lengths from the centre, for mass 1. */
static double sphere_field(fc_density_profile profile, const double x[3], double acceleration[3])
{
    const double s = fc_norm(x);
    const double depth = 1 / (profile == FC_HERNQUIST ? 1 + s : sqrt(1 + s * s));
    for (int i = 0; i < 3 && s > 0; i++)
        acceleration[i] = -depth * depth * (profile == FC_HERNQUIST ? x[i] / s : x[i] * depth);
    return -depth;
}

/* The sum over homoeoids. With c the shortest axis, d_i = 1 + (axes_i^2 - c^2) w^2 and
 * s^2 = w^2 sum x_i^2 / d_i, over 0 < w < 1/c:
 *     Phi = -int outer_potential(s) dw / sqrt(d_x d_y d_z)
 *     a_i = -int profile_density(s) (w^2 x_i / d_i) dw / sqrt(d_x d_y d_z)
 * No singularity has Re w > 0, so panels that shrink fourfold converge as 3^-40. */
static double ellipsoid_field(const fc_model *model, const double x[3], double acceleration[3])
{
    const double c = shortest_axis(model);
    const double smooth_below = 0.5 / fmax(fc_norm(x), longest_axis(model));
    double potential = 0, end = 1 / c;
    while (end > 0) {
        const double begin = end > smooth_below ? end / 4 : 0;
        fc_node nodes[FC_PANEL_NODES];
        fc_panel_nodes(begin, end, nodes);
        for (int k = 0; k < FC_PANEL_NODES; k++) {
            const double w = nodes[k].at;
            double shrunk[3], product = 1;
            for (int i = 0; i < 3; i++) {
                const double d = 1 + (model->axes[i] * model->axes[i] - c * c) * w * w;
                shrunk[i] = x[i] / d;
                product *= d;
            }
            const double s = w * sqrt(fc_dot(x, shrunk)), weight = nodes[k].weight / sqrt(product);
            potential -= weight * outer_potential(model->profile, s);
            if (s > 0)
                fc_add_scaled(acceleration, -weight * w * w * profile_density(model->profile, s),
                              shrunk, acceleration);
        }
        end = begin;
    }
    return potential;
}

double fc_model_field(const fc_model *model, const double position[3], double acceleration[3])
{
    const bool is_sphere = fc_model_flattening(model) == 1;
    const double length = model->scale * (is_sphere ? model->axes[0] : 1);
    double x[3];
    for (int i = 0; i < 3; i++) {
        x[i] = (position[i] - model->center[i]) / length;
        acceleration[i] = 0;
    }
    if (isinf(fc_dot(x, x)))
        return 0;
    const double potential = is_sphere ? sphere_field(model->profile, x, acceleration)
                                       : ellipsoid_field(model, x, acceleration);
    for (int i = 0; i < 3; i++)
        acceleration[i] *= model->mass / (length * length);
    return potential * model->mass / length;
}

/* The sampler keeps to operations that IEEE 754 rounds exactly, and spells out every fma so that
 * the compiler has none to choose. */

/* The mass within s is t^2 with t = s / (1 + s), or t^3 with t = s / sqrt(1 + s^2). The largest of
 * three uniform numbers is distributed as the cube root of one. */
static double sample_radius(fc_density_profile profile, double (*uniform)(void *), void *generator)
{
    double t = uniform(generator);
    if (profile == FC_HERNQUIST)
        return (sqrt(t) + t) / (1 - t);
    for (int draw = 1; draw < 3; draw++)
        t = fmax(t, uniform(generator));
    return t / sqrt((1 - t) * (1 + t));
}

void fc_model_sample(const fc_model *model, double (*uniform)(void *generator), void *generator,
                     double position[3])
{
    const double radius = model->scale * sample_radius(model->profile, uniform, generator);
    /* The map of Marsaglia (1972) from the disc to the sphere. */
    double u = 0, v = 0, square = 1;
    while (square >= 1) {
        u = fma(2, uniform(generator), -1);
        v = fma(2, uniform(generator), -1);
        square = fma(u, u, v * v);
    }
    const double stretch = 2 * sqrt(1 - square);
    const double direction[3] = {u * stretch, v * stretch, fma(-2, square, 1)};
    for (int i = 0; i < 3; i++)
        position[i] = fma(radius * model->axes[i], direction[i], model->center[i]);
}
