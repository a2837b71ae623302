/* Polynomials, as their coefficients from the constant on. The host derives its tables in long
 * double, so that they are exact to the rounding of a double. */
#pragma once

#include "gpu/real.cuh"

namespace FC_PRECISION
{

template <typename Coefficient, typename Number>
FC_INLINE Number polynomial(const Coefficient *coefficient, int terms, Number x)
{
    Number sum = coefficient[terms - 1];
    for (int n = terms - 2; n >= 0; n--)
        sum = sum * x + coefficient[n];
    return sum;
}

/* Replaces values at the points x by the polynomial through them, by way of Newton's divided
 * differences. That is accurate if the points are in order (Bjorck and Pereyra, 1970). */
inline void interpolate_points(int count, const long double *x, long double *values)
{
    for (int k = 1; k < count; k++)
        for (int n = count - 1; n >= k; n--)
            values[n] = (values[n] - values[n - 1]) / (x[n] - x[n - k]);
    for (int k = count - 2; k >= 0; k--)
        for (int n = k; n < count - 1; n++)
            values[n] -= x[k] * values[n + 1];
}

/* A point of Gauss and Legendre's rule for the mean over [-1/2, 1/2]. */
struct GaussPoint {
    double t, weight;
};

/* Point n of `count`, from the left, by Newton's method on the Legendre polynomial. */
inline GaussPoint gauss_point(int n, int count)
{
    long double x = -cosl(M_PIl * (n + 0.75L) / (count + 0.5L)), slope = 1;
    for (int round = 0; round < 6; round++) {
        long double lower = 1, value = x;
        for (int degree = 2; degree <= count; degree++) {
            const long double next = ((2 * degree - 1) * x * value - (degree - 1) * lower) / degree;
            lower = value;
            value = next;
        }
        slope = count * (lower - x * value) / (1 - x * x);
        x -= value / slope;
    }
    return {(double)(x / 2), (double)(1 / ((1 - x * x) * slope * slope))};
}

} // namespace FC_PRECISION
