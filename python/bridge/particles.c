#include "python/bridge/particles.h"

#include "core/status.h"
#include "core/system.h"

fc_status fc_bridge_list_partners(size_t count, size_t pair_count, const int32_t *pairs,
                                  const double *pair_scales, int32_t *start, int32_t *partner,
                                  double *scale, fc_error *err)
{
    fc_auto_free fc_excluded_pair *list = fc_scratch(pair_count, sizeof *list);
    if (!list)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu excluded pairs", pair_count);
    for (size_t p = 0; p < pair_count; p++)
        list[p] = (fc_excluded_pair){pairs[2 * p], pairs[2 * p + 1], pair_scales[p]};

    fc_system system = {.count = count};
    const fc_status status = fc_system_exclude(&system, list, pair_count, err);
    if (!status) {
        const size_t entries = fc_system_exclusion_entries(&system);
        memcpy(start, system.exclusion_start, (count + 1) * sizeof *start);
        memcpy(partner, system.exclusion_partner, entries * sizeof *partner);
        memcpy(scale, system.exclusion_scale, entries * sizeof *scale);
    }
    fc_system_free(&system);
    return status;
}
