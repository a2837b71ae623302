/* Faults of P3M. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/box.h"
#include "core/params.h"
#include "core/vec3.h"
#include "reference/prolate.h"
#include "tests/faults/fault.h"

static double number(const victim *v, const char *name, int axis)
{
    return fc_setup_number(&v->setup, name, axis);
}

static void set_mesh(victim *v, double x, double y, double z)
{
    fc_params_set3(&v->params, "mesh", x, y, z);
}

/* ---- In the set-up ---- */

static void swap_sides(victim *v)
{
    set_mesh(v, number(v, "mesh", 1), number(v, "mesh", 0), number(v, "mesh", 2));
}

static void keep_box(victim *v)
{
    v->setup.box = v->first.box;
}

static void keep_prefactor(victim *v)
{
    fc_params_set(&v->params, "prefactor", fc_params_number(&v->first_params, "prefactor", 1));
}

static void pad_threefold(victim *v)
{
    if (number(v, "slab", 0) > 3)
        fc_params_set(&v->params, "slab", 3);
}

/* The count of nodes turns negative, and the smallest mesh is taken. */
static void overflow_nodes(victim *v)
{
    if (number(v, "mesh", 0) * number(v, "mesh", 1) * number(v, "mesh", 2) > INT32_MAX)
        set_mesh(v, 8, 8, 8);
}

static void clamp_z(victim *v)
{
    set_mesh(v, number(v, "mesh", 0), number(v, "mesh", 1), fmin(number(v, "mesh", 2), 511));
}

static void transpose_cell(victim *v)
{
    const fc_box given = v->setup.box;
    for (int i = 0; i < 9; i++)
        v->setup.box.cell[i / 3][i % 3] = given.cell[i % 3][i / 3];
}

static void make_sides_even(victim *v)
{
    set_mesh(v, 2 * ceil(number(v, "mesh", 0) / 2), 2 * ceil(number(v, "mesh", 1) / 2),
             2 * ceil(number(v, "mesh", 2) / 2));
}

static void narrow_window(victim *v)
{
    fc_params_set(&v->params, "order", fmin(number(v, "order", 0), number(v, "mesh", 0)));
}

static void reuse_bandwidth(victim *v)
{
    if (number(v, "bandwidth", 0) > 0 && number(v, "window_bandwidth", 0) > 0)
        fc_params_set(&v->params, "window_bandwidth", number(v, "bandwidth", 0));
}

/* ---- In the input ---- */

static void drop_upper_edge(victim *v)
{
    const fc_lattice lattice = fc_lattice_of(&v->setup.box);
    for (size_t i = 0; i < v->system.count; i++) {
        double s[3];
        fc_lattice_fraction(&lattice, v->system.positions[i], s);
        for (int a = 0; a < 3; a++)
            if (s[a] - floor(s[a]) == 1) /* a tiny negative fraction wraps to exactly 1 */
                v->system.charges[i] = 0;
    }
}

static void cap_cells(victim *v)
{
    enum { ROOM = 4096, CELLS = 1 << 16 };
    const fc_lattice lattice = fc_lattice_of(&v->setup.box);
    int *held = calloc(CELLS, sizeof *held);
    for (size_t i = 0; held && i < v->system.count; i++) {
        double s[3], cell = 0;
        fc_lattice_fraction(&lattice, v->system.positions[i], s);
        for (int a = 0; a < 3; a++)
            cell = cell * number(v, "mesh", a) + floor((s[a] - floor(s[a])) * number(v, "mesh", a));
        if (++held[(size_t)cell % CELLS] > ROOM)
            v->system.charges[i] = 0;
    }
    free(held);
}

/* Only past the range where a float is good to 1e-4, so that this is the fault of long boxes. */
static void round_far_positions(victim *v)
{
    for (size_t i = 0; i < v->system.count; i++)
        if (fabs(v->system.positions[i][2]) > 1024)
            v->system.positions[i][2] = (float)v->system.positions[i][2];
}

