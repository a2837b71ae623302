/* The prolate spheroidal function psi of bandwidth c: the even solution on [-1, 1], with the least
 * chi and with psi(0) = 1, of ((1 - x^2) psi')' + (chi - c^2 x^2) psi = 0. It is its own transform:
 * the integral of psi(t) cos(c x t) over [-1, 1] is lambda psi(x). */
#pragma once

#include "core/mesh_params.h"

enum { FC_PROLATE_TERMS = (int)FC_MAX_BANDWIDTH / 2 + 17 };

/* A polynomial in y = 2 x^2 - 1. In powers of x^2 its terms would be e^(c / 2) times its value. */
typedef struct fc_even_polynomial {
    int terms;
    double coefficient[FC_PROLATE_TERMS];
} fc_even_polynomial;

typedef struct fc_prolate {
    double chi, lambda;
    fc_even_polynomial psi;
    fc_even_polynomial mean; /* of psi between 0 and x */
} fc_prolate;

/* For a bandwidth up to FC_MAX_BANDWIDTH. */
fc_prolate fc_prolate_of(double bandwidth);

typedef struct fc_even_value {
    double value, slope_over_x;
} fc_even_value;

static inline fc_even_value fc_even_at(const fc_even_polynomial *p, double x2)
{
    const double y = 2 * x2 - 1;
    double value = 0, slope = 0;
    int power = p->terms;
    do { /* a loop that always runs can be vectorised across its callers' points */
        slope = slope * y + value;
        value = value * y + p->coefficient[--power];
    } while (power > 0);
    return (fc_even_value){value, 4 * slope};
}
