#include "runner/families/gravity/tune/smooth_field.h"

#include <stdlib.h>
#include <string.h>

#include "core/cancel.h"
#include "core/random.h"
#include "core/status.h"
#include "core/vec3.h"
#include "runner/judge/difference.h"

enum { PROBES = 4096 };

/* Unsoftened, a close pair gives the direct sum an infinite variance. The softening is half the
 * distance to this neighbour, so it touches two particles on average, and the distance itself
 * hardly depends on those two. */
enum { NEIGHBOUR = 16 };

/* The sums are also taken with twice and four times the softening, to see them converge. */
enum { SOFTENINGS = 3 };

/* Neighbours lie in a sheet if their second moments have less than this share of a sphere's
 * determinant. Its thickness is then below an eighth of the softening. */
static const double SHEET = 0.2;

/* A series that decays more slowly than this is too far from its end to be summed. */
static const double SLOWEST_DECAY = 0.75;

/* A black hole, say: it has this share of all the mass, and this many times the mean. */
static const double BODY_SHARE = 1e-3, BODY_FACTOR = 100;

double fc_smooth_square(const fc_batch_vectors *vectors)
{
    double sum[3] = {0}, squares = 0;
    for (int b = 0; b < FC_BATCHES; b++) {
        fc_add_scaled(sum, 1, vectors->of[b], sum);
        squares += fc_dot(vectors->of[b], vectors->of[b]);
    }
    return (fc_dot(sum, sum) - squares) / (FC_BATCHES * (FC_BATCHES - 1));
}

double fc_noise_square(const fc_batch_vectors *vectors)
{
    double mean[3] = {0}, squares = 0;
    for (int b = 0; b < FC_BATCHES; b++)
        fc_add_scaled(mean, 1.0 / FC_BATCHES, vectors->of[b], mean);
    for (int b = 0; b < FC_BATCHES; b++) {
        double deviation[3];
        fc_add_scaled(vectors->of[b], -1, mean, deviation);
        squares += fc_dot(deviation, deviation);
    }
    return squares / (FC_BATCHES * (FC_BATCHES - 1));
}

void fc_probe_mean_add(fc_probe_mean *mean, double share, double value)
{
    mean->value += share * value;
    mean->variance += share * value * share * value;
}

double fc_probe_rms(fc_probe_mean square, double standard_errors)
{
    const double moved =
        (square.value < 0 ? 0 : square.value) + standard_errors * sqrt(square.variance);
    return moved < 0 ? 0 : sqrt(moved);
}

/* ---- Batches ---- */

static double mass_from(const fc_system *system, size_t first)
{
    double mass = 0;
    for (size_t i = first; i < system->count; i++)
        mass += system->masses[i];
    return mass;
}

/* At random, since files are sorted by radius, by type or along a curve. The numbers are not those
 * that pick the probes. */
static int batch_of(size_t particle)
{
    return (int)(FC_BATCHES * fc_random_at(~(uint64_t)particle));
}

static void append(fc_system *batch, const fc_system *system, size_t i)
{
    if (batch->positions) {
        memcpy(batch->positions[batch->count], system->positions[i], sizeof *batch->positions);
        batch->masses[batch->count] = system->masses[i];
    }
    batch->count++;
}

/* Only counts, if the batch has no arrays yet. Returns the number of bodies. */
static size_t fill(fc_system *batch, int number, const fc_system *system, double body_mass)
{
    batch->count = 0;
    for (size_t i = 0; i < system->count; i++)
        if (system->masses[i] > body_mass)
            append(batch, system, i);
    const size_t bodies = batch->count;
    for (size_t i = 0; i < system->count; i++)
        if (system->masses[i] > 0 && system->masses[i] <= body_mass && batch_of(i) == number)
            append(batch, system, i);
    return bodies;
}

