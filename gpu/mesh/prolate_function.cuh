/* The prolate spheroidal wave function psi of order zero and bandwidth c: the even solution on
 * [-1, 1], with the least chi and psi(0) = 1, of ((1 - x^2) psi')' + (chi - c^2 x^2) psi = 0.
 * It is for the host, which makes tables from it. */
#pragma once

#include "gpu/polynomial.cuh"

namespace FC_PRECISION
{

/* psi is a polynomial in y = 2 x^2 - 1. Since it is close to exp(-c (1 + y) / 4), the magnitudes of
 * its coefficients sum to about 1, and Horner's rule loses nothing. */
struct ProlateFunction {
    static constexpr int TERMS = 48; /* the last is under 1e-20 at FC_MAX_BANDWIDTH */
    long double coefficient[TERMS];
    long double chi, lambda; /* lambda is the integral of psi over [-1, 1] */
};

ProlateFunction prolate_function(double bandwidth);

inline long double prolate_at(const ProlateFunction &psi, long double x)
{
    return polynomial(psi.coefficient, ProlateFunction::TERMS, 2 * x * x - 1);
}

} // namespace FC_PRECISION
