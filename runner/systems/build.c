#include "runner/systems/build.h"

#include "formats/topology.h"
#include "runner/systems/dispersion.h"
#include "runner/systems/source.h"

static void list_pairs(size_t count, size_t molecule_size, const json_t *listed,
                       fc_excluded_pair *pair)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j % molecule_size != 0; j++)
            *pair++ = (fc_excluded_pair){(int32_t)i, (int32_t)j, 0};
    for (size_t p = 0; p < json_array_size(listed); p++) {
        const json_t *item = json_array_get(listed, p);
        *pair++ = (fc_excluded_pair){(int32_t)fc_along_axis(item, 0),
                                     (int32_t)fc_along_axis(item, 1), fc_along_axis(item, 2)};
    }
}

/* Returns how many of the bonded pairs do not interact in full. */
static size_t list_bonded(const fc_bonded_pairs *bonded, const double scales[3],
                          fc_excluded_pair *pairs)
{
    size_t count = 0;
    for (const fc_bonded_pair *pair = bonded->list; pair < bonded->list + bonded->count; pair++)
        if (scales[pair->bonds - 1] != 1)
            pairs[count++] = (fc_excluded_pair){pair->i, pair->j, scales[pair->bonds - 1]};
    return count;
}

/* Returns how many pairs the system excludes. */
static size_t list_excluded(const fc_system *system, fc_excluded_pair *pairs)
{
    size_t count = 0;
    for (int32_t i = 0; system->exclusion_start && (size_t)i < system->count; i++)
        for (int32_t e = system->exclusion_start[i]; e < system->exclusion_start[i + 1]; e++)
            if (i < system->exclusion_partner[e])
                pairs[count++] =
                    (fc_excluded_pair){i, system->exclusion_partner[e], system->exclusion_scale[e]};
    return count;
}

static fc_status exclude(const fc_system_spec *spec, const fc_bonded_pairs *bonded,
                         const fc_header_pairs *header, fc_frame *frame, fc_error *err)
{
    fc_system *out = &frame->system;
    const size_t molecule_size = spec->molecule_size ? spec->molecule_size : 1;
    const json_t *listed = spec->exclusions;
    const unsigned links = fc_bonds_exclude(spec) ? spec->links : 0;
    if (out->count % molecule_size != 0)
        return fc_fail(err, FC_ERR_INPUT, "molecule_size %zu does not divide the %zu particles",
                       molecule_size, out->count);
    const size_t linked = fc_count_linked_pairs(frame, links);
    const size_t stated = linked + out->count * (molecule_size - 1) / 2 + json_array_size(listed);
    const size_t added = stated + header->count + bonded->count;
    if (added == 0)
        return FC_OK;
    const size_t most = added + fc_system_exclusion_entries(out) / 2;
    /* This list, and both ends of each pair while they are sorted and stored. */
    fc_status status = fc_check_host_memory(6.0 * sizeof(fc_excluded_pair) * (double)most,
                                            "the list of excluded pairs", err);
    if (status)
        return status;
    fc_auto_free fc_excluded_pair *pairs = fc_scratch(most, sizeof *pairs);
    if (!pairs)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu excluded pairs", most);
    const double *scales = fc_bond_scales(spec, frame);
    fc_list_linked_pairs(frame, links, pairs);
    list_pairs(out->count, molecule_size, listed, pairs + linked);
    size_t count = stated + list_bonded(bonded, scales, pairs + stated);
    for (size_t p = 0; p < header->count; p++)
        pairs[count++] = header->list[p];
    count += list_excluded(out, pairs + count);
    status = fc_system_exclude(out, pairs, count, err);
    return status ? fc_fail_in(err, status, "exclusions") : FC_OK;
}

static fc_status replicate(const int copies[3], fc_frame *frame, fc_error *err)
{
    for (int a = 0; a < 3; a++)
        if (copies[a] > 1 && !frame->system.box.periodic[a])
            return fc_fail(err, FC_ERR_INPUT, "replicate is %d along %c, which is not periodic",
                           copies[a], 'a' + a);
    if (copies[0] == 1 && copies[1] == 1 && copies[2] == 1)
        return FC_OK;
    fc_system tiled;
    const fc_status status = fc_system_replicate(&frame->system, copies, &tiled, err);
    fc_frame_free(frame);
    frame->system = tiled;
    return status ? fc_fail_in(err, status, "replicate") : FC_OK;
}

fc_status fc_system_finish(const fc_system_spec *spec, fc_frame *frame, fc_error *err)
{
    fc_bonded_pairs bonded = {0};
    fc_status status = fc_bonds_exclude(spec) ? fc_list_bonded_pairs(frame, &bonded, err) : FC_OK;
    fc_header_pairs header = {0};
    if (!status && fc_bonds_exclude(spec))
        status = fc_list_header_pairs(frame, &header, err);
    if (!status)
        status = exclude(spec, &bonded, &header, frame, err);
    free(header.list);
    free(bonded.list);
    return status || !spec->is_replicated ? status : replicate(spec->copies, frame, err);
}

fc_status fc_system_build(const fc_system_spec *spec, const fc_observer *observer, fc_frame *frame,
                          fc_error *err)
{
    *frame = (fc_frame){0};
    fc_source source = {0};
    fc_status status = FC_OK;
    if (!spec->file) {
        if ((status = fc_generate(&spec->recipe, &frame->system, err)) ||
            (spec->reading.dispersion && (status = fc_dispersion_of_generated(spec, frame, err))) ||
            (status = fc_system_finish(spec, frame, err)))
            fc_frame_free(frame);
    } else if (!(status = fc_source_open(spec, observer, &source, err))) {
        status = fc_source_next(&source, frame, err);
    }
    fc_source_close(&source);
    return status;
}

fc_status fc_system_units(const fc_system_spec *spec, const fc_frame *frame, const fc_units **units,
                          fc_error *err)
{
    const char *own = fc_frame_text(frame, "units");
    *units = fc_units_named(spec->units);
    if (*units || !own || (*units = fc_units_named(own)))
        return FC_OK;
    return fc_fail(err, FC_ERR_INPUT, "its units, '%.80s', are unknown: name them with --units",
                   own);
}

void fc_take_coulomb_constant(fc_settings method, const fc_units *units, const fc_run_settings *run)
{
    const fc_param_spec *constant = fc_coulomb_constant_of(method);
    if (units && constant &&
        (!fc_has_setting(method, constant) || fc_setting(method, constant) == units->coulomb))
        fc_set(method, constant, units->coulomb / fc_run_dielectric(run));
}

void fc_warn_of_units(const fc_system_spec *spec, const fc_frame *frame,
                      const fc_observer *observer)
{
    const char *own = fc_frame_text(frame, "units");
    if (fc_units_named(own) && spec->units && !frame->holds_dispersion &&
        fc_units_named(own)->coulomb != fc_units_named(spec->units)->coulomb)
        fc_tell(observer, FC_NEWS_WARNING, "the file's units are %s, but it is judged in %s", own,
                spec->units);
}
