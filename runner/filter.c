#include "runner/filter.h"

#include <fnmatch.h>
#include <math.h>

#include "core/status.h"
#include "runner/fields.h"
#include "runner/methods.h"

bool fc_filter_allows(const fc_options *options, const char *flag, const char *text)
{
    const char *list = fc_option(options, flag);
    for (const char *next = list; next; next = strchr(next, ',') ? strchr(next, ',') + 1 : NULL) {
        char pattern[256];
        snprintf(pattern, sizeof pattern, "%.*s", (int)strcspn(next, ","), next);
        if (fnmatch(pattern, text, 0) == 0)
            return true;
    }
    return !list;
}

static bool has_tag(const fc_options *options, const json_t *point)
{
    const json_t *tags = json_object_get(point, "tags");
    for (size_t t = 0; t < json_array_size(tags); t++)
        if (fc_filter_allows(options, "tag", json_string_value(json_array_get(tags, t))))
            return true;
    return !fc_option(options, "tag");
}

fc_status fc_filter_points(const fc_options *options, json_t *points, fc_error *err)
{
    double index = (double)NAN;
    const fc_status status = fc_option_whole(options, "point", 1e6, &index, err);
    const size_t before = json_array_size(points);
    for (size_t p = before; !status && p-- > 0;) {
        const json_t *point = json_array_get(points, p);
        if (!fc_filter_allows(options, "name", fc_get_text(point, "case")) ||
            !has_tag(options, point) ||
            !fc_filter_allows(options, "family",
                              fc_twin_of(json_object_get(point, "method"))->family) ||
            (!isnan(index) && index != fc_get_number(point, "index")))
            json_array_remove(points, p);
    }
    if (!status && before > 0 && json_array_size(points) == 0)
        return fc_fail(err, FC_ERR_INPUT, "no case matches the filters; %s",
                       fc_option(options, "family")
                           ? "the families are coulomb, gravity, pairs and external"
                           : "`fieldcheck list` shows the cases, and --point counts from 0");
    return status;
}
