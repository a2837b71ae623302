/* How Coulomb methods are judged. See docs/verdicts.md. */
#include <math.h>

#include "core/box.h"
#include "runner/ceiling.h"
#include "runner/fields.h"
#include "runner/properties/properties.h"

/* A hundredth of the tightest limit that any check has. */
static const double EXACT_ACCURACY = 1e-13;

/* Pairs, or particles times wave vectors, that take well under a second. */
static const double CHEAP_WORK = 1e8;

static const char *const *parts(const json_t *method)
{
    static const char *const both[] = {"real", "reciprocal", NULL};
    return fc_text_is(method, "part", "total") ? both : both + 2;
}

/* ad takes differences of the potential between nodes, and so carries the rounding of all of it: a
 * charge's own peak, and the longest wave. This is that potential over the finest spacing. */
static double potential_slope(const fc_system *system, const json_t *method, double q2)
{
    const json_t *mesh = json_object_get(method, "mesh");
    if (!fc_text_is(method, "diff", "ad") || fc_text_is(method, "part", "real") || !mesh)
        return 0;
    fc_box box = system->box;
    for (int i = 0; i < 3; i++)
        box.cell[2][i] *= fmax(fc_get_number(method, "slab"), 1);
    const fc_lattice lattice = fc_lattice_of(&box);
    double spacing = INFINITY, widest = 0;
    for (int a = 0; a < 3; a++) {
        spacing = fmin(spacing, lattice.width[a] / fc_along_axis(mesh, a));
        widest = fmax(widest, lattice.width[a]);
    }
    const double wave = widest * widest / (M_PI * lattice.volume) * sqrt(2 * (double)system->count);
    return q2 * (M_2_SQRTPI * fc_get_number(method, "alpha") + wave) / spacing;
}

static fc_natural_scales scales(const fc_system *system, const json_t *method,
                                const fc_values *twin)
{
    double sum_q2 = 0, max_q2 = 0;
    for (size_t i = 0; i < system->count; i++) {
        const double q2 = system->charges[i] * system->charges[i];
        sum_q2 += q2;
        max_q2 = fmax(max_q2, q2);
    }
    if (sum_q2 == 0)
        return (fc_natural_scales){.contrast = 1};
    const double n = (double)system->count, q2 = sum_q2 / n;
    const double volume = fc_lattice_of(&system->box).volume, spacing = cbrt(volume / n);
    const double alpha = fc_get_number(method, "alpha");

    double force = 0, energy = 0;
    if (!fc_text_is(method, "part", "reciprocal")) {
        force = q2 / (spacing * spacing);
        energy = q2 / spacing;
    }
    if (!fc_text_is(method, "part", "real")) {
        /* The rms force among random charges, and the size of a charge's cancelling self-force. */
        const double random = sqrt(8 * alpha * sqrt(M_PI / 2) * q2 * sum_q2 / volume);
        force = fmax(force, fmax(random, alpha * alpha * q2));
        energy = fmax(energy, alpha * q2 / sqrt(M_PI));
    }
    const double prefactor = fabs(fc_get_number(method, "prefactor"));
    const double typical = fmax(prefactor * force, fc_rms(twin, FC_FORCES) / FC_FLOOR_SHARE);
    return (fc_natural_scales){
        .force = prefactor * force,
        .energy = prefactor * energy,
        .contrast = sqrt(max_q2 / q2),
        .conditioning = fc_relative(prefactor * potential_slope(system, method, q2), typical)};
}

/* The converged Ewald sum of the same physical problem. An alpha of 0 leaves the choice to it. */
static fc_status choose_ewald(fc_cache *cache, const fc_question *question, const char *part,
                              double alpha, json_t **chosen, fc_error *err)
{
    json_t *ewald =
        json_pack("{s:s, s:s, s:f, s:O*, s:O*}", "name", "ewald", "part", part, "accuracy",
                  EXACT_ACCURACY, "slab", json_object_get(question->method, "slab"), "prefactor",
                  json_object_get(question->method, "prefactor"));
    if (alpha > 0)
        fc_set_number(ewald, "alpha", alpha);
    fc_question open = *question;
    open.method = ewald;
    const fc_status status = fc_oracle_choose(cache, &open, chosen, err);
    json_decref(ewald);
    return status;
}

/* sum += sign * that Ewald sum; `sum` may be empty. */
static fc_status add_ewald(fc_cache *cache, const fc_question *question, const char *part,
                           double alpha, double sign, fc_values *sum, fc_error *err)
{
    json_t *chosen = NULL;
    fc_status status = choose_ewald(cache, question, part, alpha, &chosen, err);
    if (!status)
        status = fc_oracle_add(cache, question, chosen, sign, sum, err);
    json_decref(chosen);
    return status;
}