static fc_status deal(const fc_system *system, fc_smooth_field *field, fc_error *err)
{
    size_t massive = 0;
    for (size_t i = 0; i < system->count; i++)
        massive += system->masses[i] > 0;
    const double body_mass = mass_from(system, 0) * fmax(BODY_SHARE, BODY_FACTOR / (double)massive);
    double sampled_mass = 0;
    for (int b = 0; b < FC_BATCHES; b++) {
        fc_system *batch = &field->batches[b];
        field->bodies = fill(batch, b, system, body_mass);
        if (batch->count < field->bodies + NEIGHBOUR / 2)
            return fc_fail(err, FC_ERR_INPUT,
                           "too few particles have mass to estimate an error from");
        const fc_status status = fc_system_alloc(batch, batch->count, FC_IN_MASSES, err);
        if (status)
            return status;
        fill(batch, b, system, body_mass);
        sampled_mass += mass_from(batch, field->bodies);
    }
    for (fc_system *batch = field->batches; batch < field->batches + FC_BATCHES; batch++) {
        const double weight = sampled_mass / mass_from(batch, field->bodies);
        for (size_t i = field->bodies; i < batch->count; i++)
            batch->masses[i] *= weight;
    }
    return FC_OK;
}

/* ---- Probes ---- */

/* The few particles near the centre carry much of an expansion's error. */
static fc_status pick_probes(const fc_system *system, const double center[3], double scale,
                             fc_smooth_field *field, fc_error *err)
{
    fc_auto_free double *nearness = fc_scratch(system->count, sizeof *nearness);
    field->probes = calloc(PROBES, sizeof *field->probes);
    fc_status status =
        nearness && field->probes ? FC_OK : fc_fail(err, FC_ERR_MEMORY, "no memory to tune scf");
    for (size_t i = 0; i < system->count && !status; i++)
        nearness[i] = scale / hypot(fc_distance(system->positions[i], center, 3), 1e-3 * scale);
    fc_sample sample = {0};
    if (!status)
        status = fc_sample_draw(&(fc_population){system->count, .sizes = nearness}, PROBES, &sample,
                                err);
    for (size_t p = 0; p < sample.count && !status; p++)
        field->probes[field->probe_count++] =
            (fc_field_probe){system->positions[sample.particles[p]],
                             .share = sample.weights[p] / (double)system->count};
    fc_sample_free(&sample);
    return status;
}

static double softening_at(const fc_smooth_field *field, const double position[3])
{
    double nearest[NEIGHBOUR]; /* squares, ascending */
    for (int k = 0; k < NEIGHBOUR; k++)
        nearest[k] = INFINITY;
    for (const fc_system *batch = field->batches; batch < field->batches + FC_BATCHES; batch++)
        for (size_t i = field->bodies; i < batch->count; i++) {
            double d[3];
            fc_add_scaled(batch->positions[i], -1, position, d);
            const double square = fc_dot(d, d);
            if (square >= nearest[NEIGHBOUR - 1] || square == 0)
                continue;
            int k = NEIGHBOUR - 1;
            for (; k > 0 && nearest[k - 1] > square; k--)
                nearest[k] = nearest[k - 1];
            nearest[k] = square;
        }
    return sqrt(nearest[NEIGHBOUR - 1]) / 2;
}

/* What one probe shows of the softening's effect. */
typedef struct surroundings {
    /* What halving a softening of 2^(k+1) times the probe's own adds to the acceleration. */
    fc_batch_vectors change[SOFTENINGS - 1];
    double softening;
    double mass, moments[3][3]; /* of the neighbours */
} surroundings;

static double sphere_pull(double r, double radius)
{
    const double reach = r > radius ? r : radius;
    return 1 / (reach * reach * reach);
}

static void add_near(surroundings *near, int batch, double mass, const double d[3], double r)
{
    for (int k = 0; k < SOFTENINGS - 1; k++) {
        const double radius = ldexp(near->softening, k);
        double *change = near->change[k].of[batch];
        fc_add_scaled(change, mass * (sphere_pull(r, radius) - sphere_pull(r, 2 * radius)), d,
                      change);
    }
    if (r > 2 * near->softening)
        return;
    near->mass += mass / FC_BATCHES;
    for (int a = 0; a < 3; a++)
        fc_add_scaled(near->moments[a], d[a], d, near->moments[a]);
}

