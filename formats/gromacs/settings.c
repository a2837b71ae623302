#include "formats/gromacs/settings.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "formats/gromacs/fields.h"

/* clang-format off */
typedef enum option {
    INTEGRATOR, CUTOFF_SCHEME, PBC, COULOMB_TYPE, COULOMB_MODIFIER, RCOULOMB, EPSILON_R, VDW_TYPE,
    RVDW, FOURIER_NX, FOURIER_NY, FOURIER_NZ, PME_ORDER, EWALD_RTOL, EWALD_GEOMETRY,
    EPSILON_SURFACE, NWALL, WALL_EWALD_ZFAC, FREE_ENERGY,
    /* Only some versions print these. */
    QMMM, CP2K, NEURAL_POTENTIAL, MULTIPOLES, VDW_MODIFIER, RVDW_SWITCH,
    BUFFER_TOLERANCE, RLIST, OPTIONS
} option;

/* An option of a module follows the module's heading. */
static const char *const NAMES[OPTIONS] = {
    "integrator", "cutoff-scheme", "pbc", "coulombtype", "coulomb-modifier", "rcoulomb",
    "epsilon-r", "vdw-type", "rvdw", "fourier-nx", "fourier-ny", "fourier-nz", "pme-order",
    "ewald-rtol", "ewald-geometry", "epsilon-surface", "nwall", "wall-ewald-zfac", "free-energy",
    "QMMM", "qmmm-cp2k:active", "nnpot:active", "fmm:backend", "vdw-modifier", "rvdw-switch",
    "verlet-buffer-tolerance", "rlist"};
/* clang-format on */

/* Empty where the text has none. */
typedef struct options {
    char value[OPTIONS][40];
} options;

static void note_option(char *text, const char *heading, options *given)
{
    const char *name = fc_next_word(&text), *value = fc_after_words(text, " = ");
    for (int o = 0; name && value && o < OPTIONS; o++) {
        const size_t prefix = strncmp(NAMES[o], heading, strlen(heading)) ? 0 : strlen(heading);
        if (!*given->value[o] && strcmp(NAMES[o] + prefix, name) == 0)
            snprintf(given->value[o], sizeof given->value[o], "%s", value);
    }
}

static fc_status read_options(fc_lines *lines, options *given, fc_error *err)
{
    char heading[40] = "";
    fc_status status = FC_OK;
    while (!(status = fc_gmx_next_line(lines, err)) && strcmp(lines->text, "topology:") != 0)
        if (strchr(lines->text, '='))
            note_option(lines->text, heading, given);
        else if (strchr(lines->text, ':'))
            snprintf(heading, sizeof heading, "%s", lines->text);
    for (int o = 0; !status && o < QMMM; o++)
        if (!*given->value[o])
            return fc_lines_fail(lines, err, "the settings before this line lack %s", NAMES[o]);
    return status;
}

static bool is(const options *given, option o, const char *value)
{
    return strcasecmp(given->value[o], value) == 0;
}

static fc_status refuse(const options *given, option o, const char *why, fc_error *err)
{
    return fc_fail(err, FC_ERR_INPUT, "it has %s = %s, %s", NAMES[o], given->value[o], why);
}

static fc_status check_force_law(const options *given, fc_error *err)
{
    static const char NOT_CLASSICAL[] = "so that some of its charges do not follow Coulomb's law";
    if (strcasestr(given->value[COULOMB_TYPE], "Reaction-Field"))
        return refuse(given, COULOMB_TYPE,
                      "and a reaction field is another force law than the Ewald sum: only PME, "
                      "P3M-AD and Ewald are judged",
                      err);
    if (!is(given, COULOMB_TYPE, "PME") && !is(given, COULOMB_TYPE, "P3M-AD") &&
        !is(given, COULOMB_TYPE, "Ewald"))
        return refuse(given, COULOMB_TYPE,
                      "which is another force law than the Ewald sum: only PME, P3M-AD and Ewald "
                      "are judged",
                      err);
    if (!is(given, COULOMB_MODIFIER, "None") &&
        !fc_after_words((char *)given->value[COULOMB_MODIFIER], "Potential-shift"))
        return refuse(given, COULOMB_MODIFIER,
                      "which changes the force: only Potential-shift and None are judged", err);
    if (!is(given, CUTOFF_SCHEME, "Verlet"))
        return refuse(given, CUTOFF_SCHEME,
                      "which cuts off whole charge groups: only Verlet is judged", err);
    if (is(given, EPSILON_R, "inf"))
        return refuse(given, EPSILON_R, "so there is no Coulomb force", err);
    if (is(given, INTEGRATOR, "mimic"))
        return refuse(given, INTEGRATOR, "and QM/MM is not judged", err);
    for (option o = QMMM; o <= NEURAL_POTENTIAL; o++)
        if (is(given, o, "true"))
            return refuse(given, o, NOT_CLASSICAL, err);
    if (*given->value[MULTIPOLES] && !is(given, MULTIPOLES, "inactive"))
        return refuse(given, MULTIPOLES, "and the fast multipole method is no Ewald sum", err);
    return FC_OK;
}

