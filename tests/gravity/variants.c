#include "tests/gravity/variants.h"

#include <float.h>

#include "tests/support/gpu.h"

void gravity_for_each(void (*body)(const gravity_variant *), unsigned methods, fc_memory memory,
                      fc_precision precision)
{
    static const gravity_variant kinds[] = {
        {.name = "scf", .is_scf = true, .tuning = ""},
        {.name = "scf simple", .is_scf = true, .tuning = "kernel=simple"},
        {.name = "clutton-brock", .is_scf = true, .tuning = "", .basis = "basis=clutton-brock"},
        {.name = "clutton-brock simple",
         .is_scf = true,
         .tuning = "kernel=simple",
         .basis = "basis=clutton-brock"},
        {.name = "nbody", .tuning = ""},
    };
    if (memory == FC_DEVICE)
        test_need_gpu();
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        gravity_variant v = kinds[i];
        const fc_method *gpu = v.is_scf ? fc_scf_gpu() : fc_nbody_gpu();
        v.twin = v.is_scf ? fc_scf_cpu() : fc_nbody_cpu();
        v.method = memory == FC_DEVICE ? gpu : v.twin;
        v.precision = precision;
        v.rounding = precision == FC_SINGLE ? 1e-5 : 1e-11; /* as in docs/verdicts.md */
        const unsigned scf = v.basis ? OTHER_BASES : SCF, kind = v.is_scf ? scf : NBODY;
        if ((memory == FC_DEVICE || !*v.tuning) && (methods & kind))
            body(&v);
    }
}

static fc_system *blank_system(size_t count)
{
    fc_system *system = test_alloc(1, sizeof *system);
    assert_ok(fc_system_alloc(system, count, FC_IN_MASSES, &err));
    return system;
}

static double next_uniform(void *state)
{
    return test_random(state);
}

fc_system *gravity_sample(fc_model model, size_t count, uint64_t seed)
{
    fc_system *system = blank_system(count);
    for (size_t i = 0; i < count; i++) {
        fc_model_sample(&model, next_uniform, &seed, system->positions[i]);
        system->masses[i] = model.mass / (double)count;
    }
    if (model.mass < FLT_MAX)
        fc_system_round_to_float(system);
    return system;
}

fc_system *gravity_halo(size_t count, uint64_t seed)
{
    fc_system *system = gravity_sample(fc_model_triaxial(), count, seed);
    seed = ~seed;
    for (size_t i = 0; i < count; i++)
        system->masses[i] *= 0.5 + test_random(&seed);
    fc_system_round_to_float(system);
    return system;
}

fc_system *gravity_ladder(double innermost, double outermost, size_t count)
{
    fc_system *system = gravity_sample(fc_model_sphere(FC_PLUMMER), count, 99);
    for (size_t i = 0; i < count; i++) {
        const double radius =
            innermost * pow(outermost / innermost, (double)i / (double)(count - 1));
        const double stretch = radius / fc_norm(system->positions[i]);
        for (int a = 0; a < 3; a++)
            system->positions[i][a] *= stretch;
        system->masses[i] = 1;
    }
    fc_system_round_to_float(system);
    return system;
}

fc_system *gravity_bodies(size_t count, const double rows[][4])
{
    fc_system *system = blank_system(count);
    for (size_t i = 0; i < count; i++) {
        system->masses[i] = rows[i][3];
        memcpy(system->positions[i], rows[i], sizeof(double[3]));
    }
    return system;
}

fc_params *gravity_params(const gravity_variant *v, const char *text)
{
    fc_params *orders = test_params(NULL, v->is_scf ? "nmax=6 lmax=5" : "");
    return test_params(test_params(orders, v->basis ? v->basis : ""), text);
}

fc_setup gravity_setup(const gravity_variant *v, size_t capacity, const char *text)
{
    return (fc_setup){.size = sizeof(fc_setup),
                      .params = test_params(gravity_params(v, text), v->tuning),
                      .capacity = capacity,
                      .precision = v->precision};
}

test_solver gravity_solver(const gravity_variant *v, size_t capacity, const char *text)
{
    const fc_setup setup = gravity_setup(v, capacity, text);
    return test_solver_create(v->method, &setup);
}

test_result gravity_compute(const gravity_variant *v, const fc_system *system, const char *text,
                            const test_call *call)
{
    const size_t targets = call ? call->target_count : 0;
    const test_solver solver =
        gravity_solver(v, system->count > targets ? system->count : targets, text);
    const test_result result = test_compute(solver, system, call);
    fc_solver_destroy(solver.handle);
    return result;
}

