#include "tests/support/params.h"

#include <stdlib.h>

#include "core/params.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"

static fc_param parse_param(char *assignment)
{
    fc_param param = {.name = strsep(&assignment, "=")};
    if (!assignment)
        return param; /* with no value, which the method will refuse */
    for (char *next = assignment, *end = NULL; *next && param.count < 3;
         next = end + (*end == ',')) {
        param.number[param.count++] = strtod(next, &end);
        if (end == next)
            return (fc_param){.name = param.name, .text = assignment};
    }
    return param;
}

fc_params *test_params(const fc_params *base, const char *text)
{
    fc_params *params = test_alloc(1, sizeof *params);
    *params = base ? *base : (fc_params){.size = sizeof *params};
    for (char *rest = test_text("%s", text); rest;) {
        char *assignment = strsep(&rest, " ");
        if (*assignment)
            fc_params_put(params, parse_param(assignment));
    }
    return params;
}

fc_params *test_choose(const fc_method *method, const fc_system *system, const fc_params *given)
{
    fc_params *chosen = test_alloc(1, sizeof *chosen);
    const fc_setup setup = test_setup(system, given, FC_DOUBLE);
    const fc_input in = fc_system_input(system);
    assert_ok(fc_method_choose(method, &setup, &in, chosen, &err));
    return chosen;
}

fc_setup test_setup(const fc_system *system, const fc_params *params, fc_precision precision)
{
    return (fc_setup){
        .size = sizeof(fc_setup),
        .params = params,
        .box = system->box,
        .capacity = system->count,
        .precision = precision,
        .type_count = system->type_count,
        .type_names = (const char *const *)system->type_names,
    };
}
