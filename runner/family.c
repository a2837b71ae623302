#include "runner/family.h"

#include <string.h>

static const fc_family *const families[] = {&fc_coulomb_family, &fc_gravity_family, &fc_pair_family,
                                            &fc_external_family, NULL};

const fc_family *fc_family_of(const fc_method *method)
{
    const fc_family *const *family = families;
    while (*family && strcmp((*family)->name, method->family) != 0)
        family++;
    return *family;
}
