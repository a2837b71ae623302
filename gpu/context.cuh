/* What the parts of one solver share: a stream, device memory and the limits of the device.
 * A part's set-up leaves its failure in the context's status, and still needs the part's release.
 */
#pragma once

#include "gpu/cuda_status.h"
#include "gpu/real.cuh"

namespace FC_PRECISION
{

/* Bad data that kernels may meet. */
enum Fault {
    FAULT_NOT_FINITE,
    FAULT_TYPE,
    FAULT_TARGET,
    FAULT_PARTNER,
    FAULT_PARTNER_TWICE,
    FAULT_SCALE,
    FAULT_COINCIDENT,
    FAULT_NEGATIVE,
    FAULTS
};

struct Faults {
    int flag[FAULTS]; /* 1 + a particle's index, or 0 */
    /* The checksum of gpu/coulomb/partner_check.cuh. Nearly every warp adds to it, so it is kept in
     * shares that lie in different cache lines. */
    static constexpr int SHARES = 32;
    struct alignas(128) {
        unsigned share;
    } checksum[SHARES];
};

struct Context {
    static constexpr int MOST_ALLOCATIONS = 64;

    cudaStream_t stream;
    int capacity;
    int multiprocessors;
    int resident_threads; /* that all of them hold at once */
    int cache_bytes;      /* of the L2 */
    /* The static and dynamic shared memory that one block may have. It is all of a multiprocessor's
     * but for 1 KB, so blocks that run together divide it. */
    int shared_bytes;
    bool starts_early; /* see gpu/overlap.cuh */
    int top_priority;
    Faults *d_faults;

    void *allocations[MOST_ALLOCATIONS];
    int allocation_count;
    size_t bytes;
    /* The first failure while setting up; after one, allocation returns NULL. */
    fc_status status;
    fc_error error;
};

/* Uses the current device. Whatever happens, the caller ends with context_release. */
void context_init(Context *context, const fc_setup *setup);
void context_release(Context *context);

/* The plain blocks that fill the device. */
inline int filling_blocks(const Context &context)
{
    return context.resident_threads / PLAIN_BLOCK;
}

/* Memory that lives as long as the context, zeroed in stream order. */
void *context_alloc(Context *context, size_t count, size_t item_bytes);
#define FC_ALLOC(context, type, count) ((type *)context_alloc(context, count, sizeof(type)))

/* Copies from the host while setting up, and waits. */
void context_fill(Context *context, void *d_memory, const void *from, size_t bytes);

void context_note(Context *context, cudaError_t code, const char *doing);

/* The most that one block of a kernel may have. */
struct BlockLimits {
    int threads;
    int dynamic_bytes; /* of shared memory */
};

/* Lets the kernel use all of shared_bytes and no more: CUDA refuses a launch above the limits. The
 * setting holds for the whole process, so every solver asks for the same. */
BlockLimits context_load_kernel(Context *context, const void *kernel);

/* The whole block calls this, and a barrier must follow. */
template <typename Constants>
__device__ __forceinline__ void copy_to_shared(Constants *s_constants, const Constants *d_constants)
{
    for (unsigned word = threadIdx.x; word < sizeof(Constants) / sizeof(int); word += blockDim.x)
        ((int *)s_constants)[word] = ((const int *)d_constants)[word];
}

fc_status context_wait(const Context *context, fc_error *err);

/* Waits for the stream, then reports and clears the faults. */
fc_status context_check(const Context *context, fc_error *err);

} // namespace FC_PRECISION
