/* Molecular dynamics on P3M: like charges in a neutralising background, at constant energy.
 *
 *     cc -O2 dynamics.c $(pkg-config --cflags --libs fieldcheck) -lm -o dynamics
 *     ./dynamics [SKIN [STEPS [PARAMETER=VALUE]...]]
 *     ./dynamics 0 20000 splitting=prolate window=prolate diff=ad
 *
 * With -DON_GPU and the CUDA runtime it runs on a GPU, where a skin keeps the neighbour list.
 */
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <fieldcheck.h>

#ifdef ON_GPU
#include <cuda_runtime_api.h>
#endif

/* The box is wide enough for a kept list. */
enum { SIDE = 12, COUNT = SIDE * SIDE * SIDE, CUTOFF = 3, USUAL_STEPS = 400, REPORTS = 8 };

/* Verlet's energy wobbles by about (omega dt)^2 / 4 of what the motion exchanges, and the plasma
 * frequency omega is sqrt(4 pi). That makes 3e-4, and the limit allows three times as much. */
static const double TIME_STEP = 0.01, LIMIT = 1e-3;

/* The host and the solver both use these. */
typedef struct State {
    double positions[COUNT][3], velocities[COUNT][3], forces[COUNT][3], charges[COUNT], potential;
} State;

#ifdef ON_GPU
#define METHOD fc_p3m_gpu()
static State *new_state(void)
{
    void *state = NULL;
    return cudaMallocManaged(&state, sizeof(State), cudaMemAttachGlobal) ? NULL : state;
}
#else
#define METHOD fc_p3m_cpu()
static State *new_state(void)
{
    static State state;
    return &state;
}
#endif

/* A shaken cubic lattice at density 1, at rest. */
static void place_charges(State *s)
{
    for (int i = 0; i < COUNT; i++) {
        const int node[3] = {i / (SIDE * SIDE), i / SIDE % SIDE, i % SIDE};
        for (int a = 0; a < 3; a++) {
            s->positions[i][a] = node[a] + 0.4 * (drand48() - 0.5);
            s->velocities[i][a] = 0;
        }
        s->charges[i] = 1;
    }
}

/* values += time * rates. Masses are 1, and positions may leave the box. */
static void advance(double values[COUNT][3], double time, double rates[COUNT][3])
{
    for (int i = 0; i < COUNT; i++)
        for (int a = 0; a < 3; a++)
            values[i][a] += time * rates[i][a];
}

static double kinetic_energy(const State *s)
{
    double sum = 0;
    for (int i = 0; i < COUNT; i++)
        for (int a = 0; a < 3; a++)
            sum += s->velocities[i][a] * s->velocities[i][a] / 2;
    return sum;
}

static void require(fc_status status, const fc_error *err)
{
    if (status) {
        fprintf(stderr, "dynamics: %s\n", err->message);
        exit(EXIT_FAILURE);
    }
}

/* A GPU only enqueues the work, and the check waits for it. */
static void compute(fc_solver *solver, const fc_input *in, const fc_output *out)
{
    fc_error err;
    require(fc_solver_compute(solver, in, out, &err), &err);
    require(fc_solver_check(solver, &err), &err);
}

static double number_or_exit(const char *text, const char *what)
{
    char *rest = NULL;
    const double number = strtod(text, &rest);
    if (rest == text || *rest) {
        fprintf(stderr, "dynamics: %s '%s' is not a number\n", what, text);
        exit(EXIT_FAILURE);
    }
    return number;
}

/* The parameters borrow the text. */
static void set_parameter(fc_params *params, char *assignment)
{
    char *value = assignment + strcspn(assignment, "=");
    if (*value)
        *value++ = '\0';
    if (isalpha((unsigned char)*value))
        fc_params_set_text(params, assignment, value);
    else
        fc_params_set(params, assignment, number_or_exit(value, assignment));
}

/* Prints how well the energy is kept, and returns whether that is within the limit. */
static bool integrate(fc_solver *solver, State *s, const fc_input *in, int steps)
{
    const fc_output out = {sizeof out, .forces = s->forces, .energy = &s->potential};
    compute(solver, in, &out);
    const double start = s->potential;
    double most_kinetic = 0, most_change = 0, mean_change[REPORTS] = {0};
    puts(" step  kinetic  potential  change of the total");
    for (int report = 0, step = 0; report < REPORTS; report++) {
        const int span = (steps - step) / (REPORTS - report);
        double kinetic = 0, change = 0;
        for (const int end = step + span; step < end; step++) {
            advance(s->velocities, TIME_STEP / 2, s->forces);
            advance(s->positions, TIME_STEP, s->velocities);
            compute(solver, in, &out);
            advance(s->velocities, TIME_STEP / 2, s->forces);
            kinetic = kinetic_energy(s);
            change = kinetic + s->potential - start;
            most_kinetic = fmax(most_kinetic, kinetic);
            most_change = fmax(most_change, fabs(change));
            mean_change[report] += change / span;
        }
        printf("%5d %8.3f %10.3f %10.1e\n", step, kinetic, s->potential, change);
    }
    printf("The energy changed by %.3e of the kinetic energy; the limit is %.0e.\n",
           most_change / most_kinetic, LIMIT);
    /* Means smooth the wobble away. The first is left out, as the lattice is still settling. */
    printf("Its mean drifted by %.1e of the kinetic energy.\n",
           (mean_change[REPORTS - 1] - mean_change[1]) / most_kinetic);
    return most_change < LIMIT * most_kinetic;
}

int main(int argc, char **argv)
{
    const double skin = argc > 1 ? number_or_exit(argv[1], "the skin") : 0;
    const double steps = argc > 2 ? number_or_exit(argv[2], "the count of steps") : USUAL_STEPS;
    if (!(steps >= REPORTS && steps <= INT_MAX)) {
        fprintf(stderr, "dynamics: it takes from %d to %d steps\n", REPORTS, INT_MAX);
        return EXIT_FAILURE;
    }
    State *s = new_state();
    if (!s) {
        fputs("dynamics: no GPU, or no memory on it\n", stderr);
        return EXIT_FAILURE;
    }
    place_charges(s);
    const fc_input in = {sizeof in, .count = COUNT, .positions = s->positions,
                         .charges = s->charges};
    fc_params params = {0};
    fc_params_set(&params, "accuracy", 1e-5);
    fc_params_set(&params, "cutoff", CUTOFF);
    fc_params_set(&params, "skin", skin);
    for (int a = 3; a < argc; a++)
        set_parameter(&params, argv[a]);
    const fc_setup setup = {
        sizeof setup, .params = &params, .capacity = COUNT,
        .box = {.cell = {{SIDE, 0, 0}, {0, SIDE, 0}, {0, 0, SIDE}}, .periodic = {1, 1, 1}}};
    fc_error err;
    fc_solver *solver = NULL;
    require(fc_method_choose(fc_p3m_cpu(), &setup, &in, &params, &err), &err);
    require(fc_solver_create(METHOD, &setup, &solver, &err), &err);
    const bool conserves = integrate(solver, s, &in, (int)steps);
    fc_solver_destroy(solver);
    return conserves ? EXIT_SUCCESS : EXIT_FAILURE;
}
