/* fieldcheck: long-range force kernels, their CPU twins and exact sums. See docs/library.md.
 *
 * The library has no global state, never prints and never exits.
 *
 * A struct that may grow starts with `size`: set it to the struct's sizeof and zero whatever you
 * do not use. Later releases only append fields, for which zero means "as before". The plain
 * values fc_error, fc_box and fc_param have no `size` because they never change. */
#ifndef FIELDCHECK_H
#define FIELDCHECK_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FC_VERSION "0.1.0"

/* ---- Status ---- */

typedef enum fc_status {
    FC_OK = 0,
    FC_ERR_INPUT = 1,       /* a bad value, or a size past a limit */
    FC_ERR_MEMORY = 2,      /* host or device memory ran out */
    FC_ERR_NO_DEVICE = 3,   /* no GPU, no driver, or a build without code for the GPU */
    FC_ERR_DEVICE = 4,      /* CUDA or cuFFT failed */
    FC_ERR_UNSUPPORTED = 5, /* valid, but this method does not offer it */
    FC_ERR_SYSTEM = 6,      /* the operating system refused */
    FC_ERR_CANCELLED = 7    /* stopped by Ctrl-C in Python; the outputs mean nothing */
} fc_status;

/* Filled in when a call fails. Every `err` argument may be NULL. */
typedef struct fc_error {
    char message[512];
} fc_error;

/* ---- Parameters, named as in case files ---- */

enum { FC_MAX_PARAMS = 32 };

/* Up to three numbers, or a word, or nested items. Pointers are borrowed. A longer list of numbers
 * is items of one number each. */
typedef struct fc_param {
    const char *name;
    int count; /* how many of `number` are set; a boolean is one number, 0 or 1 */
    double number[3];
    const char *text;
    size_t item_count;
    const struct fc_param *items; /* a list (names NULL) or a map */
} fc_param;

typedef struct fc_params {
    size_t size;
    int count;
    fc_param list[FC_MAX_PARAMS];
} fc_params;

/* These add the parameter or replace it. Mistakes are reported by the call that uses `params`. */
void fc_params_set(fc_params *params, const char *name, double number);
void fc_params_set3(fc_params *params, const char *name, double x, double y, double z);
void fc_params_set_text(fc_params *params, const char *name, const char *text);

/* NULL if the parameter is not set. */
const fc_param *fc_params_find(const fc_params *params, const char *name);

typedef enum fc_param_type {
    FC_PARAM_REAL = 0,
    FC_PARAM_INTEGER = 1,
    FC_PARAM_BOOLEAN = 2,
    FC_PARAM_CHOICE = 3,
    FC_PARAM_NESTED = 4 /* items: a list, or a map */
} fc_param_type;

/* What a number measures, and so how it changes with the units. */
typedef enum fc_dimension {
    FC_PURE_NUMBER = 0,
    FC_LENGTH = 1,
    FC_INVERSE_LENGTH = 2,
    FC_POSITION = 3,  /* a point that moves and turns with the particles */
    FC_STRENGTH = 4,  /* the forces are in proportion to it */
    FC_TIME_STEPS = 5 /* of the simulation */
} fc_dimension;

typedef struct fc_param_spec {
    size_t size;
    const char *name;
    const char *about;
    fc_param_type type;
    int per_axis;    /* takes a number for each axis, or one for all */
    double min, max; /* inclusive */
    int has_default;
    double default_number;
    const char *const *choices; /* NULL-terminated; the first is the default */
    fc_dimension dimension;

    /* The keys of a nested map, or of each map in a nested list; NULL-terminated. */
    const struct fc_param_spec *const *members;
    /* These two are for a nested parameter or a member. `type` and `members` then describe each
     * value in it. */
    int by_type; /* it is a map whose keys are names of types */
    int is_list; /* it is a list of any length */

    /* These three are for a member. The lists end with NULL. A listed word applies if it is the
     * value of a choice, such as `style`, in this map or one around it. Declare that choice first.
     */
    int required;
    const char *const *only_with;     /* if not NULL, the key exists only with one of these words */
    const char *const *optional_with; /* a required key may be left out with one of these */
} fc_param_spec;

