/* Nested parameters, written as in a case file. They last as long as the test. */
#pragma once

#include "fieldcheck.h"

/* From YAML such as "[{types: [A, B], sigma: 1}]". Every list becomes items. */
fc_param test_nested(const char *name, const char *yaml);
