#include "formats/frame_copy.h"

#include <stdlib.h>

#include "core/status.h"

void *fc_duplicate(const void *array, size_t bytes, bool *failed)
{
    void *copy = array ? malloc(bytes + 1) : NULL;
    *failed |= array && !copy;
    return copy ? memcpy(copy, array, bytes) : NULL;
}

static void copy_links(const fc_links *from, fc_links *links, bool *failed)
{
    free(links->ends);
    links->ends = fc_duplicate(from->ends, from->count * sizeof *from->ends, failed);
    links->count = links->ends ? from->count : 0;
}

void fc_frame_copy_bonds(const fc_frame *from, fc_frame *frame, bool *failed)
{
    free(frame->bonds);
    frame->bonds = fc_duplicate(from->bonds, from->bond_count * sizeof *frame->bonds, failed);
    frame->bond_count = frame->bonds ? from->bond_count : 0;
    frame->has_templates = from->has_templates;
    for (int kind = 0; kind < FC_LINK_KINDS; kind++)
        copy_links(&from->links[kind], &frame->links[kind], failed);
    for (int span = 0; span < FC_SPANS; span++) {
        copy_links(&from->spanned[span], &frame->spanned[span], failed);
        frame->scales_only_spanned[span] = from->scales_only_spanned[span];
    }
    memcpy(frame->usual_scales, from->usual_scales, sizeof frame->usual_scales);
}

fc_status fc_frame_copy(const fc_frame *from, fc_frame *frame, fc_error *err)
{
    const size_t count = from->system.count;
    bool failed = false;
    *frame = (fc_frame){
        .forces = fc_duplicate(from->forces, count * sizeof *from->forces, &failed),
        .unsigned_ids = from->unsigned_ids,
        .shared_ids = from->shared_ids,
        .run = from->run,
        .holds_dispersion = from->holds_dispersion,
        .position_digits = from->position_digits,
        .charge_digits = from->charge_digits,
        .force_digits = from->force_digits,
        .holds_all_forces = from->holds_all_forces,
        .fractional = from->fractional,
        .unfinished = from->unfinished,
    };
    frame->accelerations =
        fc_duplicate(from->accelerations, count * sizeof *from->accelerations, &failed);
    frame->force_rounding = fc_duplicate(from->force_rounding, count * sizeof(double), &failed);
    frame->ids = fc_duplicate(from->ids, count * sizeof *from->ids, &failed);
    frame->lennard_jones =
        fc_duplicate(from->lennard_jones, count * sizeof *from->lennard_jones, &failed);
    frame->electric_charges = fc_duplicate(from->electric_charges, count * sizeof(double), &failed);
    fc_frame_copy_bonds(from, frame, &failed);
    fc_status status = failed ? fc_fail(err, FC_ERR_MEMORY, "no memory for %zu particles", count)
                              : fc_system_copy(&from->system, count, &frame->system, err);
    for (size_t k = 0; k < from->key_count && !status; k++)
        status = fc_frame_set_text(frame, from->keys[k].name, from->keys[k].text, err);
    return status;
}
