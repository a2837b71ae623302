/* A direct gravitational sum as a plugin. To build and judge it:
 *
 *     cc -O2 -shared -fPIC -Iinclude minimal.c -o minimal.so -lm
 *     fieldcheck run --backend ./minimal.so
 */
#include <math.h>
#include <stdlib.h>

#include <fieldcheck.h>

typedef struct gravity {
    double constant, softening;
} gravity;

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    gravity *made = *state = malloc(sizeof *made);
    if (!made)
        return fc_refuse(err, FC_ERR_MEMORY, "no memory");
    *made = (gravity){fc_setup_number(setup, "G", 0), fc_setup_number(setup, "softening", 0)};
    return FC_OK;
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    (void)err;
    const gravity *g = state;
    const double *positions = in->positions, *masses = in->masses;
    double *forces = out->forces, *potentials = out->potential;
    for (long i = 0; i < (long)in->count; i++) {
        double acceleration[3] = {0}, potential = 0;
        for (long j = 0; j < (long)in->count; j++) {
            const double pull = g->constant * masses[j * in->mass_stride];
            double d[3], r2 = g->softening * g->softening;
            for (int a = 0; a < 3; a++) {
                d[a] =
                    positions[j * in->position_stride + a] - positions[i * in->position_stride + a];
                r2 += d[a] * d[a];
            }
            if (j == i || pull == 0)
                continue;
            potential -= pull / sqrt(r2);
            for (int a = 0; a < 3; a++)
                acceleration[a] += pull * d[a] / (r2 * sqrt(r2));
        }
        for (int a = 0; forces && a < 3; a++) {
            double *force = &forces[i * out->force_stride + a];
            *force = (out->accumulate ? *force : 0) + masses[i * in->mass_stride] * acceleration[a];
        }
        if (potentials)
            potentials[i] = potential;
    }
    return FC_OK;
}

static const fc_method nbody = {
    .size = sizeof(fc_method),
    .name = "nbody",
    .precisions = 1U << FC_DOUBLE,
    .inputs = FC_IN_MASSES,
    .outputs = FC_OUT_FORCES | FC_OUT_POTENTIAL,
    .understands = (const char *const[]){"G", "softening", NULL},
    .create = create,
    .compute = compute,
    .destroy = free,
};

const fc_plugin *fieldcheck_plugin(void)
{
    static const fc_method *const methods[] = {&nbody, NULL};
    static const fc_plugin plugin = {sizeof plugin, FC_PLUGIN_INTERFACE, "minimal", methods};
    return &plugin;
}
