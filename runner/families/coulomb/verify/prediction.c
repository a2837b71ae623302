/* The forces that a code should give at its run's settings, and how far a right one may lie from
 * them. See docs/verify.md. */
#include <float.h>

#include "core/vec3.h"
#include "formats/gromacs/lend.h"
#include "reference/p3m/nyquist.h"
#include "reference/splittings/gaussian.h"
#include "runner/families/coulomb/run.h"
#include "runner/families/coulomb/verify/causes.h"

/* What a code does with an excluded pair that lies beyond its cutoff. */
typedef enum far_pairs {
    CORRECTED,
    LEFT_ON_MESH,          /* beside the share that the pair keeps */
    LEFT_ON_MESH_UNSCALED, /* in place of that share */
} far_pairs;

/* How a code takes an excluded pair off its mesh, which decides how well it does so up close. */
typedef enum correction {
    SMOOTH,   /* by one smooth function, in which nothing cancels */
    FROM_ERF, /* by erf less a Gaussian term, which cancel */
    FROM_ERFC /* by an approximate erfc less the pair's whole force */
} correction;

typedef struct code_habits {
    const char *code;
    correction correction;
    far_pairs far_pairs;
} code_habits;

static const code_habits HABITS[] = {
    {"gromacs", SMOOTH, LEFT_ON_MESH},
    {"openmm", FROM_ERF, CORRECTED},
    {"lammps", FROM_ERFC, LEFT_ON_MESH_UNSCALED},
};

/* That of the polynomial which LAMMPS uses for close pairs (Abramowitz and Stegun, 7.1.26). */
static const double ERFC_ERROR = 1.5e-7;

/* The rms force in water, over that among random charges. */
static const double WATER_SHARE = 1.0 / 3;

static const code_habits *habits_of(const char *code)
{
    for (size_t c = 0; c < sizeof HABITS / sizeof *HABITS; c++)
        if (strcmp(HABITS[c].code, code) == 0)
            return &HABITS[c];
    return NULL;
}

/* The error of an excluded pair's correction, over that pair's whole force. */
static double correction_error(const fc_run_settings *run, double r)
{
    const correction kind = habits_of(run->code)->correction;
    if (kind == FROM_ERF)
        return (run->is_double ? DBL_EPSILON : (double)FLT_EPSILON) * erf(run->alpha * r);
    return kind == FROM_ERFC ? ERFC_ERROR : 0;
}

/* The errors that a code makes in excluded pairs, as the rms over all particles. */
typedef struct pair_errors {
    double floor;       /* of its corrections */
    double uncorrected; /* what it leaves of the pairs beyond its cutoff */
} pair_errors;

/* Adds to `forces` what the code leaves uncorrected. */
static pair_errors follow_excluded_pairs(const fc_question *question, const fc_run_settings *run,
                                         double (*forces)[3])
{
    const far_pairs habit = habits_of(run->code)->far_pairs;
    const fc_system *system = question->given;
    const fc_box box = fc_summed_box(question->method, &system->box);
    const fc_lattice lattice = fc_lattice_reduced(&box);
    const double prefactor = fc_setting(question->method, &fc_param_prefactor);
    double floor2 = 0, uncorrected2 = 0;
    for (size_t i = 0; system->exclusion_start && i < system->count; i++) {
        double left[3] = {0};
        for (int32_t e = system->exclusion_start[i]; e < system->exclusion_start[i + 1]; e++) {
            const size_t j = (size_t)system->exclusion_partner[e];
            double d[3];
            fc_displacement(system, &lattice, i, j, d);
            const double r = fc_norm(d), qq = prefactor * system->charges[i] * system->charges[j];
            if (r == 0)
                continue;
            floor2 += pow(correction_error(run, r) * qq / (r * r), 2);
            const double scale = system->exclusion_scale ? system->exclusion_scale[e] : 0;
            /* A scale above 1 is that of a listed pair which the code does not exclude. */
            if (habit == CORRECTED || r < run->cutoff || scale > 1)
                continue;
            const double lost = habit == LEFT_ON_MESH_UNSCALED ? scale : 0;
            const double screened = fc_screened_pair(run->alpha, r * r).force_over_r;
            fc_add_scaled(left, qq * ((1 - lost) / pow(r, 3) - screened), d, left);
        }
        fc_add_scaled(forces[i], 1, left, forces[i]);
        uncorrected2 += fc_dot(left, left);
    }
    return (pair_errors){sqrt(floor2 / (double)system->count),
                         sqrt(uncorrected2 / (double)system->count)};
}

/* Rounding is relative to the forces that are added up, also where they cancel, as in a crystal. */
static double floor_of(const fc_question *question, const fc_run_settings *run,
                       const fc_values *values)
{
    const fc_system *system = question->given;
    const double force =
        fmax(fc_rms(values, FC_FORCES),
             fc_coulomb_judging.scales(system, question->method, values).force * WATER_SHARE);
    return fc_code_floor(run, &system->box) * force;
}