static fc_status check_boundaries(const options *given, fc_error *err)
{
    if (!is(given, PBC, "xyz") && !is(given, PBC, "xy"))
        return refuse(given, PBC, "and only xyz and xy are judged", err);
    if (is(given, PBC, "xy") && !is(given, EWALD_GEOMETRY, "3dc"))
        return refuse(given, EWALD_GEOMETRY,
                      "with pbc = xy, so the slab feels the dipoles of its images: set "
                      "ewald-geometry = 3dc",
                      err);
    if (!is(given, EPSILON_SURFACE, "0"))
        return refuse(given, EPSILON_SURFACE,
                      "whose dipole term is not in the exact sum: judge a copy with "
                      "epsilon-surface = 0, which has the same error",
                      err);
    return FC_OK;
}

static fc_status read_between(const options *given, option o, double least, double most,
                              double *number, fc_error *err)
{
    const char *value = given->value[o];
    if (fc_parse_number(value, strlen(value), number, NULL) || *number < least || *number > most)
        return fc_fail(err, FC_ERR_INPUT, "it has %s = %s, which is not from %g to %g", NAMES[o],
                       value, least, most);
    return FC_OK;
}

static fc_status read_mesh(const options *given, fc_run_settings *run, fc_error *err)
{
    int *const wanted[] = {&run->mesh[0], &run->mesh[1], &run->mesh[2], &run->order};
    fc_status status = FC_OK;
    for (option o = FOURIER_NX; o <= PME_ORDER && !status; o++) {
        double number = 0;
        if (!(status = read_between(given, o, 1, 1e6, &number, err)))
            *wanted[o - FOURIER_NX] = (int)number;
    }
    return status;
}

/* The other distances that grompp holds a new cutoff to. */
static fc_status read_cutoff_limits(const options *given, fc_run_settings *run, fc_error *err)
{
    fc_status status = FC_OK;
    if (strcasestr(given->value[VDW_MODIFIER], "switch"))
        status = read_between(given, RVDW_SWITCH, 0, 1e9, &run->lj_switch, err);
    if (!status && given->value[BUFFER_TOLERANCE][0] == '-')
        status = read_between(given, RLIST, 0, 1e9, &run->list_cutoff, err);
    return status;
}

/* GROMACS's alpha solves erfc(alpha rcoulomb) = ewald-rtol. */
static double alpha_of(double cutoff, double tolerance)
{
    double low = 0, high = 30; /* erfc(30) underflows */
    for (int halving = 0; halving < 64; halving++) {
        const double middle = (low + high) / 2;
        *(erfc(middle) > tolerance ? &low : &high) = middle;
    }
    return high / cutoff;
}

static fc_status read_run(const options *given, fc_run_settings *run, fc_error *err)
{
    /* The run whose forces --minus subtracts has a far larger one. */
    static const double LARGEST_DIELECTRIC = 1e12;
    *run = (fc_run_settings){.code = "gromacs",
                             .is_p3m_ad = is(given, COULOMB_TYPE, "P3M-AD"),
                             .slab = is(given, EWALD_GEOMETRY, "3dc"),
                             .has_lj_mesh = is(given, VDW_TYPE, "PME")};
    double tolerance = 0;
    fc_status status = FC_OK;
    if ((status = read_between(given, RCOULOMB, 1e-6, 1e9, &run->cutoff, err)) ||
        (status = read_between(given, RVDW, 0, 1e9, &run->lj_cutoff, err)) ||
        (status = read_cutoff_limits(given, run, err)) ||
        (status = read_between(given, EWALD_RTOL, 1e-40, 0.999999, &tolerance, err)) ||
        (status = read_between(given, EPSILON_R, 1e-12, HUGE_VAL, &run->dielectric, err)))
        return status;
    if (run->dielectric > LARGEST_DIELECTRIC)
        return refuse(given, EPSILON_R,
                      "so there is no Coulomb force: name the .tpr of the run itself", err);
    run->alpha = alpha_of(run->cutoff, tolerance);
    if (is(given, PBC, "xy") && is(given, NWALL, "2"))
        status = read_between(given, WALL_EWALD_ZFAC, 1, 1e6, &run->slab, err);
    return status || is(given, COULOMB_TYPE, "Ewald") ? status : read_mesh(given, run, err);
}

fc_status fc_gmx_read_settings(fc_lines *lines, const char *path, fc_gmx_settings *settings,
                               fc_error *err)
{
    options given = {0};
    fc_status status = read_options(lines, &given, err);
    if (status)
        return status;
    settings->has_free_energy = !is(&given, FREE_ENERGY, "no");
    if ((status = check_force_law(&given, err)) || (status = check_boundaries(&given, err)) ||
        (status = read_run(&given, &settings->run, err)))
        return fc_fail_in(err, status, "%s", path);
    return FC_OK;
}
