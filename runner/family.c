#include "runner/family.h"

#include <string.h>

static const fc_family *const families[] = {&fc_coulomb_family, NULL};

const fc_family *fc_family_of(const fc_method *method)
{
    const fc_family *const *family = families;
    while (*family && strcmp((*family)->name, method->family) != 0)
        family++;
    return *family;
}
