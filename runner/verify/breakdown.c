/* Where a frame's error lies: in which particles, types, components and parts of the cell. */
#include <stdlib.h>

#include "core/box.h"
#include "core/status.h"
#include "core/vec3.h"
#include "runner/difference.h"
#include "runner/fields.h"
#include "runner/verify/verdict.h"

enum { WORST_SHOWN = 5, SLICES = 10 };

/* Weighted sums over some of the rows. */
typedef struct group {
    double weight, error2, force2;
} group;

static void add_to(group *sums, double weight, double error2, double force2)
{
    sums->weight += weight;
    sums->error2 += weight * error2;
    sums->force2 += weight * force2;
}

static json_t *rms_of(const group *sums)
{
    return fc_json_number(sqrt(sums->error2 / sums->weight));
}

/* A system without a cell is sliced between its outermost particles. */
static fc_lattice slicing_of(const fc_system *system)
{
    if (system->box.periodic[0] || system->box.periodic[1] || system->box.periodic[2])
        return fc_lattice_of(&system->box);
    fc_lattice bounds = {0};
    for (int a = 0; a < 3; a++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < system->count; i++) {
            low = fmin(low, system->positions[i][a]);
            high = fmax(high, system->positions[i][a]);
        }
        bounds.origin[a] = low;
        bounds.dual[a][a] = high > low ? 1 / (high - low) : 0;
    }
    return bounds;
}

static int slice_of(double fraction, bool periodic)
{
    const double slice = floor(SLICES * (periodic ? fraction - floor(fraction) : fraction));
    return (int)fmin(fmax(slice, 0), SLICES - 1);
}

typedef struct breakdown {
    group *types, components[3], slices[3][SLICES];
    fc_worst worst[WORST_SHOWN]; /* by row, the largest first */
} breakdown;

static void rank(fc_worst *worst, size_t row, double error)
{
    size_t place = row < WORST_SHOWN ? row : WORST_SHOWN;
    for (; place > 0 && error > worst[place - 1].error; place--)
        if (place < WORST_SHOWN)
            worst[place] = worst[place - 1];
    if (place < WORST_SHOWN)
        worst[place] = (fc_worst){error, row};
}

static void sum_rows(const fc_audit *audit, breakdown *sums)
{
    const fc_yardstick *stick = &audit->stick;
    const fc_system *system = stick->system;
    const fc_lattice slicing = slicing_of(system);
    for (size_t r = 0; r < stick->exact.rows; r++) {
        const size_t i = fc_yardstick_particle(stick, r);
        const double weight = fc_yardstick_weight(stick, r),
                     *exact = fc_values_row(&stick->exact, FC_FORCES, r);
        double miss[3], fraction[3];
        fc_yardstick_miss(stick, (const double (*)[3])audit->frame->forces, r, miss);
        fc_lattice_fraction(&slicing, system->positions[i], fraction);
        const double error2 = fc_dot(miss, miss);
        rank(sums->worst, r, sqrt(error2));
        if (system->types)
            add_to(&sums->types[system->types[i]], weight, error2, fc_dot(exact, exact));
        for (int a = 0; a < 3; a++) {
            add_to(&sums->components[a], weight, miss[a] * miss[a], 0);
            add_to(&sums->slices[a][slice_of(fraction[a], system->box.periodic[a])], weight, error2,
                   0);
        }
    }
}

static json_t *describe_worst(const fc_audit *audit, const breakdown *sums)
{
    const fc_yardstick *stick = &audit->stick;
    const fc_system *system = stick->system;
    json_t *list = json_array();
    for (size_t w = 0; w < WORST_SHOWN && w < stick->exact.rows; w++) {
        const size_t row = sums->worst[w].particle, i = fc_yardstick_particle(stick, row);
        json_array_append_new(
            list,
            json_pack("{s:I, s:o*, s:o, s:o, s:o}", "id", (json_int_t)fc_frame_id(audit->frame, i),
                      "type",
                      system->types ? fc_json_text(system->type_names[system->types[i]]) : NULL,
                      "error", fc_json_number(sums->worst[w].error), "force",
                      fc_json_numbers(audit->frame->forces[i], 3), "exact",
                      fc_json_numbers(fc_values_row(&stick->exact, FC_FORCES, row), 3)));
    }
    return list;
}

static json_t *describe_types(const fc_system *system, const group *types)
{
    json_t *list = json_array();
    for (int t = 0; t < system->type_count; t++)
        if (types[t].weight > 0)
            json_array_append_new(
                list,
                json_pack("{s:o, s:o, s:o, s:o}", "type", fc_json_text(system->type_names[t]),
                          "share", fc_json_number(types[t].weight), "rms", rms_of(&types[t]),
                          "relative",
                          fc_json_number(sqrt(fc_relative(types[t].error2, types[t].force2)))));
    return list;
}

static json_t *describe_profile(const breakdown *sums)
{
    json_t *positions = json_array(), *by_axis = json_pack("{s:[], s:[], s:[]}", "x", "y", "z");
    for (int s = 0; s < SLICES; s++) {
        json_array_append_new(positions, json_real((s + 0.5) / SLICES));
        for (int a = 0; a < 3; a++)
            json_array_append_new(json_object_get(by_axis, (const char[]){(char)('x' + a), '\0'}),
                                  rms_of(&sums->slices[a][s]));
    }
    return json_pack("{s:o, s:o}", "position", positions, "rms", by_axis);
}

fc_status fc_verify_breakdown(const fc_audit *audit, json_t *result, fc_error *err)
{
    const fc_system *system = audit->stick.system;
    breakdown sums = {.types = calloc((size_t)system->type_count + 1, sizeof *sums.types)};
    if (!sums.types)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %d types", system->type_count);
    sum_rows(audit, &sums);
    json_object_set_new(result, "worst", describe_worst(audit, &sums));
    json_object_set_new(result, "by_type", describe_types(system, sums.types));
    json_object_set_new(result, "by_component",
                        json_pack("[o, o, o]", rms_of(&sums.components[0]),
                                  rms_of(&sums.components[1]), rms_of(&sums.components[2])));
    json_object_set_new(result, "profile", describe_profile(&sums));
    json_object_set_new(
        json_array_get(json_object_get(result, "checks"), 0), "worst_particle",
        json_integer((json_int_t)fc_yardstick_particle(&audit->stick, sums.worst[0].particle)));
    free(sums.types);
    return FC_OK;
}
