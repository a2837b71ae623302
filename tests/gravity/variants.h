/* The tests in this folder hold the gravity methods to one standard on every back end. */
#pragma once

#include "core/params.h"
#include "core/vec3.h"
#include "reference/gravity/models.h"
#include "tests/support/compare.h"
#include "tests/support/expect.h"
#include "tests/support/memory.h"
#include "tests/support/params.h"
#include "tests/support/systems.h"

/* One way of computing: a method, a basis, a precision and a kernel. */
typedef struct gravity_variant {
    const char *name;
    const fc_method *method, *twin;
    fc_precision precision;
    bool is_scf;
    const char *tuning; /* parameters that the twin does not have */
    const char *basis;  /* NULL for the default */
    double rounding;    /* the relative limit of implementation error, up to (20, 12) */
} gravity_variant;

enum { SCF = 1, NBODY = 2, OTHER_BASES = 4, EVERY_BASIS = SCF | OTHER_BASES };

/* Calls `body` with each variant of those methods; skips if they need a GPU and there is none. */
void gravity_for_each(void (*body)(const gravity_variant *), unsigned methods, fc_memory memory,
                      fc_precision precision);

#define GRAVITY_TEST_ON(suite, name, backend, methods, memory, precision)                          \
    Test(suite, name##_on_##backend)                                                               \
    {                                                                                              \
        gravity_for_each(name, methods, memory, precision);                                        \
    }

/* Each of these starts a function of `const gravity_variant *v`, and makes a test of it for each
 * back end. */
#define GPU_GRAVITY_TEST(methods, suite, name)                                                     \
    static void name(const gravity_variant *v);                                                    \
    GRAVITY_TEST_ON(suite, name, gpu_double, methods, FC_DEVICE, FC_DOUBLE)                        \
    GRAVITY_TEST_ON(suite, name, gpu_single, methods, FC_DEVICE, FC_SINGLE)                        \
    static void name(const gravity_variant *v)

#define GRAVITY_TEST(methods, suite, name)                                                         \
    static void name(const gravity_variant *v);                                                    \
    GRAVITY_TEST_ON(suite, name, cpu, methods, FC_HOST, FC_DOUBLE)                                 \
    GPU_GRAVITY_TEST(methods, suite, name)

/* Equal masses drawn from the model. Every number is a float, so that both precisions see the same
 * input, unless the model's mass is too large for one. */
fc_system *gravity_sample(fc_model model, size_t count, uint64_t seed);

/* The triaxial model, with masses that differ threefold. */
fc_system *gravity_halo(size_t count, uint64_t seed);

/* Unit masses in random directions, at radii that rise geometrically. Floats. */
fc_system *gravity_ladder(double innermost, double outermost, size_t count);

/* `count` rows of x, y, z and mass. */
fc_system *gravity_bodies(size_t count, const double rows[][4]);

/* (6, 5) for scf and nothing for nbody, changed by `text`. */
fc_params *gravity_params(const gravity_variant *v, const char *text);

/* The same, with the variant's tuning. */
fc_setup gravity_setup(const gravity_variant *v, size_t capacity, const char *text);
test_solver gravity_solver(const gravity_variant *v, size_t capacity, const char *text);

/* One call of a fresh solver, or of a fresh twin. `call` may be NULL. */
test_result gravity_compute(const gravity_variant *v, const fc_system *system, const char *text,
                            const test_call *call);
test_result gravity_twin(const gravity_variant *v, const fc_system *system, const char *text,
                         const test_call *call);

/* The twin of `v`, as a variant. */
gravity_variant gravity_twin_of(const gravity_variant *v);

/* A call for the field at the positions of `points`. */
test_call gravity_at(const fc_system *points, test_half half);

/* The relative limit of implementation error at these orders. */
double gravity_limit(const gravity_variant *v, const char *text);

/* Every output within `limit` in rms, and no force off by more than ten times that. */
void gravity_expect_same(const gravity_variant *v, const test_result *actual,
                         const test_result *expected, double limit, const char *what);

/* Each row's force and potential within `limit` of that row's own size. */
void gravity_expect_rows(const gravity_variant *v, const test_result *actual,
                         const test_result *expected, double limit, const char *what);

/* Computes, and compares with the twin. */
test_result gravity_beside_twin(const gravity_variant *v, const fc_system *system,
                                const char *text);

double *gravity_coefficients(test_solver solver);

/* Each within `limit` of the largest with the same l, and exactly zero for m > l and T_nl0. */
void gravity_expect_coefficients(const double *actual, const double *expected, int nmax, int lmax,
                                 double limit, const char *what);

/* |a - b| */
double gravity_distance(const double a[3], const double b[3]);
