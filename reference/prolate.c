/* In the orthonormal even Legendre polynomials the differential equation is a tridiagonal matrix,
 * whose least eigenvalue is chi. The work is in long double, so that the polynomials are right to
 * the last digit of a double. */
#include "reference/prolate.h"

#include <math.h>

typedef long double wide;

/* The second eigenvalue is over five times the first, so each round gains that factor. */
enum { ROUNDS = 28 };

/* Legendre coefficients below this change no digit of the function or of its slope. */
static const double NEGLIGIBLE = 1e-19;

/* Inverse iteration. Row i is for P_2i. The matrix is positive definite, and needs no pivoting. */
static wide least_eigenvalue(wide c, int size, wide vector[FC_PROLATE_TERMS])
{
    wide pivot[FC_PROLATE_TERMS], ratio[FC_PROLATE_TERMS], beside = 0, eigenvalue = 0;
    for (int i = 0; i < size; i++) {
        const wide n = 2 * i;
        pivot[i] = n * (n + 1) + c * c * (2 * n * (n + 1) - 1) / ((2 * n - 1) * (2 * n + 3)) -
                   (i > 0 ? ratio[i - 1] * beside : 0);
        beside = c * c * (n + 1) * (n + 2) / ((2 * n + 3) * sqrtl((2 * n + 1) * (2 * n + 5)));
        ratio[i] = beside / pivot[i];
        vector[i] = i == 0;
    }
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 1; i < size; i++)
            vector[i] -= ratio[i - 1] * vector[i - 1];
        for (int i = size; i-- > 0;)
            vector[i] = vector[i] / pivot[i] - (i + 1 < size ? ratio[i] * vector[i + 1] : 0);
        eigenvalue = 1 / vector[0];
        for (int i = 0; i < size; i++)
            vector[i] *= eigenvalue;
    }
    return eigenvalue;
}

/* Turns the eigenvector into the coefficients of P_2i with psi(0) = 1. Returns how many count. */
static int normalise(int size, wide series[FC_PROLATE_TERMS])
{
    wide at_zero = 0, legendre_at_zero = 1;
    for (int i = 0; i < size; i++) {
        series[i] *= sqrtl(2 * i + 0.5L);
        at_zero += series[i] * legendre_at_zero;
        legendre_at_zero *= -(wide)(2 * i + 1) / (2 * i + 2);
    }
    int terms = 1;
    for (int i = 0; i < size; i++) {
        series[i] /= at_zero;
        terms = fabsl(series[i]) > NEGLIGIBLE ? i + 1 : terms;
    }
    return terms;
}

/* P_n and P_(n+1) / x are polynomials in y for an even n. They follow from Bonnet's recurrence with
 * x^2 = (1 + y) / 2, and the integral of P_n from 0 is (P_(n+1) - P_(n-1)) / (2 n + 1). */
static void expand(int terms, const wide series[FC_PROLATE_TERMS], fc_prolate *out)
{
    wide even[FC_PROLATE_TERMS + 1] = {1}, odd[FC_PROLATE_TERMS + 1] = {0};
    wide psi[FC_PROLATE_TERMS] = {0}, mean[FC_PROLATE_TERMS] = {0};
    for (int i = 0; i < terms; i++) {
        const wide n = 2 * i;
        for (int power = 0; power <= i; power++) {
            const wide next = ((2 * n + 1) * even[power] - n * odd[power]) / (n + 1);
            psi[power] += series[i] * even[power];
            mean[power] += series[i] * (next - odd[power]) / (2 * n + 1);
            odd[power] = next;
        }
        for (int power = 0; power <= i + 1; power++) {
            const wide times_x2 = (odd[power] + (power > 0 ? odd[power - 1] : 0)) / 2;
            even[power] = ((2 * n + 3) * times_x2 - (n + 1) * even[power]) / (n + 2);
        }
    }
    out->psi.terms = out->mean.terms = terms;
    for (int power = 0; power < terms; power++) {
        out->psi.coefficient[power] = (double)psi[power];
        out->mean.coefficient[power] = (double)mean[power];
    }
}

fc_prolate fc_prolate_of(double bandwidth)
{
    const int size = (int)fmin(bandwidth / 2 + 17, FC_PROLATE_TERMS);
    wide series[FC_PROLATE_TERMS] = {0};
    fc_prolate prolate = {.chi = (double)least_eigenvalue(bandwidth, size, series)};
    expand(normalise(size, series), series, &prolate);
    prolate.lambda = (double)(2 * series[0]);
    return prolate;
}