/* Each particle but a body is a uniform sphere, with the softening as its radius. */
static void sum_directly(const fc_smooth_field *field, fc_field_probe *probe, surroundings *near)
{
    const double softening = near->softening = softening_at(field, probe->position);
    for (int b = 0; b < FC_BATCHES; b++) {
        const fc_system *batch = &field->batches[b];
        double sum[3] = {0};
        for (size_t i = 0; i < batch->count; i++) {
            double d[3];
            fc_add_scaled(batch->positions[i], -1, probe->position, d);
            const double r = fc_norm(d), radius = i < field->bodies ? 0 : softening;
            if (r == 0)
                continue;
            fc_add_scaled(sum, batch->masses[i] * sphere_pull(r, radius), d, sum);
            if (r < (1 << (SOFTENINGS - 1)) * radius)
                add_near(near, b, batch->masses[i], d, r);
        }
        memcpy(probe->direct.of[b], sum, sizeof sum);
    }
}

/* Across a sheet the acceleration runs evenly from -2 pi Sigma to 2 pi Sigma. In one that is far
 * thinner than the softening, no sum sees any of that. */
static double square_across_sheet(const surroundings *near)
{
    double normal[3];
    fc_cross(near->moments[1], near->moments[2], normal);
    const double mean = (near->moments[0][0] + near->moments[1][1] + near->moments[2][2]) / 3;
    if (fc_dot(near->moments[0], normal) >= SHEET * pow(mean, 3))
        return 0;
    const double density = near->mass / (M_PI * pow(2 * near->softening, 2));
    return pow(2 * M_PI * density, 2) / 3;
}

/* Further halvings would add a geometric series. Where the density is smooth its ratio is 1/4, and
 * it is taken to be larger only as far as that stands out of the noise. */
static double remainder_after(fc_probe_mean last, fc_probe_mean before)
{
    const double ratio = fmax(0.25, fc_probe_rms(last, -2) / fc_probe_rms(before, 2));
    return ratio < SLOWEST_DECAY ? fc_probe_rms(last, 0) * ratio / (1 - ratio) : (double)INFINITY;
}

static fc_status sum_at_probes(fc_smooth_field *field, fc_error *err)
{
    fc_auto_free surroundings *near = fc_scratch(PROBES, sizeof *near);
    if (!near)
        return fc_fail(err, FC_ERR_MEMORY, "no memory to tune scf");
    const fc_cancel_flag cancel = fc_cancel_flag_of_call();
#pragma omp parallel for schedule(dynamic, 16)
    for (size_t p = 0; p < field->probe_count; p++)
        if (!fc_is_cancelled(cancel))
            sum_directly(field, &field->probes[p], &near[p]);
    if (fc_is_cancelled(cancel))
        return fc_check_cancelled(err);
    fc_probe_mean square = {0}, sheet = {0}, change[SOFTENINGS - 1] = {0};
    for (size_t p = 0; p < field->probe_count; p++) {
        const fc_field_probe *probe = &field->probes[p];
        fc_probe_mean_add(&square, probe->share, fc_smooth_square(&probe->direct));
        fc_probe_mean_add(&sheet, probe->share, square_across_sheet(&near[p]));
        for (int k = 0; k < SOFTENINGS - 1; k++)
            fc_probe_mean_add(&change[k], probe->share, fc_smooth_square(&near[p].change[k]));
    }
    field->rms = fc_probe_rms(square, 0);
    field->unresolved = hypot(remainder_after(change[0], change[1]), fc_probe_rms(sheet, 0));
    if (!(field->rms > 0))
        return fc_fail(err, FC_ERR_INPUT, "no smooth field stands out of the particles' noise");
    return FC_OK;
}

fc_status fc_smooth_field_estimate(const fc_system *system, const double center[3], double scale,
                                   fc_smooth_field *field, fc_error *err)
{
    *field = (fc_smooth_field){0};
    fc_status status = deal(system, field, err);
    if (!status)
        status = pick_probes(system, center, scale, field, err);
    return status ? status : sum_at_probes(field, err);
}

void fc_smooth_field_free(fc_smooth_field *field)
{
    for (int b = 0; b < FC_BATCHES; b++)
        fc_system_free(&field->batches[b]);
    free(field->probes);
}
