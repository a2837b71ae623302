#include "runner/systems.h"

#include <stdlib.h>

#include "core/names.h"
#include "core/status.h"
#include "formats/xyz.h"
#include "runner/generate.h"

static double number_or(const json_t *value, double absent)
{
    return value ? json_number_value(value) : absent;
}

/* From a list, or from one number that serves all axes. */
static double axis_value(const json_t *value, int axis)
{
    return json_number_value(json_is_array(value) ? json_array_get(value, (size_t)axis) : value);
}

static fc_status generate(const json_t *system, fc_system *out, fc_error *err)
{
    const char *name = json_string_value(json_object_get(system, "generate"));
    const int generator = name ? fc_names_find(fc_generator_names, name) : -1;
    if (generator < 0)
        return fc_names_reject(fc_generator_names, "generator", name ? name : "", err);
    const json_t *box = json_object_get(system, "box");
    const fc_recipe recipe = {
        .generator = (fc_generator)generator,
        .count = (size_t)number_or(json_object_get(system, "n"), 0),
        .seed = (unsigned long)number_or(json_object_get(system, "seed"), 1),
        .types = (int)number_or(json_object_get(system, "types"), 1),
        .dimensions = json_array_size(box) == 2 ? 2 : 3,
        .edges = {axis_value(box, 0), axis_value(box, 1), axis_value(box, 2)},
        .min_distance = number_or(json_object_get(system, "min_distance"), 0),
    };
    return fc_generate(&recipe, out, err);
}

static void list_pairs(size_t count, size_t molecule_size, const json_t *listed,
                       fc_excluded_pair *pair)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j % molecule_size != 0; j++)
            *pair++ = (fc_excluded_pair){(int32_t)i, (int32_t)j, 0};
    for (size_t p = 0; p < json_array_size(listed); p++) {
        const json_t *item = json_array_get(listed, p);
        *pair++ = (fc_excluded_pair){(int32_t)axis_value(item, 0), (int32_t)axis_value(item, 1),
                                     number_or(json_array_get(item, 2), 0)};
    }
}

static fc_status exclude(const json_t *system, fc_system *out, fc_error *err)
{
    const size_t molecule_size = (size_t)number_or(json_object_get(system, "molecule_size"), 1);
    const json_t *listed = json_object_get(system, "exclusions");
    if (molecule_size == 0 || out->count % molecule_size != 0)
        return fc_fail(err, FC_ERR_INPUT, "molecule_size %zu does not divide the %zu particles",
                       molecule_size, out->count);
    const size_t pair_count = out->count * (molecule_size - 1) / 2 + json_array_size(listed);
    if (pair_count == 0)
        return FC_OK;
    /* This list, and both ends of each pair while they are sorted and stored. */
    fc_status status = fc_check_host_memory(6.0 * sizeof(fc_excluded_pair) * (double)pair_count,
                                            "the list of excluded pairs", err);
    if (status)
        return status;
    fc_excluded_pair *pairs = calloc(pair_count, sizeof *pairs);
    if (!pairs)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu excluded pairs", pair_count);
    list_pairs(out->count, molecule_size, listed, pairs);
    status = fc_system_exclude(out, pairs, pair_count, err);
    free(pairs);
    return status ? fc_fail_in(err, status, "exclusions") : FC_OK;
}

static fc_status replicate(const json_t *counts, fc_frame *frame, fc_error *err)
{
    int copies[3] = {1, 1, 1};
    for (int a = 0; a < 3 && counts; a++) {
        copies[a] = (int)axis_value(counts, a);
        if (copies[a] > 1 && !frame->system.box.periodic[a])
            return fc_fail(err, FC_ERR_INPUT, "replicate is %d along %c, which is not periodic",
                           copies[a], 'a' + a);
    }
    if (copies[0] == 1 && copies[1] == 1 && copies[2] == 1)
        return FC_OK;
    fc_system tiled;
    const fc_status status = fc_system_replicate(&frame->system, copies, &tiled, err);
    fc_frame_free(frame);
    frame->system = tiled;
    return status ? fc_fail_in(err, status, "replicate") : FC_OK;
}

fc_status fc_system_build(const json_t *system, fc_frame *frame, fc_error *err)
{
    *frame = (fc_frame){0};
    const char *file = json_string_value(json_object_get(system, "file"));
    const size_t index = (size_t)number_or(json_object_get(system, "frame"), 0);
    fc_status status =
        file ? fc_xyz_read(file, index, frame, err) : generate(system, &frame->system, err);
    if (!status)
        status = exclude(system, &frame->system, err);
    if (!status)
        status = replicate(json_object_get(system, "replicate"), frame, err);
    if (status)
        fc_frame_free(frame);
    return status;
}
