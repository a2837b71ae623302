/* The naive SCF kernels, kept as a baseline for the tiled ones. They use no shared memory. */
#include "gpu/gravity/expansion.cuh"

namespace FC_PRECISION
{

/* The whole warp calls this. */
static __device__ void add_harmonic(const Basis &basis, const Moments &moments, int l, int m,
                                    Recurrence p, real xi, complex harmonic)
{
    for (int n = 0; n <= basis.nmax; radial_step(&p, basis.kind, l, n++, xi))
        for (int part = 0; part < 2; part++) {
            const double sum = lane_sum(p.value * (part == 0 ? harmonic.x : harmonic.y));
            if (threadIdx.x % WARP == 0)
                atomicAdd(warp_slot(moments) + moment_index(moments, l, m, n, part), sum);
        }
}

/* The moments, sum of mass q v^l p_n q_m zeta^m. CPU twin: fc_project_particles.
 * Mapping: one thread per particle, which visits one (n, l, m) after another.
 * Work: two warp reductions and two atomic additions for each (n, l, m) and warp. */
static __global__ void simple_moments_kernel(Basis basis, Particles bodies, Moments moments)
{
    for (int64_t first = blockIdx.x * blockDim.x; first < bodies.count;
         first += gridDim.x * blockDim.x) {
        const int64_t i = first + threadIdx.x;
        const Particle body = i < bodies.count ? load_particle(bodies, (int)i) : Particle{};
        const Place place = place_of(basis, body.position);
        real weight = body.charge * place.q;
        for (int l = 0; l <= basis.lmax; l++, weight *= place.v) {
            Recurrence legendre = {1, 0};
            for (int m = l; m >= 0; m--) {
                if (m < l)
                    legendre_step(&legendre, l, m, place.u);
                complex harmonic = {legendre.value, 0};
                for (int power = 0; power < m; power++)
                    harmonic = times_zeta(harmonic, place.u);
                add_harmonic(basis, moments, l, m, {weight, 0}, place.xi, harmonic);
            }
        }
    }
}

/* Phi and -grad Phi, as in field.cu. CPU twin: fc_basis_sum. Mapping: one thread per output row.
 * Work: for each (n, l, m), a term from global memory, a recurrence step and 4 multiply-adds. */
static __global__ void simple_field_kernel(Basis basis, Terms terms, Rows rows)
{
    for (int64_t first = blockIdx.x * blockDim.x; first < rows.bodies.target_count;
         first += gridDim.x * blockDim.x) {
        Particle body[1];
        row_bodies(rows, first + threadIdx.x, 0, body);
        put_series(rows, first + threadIdx.x, body->charge, basis,
                   sum_series(basis, terms, place_of(basis, body->position)));
    }
}

void plan_simple_moments(Expansion *expansion, Context *context, LaunchRequest request)
{
    expansion->moments_kernel = {
        simple_moments_kernel, 1,
        plan_launch(context, (const void *)simple_moments_kernel, request, PLAIN_BLOCK)};
}

void plan_simple_field(Expansion *expansion, Context *context, LaunchRequest request)
{
    expansion->terms = terms_in_pieces(expansion->basis.nmax, FC_SCF_MOST_N);
    expansion->field_kernel = {
        simple_field_kernel, 1,
        plan_launch(context, (const void *)simple_field_kernel, request, PLAIN_BLOCK)};
}

} // namespace FC_PRECISION
