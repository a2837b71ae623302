/* Tiles and launches on cards with less shared memory than this one. */
#include <cstdlib>
#include <cstring>

#include "gpu/card.h"
#include "gpu/launch.cuh"
#include "gpu/mesh/tiling.cuh"
#include "tests/gpu/cuda_test.cuh"
#include "tests/support/gpu.h"

namespace
{

constexpr int KB = 1024, STATIC_BYTES = 4 * KB;

struct Card {
    const char *name;
    int shared_bytes, multiprocessors;
};

constexpr Card CARDS[] = {{"T4", 64 * KB, 40},
                          {"RTX 4090", 99 * KB, 128},
                          {"A100", 163 * KB, 108},
                          {"H100", 227 * KB, 132}};

TilingRequest request_for(const Card &card, const fc_mesh_shape &shape, int capacity)
{
    const int patches = shape.diff == FC_DIFF_IK ? shape.dimensions : 1;
    return {grid_of(shape),
            {},
            patches,
            capacity,
            card.multiprocessors,
            card.shared_bytes,
            card.shared_bytes - STATIC_BYTES};
}

void expect_fits(const Card &card, const fc_mesh_shape &shape, int capacity)
{
    const TilingRequest request = request_for(card, shape, capacity);
    const Tiling tiling = tiling_of(request);
    const int bytes = block_shared_bytes(tiling, request.patches);
    cr_assert(bytes <= request.room && tiling.chunk >= WARP,
              "%s, mesh %d, order %d, %d patches, %d particles: %d bytes with chunk %d", card.name,
              shape.size[0], shape.order, request.patches, capacity, bytes, tiling.chunk);
}

/* Writes to the end of both kinds of shared memory. */
__global__ void last_byte_kernel(int dynamic_bytes, int *d_sum)
{
    __shared__ volatile char s_static[STATIC_BYTES];
    extern __shared__ volatile char s_dynamic[];
    s_static[STATIC_BYTES - 1] = 1;
    s_dynamic[dynamic_bytes - 1] = 2;
    *d_sum = s_static[STATIC_BYTES - 1] + s_dynamic[dynamic_bytes - 1];
}

Context context_of_a_t4()
{
    test_need_gpu();
    setenv(FC_SHARED_CAP, "64", 1);
    const fc_setup setup = {};
    Context context;
    context_init(&context, &setup);
    cr_assert(context.status == FC_OK, "%s", context.error.message);
    return context;
}

} // namespace

PRECISION_TEST(tiling, the_default_fits_every_card)
{
    for (const Card &card : CARDS)
        for (int order = 1; order <= FC_MAX_ORDER; order++)
            for (const fc_diff diff : {FC_DIFF_IK, FC_DIFF_AD})
                for (const int side : {3, 16, 100, 512})
                    for (const int capacity : {1, 5000, 1 << 20, 1 << 28}) {
                        expect_fits(card,
                                    {3, {side, side, side}, order, 1, diff, FC_WINDOW_BSPLINE, 0},
                                    capacity);
                        expect_fits(card,
                                    {2, {side, side, 1}, order, 3, diff, FC_WINDOW_BSPLINE, 0},
                                    capacity);
                    }
}

PRECISION_TEST(tiling, a_tile_grows_while_three_blocks_fit)
{
    int smaller_cards_nodes = 0;
    for (const Card &card : CARDS) {
        const Tiling tiling = tiling_of(
            request_for(card, {3, {512, 512, 512}, 3, 1, FC_DIFF_IK, FC_WINDOW_BSPLINE, 0}, 1000));
        const int bytes = block_shared_bytes(tiling, 3);
        /* Doubling a tile less than doubles its bytes. */
        cr_expect(3 * bytes <= card.shared_bytes + 3 * KB && 6 * bytes > card.shared_bytes,
                  "%s: %d bytes", card.name, bytes);
        cr_expect(tiling.patch_nodes >= smaller_cards_nodes, "%s", card.name);
        smaller_cards_nodes = tiling.patch_nodes;
    }
}

PRECISION_TEST(gpu_shared_memory, a_launch_one_byte_over_the_cap_fails)
{
    Context context = context_of_a_t4();
    int *d_sum = FC_ALLOC(&context, int, 1), sum = 0;
    const int most = context_load_kernel(&context, (const void *)last_byte_kernel).dynamic_bytes;
    cr_assert(most == 64 * KB - STATIC_BYTES, "%d bytes", most);
    last_byte_kernel<<<1, 1, most + 1>>>(most + 1, d_sum);
    cr_expect(cudaGetLastError() != cudaSuccess);
    last_byte_kernel<<<1, 1, most>>>(most, d_sum);
    cudaMemcpy(&sum, d_sum, sizeof sum, cudaMemcpyDeviceToHost);
    cr_expect(cudaGetLastError() == cudaSuccess && sum == 3);
    context_release(&context);
}

PRECISION_TEST(gpu_shared_memory, a_plan_has_the_warps_that_fit_or_fails)
{
    Context context = context_of_a_t4();
    const void *kernel = (const void *)last_byte_kernel;
    cr_expect(plan_launch(&context, kernel, {}, 256, {10 * KB, 15 * KB}).block == 3 * WARP);
    cr_expect(plan_launch(&context, kernel, {}, 256, {10 * KB, 50 * KB}).block == WARP);
    cr_assert(context.status == FC_OK, "%s", context.error.message);
    const Launch launch = plan_launch(&context, kernel, {}, 256, {10 * KB, 50 * KB + 1});
    cr_expect(context.status == FC_ERR_UNSUPPORTED && launch.most_blocks == 0 &&
                  strstr(context.error.message, "needs 61441 bytes of shared memory"),
              "%s", context.error.message);
    context_release(&context);
}
