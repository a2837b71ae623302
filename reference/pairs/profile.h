/* u(r) of a smoothed ball style, which has no closed form in two dimensions and one that cancels in
 * three. It is transformed once, into a Chebyshev series on each interval of sigma. */
#pragma once

#include "reference/pairs/kernel.h"

/* The last coefficient is about 2e-17 of the peak. */
enum { FC_PROFILE_ORDER = 16 };

typedef struct fc_profile {
    double interval;
    size_t count;
    fc_radial (*series)[FC_PROFILE_ORDER];
} fc_profile;

/* At amplitude 1. The caller frees profile->series. */
fc_status fc_profile_create(const fc_kernel *kernel, int dimensions, fc_profile *profile,
                            fc_error *err);

/* 0 past the kernel's range. */
fc_radial fc_profile_at(const fc_profile *profile, double r);
