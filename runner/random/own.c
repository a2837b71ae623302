/* Random cases for a method of one's own: those of its family's exact sum. */
#include "runner/methods/own.h"
#include "runner/random/draw.h"

fc_status fc_draw_for_own(fc_drawn *drawn, fc_error *err)
{
    const fc_algorithm *own = drawn->method.algorithm, *sum = own->family->exact_sum;
    fc_settings_free(&drawn->method);
    drawn->method = fc_settings_new(sum);
    const fc_status status = sum->draw(drawn, err);
    fc_auto_settings of_sum = drawn->method;
    drawn->method = fc_own_settings(own, of_sum);
    json_object_set(drawn->body, "method", drawn->method.values);
    return status;
}
