/* SCF across MPI ranks, each of which draws and holds only its own stars. It reports the time of
 * an evaluation and a rank's memory.
 *
 *     mpicc -O2 ranks.c $(pkg-config --cflags --libs fieldcheck) -lm -o ranks
 *     OMP_NUM_THREADS=1 mpirun -n 2 ./ranks 2000000
 */
#include <sys/resource.h>

#include <fieldcheck_mpi.h>

#include "hernquist.h"

enum { ROUNDS = 3 };

typedef struct star {
    double position[3], mass;
} star;

typedef struct halo {
    size_t count; /* on this rank */
    star *stars;
    double (*forces)[3];
    fc_solver *solver;
    double *coefficients;
} halo;

static fc_status make_halo(long total, halo *h, fc_error *err)
{
    int rank = 0, ranks = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    h->count = (size_t)(total * (rank + 1) / ranks - total * rank / ranks);
    fc_params params = {0};
    fc_params_set(&params, "nmax", 10);
    fc_params_set(&params, "lmax", 6);
    const fc_setup setup = {sizeof setup, .params = &params, .capacity = h->count};
    const fc_status status = fc_solver_create(fc_scf_cpu(), &setup, &h->solver, err);
    if (status)
        return status;
    h->stars = calloc(h->count + 1, sizeof *h->stars);
    h->forces = calloc(h->count + 1, sizeof *h->forces);
    h->coefficients = calloc(fc_solver_coefficient_count(h->solver) + 1, sizeof(double));
    if (!h->stars || !h->forces || !h->coefficients)
        return fc_refuse(err, FC_ERR_MEMORY, "no memory for the stars");
    srand48(rank);
    for (size_t i = 0; i < h->count; i++) {
        draw_vector(radius_holding(drand48()), h->stars[i].position);
        h->stars[i].mass = 1 / (double)total;
    }
    return FC_OK;
}

static fc_status evaluate(const halo *h, double *energy, fc_error *err)
{
    const fc_input in = {sizeof in,
                         .count = h->count,
                         .positions = h->stars,
                         .position_stride = 4,
                         .masses = &h->stars->mass,
                         .mass_stride = 4};
    const fc_output out = {sizeof out, .forces = h->forces, .energy = energy};
    fc_status status = fc_mpi_expand(h->solver, &in, h->coefficients, MPI_COMM_WORLD, err);
    if (!status)
        status = fc_mpi_agree(fc_solver_evaluate(h->solver, &in, &out, err), MPI_COMM_WORLD, err);
    MPI_Allreduce(MPI_IN_PLACE, energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return status;
}

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    const long total = argc > 1 ? strtol(argv[1], NULL, 10) : 100000;
    const double before = peak_megabytes();
    halo h = {0};
    fc_error err;
    fc_status status = total > 0 ? make_halo(total, &h, &err)
                                 : fc_refuse(&err, FC_ERR_INPUT, "give a number of stars");
    status = fc_mpi_agree(status, MPI_COMM_WORLD, &err);
    double energy = 0, least = INFINITY;
    for (int round = 0; round < ROUNDS && !status && h.stars; round++) {
        const double start = MPI_Wtime();
        status = evaluate(&h, &energy, &err);
        least = fmin(least, MPI_Wtime() - start);
    }
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0 && status)
        fprintf(stderr, "ranks: %s\n", err.message);
    else if (rank == 0)
        printf("energy %.4f (a smooth sphere has -1/6), %.3f s, %.0f MB more on rank 0\n", energy,
               least, peak_megabytes() - before);
    fc_solver_destroy(h.solver);
    free(h.stars);
    free(h.forces);
    free(h.coefficients);
    MPI_Finalize();
    return status ? EXIT_FAILURE : EXIT_SUCCESS;
}
