/* Results as JUnit XML, which CI services display. */
#pragma once

#include <jansson.h>

#include "fieldcheck.h"

fc_status fc_junit_write(const char *path, const json_t *results, fc_error *err);
