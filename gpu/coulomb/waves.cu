#include "gpu/coulomb/waves.cuh"

#include <algorithm>

#include "gpu/coulomb/solver.h"

namespace FC_PRECISION
{

/* Waves (h, k, l), (h, k, l + 1), ...: one sine and cosine serve them all, by a recurrence. */
constexpr int RUN = 8;

struct alignas(16) Run {
    int index[3];
    int length;
};

constexpr int WAVE_BLOCK = 128;

FC_INLINE static void run_wave(const fc_lattice &lattice, const int index[3], int step, double k[3])
{
    for (int i = 0; i < 3; i++)
        k[i] = 2 * M_PI *
               (index[0] * lattice.dual[0][i] + index[1] * lattice.dual[1][i] +
                (index[2] + step) * lattice.dual[2][i]);
}

/* The waves from `run.index` on that lie within kcut, up to index `last`. */
static Run longest_run(const fc_lattice &lattice, Run run, int last, double kcut)
{
    for (; run.length < RUN && run.index[2] + run.length <= last; run.length++) {
        double k[3];
        run_wave(lattice, run.index, run.length, k);
        if (!(dot(k, k) < kcut * kcut))
            break;
    }
    return run;
}

/* Returns how many runs there are; `runs` may be NULL. */
static int list_runs(const fc_lattice &lattice, const fc_coulomb_params &params, double band,
                     Run *runs)
{
    const double kcut = params.kcut > 0 ? fmin(params.kcut, band) : band;
    int most[3];
    for (int a = 0; a < 3; a++)
        most[a] = (int)fmin(params.kmax[a] ? (double)params.kmax[a] : INFINITY,
                            kcut * sqrt(dot(lattice.cell[a], lattice.cell[a])) / (2 * M_PI));
    int count = 0;
    for (int h = 0; h <= most[0]; h++)
        for (int j = h > 0 ? -most[1] : 0; j <= most[1]; j++)
            for (int l = h > 0 || j > 0 ? -most[2] : 1; l <= most[2];) {
                const Run run = longest_run(lattice, {{h, j, l}, 0}, most[2], kcut);
                if (run.length > 0 && runs)
                    runs[count] = run;
                count += run.length > 0;
                l += std::max(run.length, 1);
            }
    return count;
}

struct Phase {
    double2 step; /* exp(2 pi i turns[2]) */
    double charge;
    double turns[3]; /* fractional coordinates */
};

static __device__ Phase phase_of(const fc_lattice &lattice, const Particle &particle)
{
    Phase phase = {{}, particle.charge, {}};
    for (int a = 0; a < 3; a++) {
        for (int i = 0; i < 3; i++)
            phase.turns[a] += lattice.dual[a][i] * (particle.position[i] - lattice.origin[i]);
        phase.turns[a] -= rint(phase.turns[a]);
    }
    sincospi(2 * phase.turns[2], &phase.step.y, &phase.step.x);
    return phase;
}

/* charge exp(i k . r) for the first wave of a run */
static __device__ __forceinline__ double2 first_wave(const Phase &phase, const double index[3])
{
    double2 wave;
    sincospi(2 * dot(index, phase.turns), &wave.y, &wave.x);
    return {phase.charge * wave.x, phase.charge * wave.y};
}

static __device__ __forceinline__ double2 times(double2 a, double2 b)
{
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/* S(k) = sum q exp(i k . r). CPU twin: sum_structure_factors in reference/ewald/fourier.c.
 * Mapping: one thread per run, the particles staged in shared memory and shared out along
 * gridDim.y. Work: about 11 flops per particle and wave, which bound it. */
static __global__ void __launch_bounds__(WAVE_BLOCK)
    structure_factor_kernel(Waves waves, Particles particles)
{
    __shared__ Phase s_phases[WAVE_BLOCK];
    const int r = thread_index();
    const Run run = r < waves.run_count ? waves.d_runs[r] : Run{};
    const double index[3] = {(double)run.index[0], (double)run.index[1], (double)run.index[2]};
    double2 sum[RUN] = {};
    for (int64_t first = blockIdx.y * WAVE_BLOCK; first < particles.count;
         first += gridDim.y * WAVE_BLOCK) {
        const int count = (int)min((int64_t)WAVE_BLOCK, particles.count - first);
        __syncthreads();
        if ((int)threadIdx.x < count)
            s_phases[threadIdx.x] =
                phase_of(waves.lattice, load_particle(particles, (int)(first + threadIdx.x)));
        __syncthreads();
        for (int p = 0; p < count; p++) {
            double2 wave = first_wave(s_phases[p], index);
#pragma unroll
            for (int n = 0; n < RUN; n++, wave = times(wave, s_phases[p].step)) {
                sum[n].x += wave.x;
                sum[n].y += wave.y;
            }
        }
    }
#pragma unroll
    for (int n = 0; n < RUN; n++)
        if (n < run.length) {
            atomicAdd(&waves.d_amplitudes[(size_t)r * RUN + n].x, sum[n].x);
            atomicAdd(&waves.d_amplitudes[(size_t)r * RUN + n].y, sum[n].y);
        }
}

/* Replaces S by g conj(S), g = phi(k) / V, and tallies E = sum g |S|^2.
 * CPU twin: solve_waves. Mapping: threads stride over the waves. Work: one exponential each. */
template <typename Form>
static __global__ void weigh_kernel(Waves waves, Tally *d_by_block)
{
    const Form &form = form_at<Form>(waves.d_splitting);
    const Scales &scales = waves.d_splitting->scales;
    const double per_unit2 = 1 / (scales.unit * scales.unit);
    Tally tally = {};
    for (int64_t w = thread_index(); w < (int64_t)waves.run_count * RUN;
         w += gridDim.x * blockDim.x) {
        const Run run = waves.d_runs[w / RUN];
        if (w % RUN >= run.length)
            continue;
        double k[3];
        run_wave(waves.lattice, run.index, (int)(w % RUN), k);
        const double k2 = per_unit2 * dot(k, k);
        const double g = scales.amplitude * wave_shape(form, k2) / (waves.lattice.volume * k2);
        const double2 s = waves.d_amplitudes[w];
        waves.d_amplitudes[w] = {g * s.x, -g * s.y};
        const double energy = g * (s.x * s.x + s.y * s.y);
        tally.energy += energy;
        add_virial(&tally, energy, -energy * per_unit2 * wave_strain(form, k2), k);
    }
    store_block_tally(tally, d_by_block);
}

/* With z = q exp(i k . r) g conj(S): E = sum Re z and F = 2 sum k Im z. CPU twin: add_rows.
 * Mapping: one thread per row, and gridDim.y shares the runs. Work: 16 flops per row and wave. */
static __global__ void __launch_bounds__(WAVE_BLOCK)
    wave_sum_kernel(Waves waves, Particles particles, Results results)
{
    const int row = thread_index(), i = target_particle(particles, row);
    if (i < 0)
        return;
    const Phase phase = phase_of(waves.lattice, load_particle(particles, i));
    double energy = 0, by_index[3] = {};
    for (int r = (int)blockIdx.y; r < waves.run_count; r += (int)gridDim.y) {
        const Run run = waves.d_runs[r];
        const double index[3] = {(double)run.index[0], (double)run.index[1], (double)run.index[2]};
        double2 wave = first_wave(phase, index);
        double imaginary = 0;
#pragma unroll
        for (int n = 0; n < RUN; n++, wave = times(wave, phase.step)) {
            const double2 z = times(wave, waves.d_amplitudes[(size_t)r * RUN + n]);
            energy += z.x;
            imaginary += z.y;
            by_index[2] += n * z.y;
        }
        for (int a = 0; a < 3; a++)
            by_index[a] += index[a] * imaginary;
    }
    double force[3] = {};
    for (int a = 0; a < 3; a++)
        for (int axis = 0; axis < 3; axis++)
            force[axis] += 4 * M_PI * by_index[a] * waves.lattice.dual[a][axis];
    add_to_row(results, row, force, energy);
}

void waves_init(Waves *waves, Context *context, const fc_coulomb_params &params,
                const Splitting &splitting, const Splitting *d_splitting)
{
    /* kmax counts along the cell vectors as given; otherwise the shortest basis wastes least. */
    waves->lattice = params.kmax[0] ? fc_lattice_of(&params.box) : fc_lattice_reduced(&params.box);
    waves->d_splitting = d_splitting;
    const double band = with_form(splitting, [&](const auto &form) {
        waves->weigh = weigh_kernel<FC_FORM_OF(form)>;
        return splitting.scales.unit * sqrt(wave_reach2(form, 0, INFINITY));
    });
    waves->resident_threads = context->resident_threads;
    waves->run_count = list_runs(waves->lattice, params, band, nullptr);
    waves->d_runs = FC_ALLOC(context, Run, waves->run_count);
    waves->d_amplitudes = FC_ALLOC(context, double2, (size_t)waves->run_count * RUN);
    if (!waves->d_amplitudes || waves->run_count == 0)
        return;
    const size_t bytes = waves->run_count * sizeof(Run);
    Run *runs = (Run *)malloc(bytes);
    if (!runs) {
        context->status = fc_fail(&context->error, FC_ERR_MEMORY,
                                  "no memory for %d runs of wave vectors", waves->run_count);
        return;
    }
    list_runs(waves->lattice, params, band, runs);
    context_fill(context, waves->d_runs, runs, bytes);
    free(runs);
}

/* Blocks along x for `threads`, and along y enough shares of `work` to fill the device twice. */
static dim3 filling_grid(const Waves &waves, int threads, int work)
{
    const int blocks = blocks_for(threads, WAVE_BLOCK);
    const int shares = std::min(divide_up(2 * waves.resident_threads / WAVE_BLOCK, blocks), work);
    return {(unsigned)blocks, (unsigned)std::max(shares, 1)};
}

void waves_add(const Waves &waves, const Evaluation &evaluation)
{
    if (waves.run_count == 0)
        return;
    const Particles &particles = evaluation.particles;
    cudaStream_t stream = evaluation.stream;
    const size_t amplitudes = (size_t)waves.run_count * RUN;
    cudaMemsetAsync(waves.d_amplitudes, 0, amplitudes * sizeof(double2), stream);
    structure_factor_kernel<<<filling_grid(waves, waves.run_count,
                                           divide_up(particles.count, WAVE_BLOCK)),
                              WAVE_BLOCK, 0, stream>>>(waves, particles);
    const int blocks = std::min(blocks_for((int64_t)amplitudes), TALLY_BLOCKS);
    waves.weigh<<<blocks, PLAIN_BLOCK, 0, stream>>>(waves, evaluation.totals.d_by_block);
    if (evaluation.wants_totals)
        totals_collect(evaluation.totals, FC_TERM_FOURIER, blocks, stream);
    fc_stage_issued(evaluation.in, FC_STAGE_STRUCTURE_FACTOR);

    if (evaluation.results.d_forces || evaluation.results.d_energies)
        wave_sum_kernel<<<filling_grid(waves, particles.target_count,
                                       divide_up(waves.run_count, 16)),
                          WAVE_BLOCK, 0, stream>>>(waves, particles, evaluation.results);
}

} // namespace FC_PRECISION
