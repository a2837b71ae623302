/* Fits the force law on the host. P / Q = g is linear as P - g Q = 0, which least squares solves;
 * dividing each equation by the last round's Q then undoes the weight that this gave it
 * (Sanathanan and Koerner's iteration). */
#include "gpu/coulomb/splitting.cuh"

namespace FC_PRECISION
{

constexpr int P_TERMS = FittedLaw::P_TERMS, Q_TERMS = FittedLaw::Q_TERMS;
constexpr int UNKNOWNS = P_TERMS + Q_TERMS - 1, POINTS = 32, ROWS = POINTS + UNKNOWNS, ROUNDS = 4;
static_assert(P_TERMS <= Q_TERMS);

/* Weak screening needs fewer terms than there are. This keeps the spare ones small. */
constexpr double RIDGE = 1e-10;

/* Chebyshev's points between 0 and 1. */
static double point(int n, int count)
{
    return (1 - cos(M_PI * (n + 0.5) / count)) / 2;
}

/* The force's error times r^2 is r^3 times that of g. The fit asks for more at short distances,
 * since there errors do not cancel between many neighbours. */
static double weight(double r2)
{
    return hypot(r2, 0.02);
}

/* g, the push that the reciprocal part gives a pair. */
static double smooth_push(const Splitting &splitting, double r2)
{
    return with_form(splitting, [&](const auto &form) { return -excluded_pair(form, r2).push; });
}

static double column_dot(const double a[ROWS], const double b[ROWS])
{
    double sum = 0;
    for (int row = 0; row < ROWS; row++)
        sum += a[row] * b[row];
    return sum;
}

/* By modified Gram-Schmidt. The last column is the right-hand side. */
static void least_squares(double column[UNKNOWNS + 1][ROWS], double x[UNKNOWNS])
{
    double share[UNKNOWNS][UNKNOWNS + 1];
    for (int i = 0; i < UNKNOWNS; i++)
        column[i][POINTS + i] = RIDGE * sqrt(column_dot(column[i], column[i]));
    for (int i = 0; i < UNKNOWNS; i++) {
        const double square = column_dot(column[i], column[i]);
        for (int j = i + 1; j <= UNKNOWNS; j++) {
            share[i][j] = column_dot(column[i], column[j]) / square;
            for (int row = 0; row < ROWS; row++)
                column[j][row] -= share[i][j] * column[i][row];
        }
    }
    for (int i = UNKNOWNS - 1; i >= 0; i--) {
        x[i] = share[i][UNKNOWNS];
        for (int j = i + 1; j < UNKNOWNS; j++)
            x[i] -= share[i][j] * x[j];
    }
}

static void improve(const double r2[POINTS], const double g[POINTS], FittedLaw *law)
{
    double column[UNKNOWNS + 1][ROWS] = {}, x[UNKNOWNS];
    for (int row = 0; row < POINTS; row++) {
        double power = weight(r2[row]) / polynomial(law->q, Q_TERMS, r2[row]);
        column[UNKNOWNS][row] = power * g[row];
        for (int n = 0; n < Q_TERMS; n++, power *= r2[row]) {
            if (n < P_TERMS)
                column[n][row] = power;
            if (n > 0)
                column[P_TERMS + n - 1][row] = -power * g[row];
        }
    }
    least_squares(column, x);
    for (int n = 0; n < P_TERMS; n++)
        law->p[n] = (float)x[n];
    for (int n = 1; n < Q_TERMS; n++)
        law->q[n] = (float)x[P_TERMS + n - 1];
}

static bool holds(const Splitting &splitting, const FittedLaw &law)
{
    double least_q = 1; /* no pole may hide between the points */
    for (const double coefficient : law.q)
        least_q += fmin(coefficient, 0);
    bool good = least_q > 0.5;
    for (int n = 0; n < 2 * POINTS && good; n++) {
        const double r2 = point(n, 2 * POINTS);
        const double fitted = polynomial(law.p, P_TERMS, r2) / polynomial(law.q, Q_TERMS, r2);
        good = fabs(fitted - smooth_push(splitting, r2)) * weight(r2) <= FIT_LIMIT;
    }
    return good;
}

bool fit_law(const Splitting &splitting, FittedLaw *law)
{
    double r2[POINTS], g[POINTS];
    for (int n = 0; n < POINTS; n++) {
        r2[n] = point(n, POINTS);
        g[n] = smooth_push(splitting, r2[n]);
    }
    *law = {{}, {1}};
    for (int round = 0; round < ROUNDS; round++)
        improve(r2, g, law);
    return holds(splitting, *law);
}

} // namespace FC_PRECISION
