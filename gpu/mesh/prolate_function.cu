/* In the even Legendre polynomials P_0, P_2, ..., the differential equation is tridiagonal, since
 *
 *   x^2 P_n = up(n) P_(n + 2) + (1 - up(n) - down(n)) P_n + down(n) P_(n - 2). */
#include "gpu/mesh/prolate_function.cuh"

#include <cstring>

namespace FC_PRECISION
{

constexpr int TERMS = ProlateFunction::TERMS;

static long double up(int n)
{
    return (n + 1.0L) * (n + 2) / ((2 * n + 1) * (2 * n + 3));
}

static long double down(int n)
{
    return n * (n - 1.0L) / ((2 * n + 1) * (2 * n - 1));
}

/* Finds the weight of each P_2m in psi, with that of P_0 as 1, and returns chi. Each round of
 * inverse iteration gains a factor of five or more, which is the ratio to the next eigenvalue. */
static long double least_eigenvector(long double c2, long double weight[TERMS])
{
    constexpr int ROUNDS = 40;
    long double pivot[TERMS], above[TERMS], below[TERMS], chi = 0;
    for (int m = TERMS - 1, n = 2 * m; m >= 0; m--, n -= 2) {
        above[m] = c2 * down(n + 2);
        below[m] = c2 * up(n - 2);
        pivot[m] = n * (n + 1) + c2 * (1 - up(n) - down(n));
        if (m + 1 < TERMS)
            pivot[m] -= above[m] * below[m + 1] / pivot[m + 1];
        weight[m] = m == 0;
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (int m = TERMS - 2; m >= 0; m--)
            weight[m] -= above[m] * weight[m + 1] / pivot[m + 1];
        chi = pivot[0] / weight[0];
        weight[0] = 1;
        for (int m = 1; m < TERMS; m++)
            weight[m] = (chi * weight[m] - below[m] * weight[m - 1]) / pivot[m];
    }
    return chi;
}

/* Steps from P_(n - 2) and P_n to P_n and P_(n + 2), as polynomials in y. */
static void next_legendre(int n, long double lower[TERMS], long double legendre[TERMS])
{
    long double next[TERMS];
    for (int k = 0; k < TERMS; k++) {
        const long double times_x2 = (legendre[k] + (k > 0 ? legendre[k - 1] : 0)) / 2;
        next[k] = (times_x2 - (1 - up(n) - down(n)) * legendre[k] - down(n) * lower[k]) / up(n);
    }
    memcpy(lower, legendre, sizeof next);
    memcpy(legendre, next, sizeof next);
}

ProlateFunction prolate_function(double bandwidth)
{
    long double weight[TERMS], lower[TERMS] = {}, legendre[TERMS] = {1};
    ProlateFunction psi = {};
    psi.chi = least_eigenvector((long double)bandwidth * bandwidth, weight);
    for (int m = 0; m < TERMS; m++) {
        for (int k = 0; k <= m; k++)
            psi.coefficient[k] += weight[m] * legendre[k];
        next_legendre(2 * m, lower, legendre);
    }
    const long double middle = prolate_at(psi, 0);
    for (long double &coefficient : psi.coefficient)
        coefficient /= middle;
    psi.lambda = 2 / middle;
    return psi;
}

} // namespace FC_PRECISION
