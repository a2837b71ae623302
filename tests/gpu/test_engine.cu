/* The mesh engine with several channels and a multiplier of its own, against a direct sum. */
#include <vector>

#include "gpu/mesh/engine.cuh"
#include "tests/gpu/cuda_test.cuh"
#include "tests/support/gpu.h"

namespace
{

constexpr int COUNT = 600, CHANNELS = 2;

/* u(r) = amplitude (2 pi)^(-d/2) exp(-r^2 / 2), so that u(k) = amplitude exp(-k^2 / 2). */
FC_INLINE double amplitude(int a, int b)
{
    return a != b ? 4.0 : 1.5 - 3.5 * a;
}

__global__ void mix_kernel(Spectra spectra, const __grid_constant__ Window window)
{
    const Grid &grid = spectra.grid;
    const int offset = thread_index();
    if (offset >= grid.modes)
        return;
    const Mode mode = mode_of(grid, offset);
    double k[3] = {}, factor = 1 / spectra.d_frame->volume;
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < 3; i++)
            k[i] += mode.index[axis] * (double)spectra.d_frame->wave[axis][i];
        const double u = window_transform(window, (double)mode.index[axis] / grid.size[axis]).value;
        factor *= !mode.nyquist[axis] / (u * u);
    }
    factor *= exp(-dot(k, k) / 2);
    const complex density[CHANNELS] = {spectra.d_modes[offset],
                                       spectra.d_modes[grid.modes + offset]};
    for (int c = 0; c < CHANNELS; c++)
        store_potential(
            spectra, c, offset,
            {(real)(factor * (amplitude(c, 0) * density[0].x + amplitude(c, 1) * density[1].x)),
             (real)(factor * (amplitude(c, 0) * density[0].y + amplitude(c, 1) * density[1].y))});
}

struct Mixture {
    int dimensions;
    fc_box box;
    std::vector<real> positions;
    std::vector<int> types;
};

Mixture scene_of(int dimensions)
{
    Mixture mixture = {dimensions,
                       {{-1, 2, 0}, {{11, 0, 0}, {2, 9, 0}, {0, 0, 10}}, {1, 1, dimensions == 3}},
                       {},
                       {}};
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < COUNT; i++) {
        for (int a = 0; a < 3; a++)
            mixture.positions.push_back(a < dimensions ? (real)(9 * erand48(seed)) : 0);
        mixture.types.push_back(erand48(seed) < 0.4);
    }
    return mixture;
}

/* Four numbers a particle: the force, then half of every pair's energy, its own included. */
std::vector<double> direct_sum(const Mixture &mixture)
{
    std::vector<double> sum((size_t)4 * COUNT);
    const int images = mixture.dimensions == 3 ? 75 : 25;
    for (int i = 0; i < COUNT; i++)
        for (int j = 0; j < COUNT; j++)
            for (int n = 0; n < images; n++) {
                const int cells[3] = {n % 5 - 2, n / 5 % 5 - 2, (n / 25 + 1) % 3 - 1};
                double d[3];
                for (int a = 0; a < 3; a++) {
                    d[a] = (double)mixture.positions[3 * i + a] - mixture.positions[3 * j + a];
                    for (int v = 0; v < 3; v++)
                        d[a] += cells[v] * mixture.box.cell[v][a];
                }
                if (dot(d, d) > 64)
                    continue;
                const double u = amplitude(mixture.types[i], mixture.types[j]) *
                                 exp(-dot(d, d) / 2) / pow(2 * M_PI, mixture.dimensions / 2.0);
                for (int a = 0; a < 3; a++)
                    sum[4 * i + a] += u * d[a];
                sum[4 * i + 3] += u / 2;
            }
    return sum;
}

template <typename Item>
Item *to_device(Context *context, const std::vector<Item> &items)
{
    Item *d_items = FC_ALLOC(context, Item, items.size());
    cudaMemcpy(d_items, items.data(), items.size() * sizeof(Item), cudaMemcpyHostToDevice);
    return d_items;
}

std::vector<real> mesh_sum(const Mixture &mixture, fc_diff diff, const fc_tuning &tuning)
{
    fc_setup setup = {};
    setup.capacity = COUNT;
    Context context;
    context_init(&context, &setup);

    Mesh mesh;
    const int depth = mixture.dimensions == 3 ? 56 : 1;
    mesh_init(&mesh, &context,
              {mixture.dimensions, {63, 54, depth}, 7, CHANNELS, diff, FC_WINDOW_BSPLINE, 0},
              tuning);
    std::vector<real> sum((size_t)4 * COUNT, NAN);
    real *d_sum = to_device(&context, sum);
    fc_input in = {};
    in.count = COUNT;
    in.positions = to_device(&context, mixture.positions);
    in.types = to_device(&context, mixture.types);
    in.position_stride = 3;
    in.type_stride = 1;
    cr_assert(context.status == FC_OK, "%s", context.error.message);

    const Particles particles = particles_of(&in, context, CHANNELS);
    const Results results = {d_sum, d_sum + 3, 4, 4, false, 1};
    fc_error err = {};
    mesh_set_box(mesh, mixture.box);
    cr_assert(mesh_transform_particles(mesh, &in, particles, results, &err) == FC_OK, "%s",
              err.message);
    mix_kernel<<<blocks_for(mesh.grid.modes), PLAIN_BLOCK>>>(mesh_spectra(mesh, results),
                                                             mesh.window);
    cr_assert(mesh_read_out(mesh, &in, particles, results, &err) == FC_OK, "%s", err.message);
    cudaMemcpy(sum.data(), d_sum, sum.size() * sizeof(real), cudaMemcpyDeviceToHost);
    cr_assert(context_check(&context, &err) == FC_OK, "%s", err.message);
    mesh_release(&mesh);
    context_release(&context);
    return sum;
}

void expect_direct_sum(int dimensions)
{
    test_need_gpu();
    const Mixture mixture = scene_of(dimensions);
    const std::vector<double> exact = direct_sum(mixture);
    for (int variant = 0; variant < 8; variant++) {
        const fc_diff diff = variant & 1 ? FC_DIFF_AD : FC_DIFF_IK;
        fc_tuning tuning = {};
        tuning.kernel = variant & 2 ? FC_KERNEL_ATOMIC : FC_KERNEL_TILED;
        tuning.deterministic = (variant & 4) != 0;
        const std::vector<real> sum = mesh_sum(mixture, diff, tuning);
        /* Aliases are (k h / 2 pi)^7, or one power less for ad: under 1e-6 at k = 3, h = 0.18. */
        const double limit = FC_SINGLE_BUILD ? 1e-5 : 1e-6;
        double distance[2] = {}, size[2] = {};
        for (size_t n = 0; n < sum.size(); n++) {
            distance[n % 4 == 3] += pow(sum[n] - exact[n], 2);
            size[n % 4 == 3] += pow(exact[n], 2);
        }
        for (int n = 0; n < 2; n++)
            cr_expect(sqrt(distance[n] / size[n]) <= limit, "variant %d: %s off by %.2e", variant,
                      n ? "energies" : "forces", sqrt(distance[n] / size[n]));
    }
}

} // namespace

PRECISION_TEST(gpu_engine, two_channels_in_two_dimensions)
{
    expect_direct_sum(2);
}

PRECISION_TEST(gpu_engine, two_channels_in_three_dimensions)
{
    expect_direct_sum(3);
}
