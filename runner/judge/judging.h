/* What the checks must know about a kind of force, beyond its methods' descriptors. */
#pragma once

#include "bench/ceiling.h"
#include "runner/judge/oracle.h"
#include "runner/results/result.h"

struct fc_trial;

/* Typical sizes for one particle, which stand in for outputs that vanish or cancel. */
typedef struct fc_natural_scales {
    double force, energy, torque, virial; /* the last two may be 0 */
    double contrast;     /* how many times the typical particle's error the strongest one has */
    double conditioning; /* how many times the usual rounding a float suffers here; 0 means 1 */
    double noise;        /* an rms force error that a correct code may have, in unit roundoffs */
} fc_natural_scales;

/* How far the results of a right code may lie from the twin's, where the method's definition leaves
 * a choice open. */
typedef struct fc_latitude {
    double column[FC_COLUMNS]; /* rms */
    double energy, virial;
} fc_latitude;

typedef struct fc_scaling {
    int power;         /* a pair's energy goes as 1 / r^power */
    bool has_one_sign; /* no charge may be negative */
} fc_scaling;

/* What `exemption` returns for a property that the force does not have at all. */
#define FC_NO_SUCH_PROPERTY "it is no property of this force"

static inline bool fc_needs_a_lattice(fc_property property)
{
    return property == FC_LATTICE_SHIFT || property == FC_MESH_SHIFT || property == FC_REPLICATION;
}

/* Adds one check, or several. FC_ERR_UNSUPPORTED shows the property as skipped, for that reason. */
typedef fc_status fc_property_judge(const struct fc_trial *trial, fc_property property,
                                    fc_result *result, fc_error *err);

typedef struct fc_judging {
    fc_natural_scales (*scales)(const fc_system *system, fc_settings method, const fc_values *twin);
    /* Computes what the question's method approximates; FC_ERR_UNSUPPORTED says why that is
     * unknown. The caller frees `exact`, which arrives empty, also after a failure. */
    fc_status (*exact)(fc_cache *cache, const fc_question *question, fc_values *exact,
                       fc_error *err);

    /* The rest may be NULL. */

    /* Why the property does not hold with these settings; NULL if it does. */
    const char *(*exemption)(fc_property property, fc_settings method);

    /* Without this hook, that of 1 / r. */
    fc_scaling (*scaling)(fc_settings method);

    /* Whether the force jumps at the edges of mesh cells. */
    bool (*force_jumps)(fc_settings method);
    /* Whether the method treats z otherwise than x and y. Without this hook, it is taken to do so
     * unless the system repeats along c. */
    bool (*singles_out_z)(fc_settings method);
    /* Refuses at once a system that an evaluation would refuse only at its end. */
    fc_status (*admits)(const fc_system *system, fc_settings method, fc_error *err);
    /* `found` arrives as zeros. */
    fc_status (*latitude)(const fc_method *plugin, const fc_system *system, fc_settings method,
                          fc_latitude *found, fc_error *err);
    /* The least work of one evaluation. The caller fills in the bytes. */
    fc_work (*work)(fc_settings method, const fc_system *system);
    /* Judges the method error, in place of the limits that follow from an estimate. */
    fc_status (*judge)(const struct fc_trial *trial, fc_error *err);
    fc_property_judge *judge_true_slab;
    /* Where sizes span many decades: each particle's natural force. Every row of every output is
     * then judged against its own size, not against the rms. */
    void (*row_forces)(const fc_system *system, fc_settings method, const fc_values *twin,
                       double *sizes);
    /* The fc_input_bits that these settings make the method read. */
    unsigned (*inputs)(fc_settings method);
    /* Gives a solver that was just configured what the system holds besides particles. */
    fc_status (*prime)(fc_driver *driver, const fc_system *system, const fc_question *question,
                       fc_error *err);
    /* Adds the family's own checks, and its own details of the result. */
    fc_status (*examine)(const struct fc_trial *trial, fc_result *result, fc_error *err);
    /* For `eval` of a padded system of `count` particles: adds the padding's share of the result's
     * force error, which is relative to `scale`. */
    fc_status (*measure_padding)(fc_cache *cache, const fc_question *question, size_t count,
                                 double scale, fc_result *result, fc_error *err);
    /* What `eval --export` writes in a format of the family's own; the list ends with NULL. */
    const char *const *exports;
    fc_status (*export)(fc_driver *driver, fc_settings method, int which, const char *path,
                        fc_error *err);
} fc_judging;

static inline const fc_judging *fc_judging_of(fc_settings method)
{
    return method.algorithm->family->judging;
}

/* ---- These stand in for the hooks that a family leaves out. ---- */

static inline bool fc_force_jumps(fc_settings method)
{
    return fc_judging_of(method)->force_jumps && fc_judging_of(method)->force_jumps(method);
}

static inline fc_scaling fc_scaling_of(fc_settings method)
{
    return fc_judging_of(method)->scaling ? fc_judging_of(method)->scaling(method)
                                          : (fc_scaling){.power = 1};
}

static inline fc_status fc_admits(const fc_system *system, fc_settings method, fc_error *err)
{
    const fc_judging *judging = fc_judging_of(method);
    return judging->admits ? judging->admits(system, method, err) : FC_OK;
}

static inline fc_work fc_least_work(fc_settings method, const fc_system *system)
{
    const fc_judging *judging = fc_judging_of(method);
    return judging->work && !fc_is_own(method) ? judging->work(method, system) : (fc_work){0};
}

static inline unsigned fc_inputs_read(fc_settings method, const fc_method *backend)
{
    return fc_judging_of(method)->inputs ? fc_judging_of(method)->inputs(method) : backend->inputs;
}