/* ---- What a solver is given, and what it returns ---- */

typedef struct fc_box {
    double origin[3];
    double cell[3][3]; /* the rows are the vectors a, b and c */
    int periodic[3];
} fc_box;

/* The type of every `void *` array below is float with FC_SINGLE, and otherwise double. FC_MIXED
 * places particles in double, and does the rest of the work in float. */
typedef enum fc_precision { FC_DOUBLE = 0, FC_SINGLE = 1, FC_MIXED = 2 } fc_precision;

typedef struct fc_setup {
    size_t size;
    const fc_params *params;
    fc_box box;
    size_t capacity; /* the most particles, and the most targets, in one call */
    fc_precision precision;
    int device;   /* CUDA device number */
    void *stream; /* the cudaStream_t that all work goes to; NULL is the default stream */

    /* What parameters call each value of fc_input.types. */
    int type_count;
    const char *const *type_names;

    void *owner; /* the library sets this to fc_method.owner; a caller's value is ignored */
} fc_setup;

/* Arrays lie in the method's memory space. Strides count elements, and 0 means packed, so charges
 * kept in the fourth lane of the positions are `charges = positions + 3, charge_stride = 4`. */
typedef struct fc_input {
    size_t size;
    size_t count;
    const void *positions;
    const void *charges;
    const void *masses;
    const int32_t *types;
    const void *orientations; /* quaternions, the scalar first */
    int position_stride;      /* 3 or 4 */
    int charge_stride, mass_stride, type_stride;

    /* Particle i's partners are exclusion_partner[exclusion_start[i] .. exclusion_start[i + 1]).
     * List each pair once from each end, with the same scale. Its nearest image keeps the share
     * exclusion_scale, from 0 to 1, of its interaction (none if that is NULL); its other images
     * interact in full. */
    const int32_t *exclusion_start;
    const int32_t *exclusion_partner;
    const void *exclusion_scale;

    /* With targets, per-particle outputs have target_count rows. Points give no totals. Target
     * particles give their shares, which sum to the totals over calls that take each one once. */
    size_t target_count;
    const int32_t *targets;       /* indices of particles, */
    const void *target_positions; /* or points, at position_stride */

    /* For timing: called with an index into fc_method.stages once that stage has been issued. */
    void (*on_stage)(void *context, int stage);
    void *stage_context;
} fc_input;

/* An output whose pointer is NULL is not computed. All of them lie in the method's memory space. */
typedef struct fc_output {
    size_t size;
    void *forces;     /* a fourth lane is left untouched */
    int force_stride; /* 3 or 4 */
    int accumulate;   /* add into `forces`; every other output is overwritten */
    void *energies;   /* per particle; they sum to `energy` */
    int energy_stride;
    void *potential;
    void *torques; /* at force_stride */
    void *virials; /* per particle: rows xx, xy, xz, yy, yz, zz, virial_pitch elements apart */
    size_t virial_pitch;
    double *energy;
    double *virial; /* nine numbers, -dE/d(strain) */
    double *terms;  /* the energy, split as in fc_method.terms */
    /* [type_count][type_count], and nine numbers for each of those. Both are symmetric in the
     * types, and their entries with I <= J sum to `energy` and `virial`. */
    double *pair_energies;
    double *pair_virials;
} fc_output;

typedef enum fc_input_bits {
    FC_IN_CHARGES = 1 << 0,
    FC_IN_MASSES = 1 << 1,
    FC_IN_TYPES = 1 << 2,
    FC_IN_ORIENTATIONS = 1 << 3,
    FC_IN_EXCLUSIONS = 1 << 4,
    FC_IN_TARGETS = 1 << 5,
    FC_IN_TARGET_POSITIONS = 1 << 6
} fc_input_bits;

typedef enum fc_output_bits {
    FC_OUT_FORCES = 1 << 0,
    FC_OUT_ENERGIES = 1 << 1,
    FC_OUT_POTENTIAL = 1 << 2,
    FC_OUT_TORQUES = 1 << 3,
    FC_OUT_VIRIALS = 1 << 4,
    FC_OUT_ENERGY = 1 << 5,
    FC_OUT_VIRIAL = 1 << 6,
    FC_OUT_TERMS = 1 << 7,
    FC_OUT_PAIR_TOTALS = 1 << 8
} fc_output_bits;

