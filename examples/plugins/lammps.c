/* LAMMPS's pppm and ewald as a plugin, through its C library. `make plugins` builds it.
 *
 * LAMMPS ends the process on any error, so whatever it would reject is refused first. Each call
 * sets the system up afresh, and its time includes that. */
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>

#include <fieldcheck.h>
#include <lammps/library.h>

typedef struct kspace {
    void *lammps;
    fc_box box;
    bool is_mesh, by_ad, triclinic, has_real, has_reciprocal;
    int mesh[3], order;
    double alpha, cutoff, slab, prefactor;
} kspace;

__attribute__((format(printf, 2, 3))) static void command(const kspace *k, const char *format, ...)
{
    char text[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    lammps_commands_string(k->lammps, text);
}

static const char *objection_to_mesh(const kspace *k)
{
    if (k->triclinic && k->by_ad)
        return "LAMMPS has no ad in a triclinic cell";
    for (int a = 0; a < 3; a++)
        if (k->mesh[a] < k->order)
            return "LAMMPS needs a mesh as wide as the window";
    return (double)k->mesh[0] * k->mesh[1] * k->mesh[2] > 0x1p30 ? "LAMMPS counts nodes in 32 bits"
                                                                 : NULL;
}

/* What the capabilities cannot say; NULL if LAMMPS can do it. */
static const char *objection(const kspace *k)
{
    const double (*cell)[3] = k->box.cell;
    if (fmax(cell[0][0], fmax(cell[1][1], cell[2][2])) > 1e15)
        return "LAMMPS is for cells below 1e15: at 4e20 its forces are 4% off";
    if (k->slab > 0 && (k->triclinic || k->slab <= 1))
        return "LAMMPS needs a rectangular slab, with padding";
    return k->is_mesh && k->has_reciprocal ? objection_to_mesh(k) : NULL;
}

static fc_status create(const fc_setup *setup, void **state, fc_error *err)
{
    const double (*cell)[3] = setup->box.cell;
    kspace k = {.box = setup->box,
                .is_mesh = fc_setup_param(setup, "diff") != NULL,
                .by_ad = fc_setup_is(setup, "diff", "ad"),
                .triclinic = cell[1][0] != 0 || cell[2][0] != 0 || cell[2][1] != 0,
                .has_real = !fc_setup_is(setup, "part", "reciprocal"),
                .has_reciprocal = !fc_setup_is(setup, "part", "real"),
                .order = (int)fc_setup_number(setup, "order", 0),
                .alpha = fc_setup_number(setup, "alpha", 0),
                .cutoff = fc_setup_number(setup, "cutoff", 0),
                .slab = fc_setup_number(setup, "slab", 0),
                .prefactor = fc_setup_number(setup, "prefactor", 0)};
    for (int a = 0; a < 3; a++)
        k.mesh[a] = (int)fc_setup_number(setup, "mesh", a);
    if (objection(&k))
        return fc_refuse(err, FC_ERR_UNSUPPORTED, objection(&k));
    if (!(*state = malloc(sizeof k)))
        return fc_refuse(err, FC_ERR_MEMORY, "no memory");
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
    char *arguments[] = {"lammps", "-screen", "none", "-log", "none", "-nocite"};
    k.lammps = lammps_open_no_mpi(sizeof arguments / sizeof *arguments, arguments, NULL);
    *(kspace *)*state = k;
    return FC_OK;
}

static void destroy(void *state)
{
    if (state)
        lammps_close(((kspace *)state)->lammps);
    free(state);
}

static void make_box(const kspace *k)
{
    const double *o = k->box.origin, (*cell)[3] = k->box.cell;
    char tilts[96] = "";
    if (k->triclinic)
        snprintf(tilts, sizeof tilts, "%.17g %.17g %.17g", cell[1][0], cell[2][0], cell[2][1]);
    command(k,
            "clear\nunits lj\natom_style charge\natom_modify map array sort 0 0\nbox tilt large\n"
            "boundary p p %c\nregion cell %s %.17g %.17g %.17g %.17g %.17g %.17g %s\ncreate_box 1 "
            "cell\nmass 1 1",
            k->slab > 0 ? 'f' : 'p', k->triclinic ? "prism" : "block", o[0], o[0] + cell[0][0],
            o[1], o[1] + cell[1][1], o[2], o[2] + cell[2][2], tilts);
}

/* False if an atom is outside a slab. */
static bool make_atoms(const kspace *k, const fc_input *in, double *scratch)
{
    const int count = (int)in->count;
    for (int i = 0; i < 3 * count; i++)
        scratch[i] = ((const double *)in->positions)[i / 3 * in->position_stride + i % 3];
    int *types = (int *)(scratch + 3 * in->count);
    for (int i = 0; i < count; i++)
        types[i] = 1;
    command(k, "thermo_modify lost ignore");
    if (lammps_create_atoms(k->lammps, count, NULL, types, scratch, NULL, NULL, 0) != count ||
        lammps_get_natoms(k->lammps) != count)
        return false;
    double *charges = lammps_extract_atom(k->lammps, "q");
    for (size_t i = 0; i < in->count; i++)
        charges[i] = ((const double *)in->charges)[i * (size_t)in->charge_stride];
    return true;
}

/* LAMMPS's accuracy is relative to the force between unit charges, whatever the charges are. */
static double ewald_accuracy(const fc_input *in)
{
    double largest = 0;
    for (size_t i = 0; i < in->count; i++)
        largest = fmax(largest, fabs(((const double *)in->charges)[i * (size_t)in->charge_stride]));
    return 1e-12 * (largest > 0 ? largest * largest : 1);
}

static void choose_styles(const kspace *k, const fc_input *in)
{
    command(k,
            "pair_style coul/long %.17g\npair_coeff * *\npair_modify table 0 compute %s\n"
            "neighbor 0 bin\nneigh_modify one 100000 page 1000000",
            k->has_real ? k->cutoff
                        : cbrt(k->box.cell[0][0] * k->box.cell[1][1] * k->box.cell[2][2]) / 50,
            k->has_real ? "yes" : "no");
    if (!k->has_reciprocal)
        command(k, "kspace_style ewald 1\nkspace_modify compute no");
    else if (k->is_mesh)
        command(k, "kspace_style pppm 1\nkspace_modify mesh %d %d %d order %d diff %s", k->mesh[0],
                k->mesh[1], k->mesh[2], k->order, k->by_ad ? "ad" : "ik");
    else
        command(k, "kspace_style ewald %g", ewald_accuracy(in));
    command(k, "kspace_modify gewald %.17g", k->alpha);
    if (k->slab > 0)
        command(k, "kspace_modify slab %.17g", k->slab);
    command(k, "compute each all pe/atom\ncompute sum all reduce sum c_each\ncompute stress all "
               "pressure NULL virial\n"
               "thermo_style custom pe c_sum c_stress\nthermo_modify norm no");
}

static void read_results(const kspace *k, const fc_input *in, const fc_output *out)
{
    const int *ids = lammps_extract_atom(k->lammps, "id");
    double *const *forces = (double *const *)lammps_extract_atom(k->lammps, "f");
    const double *energies =
        lammps_extract_compute(k->lammps, "each", LMP_STYLE_ATOM, LMP_TYPE_VECTOR);
    for (size_t local = 0; local < in->count; local++) {
        const long i = ids[local] - 1;
        for (int a = 0; out->forces && a < 3; a++) {
            double *force = (double *)out->forces + i * out->force_stride + a;
            *force = (out->accumulate ? *force : 0) + k->prefactor * forces[local][a];
        }
        if (out->energies)
            ((double *)out->energies)[i * out->energy_stride] = k->prefactor * energies[local];
    }
    if (out->energy)
        *out->energy = k->prefactor * lammps_get_thermo(k->lammps, "pe");
    static const int VOIGT[9] = {0, 3, 4, 3, 1, 5, 4, 5, 2};
    const double *pressure =
        lammps_extract_compute(k->lammps, "stress", LMP_STYLE_GLOBAL, LMP_TYPE_VECTOR);
    for (int c = 0; out->virial && c < 9; c++)
        out->virial[c] = k->prefactor * lammps_get_thermo(k->lammps, "vol") * pressure[VOIGT[c]];
}

static fc_status compute(void *state, const fc_input *in, const fc_output *out, fc_error *err)
{
    const kspace *k = state;
    double *scratch = calloc(4 * in->count, sizeof *scratch);
    if (!scratch)
        return fc_refuse(err, FC_ERR_MEMORY, "no memory");
    make_box(k);
    const bool inside = make_atoms(k, in, scratch);
    free(scratch);
    if (!inside)
        return fc_refuse(err, FC_ERR_UNSUPPORTED, "LAMMPS takes no atom outside its slab");
    choose_styles(k, in);
    command(k, "run 0 post no");
    read_results(k, in, out);
    /* Freeing its mesh voids every FFTW plan in the process, so no two may be alive at once. */
    command(k, "clear");
    return FC_OK;
}

enum { LONGEST_SIDE = 16383 };

static double sides[LONGEST_SIDE];
static fc_accepted meshes = {sizeof meshes, "mesh", .numbers = sides};
static const fc_accepted orders = {sizeof orders, "order", .min = 2, .max = 7};

static const fc_capabilities of_ewald = {sizeof of_ewald, .cells = FC_CELL_UPRIGHT,
                                         .min_particles = 1};
static const fc_capabilities of_pppm = {sizeof of_pppm,
                                        (const fc_accepted *const[]){&meshes, &orders, NULL},
                                        FC_CELL_UPRIGHT, .min_particles = 1};

static bool has_small_factors(int side)
{
    for (int factor = 2; factor <= 5; factor++)
        while (side % factor == 0)
            side /= factor;
    return side == 1;
}

/* Its polynomial for erfc errs by up to 1.5e-7 on every pair, and in a crystal those add up. */
#define KSPACE_METHOD                                                                              \
    .size = sizeof(fc_method), .precisions = 1U << FC_DOUBLE, .inputs = FC_IN_CHARGES,             \
    .outputs = FC_OUT_FORCES | FC_OUT_ENERGIES | FC_OUT_ENERGY | FC_OUT_VIRIAL, .create = create,  \
    .compute = compute, .destroy = destroy, .error_floor = 1e-5

static const fc_method pppm = {
    KSPACE_METHOD,
    .name = "p3m",
    .understands = (const char *const[]){"mesh", "order", "diff", "alpha", "cutoff", "part", "slab",
                                         "prefactor", NULL},
    .conventions = "LAMMPS sums other aliases, and removes the self-force of ad only roughly",
    .capabilities = &of_pppm,
};

static const fc_method ewald = {
    KSPACE_METHOD,
    .name = "ewald",
    .understands = (const char *const[]){"alpha", "cutoff", "part", "slab", "prefactor", NULL},
    .conventions = "LAMMPS picks its own wave vectors",
    .capabilities = &of_ewald,
};

const fc_plugin *fieldcheck_plugin(void)
{
    static const fc_method *const methods[] = {&pppm, &ewald, NULL};
    static const fc_plugin plugin = {sizeof plugin, FC_PLUGIN_INTERFACE, "lammps", methods};
    meshes.count = 0;
    for (int side = 2; side <= LONGEST_SIDE; side++)
        if (has_small_factors(side))
            sides[meshes.count++] = side;
    return &plugin;
}
