/* A basis expansion (scf) over particles that lie on several MPI ranks. See docs/ranks.md.
 *
 * These functions are compiled into the caller, with its own MPI, so the library links none. Every
 * rank of the communicator calls them together, and all get the same status and message. */
#ifndef FIELDCHECK_MPI_H
#define FIELDCHECK_MPI_H

#include <mpi.h>

#include "fieldcheck.h"

/* FC_OK if `status` is on every rank; otherwise the failure of the lowest rank that had one. */
static inline fc_status fc_mpi_agree(fc_status status, MPI_Comm ranks, fc_error *err)
{
    int rank = 0, size = 0, first = 0;
    MPI_Comm_rank(ranks, &rank);
    MPI_Comm_size(ranks, &size);
    const int own = status ? rank : size;
    if (MPI_Allreduce(&own, &first, 1, MPI_INT, MPI_MIN, ranks) != MPI_SUCCESS)
        return fc_refuse(err, FC_ERR_SYSTEM, "MPI_Allreduce failed");
    if (first == size)
        return FC_OK;
    struct {
        fc_status status;
        fc_error error;
    } failure = {status, {""}};
    if (rank == first)
        snprintf(failure.error.message, sizeof failure.error.message, "rank %d: %.480s", rank,
                 err ? err->message : "failed");
    if (MPI_Bcast(&failure, (int)sizeof failure, MPI_BYTE, first, ranks) != MPI_SUCCESS)
        return fc_refuse(err, FC_ERR_SYSTEM, "MPI_Bcast failed");
    return fc_refuse(err, failure.status, failure.error.message);
}

/* Gives each rank's solver the coefficients of all ranks' particles, by one MPI_Allreduce. Then
 * fc_solver_evaluate gives a rank the forces on its own, and its share of the energy and virial.
 *
 * The solvers have the same parameters, on any back end. A rank may have no particles.
 * `coefficients` is host memory for fc_solver_coefficient_count + 1 doubles, and gets the sum. */
static inline fc_status fc_mpi_expand(fc_solver *solver, const fc_input *own, double *coefficients,
                                      MPI_Comm ranks, fc_error *err)
{
    const size_t count = fc_solver_coefficient_count(solver);
    fc_status status = fc_solver_expand(solver, own, 0, err);
    if (!status)
        status = fc_solver_check(solver, err);
    if (!status)
        status = fc_solver_get_coefficients(solver, coefficients, count, err);
    coefficients[count] = status != FC_OK; /* so that the same call counts the failures */
    if (MPI_Allreduce(MPI_IN_PLACE, coefficients, (int)count + 1, MPI_DOUBLE, MPI_SUM, ranks) !=
        MPI_SUCCESS)
        return fc_refuse(err, FC_ERR_SYSTEM, "MPI_Allreduce failed");
    return coefficients[count] > 0 ? fc_mpi_agree(status, ranks, err)
                                   : fc_solver_set_coefficients(solver, coefficients, count, err);
}

#endif
