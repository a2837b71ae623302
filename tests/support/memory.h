/* Memory that lasts as long as the test, which has a process to itself. Never freed by the caller.
 */
#pragma once

#include <stddef.h>

/* Zeroed. */
__attribute__((returns_nonnull)) void *test_alloc(size_t count, size_t size);

__attribute__((returns_nonnull, format(printf, 1, 2))) char *test_text(const char *format, ...);
