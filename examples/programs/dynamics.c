/* Molecular dynamics on P3M: like charges in a neutralising background, at constant energy.
 *
 *     cc -O2 dynamics.c $(pkg-config --cflags --libs fieldcheck) -lm -o dynamics
 */
#include <math.h>
#include <stdlib.h>

#include <fieldcheck.h>

enum { SIDE = 6, COUNT = SIDE * SIDE * SIDE, STEPS = 400, REPORT_EVERY = 50 };

/* Verlet's energy wobbles by about (omega dt)^2 / 4 of what the motion exchanges, and the plasma
 * frequency omega is sqrt(4 pi). That makes 3e-4, and the limit allows three times as much. */
static const double TIME_STEP = 0.01, LIMIT = 1e-3;

static double positions[COUNT][3], velocities[COUNT][3], forces[COUNT][3], charges[COUNT];

/* A shaken cubic lattice at density 1, at rest. */
static void place_charges(void)
{
    for (int i = 0; i < COUNT; i++) {
        const int node[3] = {i / (SIDE * SIDE), i / SIDE % SIDE, i % SIDE};
        for (int a = 0; a < 3; a++)
            positions[i][a] = node[a] + 0.4 * (drand48() - 0.5);
        charges[i] = 1;
    }
}

/* values += time * rates. Masses are 1, and positions may leave the box. */
static void advance(double values[COUNT][3], double time, double rates[COUNT][3])
{
    for (int i = 0; i < COUNT; i++)
        for (int a = 0; a < 3; a++)
            values[i][a] += time * rates[i][a];
}

static double kinetic_energy(void)
{
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        for (int a = 0; a < 3; a++)
            sum += velocities[i][a] * velocities[i][a] / 2;
    return sum;
}

static void require(fc_status status, const fc_error *err)
{
    if (status) {
        fprintf(stderr, "dynamics: %s\n", err->message);
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    place_charges();
    double potential = 0;
    const fc_input in = {sizeof in, .count = COUNT, .positions = positions, .charges = charges};
    const fc_output out = {sizeof out, .forces = forces, .energy = &potential};
    fc_params params = {0};
    fc_params_set(&params, "accuracy", 1e-5);
    const fc_setup setup = {
        sizeof setup, .params = &params, .capacity = COUNT,
        .box = {.cell = {{SIDE, 0, 0}, {0, SIDE, 0}, {0, 0, SIDE}}, .periodic = {1, 1, 1}}};
    fc_error err;
    fc_solver *solver = NULL;
    require(fc_method_choose(fc_p3m_cpu(), &setup, &in, &params, &err), &err);
    require(fc_solver_create(fc_p3m_cpu(), &setup, &solver, &err), &err);
    require(fc_solver_compute(solver, &in, &out, &err), &err);

    const double start = potential;
    double most_kinetic = 0, most_change = 0;
    puts("step  kinetic  potential  change of the total");
    for (int step = 1; step <= STEPS; step++) {
        advance(velocities, TIME_STEP / 2, forces);
        advance(positions, TIME_STEP, velocities);
        require(fc_solver_compute(solver, &in, &out, &err), &err);
        advance(velocities, TIME_STEP / 2, forces);
        const double kinetic = kinetic_energy(), change = kinetic + potential - start;
        most_kinetic = fmax(most_kinetic, kinetic);
        most_change = fmax(most_change, fabs(change));
        if (step % REPORT_EVERY == 0)
            printf("%4d %8.3f %10.3f %10.1e\n", step, kinetic, potential, change);
    }
    fc_solver_destroy(solver);
    printf("The energy changed by %.1e of the kinetic energy; the limit is %.0e.\n",
           most_change / most_kinetic, LIMIT);
    return most_change < LIMIT * most_kinetic ? EXIT_SUCCESS : EXIT_FAILURE;
}
