/* Fits the force law on the host. P / Q = g is linear as P - g Q = 0, which least squares solves;
 * dividing each equation by the last round's Q then undoes the weight that this gave it
 * (Sanathanan and Koerner's iteration). */
#include "gpu/coulomb/splitting.cuh"

namespace FC_PRECISION
{

constexpr int P_TERMS = FittedLaw::P_TERMS, Q_TERMS = FittedLaw::Q_TERMS,
              E_TERMS = FittedLaw::E_TERMS;
constexpr int UNKNOWNS = P_TERMS + Q_TERMS - 1, POINTS = 32, ROWS = POINTS + UNKNOWNS, ROUNDS = 4;
static_assert(P_TERMS <= Q_TERMS && E_TERMS <= UNKNOWNS);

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

/* What the reciprocal part gives a pair. Its push is g. */
static Pair<double> smooth_pair(const Splitting &splitting, double r2)
{
    return with_form(splitting, [&](const auto &form) {
        return plus_scaled({}, -1.0, excluded_pair(form, r2));
    });
}

static double column_dot(const double a[ROWS], const double b[ROWS])
{
    double sum = 0;
    for (int row = 0; row < ROWS; row++)
        sum += a[row] * b[row];
    return sum;
}

/* By modified Gram-Schmidt. The last column is the right-hand side. */
template <int COUNT>
static void least_squares(double column[COUNT + 1][ROWS], double x[COUNT])
{
    double share[COUNT][COUNT + 1];
    for (int i = 0; i < COUNT; i++)
        column[i][POINTS + i] = RIDGE * sqrt(column_dot(column[i], column[i]));
    for (int i = 0; i < COUNT; i++) {
        const double square = column_dot(column[i], column[i]);
        for (int j = i + 1; j <= COUNT; j++) {
            share[i][j] = column_dot(column[i], column[j]) / square;
            for (int row = 0; row < ROWS; row++)
                column[j][row] -= share[i][j] * column[i][row];
        }
    }
    for (int i = COUNT - 1; i >= 0; i--) {
        x[i] = share[i][COUNT];
        for (int j = i + 1; j < COUNT; j++)
            x[i] -= share[i][j] * x[j];
    }
}

static void improve(const double r2[POINTS], const Pair<double> smooth[POINTS], FittedLaw *law)
{
    double column[UNKNOWNS + 1][ROWS] = {}, x[UNKNOWNS];
    for (int row = 0; row < POINTS; row++) {
        double power = weight(r2[row]) / polynomial(law->q, Q_TERMS, r2[row]);
        column[UNKNOWNS][row] = power * smooth[row].push;
        for (int n = 0; n < Q_TERMS; n++, power *= r2[row]) {
            if (n < P_TERMS)
                column[n][row] = power;
            if (n > 0)
                column[P_TERMS + n - 1][row] = -power * smooth[row].push;
        }
    }
    least_squares<UNKNOWNS>(column, x);
    for (int n = 0; n < P_TERMS; n++)
        law->p[n] = (float)x[n];
    for (int n = 1; n < Q_TERMS; n++)
        law->q[n] = (float)x[P_TERMS + n - 1];
}

/* With Q as it stands, which leaves a linear problem. */
static void fit_energy(const double r2[POINTS], const Pair<double> smooth[POINTS], FittedLaw *law)
{
    double column[E_TERMS + 1][ROWS] = {}, x[E_TERMS];
    for (int row = 0; row < POINTS; row++) {
        const double its_weight = sqrt(weight(r2[row]));
        double power = its_weight / polynomial(law->q, Q_TERMS, r2[row]);
        column[E_TERMS][row] = its_weight * smooth[row].energy;
        for (int n = 0; n < E_TERMS; n++, power *= r2[row])
            column[n][row] = power;
    }
    least_squares<E_TERMS>(column, x);
    for (int n = 0; n < E_TERMS; n++)
        law->e[n] = (float)x[n];
}

static bool holds(const Splitting &splitting, const FittedLaw &law, bool with_energy)
{
    double least_q = 1; /* no pole may hide between the points */
    for (const double coefficient : law.q)
        least_q += fmin(coefficient, 0);
    bool good = least_q > 0.5;
    for (int n = 0; n < 2 * POINTS && good; n++) {
        const double r2 = point(n, 2 * POINTS);
        const double q = polynomial(law.q, Q_TERMS, r2);
        const auto [energy, push] = smooth_pair(splitting, r2);
        const double push_error = fabs(polynomial(law.p, P_TERMS, r2) / q - push);
        const double energy_error = fabs(polynomial(law.e, E_TERMS, r2) / q - energy);
        good = push_error * weight(r2) <= FIT_LIMIT &&
               (!with_energy || energy_error * sqrt(weight(r2)) <= FIT_LIMIT);
    }
    return good;
}

bool fit_law(const Splitting &splitting, FittedLaw *law)
{
    double r2[POINTS];
    Pair<double> smooth[POINTS];
    for (int n = 0; n < POINTS; n++) {
        r2[n] = point(n, POINTS);
        smooth[n] = smooth_pair(splitting, r2[n]);
    }
    *law = {{}, {1}, {}};
    for (int round = 0; round < ROUNDS; round++)
        improve(r2, smooth, law);
    const bool with_energy = fits_energy(splitting);
    if (with_energy)
        fit_energy(r2, smooth, law);
    return holds(splitting, *law, with_energy);
}

} // namespace FC_PRECISION
