/* Random cases for a method of one's own: those of its family's exact sum. */
#include "runner/methods/own.h"
#include "runner/methods/plugin.h"
#include "runner/random/draw.h"

/* A physical parameter is drawn in half of the cases at most, so this many draws do not run out. */
enum { MOST_DRAWS = 100 };

fc_status fc_draw_for_own(fc_drawn *drawn, fc_error *err)
{
    const fc_algorithm *own = drawn->method.algorithm, *sum = own->family->exact_sum;
    fc_status status = FC_OK;
    bool is_accepted = false;
    for (int draw = 0; draw < MOST_DRAWS && !status && !is_accepted; draw++) {
        fc_system_free(&drawn->system);
        json_array_clear(drawn->exclusions);
        fc_settings_free(&drawn->method);
        drawn->method = fc_settings_new(sum);
        status = sum->draw(drawn, err);
        fc_auto_settings of_sum = drawn->method;
        drawn->method = fc_own_settings(own, of_sum);
        is_accepted = fc_plugin_accepts(own->own, drawn->method, NULL) == FC_OK;
    }
    if (!(own->own->inputs & FC_IN_EXCLUSIONS))
        json_array_clear(drawn->exclusions);
    json_object_set(drawn->body, "method", drawn->method.values);
    return status;
}