/* ---- What theory says of a method's error. Errors are absolute. ---- */

typedef enum fc_estimate_kind {
    FC_ESTIMATE_ROUGH = 0,    /* this system breaks the theory's assumptions */
    FC_ESTIMATE_EXPECTED = 1, /* the error to expect */
    FC_ESTIMATE_BOUND = 2     /* never exceeded, rounding aside */
} fc_estimate_kind;

typedef struct fc_estimate {
    size_t size;
    fc_estimate_kind kind;
    const char *basis;   /* the theory used or, when rough, the assumption broken; static text */
    double force_error;  /* rms over the particles */
    double energy_error; /* of one particle's share */
    double virial_error; /* of one particle's share */
    const char *warning; /* why these parameters are a poor choice, or NULL; static text */
} fc_estimate;

/* ---- What a plugin's method accepts. See docs/capabilities.md. ---- */

/* The values that it takes for one parameter of the twin; with `mesh`, along each axis. */
typedef struct fc_accepted {
    size_t size;
    const char *name;
    double min, max;          /* inclusive; there is no range if both are 0 */
    size_t count;             /* if this is not 0, */
    const double *numbers;    /* only these numbers */
    const char *const *words; /* of a choice, NULL-terminated; NULL for all */
} fc_accepted;

/* Each kind of cell is a special case of the one before. */
typedef enum fc_cell_shape {
    FC_CELL_ANY = 0,
    FC_CELL_UPRIGHT = 1,    /* right-handed, with a along +x and b in the xy plane at y > 0 */
    FC_CELL_REDUCED = 2,    /* no tilt is over half of the side that it lies along */
    FC_CELL_ORTHOGONAL = 3, /* no tilt at all */
    FC_CELL_CUBIC = 4
} fc_cell_shape;

/* Random cases are drawn within these limits, bundled ones are adapted to them, and the method is
 * never called outside them. Zero means no limit. */
typedef struct fc_capabilities {
    size_t size;
    const fc_accepted *const *values; /* NULL-terminated */
    fc_cell_shape cells;
    double max_cutoff; /* as a share of the cell's least width; 0.5 for the minimum image */
    size_t min_particles, max_particles;
    int one_spacing;  /* each side of its mesh is the least accepted one for a common spacing */
    int neutral_only; /* the charges must sum to zero */
    /* Its mesh forces are the slope of its mesh energy, so each particle pulls on itself. */
    int keeps_self_force;
} fc_capabilities;

/* ---- Methods ---- */

typedef enum fc_memory { FC_HOST = 0, FC_DEVICE = 1 } fc_memory;

/* One algorithm on one back end. Call it through the fc_solver functions, which check the
 * arguments against this declaration, fill in default parameters and resolve zero strides. */
