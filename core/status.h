/* Messages that go with a status. */
#pragma once

#include "fieldcheck.h"

#ifdef __cplusplus
extern "C" {
#endif

__attribute__((format(printf, 2, 3))) void fc_error_set(fc_error *err, const char *format, ...);

/* Puts "context: " before the message already in `err`. */
__attribute__((format(printf, 2, 3))) void fc_error_prefix(fc_error *err, const char *format, ...);

/* These yield `status`. They are macros so that static analysis sees that too. */
#define fc_fail(err, status, ...) (fc_error_set(err, __VA_ARGS__), (fc_status)(status))
#define fc_fail_in(err, status, ...) (fc_error_prefix(err, __VA_ARGS__), (fc_status)(status))

/* The machine's, or less under ulimit, a scheduler or a container. */
double fc_host_memory(void);

/* Refuses what exceeds that, which malloc would grant and the kernel then kill. */
fc_status fc_check_host_memory(double bytes, const char *what, fc_error *err);

#ifdef __cplusplus
}
#endif
