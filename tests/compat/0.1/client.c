/* A program as written for release 0.1. It prints three numbers whose true values are known. */
#include <fieldcheck.h>

/* Caesium chloride, whose nearest neighbours are sqrt(3) apart in a cell of side 2. */
static fc_status print_madelung(const fc_method *method, fc_error *err)
{
    const double xyzq[2][4] = {{0, 0, 0, 1}, {1, 1, 1, -1}};
    double energy = 0, forces[2][3];
    fc_params params = {0};
    fc_params_set(&params, "accuracy", 1e-7);
    fc_params_set_text(&params, "part", "total");
    const fc_setup setup = {
        .size = sizeof setup,
        .params = &params,
        .box = {.cell = {{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}, .periodic = {1, 1, 1}},
        .capacity = 2};
    const fc_input in = {.size = sizeof in,
                         .count = 2,
                         .positions = xyzq,
                         .position_stride = 4,
                         .charges = &xyzq[0][3],
                         .charge_stride = 4};
    const fc_output out = {.size = sizeof out, .forces = forces, .energy = &energy};
    fc_solver *solver = NULL;
    fc_status status = fc_method_choose(method, &setup, &in, &params, err);
    if (!status && !(status = fc_solver_create(method, &setup, &solver, err)))
        status = fc_solver_compute(solver, &in, &out, err);
    fc_solver_destroy(solver);
    printf("%s %.5f\n", method->name, -energy * 1.7320508075688772);
    return status;
}

/* S_000 = 1 is a Hernquist sphere, whose potential is -1 / (1 + r). */
static fc_status print_potential(fc_error *err)
{
    const double position[3] = {0, 3, 0};
    double coefficients[2] = {0}, potential = 0;
    coefficients[fc_scf_index(0, 0, 0, 0)] = 1;
    fc_params params = {0};
    fc_params_set(&params, "nmax", 0);
    fc_params_set(&params, "lmax", 0);
    fc_params_set3(&params, "center", 0, 0, 0);
    const fc_setup setup = {.size = sizeof setup, .params = &params, .capacity = 1};
    const fc_input in = {.size = sizeof in, .count = 1, .positions = position};
    const fc_output out = {.size = sizeof out, .potential = &potential};
    fc_solver *solver = NULL;
    fc_status status = fc_solver_create(fc_scf_cpu(), &setup, &solver, err);
    if (!status && !(status = fc_solver_set_coefficients(solver, coefficients, 2, err)))
        status = fc_solver_evaluate(solver, &in, &out, err);
    fc_solver_destroy(solver);
    printf("scf %.5f\n", potential);
    return status;
}

int main(void)
{
    fc_error err;
    if (print_madelung(fc_ewald_cpu(), &err) || print_madelung(fc_p3m_cpu(), &err) ||
        print_potential(&err)) {
        fprintf(stderr, "%s\n", err.message);
        return 1;
    }
    return 0;
}