typedef struct fc_method {
    size_t size;
    const char *name;    /* as in case files: "p3m" */
    const char *backend; /* "cpu" for the twin that other back ends must match */
    const char *family;  /* "coulomb" */
    const char *about;
    fc_memory memory;
    unsigned precisions;      /* 1 << fc_precision for each that it offers */
    unsigned inputs;          /* the fc_input_bits that it reads, */
    unsigned required_inputs; /* and those that it cannot do without */
    unsigned outputs;         /* fc_output_bits */
    /* Lists end with NULL; all but `params` may be NULL. */
    const fc_param_spec *const *params;
    const char *const *terms;
    const char *const *stages;        /* timed steps */
    const char *const *intermediates; /* what `inspect` shows, in the order computed */

    /* Allocates and plans. On failure nothing is held and *state is NULL. */
    fc_status (*create)(const fc_setup *setup, void **state, fc_error *err);
    /* The timed call: allocates nothing and, on a device, does not wait. */
    fc_status (*compute)(void *state, const fc_input *in, const fc_output *out, fc_error *err);
    void (*destroy)(void *state); /* accepts NULL */

    /* The rest may be NULL. See the fc_solver and fc_method functions of the same names. */

    /* A new box or new parameters. FC_ERR_UNSUPPORTED asks to be created afresh instead. */
    fc_status (*update)(void *state, const fc_setup *setup, fc_error *err);
    fc_status (*check)(void *state, fc_error *err);
    fc_status (*inspect)(void *state, const fc_input *in, int intermediate, double *values,
                         size_t *count, fc_error *err);
    size_t (*device_bytes)(const void *state);
    /* `chosen` arrives as a copy of setup->params. */
    fc_status (*choose)(const fc_setup *setup, const fc_input *in, fc_params *chosen,
                        fc_error *err);
    fc_status (*estimate)(const fc_setup *setup, const fc_input *in, fc_estimate *estimate,
                          fc_error *err);

    /* A basis expansion has all five of these; any other method, none. */
    size_t (*coefficient_count)(const void *state);
    fc_status (*expand)(void *state, const fc_input *in, int accumulate, fc_error *err);
    fc_status (*get_coefficients)(void *state, double *values, fc_error *err);
    fc_status (*set_coefficients)(void *state, const double *values, fc_error *err);
    fc_status (*evaluate)(void *state, const fc_input *in, const fc_output *out, fc_error *err);

    int capturable; /* `compute` can be captured as a CUDA graph */

    /* For plugins. */

    /* The twin's parameters that it reads, NULL-terminated; `params` then lists only its own. A
     * case that sets another is skipped. */
    const char *const *understands;
    /* NULL if it computes just what the twin does. Otherwise a sentence on how its scheme differs,
     * and it is then judged against the exact answer alone. */
    const char *conventions;
    /* The relative rms error of its arithmetic, if that is more than its precision's rounding. */
    double error_floor;

    /* Any pointer of the descriptor's author, so that one set of functions can serve many
     * descriptors. `create`, `update`, `choose` and `estimate` receive it as setup->owner. */
    void *owner;

    const fc_capabilities *capabilities; /* of a plugin; NULL if it takes every case */
} fc_method;

const fc_method *fc_ewald_cpu(void);
const fc_method *fc_p3m_cpu(void);
const fc_method *fc_nbody_cpu(void);
const fc_method *fc_scf_cpu(void);
const fc_method *fc_pair_direct_cpu(void);
const fc_method *fc_pair_mesh_cpu(void);
const fc_method *fc_external_cpu(void);
/* These link without FFTW and GSL. Without CUDA, `create` returns FC_ERR_NO_DEVICE. */
const fc_method *fc_ewald_gpu(void);
const fc_method *fc_p3m_gpu(void);
const fc_method *fc_nbody_gpu(void);
const fc_method *fc_scf_gpu(void);
const fc_method *fc_pair_mesh_gpu(void);
const fc_method *fc_external_gpu(void);

/* Completes setup->params, for instance from `accuracy`. Ask the CPU method, with host doubles:
 * its answer serves every back end, and with `for_gpu` suits a GPU's costs. `chosen` may be
 * setup->params itself. */
fc_status fc_method_choose(const fc_method *method, const fc_setup *setup, const fc_input *in,
                           fc_params *chosen, fc_error *err);

/* The method's error with complete parameters. Ask the CPU method, with host doubles. */
fc_status fc_method_estimate(const fc_method *method, const fc_setup *setup, const fc_input *in,
                             fc_estimate *estimate, fc_error *err);

/* ---- Solvers. Each is independent of all others, and is used by one thread at a time. ---- */

typedef struct fc_solver fc_solver;

/* On success the caller owns *solver and releases it with fc_solver_destroy. */
fc_status fc_solver_create(const fc_method *method, const fc_setup *setup, fc_solver **solver,
                           fc_error *err);

/* The next result equals a fresh solver's. If `setup` is refused, the solver stays as it was. */
fc_status fc_solver_update(fc_solver *solver, const fc_setup *setup, fc_error *err);

/* On a device this only enqueues work on the solver's stream, and can be captured as a graph. */
fc_status fc_solver_compute(fc_solver *solver, const fc_input *in, const fc_output *out,
                            fc_error *err);

