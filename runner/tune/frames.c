#include "runner/tune/frames.h"

/* The rms displacement along each axis, over the distance to the nearest neighbour: a cold crystal,
 * whose forces are weak, and one near melting, whose shells cross the cutoff. */
static const double DISPLACEMENTS[FC_DISPLACED_FRAMES] = {0.02, 0.07};

void fc_frames_close(fc_frames *frames)
{
    if (frames->is_borrowed)
        return;
    for (int f = 0; f < frames->count; f++)
        fc_reference_close(&frames->reference[f]);
    for (int d = 0; d < FC_DISPLACED_FRAMES; d++)
        fc_system_free(&frames->displaced[d]);
}

static fc_status add_displaced(fc_frames *frames, size_t axes, fc_error *err)
{
    for (int d = 0; d < FC_DISPLACED_FRAMES; d++) {
        fc_system *copy = &frames->displaced[d];
        const fc_status status =
            fc_system_copy(frames->system[0], frames->system[0]->count, copy, err);
        if (status)
            return status;
        const double reach = sqrt(3) * DISPLACEMENTS[d] * frames->structure.nearest;
        for (size_t i = 0; i < copy->count; i++)
            for (size_t a = 0; a < axes; a++)
                copy->positions[i][a] += reach * (2 * fc_random_at(3 * i + a) - 1);
        frames->system[frames->count++] = copy;
    }
    return FC_OK;
}

static fc_status survey(fc_frames *frames, fc_settings method, fc_error *err)
{
    const fc_system *system = frames->system[0];
    const bool is_padded = fc_is_padded(method);
    const bool is_flat = !system->box.periodic[2] && !is_padded;
    if (system->count == 0 || !system->box.periodic[0]) /* open space holds no lattice */
        return FC_OK;
    const fc_status status = fc_structure_of(system, is_padded || is_flat, &frames->structure, err);
    if (status || !(frames->structure.is_lattice || frames->reference[0].vanishing))
        return status;
    return add_displaced(frames, is_flat ? 2 : 3, err);
}

fc_status fc_frames_open(fc_frames *frames, int index, const fc_case *point, fc_settings method,
                         const double (*forces)[3], fc_exact_options options, fc_error *err)
{
    const fc_status status = fc_reference_open(&frames->reference[index], point, method,
                                               frames->system[index], forces, options, err);
    return status || index > 0 ? status : survey(frames, method, err);
}

void fc_frames_note(const fc_frames *frames, fc_result *result)
{
    if (frames->count > 1)
        result->note = fc_result_text(
            result,
            "The frame is a perfect lattice, so the settings are also tuned for particles "
            "displaced by %g%% and %g%% of their distance; the error is the largest.",
            100 * DISPLACEMENTS[0], 100 * DISPLACEMENTS[1]);
}