/* About how many terms a converged part has: both decay as exp(-reach^2), in r at reach / alpha and
 * in k at 2 alpha reach. */
static double work(const fc_system *system, const fc_question *question, bool real)
{
    const double alpha = fc_get_number(question->method, "alpha");
    const double reach = sqrt(-log(EXACT_ACCURACY));
    const double volume =
        fc_lattice_of(&system->box).volume * fmax(1, fc_get_number(question->method, "slab"));
    const double n = fmax((double)system->count, 100); /* listing the terms has its cost too */
    if (real)
        return (question->sampled ? FC_SAMPLE_SIZE : n) * n / volume * 4 * M_PI / 3 *
               pow(reach / alpha, 3);
    return n * volume * pow(2 * alpha * reach, 3) / (12 * M_PI * M_PI);
}

static fc_status exact_part(fc_cache *cache, const fc_question *question, fc_values *exact,
                            fc_error *err)
{
    const fc_system *system = NULL;
    fc_status status = fc_scene_system(cache, &question->scene, &system, err);
    if (status)
        return status;
    const bool real = fc_text_is(question->method, "part", "real");
    const char *part = real ? "real" : "reciprocal", *other = real ? "reciprocal" : "real";
    const double alpha = fc_get_number(question->method, "alpha");
    if (work(system, question, real) <= fmax(CHEAP_WORK, 10 * work(system, question, !real)))
        return add_ewald(cache, question, part, alpha, 1, exact, err);

    /* The total does not depend on alpha, so it can be had where it is cheapest. */
    status = add_ewald(cache, question, "total", 0, 1, exact, err);
    return status ? status : add_ewald(cache, question, other, alpha, -1, exact, err);
}

/* Ewald is judged against itself at another alpha, where every term is different. */
static fc_status exact_total(fc_cache *cache, const fc_question *question, fc_values *exact,
                             fc_error *err)
{
    json_t *cheapest = NULL;
    const fc_status status = choose_ewald(cache, question, "total", 0, &cheapest, err);
    const double alpha = fc_get_number(question->method, "alpha");
    const bool too_close = fc_text_is(question->method, "name", "ewald") &&
                           fabs(fc_get_number(cheapest, "alpha") / alpha - 1) < 0.1;
    json_decref(cheapest);
    return status ? status
                  : add_ewald(cache, question, "total", too_close ? 1.2 * alpha : 0, 1, exact, err);
}

static fc_status exact_sum(fc_cache *cache, const fc_question *question, fc_values *exact,
                           fc_error *err)
{
    return fc_text_is(question->method, "part", "total") ? exact_total(cache, question, exact, err)
                                                         : exact_part(cache, question, exact, err);
}

static json_t *standard(const json_t *method)
{
    json_t *ewald = json_pack("{s:s, s:f, s:s, s:f}", "name", "ewald", "accuracy", EXACT_ACCURACY,
                              "part", "total", "prefactor", 1.0);
    for (const char *const *key = (const char *const[]){"part", "prefactor", "slab", NULL}; *key;
         key++)
        json_object_set(ewald, *key, json_object_get(method, *key));
    if (!fc_text_is(ewald, "part", "total"))
        json_object_set(ewald, "alpha", json_object_get(method, "alpha"));
    return ewald;
}

/* A pair, taken once, needs about 25 multiply-adds, and a particle 3 for each wave. A window needs
 * one for each node to spread, and three (ik) or two (ad) to gather. */
static fc_work least_work(const json_t *method, const fc_system *system)
{
    const double n = (double)system->count, volume = fc_lattice_of(&system->box).volume;
    const double sphere = 4 * M_PI / 3;
    fc_work least = {0};
    if (!fc_text_is(method, "part", "reciprocal"))
        least.fmas = 25 * n * n / (2 * volume) * sphere * pow(fc_get_number(method, "cutoff"), 3);
    if (fc_text_is(method, "part", "real"))
        return least;
    least.mesh = fc_shape_of(method, 3, 1);
    if (least.mesh.channels)
        least.fmas += n * pow(least.mesh.order, 3) * (least.mesh.diff == FC_DIFF_IK ? 4 : 3);
    else if (json_object_get(method, "kcut"))
        least.fmas +=
            3 * n * volume * sphere / 2 * pow(fc_get_number(method, "kcut") / (2 * M_PI), 3);
    return least;
}

const fc_family fc_coulomb_family = {
    .name = "coulomb",
    .scales = scales,
    .exact = exact_sum,
    .standard = standard,
    .excuse = fc_coulomb_excuse,
    .parts = parts,
    .work = least_work,
};
