/* Faults of SCF, pair styles and external fields. */
#include "core/params.h"
#include "core/vec3.h"
#include "tests/faults/fault.h"

/* The azimuthal force is a derivative over sin(theta). */
static void divide_by_sine(victim *v)
{
    for (size_t i = 0; i < v->system.count; i++) {
        const double across = hypot(v->system.positions[i][0], v->system.positions[i][1]);
        v->forces[i][0] = v->forces[i][0] * across / across;
    }
}

/* The relative error of P_ll, from a recurrence that runs upward in m. */
static double upward_error(int l, double z)
{
    double below = 1, at = z, exact = 1; /* P_(n-1) and P_n, up to n = l */
    for (int n = 1; n < l; n++) {
        const double next = ((2 * n + 1) * z * at - n * below) / (n + 1);
        below = at;
        at = next;
    }
    const double sine = sqrt(1 - z * z);
    double lower = at, upper = l * (z * at - below) / sine; /* m = 0 and 1 */
    for (int m = 1; m <= l; m++) {
        exact *= -(2 * m - 1) * sine;
        const double next = -2 * m * z / sine * upper - (l + m) * (l - m + 1) * lower;
        lower = upper;
        upper = next;
    }
    return lower / exact - 1;
}

/* It loses as much as the top harmonic does, times that harmonic's share. */
static void recur_upward(victim *v)
{
    const int lmax = (int)fc_setup_number(&v->setup, "lmax", 0);
    for (size_t i = 0; lmax > 0 && i < v->system.count; i++) {
        const double z = v->system.positions[i][2] / fc_norm(v->system.positions[i]);
        if (fabs(z) < 0.99)
            fc_add_scaled(v->forces[i], upward_error(lmax, z) / (lmax * lmax), v->forces[i],
                          v->forces[i]);
    }
}

/* s^l / (1 + s)^(2l + 1), with each power formed on its own. */
static void form_powers(victim *v)
{
    const double l = fc_setup_number(&v->setup, "lmax", 0);
    for (size_t i = 0; i < v->system.count; i++) {
        const double power = pow(1 + fc_norm(v->system.positions[i]), 2 * l + 1);
        v->potential[i] = v->potential[i] * power / power;
    }
}

static void ramp_backwards(victim *v)
{
    if (fc_setup_number(&v->setup, "step", 0) > 0)
        fc_params_set(&v->params, "step", fmax(4 - fc_setup_number(&v->setup, "step", 0), 0));
}

static void divide_by_dimension(victim *v)
{
    for (int c = 0; c < 9; c++)
        v->virial[c] /= 3;
}

static void round_energies(victim *v)
{
    for (size_t i = 0; i < v->system.count; i++)
        v->energies[i] = (float)v->energies[i];
}

/* For the plane x = 1. */
static void reverse_on_wall(victim *v)
{
    for (size_t i = 0; i < v->system.count; i++)
        v->forces[i][0] *= v->system.positions[i][0] == 1 ? -1 : 1;
}

static void wrap_types(victim *v)
{
    for (size_t i = 0; i < v->system.count; i++)
        v->system.types[i] %= v->setup.type_count;
}

static void ignore_dimensions(victim *v)
{
    v->setup.box.periodic[2] = 1;
}

static void divide_by_height(victim *v)
{
    for (size_t i = 0; i < v->system.count; i++)
        v->forces[i][2] /= v->first.box.periodic[2];
}

const fault other_faults[] = {
    {"axis-nan", "scf", .on_output = divide_by_sine},
    {"upward-legendre", "scf", .on_output = recur_upward},
    {"power-overflow", "scf", .on_output = form_powers},
    {"ramp-backwards", "pair-mesh", .on_setup = ramp_backwards},
    {"pressure-over-3", "pair-mesh", .on_output = divide_by_dimension},
    {"float-function", "external", .on_output = round_energies},
    {"wall-sign", "external", .on_output = reverse_on_wall},
    {"type-unchecked", "external", .on_input = wrap_types},
    {"flat-field", "external", ignore_dimensions, .on_output = divide_by_height},
    {0},
};
