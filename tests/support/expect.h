/* Assertions that print their values. NaN fails them. */
#pragma once

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "fieldcheck.h"

/* In these two, `call` reports to an fc_error named `err`, which the macro declares. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        fc_error err = {0};                                                                        \
        const fc_status status_ = (call);                                                          \
        cr_assert(status_ == FC_OK, "status %d: %s", (int)status_, err.message);                   \
    } while (0)

#define expect_refusal(call, status, words)                                                        \
    do {                                                                                           \
        fc_error err = {0};                                                                        \
        const fc_status status_ = (call);                                                          \
        cr_expect(status_ == (status) && strstr(err.message, words),                               \
                  "got status %d \"%s\", expected status %d with \"%s\"", (int)status_,            \
                  err.message, (int)(status), words);                                              \
    } while (0)

#define expect_near(value, expected, limit, what)                                                  \
    do {                                                                                           \
        const double value_ = (value), expected_ = (expected), limit_ = (limit);                   \
        cr_expect(fabs(value_ - expected_) <= limit_, "%s: %.17g is %.2e from %.17g, limit %.2e",  \
                  what, value_, value_ - expected_, expected_, limit_);                            \
    } while (0)