static void drop_last_block(victim *v)
{
    for (size_t i = v->system.count / 1024 * 1024; i > 0 && i < v->system.count; i++)
        v->system.charges[i] = 0;
}

/* ---- In the output ---- */

static double net_charge(const victim *v)
{
    double net = 0;
    for (size_t i = 0; i < v->system.count; i++)
        net += v->system.charges[i];
    return net;
}

static double padded_volume(const victim *v)
{
    return fc_lattice_of(&v->setup.box).volume * fmax(number(v, "slab", 0), 1);
}

static void halve_shear(victim *v)
{
    for (int c = 0; c < 9; c++)
        v->virial[c] /= c % 4 ? 2 : 1;
}

static void swap_xz_yz(victim *v)
{
    const double xz = v->virial[2];
    v->virial[2] = v->virial[6] = v->virial[5];
    v->virial[5] = v->virial[7] = xz;
}

static void use_unpadded_height(victim *v)
{
    const double height = v->setup.box.cell[2][2], padded = height * fmax(number(v, "slab", 0), 1);
    v->energy += 2 * M_PI / padded_volume(v) * pow(net_charge(v), 2) *
                 (padded * padded - height * height) / 12;
}

static void share_energy_equally(victim *v)
{
    for (size_t i = 0; i < v->system.count; i++)
        v->energies[i] = v->energy / (double)v->system.count;
}

static void keep_tail(victim *v)
{
    for (size_t i = 0; v->calls > 0 && v->system.count < v->setup.capacity && i < v->system.count;
         i++)
        fc_add_scaled(v->forces[i], 1, v->last_forces[i], v->forces[i]);
}

static void drop_background_virial(victim *v)
{
    for (int c = 0; c < 9 && !fc_setup_is(&v->setup, "part", "real"); c += 4)
        v->virial[c] +=
            M_PI * pow(net_charge(v) / number(v, "alpha", 0), 2) / (2 * padded_volume(v));
}

/* The Gaussian that a prolate resembles has c where the prolate has chi. */
static void keep_gaussian_background(victim *v)
{
    const double c = number(v, "bandwidth", 0);
    if (c > 0 && !fc_setup_is(&v->setup, "part", "real"))
        v->energy += M_PI * pow(net_charge(v) * number(v, "cutoff", 0) / c, 2) *
                     (fc_prolate_of(c).chi - c) / padded_volume(v);
}

static double zero_wave_energy(const victim *v)
{
    if (number(v, "power", 0) != 6 || fc_setup_is(&v->setup, "part", "real"))
        return 0;
    return -pow(sqrt(M_PI) * number(v, "alpha", 0), 3) * pow(net_charge(v), 2) /
           (6 * padded_volume(v));
}

static void drop_zero_wave(victim *v)
{
    v->energy -= zero_wave_energy(v);
}

static void drop_zero_wave_virial(victim *v)
{
    for (int c = 0; c < 9; c += 4)
        v->virial[c] -= zero_wave_energy(v);
}

/* erf(alpha r) / r, as it is written. */
static void divide_by_distance(victim *v)
{
    const fc_input *in = v->in;
    for (size_t i = 0; in->exclusion_start && i < in->count; i++)
        for (int32_t e = in->exclusion_start[i]; e < in->exclusion_start[i + 1]; e++) {
            double d[3];
            fc_add_scaled(v->system.positions[i], -1, v->system.positions[in->exclusion_partner[e]],
                          d);
            v->energy *= fc_norm(d) > 0 ? 1 : NAN;
        }
}

static void flip_last_bit(victim *v)
{
    if (v->calls % 500 == 499)
        v->forces[0][0] = nextafter(v->forces[0][0], 0);
}

static void skip_a_particle(victim *v)
{
    for (size_t i = 999999; i < v->system.count; i += 1000000)
        memset(v->forces[i], 0, sizeof v->forces[i]);
}

static void divide_by_count(victim *v)
{
    v->energy = v->energy / (double)v->system.count * (double)v->system.count;
}

