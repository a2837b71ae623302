/* A direct gravitational sum on the GPU as a plugin, in both precisions. To build and judge it:
 *
 *     nvcc -O2 -shared -Xcompiler -fPIC -Iinclude cuda.cu -o cuda.so
 *     fieldcheck run --backend ./cuda.so --require-gpu
 */
#include <cstdlib>

#include <fieldcheck.h>

struct Gravity {
    double constant, softening;
    fc_precision precision;
    cudaStream_t stream;
};

/* One thread per particle. Every pointer in `in` and `out` is to device memory. */
template <typename Real>
static __global__ void pull_kernel(Gravity g, fc_input in, fc_output out)
{
    const int i = (int)(blockIdx.x * blockDim.x + threadIdx.x);
    if (i >= (int)in.count)
        return;
    const Real *positions = (const Real *)in.positions, *masses = (const Real *)in.masses;
    double acceleration[3] = {}, potential = 0;
    for (int j = 0; j < (int)in.count; j++) {
        const Real mass = masses[j * in.mass_stride];
        Real d[3], r2 = (Real)(g.softening * g.softening);
        for (int a = 0; a < 3; a++) {
            d[a] = positions[j * in.position_stride + a] - positions[i * in.position_stride + a];
            r2 += d[a] * d[a];
        }
        const Real inverse = j == i || mass == 0 ? 0 : rsqrt(r2);
        potential -= mass * inverse;
        for (int a = 0; a < 3; a++)
            acceleration[a] += mass * inverse * inverse * (inverse * d[a]);
    }
    for (int a = 0; out.forces && a < 3; a++) {
        Real *force = (Real *)out.forces + i * out.force_stride + a;
        *force = (out.accumulate ? *force : 0) +
                 (Real)(g.constant * masses[i * in.mass_stride] * acceleration[a]);
    }
    if (out.potential)
        ((Real *)out.potential)[i] = (Real)(g.constant * potential);
}

static fc_status status_of(cudaError_t code, fc_error *err)
{
    return code ? fc_refuse(err, FC_ERR_DEVICE, cudaGetErrorString(code)) : FC_OK;
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    *state = malloc(sizeof(Gravity));
    if (!*state)
        return fc_refuse(err, FC_ERR_MEMORY, "no memory");
    *(Gravity *)*state = {fc_setup_number(setup, "G", 0), fc_setup_number(setup, "softening", 0),
                          setup->precision, (cudaStream_t)setup->stream};
    return FC_OK;
}

/* All work goes to the setup's stream: that is what gets timed and waited for. */
static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    constexpr unsigned BLOCK = 128;
    const Gravity &g = *(const Gravity *)state;
    const auto kernel = g.precision == FC_SINGLE ? pull_kernel<float> : pull_kernel<double>;
    kernel<<<(unsigned)in->count / BLOCK + 1, BLOCK, 0, g.stream>>>(g, *in, *out);
    return status_of(cudaGetLastError(), err);
}

const fc_plugin *fieldcheck_plugin()
{
    static const char *const understood[] = {"G", "softening", nullptr};
    static fc_method nbody;
    nbody.size = sizeof nbody;
    nbody.name = "nbody";
    nbody.memory = FC_DEVICE;
    nbody.precisions = 1U << FC_DOUBLE | 1U << FC_SINGLE;
    nbody.inputs = FC_IN_MASSES;
    nbody.outputs = FC_OUT_FORCES | FC_OUT_POTENTIAL;
    nbody.understands = understood;
    nbody.capturable = 1;
    nbody.create = create;
    nbody.compute = compute;
    nbody.destroy = free;
    static const fc_method *const methods[] = {&nbody, nullptr};
    static const fc_plugin plugin = {sizeof plugin, FC_PLUGIN_INTERFACE, "cuda", methods};
    return &plugin;
}
