#include "mpi/place.h"

#include <omp.h>
#include <sched.h>
#include <stdlib.h>

#include "gpu/device.h"
#include "mpi/post.h"

static MPI_Comm node = MPI_COMM_NULL;

static int rank_in(MPI_Comm ranks)
{
    int rank = 0;
    MPI_Comm_rank(ranks, &rank);
    return rank;
}

void fc_take_place(void)
{
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    int neighbours = 1;
    MPI_Comm_size(node, &neighbours);
    cpu_set_t own = {0}, all = {0};
    sched_getaffinity(0, sizeof own, &own);
    MPI_Allreduce(&own, &all, sizeof all, MPI_BYTE, MPI_BOR, node);
    if (getenv("OMP_NUM_THREADS"))
        return;
    int threads = CPU_COUNT(&all) / neighbours;
    if (threads > CPU_COUNT(&own))
        threads = CPU_COUNT(&own);
    if (threads < 1)
        threads = 1;
    char text[16];
    snprintf(text, sizeof text, "%d", threads);
    setenv("OMP_NUM_THREADS", text, 1); /* for the worker */
    omp_set_num_threads(threads);
}

int fc_own_device(int first)
{
    const int count = fc_device_count();
    return first < count ? (first + rank_in(node)) % count : first;
}

/* A scheduler may show each rank its GPU as device 0, so they are told apart by their addresses. */
bool fc_claim_device(int device)
{
    const int address = fc_device_address(device);
    MPI_Comm sharers = MPI_COMM_NULL;
    MPI_Comm_split(node, address < 0 ? MPI_UNDEFINED : address, 0, &sharers);
    if (sharers == MPI_COMM_NULL)
        return false;
    const bool is_first = rank_in(sharers) == 0;
    MPI_Comm_free(&sharers);
    return is_first;
}