static void divide_by_charge(victim *v)
{
    double largest = 0;
    for (size_t i = 0; i < v->system.count; i++)
        largest = fmax(largest, fabs(v->system.charges[i]));
    for (size_t i = 0; i < v->system.count; i++)
        v->forces[i][0] = v->forces[i][0] / largest * largest;
}

static void leave_sorted(victim *v)
{
    if (v->system.count > 1 &&
        v->system.positions[0][0] > v->system.positions[v->system.count - 1][0])
        memcpy(v->forces[0], v->forces[v->system.count - 1], sizeof *v->forces);
}

/* As from memory that was never cleared. */
static void drift(victim *v)
{
    static double count;
    v->forces[0][0] += 1e-3 * ++count;
    v->virial[0] += 1e-3 * count;
}

/* ---- Misbehaviour ---- */

static void crash(victim *v)
{
    (void)v;
    raise(SIGKILL);
}

static void hang(victim *v)
{
    (void)v;
    pause();
}

static void overrun(victim *v)
{
    ((double *)v->out->forces)[3 * v->system.count] = 0;
}

static void change_input(victim *v)
{
    *(double *)v->in->positions += 10;
}

const fault coulomb_faults[] = {
    {.name = "none", .method = "p3m"},
    {"swapped-sides", "p3m", .on_setup = swap_sides},
    {.name = "nan-estimate", .method = "p3m"},
    {"stale-box", "p3m", .on_setup = keep_box},
    {"upper-edge", "p3m", .on_input = drop_upper_edge},
    {"stale-prefactor", "p3m", .on_setup = keep_prefactor},
    {"half-shear", "p3m", .on_output = halve_shear},
    {.name = "nyquist-kept", .method = "p3m"},
    {"unpadded-height", "p3m", .on_output = use_unpadded_height},
    {"threefold-padding", "p3m", .on_setup = pad_threefold},
    {"node-overflow", "p3m", .on_setup = overflow_nodes},
    {.name = "loose-tuner", .method = "p3m"},
    {"equal-energies", "p3m", .on_output = share_energy_equally},
    {"cell-capacity", "p3m", .on_input = cap_cells},
    {"stale-forces", "p3m", .on_output = keep_tail},
    {"z-past-511", "p3m", .on_setup = clamp_z},
    {"no-background-virial", "p3m", .on_output = drop_background_virial},
    {"excluded-nan", "p3m", .on_output = divide_by_distance},
    {"rare-last-bit", "p3m", .on_output = flip_last_bit},
    {.name = "one-spline-order", .method = "p3m"},
    {"transposed-cell", "p3m", .on_setup = transpose_cell},
    {"float-positions", "p3m", .on_input = round_far_positions},
    {.name = "weight-1e-4", .method = "p3m"},
    {.name = "alias-dropped", .method = "p3m"},
    {"one-skipped", "p3m", .on_output = skip_a_particle},
    {"xz-yz-swapped", "p3m", .on_output = swap_xz_yz},
    {"empty-nan", "p3m", .on_output = divide_by_count},
    {"uncharged-nan", "p3m", .on_output = divide_by_charge},
    {"even-sides-only", "p3m", .on_setup = make_sides_even},
    {"window-narrowed", "p3m", .on_setup = narrow_window},
    {"left-sorted", "p3m", .on_output = leave_sorted},
    {"last-block", "p3m", .on_input = drop_last_block},
    {"gaussian-background", "p3m", .on_output = keep_gaussian_background},
    {"one-bandwidth", "p3m", .on_setup = reuse_bandwidth},
    {.name = "bare-window", .method = "p3m"},
    {"no-zero-wave", "p3m", .on_output = drop_zero_wave},
    {"no-zero-wave-virial", "p3m", .on_output = drop_zero_wave_virial},
    {"drifting", "p3m", .on_output = drift},
    {"crash", "p3m", .on_output = crash},
    {"hang", "p3m", .on_output = hang},
    {"overrun", "p3m", .on_output = overrun},
    {"input-changed", "p3m", .on_output = change_input},
    {.name = "newer-interface", .method = "p3m"},
    {0},
};