/* Waits for the stream, then reports and clears the flag that bad data in device memory sets, such
 * as a non-finite position. Host methods report those from fc_solver_compute. */
fc_status fc_solver_check(fc_solver *solver, fc_error *err);

/* Computes one of the method's intermediates from `in` and copies its *count numbers to the host.
 * With `values` NULL it only sets *count. */
fc_status fc_solver_inspect(fc_solver *solver, const fc_input *in, const char *intermediate,
                            double *values, size_t *count, fc_error *err);

/* Device memory held by the solver, FFT workspace included. */
size_t fc_solver_device_bytes(const fc_solver *solver);

void fc_solver_destroy(fc_solver *solver); /* accepts NULL */

/* ---- The two halves of a basis expansion (scf). See docs/gravity.md. ----
 *
 * fc_solver_compute is fc_solver_expand, then fc_solver_evaluate. The solver keeps its coefficients
 * between calls; they are zero at first and after fc_solver_update. */

/* Makes the coefficients those of these particles or, with `accumulate`, adds them in. On a device
 * it only enqueues work. */
fc_status fc_solver_expand(fc_solver *solver, const fc_input *in, int accumulate, fc_error *err);

/* The field of the coefficients at these particles, or at their targets. Without masses, and at
 * target_positions, forces and energies are per unit mass. On a device it only enqueues work. */
fc_status fc_solver_evaluate(fc_solver *solver, const fc_input *in, const fc_output *out,
                             fc_error *err);

/* 0 if the method is no expansion. */
size_t fc_solver_coefficient_count(const fc_solver *solver);

/* These copy fc_solver_coefficient_count doubles to or from the host, and wait for the stream. */
fc_status fc_solver_get_coefficients(fc_solver *solver, double *values, size_t count,
                                     fc_error *err);
fc_status fc_solver_set_coefficients(fc_solver *solver, const double *values, size_t count,
                                     fc_error *err);

/* SCF's coefficients are an array [nmax + 1][lmax + 1][lmax + 1][2], zero for m > l. This is the
 * index of S_nlm, and T_nlm follows it. */
static inline size_t fc_scf_index(int lmax, int n, int l, int m)
{
    return 2 * (size_t)((n * (lmax + 1) + l) * (lmax + 1) + m);
}

/* ---- Plugins. They need this header, and none of the library. See docs/plugins.md. ---- */

#define FC_PLUGIN_INTERFACE 1

typedef struct fc_plugin {
    size_t size;
    int interface_version; /* FC_PLUGIN_INTERFACE */
    const char *name;      /* the `backend` of its results */
    /* NULL-terminated. `backend` is ignored, and so is the `family` of a method that has the `name`
     * of one of ours. One with a new name needs its family; see docs/own-method.md. */
    const fc_method *const *methods;
} fc_plugin;

/* The one function that a plugin exports. */
__attribute__((visibility("default"))) const fc_plugin *fieldcheck_plugin(void);

/* A parameter of a setup, which has its defaults filled in; NULL if it is not set. */
static inline const fc_param *fc_setup_param(const fc_setup *setup, const char *name)
{
    for (int p = 0; p < setup->params->count; p++)
        if (strcmp(setup->params->list[p].name, name) == 0)
            return &setup->params->list[p];
    return NULL;
}

/* Its number for that axis, or its only number; 0 if it is not set. */
static inline double fc_setup_number(const fc_setup *setup, const char *name, int axis)
{
    const fc_param *param = fc_setup_param(setup, name);
    return param ? param->number[axis < param->count ? axis : 0] : 0;
}

/* Whether a parameter is that word. */
static inline int fc_setup_is(const fc_setup *setup, const char *name, const char *word)
{
    const fc_param *param = fc_setup_param(setup, name);
    return param && param->text && strcmp(param->text, word) == 0;
}

/* Fills in `err`, and returns `status`. FC_ERR_UNSUPPORTED skips the case, for that reason. */
static inline fc_status fc_refuse(fc_error *err, fc_status status, const char *message)
{
    if (err)
        snprintf(err->message, sizeof err->message, "%s", message);
    return status;
}

#ifdef __cplusplus
}
#endif

#endif
