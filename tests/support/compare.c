#include "tests/support/compare.h"

#include "tests/support/expect.h"
#include "tests/support/memory.h"

/* sqrt(sum (a - b)^2 / rows), where `b` NULL stands for zeros. */
static double distance(const double *a, const double *b, size_t rows, size_t width)
{
    double sum = 0;
    for (size_t i = 0; a && i < rows * width; i++)
        sum += pow(a[i] - (b ? b[i] : 0), 2);
    return rows ? sqrt(sum / (double)rows) : 0;
}

double test_rms_force(const test_result *result)
{
    return distance((const double *)result->forces, NULL, result->rows, 3);
}

double test_force_distance(const test_result *a, const test_result *b)
{
    return distance((const double *)a->forces, (const double *)b->forces, a->rows, 3);
}

test_limits test_relative_limits(const test_result *expected, double tolerance)
{
    double terms = 0;
    for (int t = 0; expected->terms && t < expected->term_count; t++)
        terms += fabs(expected->terms[t]);
    double shares = 0;
    for (size_t i = 0; expected->energies && i < expected->rows; i++)
        shares += fabs(expected->energies[i]);
    terms = fmax(terms, shares);
    const double share = expected->rows ? terms / (double)expected->rows : 0;
    return (test_limits){
        .force = tolerance * test_rms_force(expected),
        .energies = tolerance * fmax(share, distance(expected->energies, NULL, expected->rows, 1)),
        .torque = tolerance * distance((const double *)expected->torques, NULL, expected->rows, 3),
        .potential = tolerance * distance(expected->potential, NULL, expected->rows, 1),
        .virials = tolerance * distance(expected->virials, NULL, expected->rows, 6),
        .energy = tolerance * fmax(terms, distance(expected->energy, NULL, 1, 1)),
        .virial = tolerance * fmax(terms, distance(expected->virial, NULL, 1, 9)),
    };
}

void test_expect_within(const test_result *actual, const test_result *expected, test_limits limits,
                        const char *what)
{
    cr_assert(actual->rows == expected->rows, "%s: %zu rows, expected %zu", what, actual->rows,
              expected->rows);
    const size_t pairs = (size_t)actual->type_count * (size_t)actual->type_count;
    const struct {
        const char *name;
        const double *actual, *expected;
        size_t rows, width;
        double limit;
    } outputs[] = {
        {"forces", (const double *)actual->forces, (const double *)expected->forces, actual->rows,
         3, limits.force},
        {"energies", actual->energies, expected->energies, actual->rows, 1, limits.energies},
        {"torques", (const double *)actual->torques, (const double *)expected->torques,
         actual->rows, 3, limits.torque},
        {"potential", actual->potential, expected->potential, actual->rows, 1, limits.potential},
        {"virials", actual->virials, expected->virials, actual->rows, 6, limits.virials},
        {"pair energies", actual->pair_energies, expected->pair_energies, 1, pairs, limits.energy},
        {"pair virials", actual->pair_virials, expected->pair_virials, 1, 9 * pairs, limits.virial},
        {"energy", actual->energy, expected->energy, 1, 1, limits.energy},
        {"virial", actual->virial, expected->virial, 1, 9, limits.virial},
        {"terms", actual->terms, expected->terms, 1, (size_t)actual->term_count, limits.energy},
    };
    int compared = 0;
    for (size_t i = 0; i < sizeof outputs / sizeof *outputs; i++) {
        if (!outputs[i].actual || !outputs[i].expected)
            continue;
        const size_t rows = outputs[i].rows, width = outputs[i].width;
        const double error = distance(outputs[i].actual, outputs[i].expected, rows, width);
        cr_expect(error <= outputs[i].limit, "%s: %s of size %.3e off by %.3e, limit %.3e", what,
                  outputs[i].name, distance(outputs[i].expected, NULL, rows, width), error,
                  outputs[i].limit);
        compared++;
    }
    cr_expect(compared > 0, "%s: the results have no output in common", what);
}

void test_expect_same(const test_result *actual, const test_result *expected, double tolerance,
                      const char *what)
{
    test_expect_within(actual, expected, test_relative_limits(expected, tolerance), what);
}

static double *add_scaled(const double *a, double factor, const double *b, size_t count)
{
    if (!a || !b)
        return NULL;
    double *sum = test_alloc(count, sizeof *sum);
    for (size_t i = 0; i < count; i++)
        sum[i] = a[i] + factor * b[i];
    return sum;
}

test_result test_add_scaled(const test_result *a, double factor, const test_result *b)
{
    return (test_result){
        .rows = a->rows,
        .forces = (double (*)[3])add_scaled((const double *)a->forces, factor,
                                            (const double *)b->forces, 3 * a->rows),
        .energies = add_scaled(a->energies, factor, b->energies, a->rows),
        .potential = add_scaled(a->potential, factor, b->potential, a->rows),
        .energy = add_scaled(a->energy, factor, b->energy, 1),
        .virial = add_scaled(a->virial, factor, b->virial, 9),
        .terms = add_scaled(a->terms, factor, b->terms, (size_t)a->term_count),
        .term_count = a->term_count,
    };
}