/* Adds the rms by which the mesh's forces move if that parameter has that value. */
static fc_status add_change(const fc_question *question, const fc_param_spec *parameter,
                            double value, double *sum, fc_error *err)
{
    fc_auto_settings mesh = fc_settings_copy(question->method);
    fc_auto_values change = {0};
    fc_set(mesh, &fc_param_part, FC_PART_RECIPROCAL);
    fc_status status = fc_screen_add(question, mesh, -1, &change, err);
    fc_set(mesh, parameter, value);
    if (!status && !(status = fc_screen_add(question, mesh, 1, &change, err)))
        *sum += fc_rms(&change, FC_FORCES);
    return status;
}

/* Smooth PME leaves open only the Nyquist planes. LAMMPS sums fewer aliases in its influence
 * function. With ad it subtracts two harmonics of the self-force, at a phase that ignores the
 * cell's origin, which may as well double that force. GROMACS's P3M-AD has a simpler
 * influence function, which lies as near to ours as smooth PME's does. Each is allowed twice its
 * measured size. */
static fc_status measure_latitude(const fc_question *question, const fc_run_settings *run,
                                  double *latitude, fc_error *err)
{
    fc_status status = FC_OK;
    double size = 0;
    fc_coulomb_params params;
    if (!fc_uses_smooth_pme(run->code)) {
        status = add_change(question, &fc_param_aliases, 0, &size, err);
        if (!status && run->is_ad)
            status = add_change(question, &fc_param_keep_self_force, true, &size, err);
    } else if (run->is_p3m_ad) {
        status = add_change(question, &fc_param_influence, FC_INFLUENCE_SPME, &size, err);
    } else if (fc_read_coulomb(question->method, &question->given->box, &params)) {
        const fc_input in = fc_system_input(question->given);
        fc_nyquist_spread spread = {0};
        status = fc_p3m_nyquist_spread(&params, &in, &spread, err);
        size = spread.force;
    }
    *latitude = 2 * size;
    return status;
}

/* Without forces to show what LAMMPS leaves of ad's self-force, a random phase is assumed. */
static fc_status add_rough_self_force(const fc_question *question, const fc_run_settings *run,
                                      double *floor, fc_error *err)
{
    double size = 0;
    const fc_status status =
        run->is_ad ? add_change(question, &fc_param_keep_self_force, true, &size, err) : FC_OK;
    *floor = hypot(*floor, M_SQRT2 * size);
    return status;
}

static fc_status check_run(const fc_frame *frame, fc_settings method, fc_error *err)
{
    const fc_run_settings *run = &frame->run;
    if (fc_takes_dispersion(method) || !fc_is_part(method, FC_PART_TOTAL))
        return fc_fail(err, FC_ERR_UNSUPPORTED, "they predict only the whole Coulomb force");
    if (!fc_run_has_mesh(run))
        return fc_fail(err, FC_ERR_UNSUPPORTED, "the run has no mesh, as in a plain Ewald sum");
    if (!habits_of(run->code))
        return fc_fail(err, FC_ERR_UNSUPPORTED, "the scheme of %s is unknown", run->code);
    if (fc_gmx_splits_slab(frame))
        return fc_fail(err, FC_ERR_UNSUPPORTED,
                       "the slab crosses the box's face along z, where GROMACS wraps atoms and "
                       "then corrects for a wrong dipole: centre it, as with gmx editconf -c");
    return FC_OK;
}

fc_status fc_coulomb_predict(const fc_audit *audit, fc_settings method, fc_exact_options options,
                             fc_prediction *prediction, fc_error *err)
{
    const fc_run_settings *run = &audit->frame->run;
    fc_status status = check_run(audit->frame, method, err);
    if (status)
        return status;
    prediction->code = fc_accuracy_meaning_of(run->code)->code;
    prediction->method = fc_settings_of_run(run, fc_setting(method, &fc_param_prefactor));
    /* These codes count their nodes from zero, wherever the frame's cell begins. */
    fc_system borrowed = audit->frame->system;
    if (fc_uses_smooth_pme(run->code))
        memset(borrowed.box.origin, 0, sizeof borrowed.box.origin);
    /* A run without a slab correction is periodic, even if its frame is judged as a slab. */
    borrowed.box.periodic[2] |= run->slab == 0;
    const fc_question question = {.point = audit->point,
                                  .given = &borrowed,
                                  .method = prediction->method,
                                  .on_gpu = options.on_gpu,
                                  .device = options.device,
                                  .unwanted = ~(unsigned)FC_OUT_FORCES};
    fc_auto_values values = {0};
    if ((status = fc_screen_add(&question, question.method, 1, &values, err)))
        return status;
    const size_t count = question.given->count;
    prediction->forces = fc_scratch(count, sizeof *prediction->forces);
    prediction->on_cutoff = fc_scratch(count, sizeof *prediction->on_cutoff);
    if (!prediction->forces || !prediction->on_cutoff)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu forces", count);
    memcpy(prediction->forces, values.column[FC_FORCES], count * sizeof *prediction->forces);
    const pair_errors pairs = follow_excluded_pairs(&question, run, prediction->forces);
    fc_sites_spread(question.given, prediction->forces, NULL);
    prediction->uncorrected = pairs.uncorrected;
    prediction->floor = hypot(floor_of(&question, run, &values), pairs.floor);
    if (!audit->frame->forces)
        return add_rough_self_force(&question, run, &prediction->floor, err);
    status = fc_measure_cutoff_pairs(audit->frame, question.method, prediction->on_cutoff, err);
    return status ? status : measure_latitude(&question, run, &prediction->latitude, err);
}
