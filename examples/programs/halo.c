/* A Hernquist sphere under its own SCF gravity, which must stay as it is.
 *
 *     cc -O2 halo.c $(pkg-config --cflags --libs fieldcheck) -lm -o halo
 */
#include <fieldcheck.h>

#include "hernquist.h"

enum { COUNT = 10000, STEPS = 400, REPORT_EVERY = 80, SHELLS = 3 };

/* Several crossing times at the scale radius. */
static const double TIME_STEP = 0.05;

static const double SHARES[SHELLS] = {0.1, 0.5, 0.9};

static double positions[COUNT][3], velocities[COUNT][3], forces[COUNT][3], masses[COUNT];

static void draw_stars(void)
{
    for (int i = 0; i < COUNT; i++) {
        const double radius = radius_holding((i + 0.5) / COUNT);
        draw_vector(radius, positions[i]);
        draw_vector(draw_speed(radius), velocities[i]);
        masses[i] = 1.0 / COUNT;
    }
}

static void kick_and_drift(double kick, double drift)
{
    for (int i = 0; i < COUNT; i++)
        for (int a = 0; a < 3; a++) {
            velocities[i][a] += kick * forces[i][a] / masses[i];
            positions[i][a] += drift * velocities[i][a];
        }
}

static double mass_within(double radius)
{
    double mass = 0;
    for (int i = 0; i < COUNT; i++)
        if (hypot(hypot(positions[i][0], positions[i][1]), positions[i][2]) < radius)
            mass += masses[i];
    return mass;
}

/* The mass in each shell must stay within five standard deviations of a count's noise. */
static int is_in_equilibrium(double time)
{
    int holds = 1;
    printf("%4.0f", time);
    for (int s = 0; s < SHELLS; s++) {
        const double share = SHARES[s], mass = mass_within(radius_holding(share));
        holds &= fabs(mass - share) < 5 * sqrt(share * (1 - share) / COUNT);
        printf(" %7.3f", mass);
    }
    puts(holds ? "" : "  out of equilibrium");
    return holds;
}

int main(void)
{
    draw_stars();
    fc_params params = {0};
    fc_params_set(&params, "nmax", 6);
    fc_params_set(&params, "lmax", 2);
    const fc_setup setup = {sizeof setup, .params = &params, .capacity = COUNT};
    const fc_input in = {sizeof in, .count = COUNT, .positions = positions, .masses = masses};
    const fc_output out = {sizeof out, .forces = forces};
    fc_error err;
    fc_solver *solver = NULL;
    fc_status status = fc_solver_create(fc_scf_cpu(), &setup, &solver, &err);

    int holds = 1;
    puts("time  mass within the radii of 10%, 50% and 90%");
    for (int step = 0; step <= STEPS && !status; step++) {
        if (step % REPORT_EVERY == 0)
            holds &= is_in_equilibrium(step * TIME_STEP);
        status = fc_solver_compute(solver, &in, &out, &err);
        kick_and_drift(step ? TIME_STEP : TIME_STEP / 2, TIME_STEP); /* leapfrog */
    }
    fc_solver_destroy(solver);
    if (status)
        fprintf(stderr, "halo: %s\n", err.message);
    return holds && !status ? EXIT_SUCCESS : EXIT_FAILURE;
}