gravity_variant gravity_twin_of(const gravity_variant *v)
{
    gravity_variant twin = *v;
    twin.method = v->twin;
    twin.precision = FC_DOUBLE;
    twin.tuning = "";
    return twin;
}

test_result gravity_twin(const gravity_variant *v, const fc_system *system, const char *text,
                         const test_call *call)
{
    const gravity_variant twin = gravity_twin_of(v);
    return gravity_compute(&twin, test_rounded(system, v->precision), text, call);
}

test_call gravity_at(const fc_system *points, test_half half)
{
    return (test_call){.target_count = points->count,
                       .target_positions = (const double (*)[3])points->positions,
                       .half = half};
}

double gravity_limit(const gravity_variant *v, const char *text)
{
    const fc_params *params = gravity_params(v, text);
    const double growth = fc_scf_rounding_growth((int)fc_params_number(params, "nmax", 0),
                                                 (int)fc_params_number(params, "lmax", 0));
    return v->rounding * (v->precision == FC_SINGLE ? growth : 1);
}

double gravity_distance(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

/* Reports the first row that is off, and how many are. A force counts as at least `floor`. */
static void expect_forces(const test_result *actual, const test_result *expected, double limit,
                          double floor, const char *what)
{
    size_t wrong = 0, first = 0;
    double error = 0, size = 0;
    for (size_t i = 0; actual->forces && expected->forces && i < actual->rows; i++) {
        const double off = gravity_distance(actual->forces[i], expected->forces[i]);
        const double scale = fmax(floor, fc_norm(expected->forces[i]));
        if (!(off <= limit * scale) && wrong++ == 0) {
            first = i;
            error = off;
            size = scale;
        }
    }
    cr_expect(wrong == 0, "%s: %zu forces are off, first row %zu by %.3e of %.3e, limit %.1e", what,
              wrong, first, error, size, limit);
}

void gravity_expect_same(const gravity_variant *v, const test_result *actual,
                         const test_result *expected, double limit, const char *what)
{
    const char *label = test_text("%s, %s", v->name, what);
    test_expect_same(actual, expected, limit, label);
    expect_forces(actual, expected, 10 * limit, test_rms_force(expected), label);
}

void gravity_expect_rows(const gravity_variant *v, const test_result *actual,
                         const test_result *expected, double limit, const char *what)
{
    cr_assert(actual->rows == expected->rows && actual->forces && expected->forces);
    expect_forces(actual, expected, limit, 0, test_text("%s, %s", v->name, what));
    size_t i = 0;
    while (i < actual->rows && fabs(actual->potential[i] - expected->potential[i]) <=
                                   limit * fabs(expected->potential[i]))
        i++;
    if (i < actual->rows)
        cr_expect_fail("%s, %s: row %zu has potential %.17g, expected %.17g, limit %.1e", v->name,
                       what, i, actual->potential[i], expected->potential[i], limit);
}

test_result gravity_beside_twin(const gravity_variant *v, const fc_system *system, const char *text)
{
    const test_result result = gravity_compute(v, system, text, NULL);
    const test_result twin = gravity_twin(v, system, text, NULL);
    gravity_expect_same(v, &result, &twin, gravity_limit(v, text),
                        test_text("%zu particles, %s", system->count, text));
    return result;
}

double *gravity_coefficients(test_solver solver)
{
    const size_t count = fc_solver_coefficient_count(solver.handle);
    double *values = memset(test_alloc(count, sizeof *values), 0xff, count * sizeof *values);
    assert_ok(fc_solver_get_coefficients(solver.handle, values, count, &err));
    return values;
}

void gravity_expect_coefficients(const double *actual, const double *expected, int nmax, int lmax,
                                 double limit, const char *what)
{
    const size_t count = fc_scf_coefficient_count(nmax, lmax), degrees = (size_t)lmax + 1;
    double *largest = test_alloc(degrees, sizeof *largest);
    for (size_t i = 0; i < count; i++) {
        const size_t l = i / 2 / degrees % degrees;
        largest[l] = fmax(largest[l], fabs(expected[i]));
    }
    for (size_t i = 0; i < count; i++) {
        const size_t m = i / 2 % degrees, l = i / 2 / degrees % degrees;
        const double allowed = m > l || (m == 0 && i % 2) ? 0 : limit * largest[l];
        if (!(fabs(actual[i] - expected[i]) <= allowed)) {
            cr_expect_fail("%s: %c at n l m = %zu %zu %zu is %.17g, expected %.17g within %.2e",
                           what, "ST"[i % 2], i / 2 / degrees / degrees, l, m, actual[i],
                           expected[i], allowed);
            return;
        }
    }
}
