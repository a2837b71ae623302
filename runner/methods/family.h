/* A kind of force, and the algorithms that compute it. All that is particular to one lies in its
 * folder under runner/families, behind these descriptors. See docs/architecture.md. */
#pragma once

#include <stdbool.h>

#include "fieldcheck.h"

struct fc_document;
struct fc_drawn;
struct fc_plots;
struct fc_settings;

/* One method on all of its back ends. */
typedef struct fc_algorithm {
    const struct fc_family *family;
    const fc_method *(*twin)(void); /* read it with fc_algorithm_twin */
    const fc_method *(*gpu)(void);  /* may be NULL */
    bool is_exact;                  /* it is the family's exact sum, and so has no method error */

    /* How often `run --random` picks it, and the function that draws its settings and particles. */
    double odds;
    fc_status (*draw)(struct fc_drawn *drawn, fc_error *err);

    /* MPI ranks can share one evaluation. With `divide_sources`, which may be NULL, a twin's sums
     * over all particles are shared too, and `add_up` completes them. */
    bool is_divisible;
    void (*divide_sources)(const fc_solver *solver, void (*add_up)(double *sums, size_t count));

    /* A plugin's method with a new name, which has neither `twin` nor `draw`; otherwise NULL. */
    const fc_method *own;
} fc_algorithm;

/* The method that declares the algorithm's name and parameters. One without a twin does so itself.
 */
static inline const fc_method *fc_algorithm_twin(const fc_algorithm *algorithm)
{
    return algorithm->own ? algorithm->own : algorithm->twin();
}

typedef struct fc_family {
    const char *name;
    const fc_algorithm *const *algorithms; /* ends with NULL */

    /* Each layer of the runner declares what it needs to know of a family. */
    const struct fc_judging *judging; /* runner/judge/judging.h */

    /* The rest may be NULL. */
    const struct fc_varying *varying;     /* runner/judge/variations/varying.h */
    const struct fc_verifying *verifying; /* runner/verify/verifying.h */
    const struct fc_tunable *tunable;     /* runner/tune/tuner.h */

    /* Draws the family's own figures. `quantities` has wildcards for the keys that the family adds
     * to a result, which a case's figure may show. */
    void (*plot)(struct fc_plots *plots, const struct fc_document *document);
    const char *const *quantities;

    /* A family with these two takes methods of one's own: the algorithm that sums its forces
     * exactly, and the parameters that define that answer, ending with NULL. */
    const fc_algorithm *exact_sum;
    const fc_param_spec *const *physical;
    /* A cheap algorithm with an accuracy, which screens a large system for such a method. */
    const fc_algorithm *screen;

    /* A choice whose first value is the whole force, and whose other values are parts that are also
     * judged on their own. */
    const fc_param_spec *part;
    /* The parameters that say how a force is computed, and so may be changed to suit a plugin. The
     * list may be NULL, and ends with NULL. */
    const fc_param_spec *const *adaptable;
    /* The nodes along each cell vector, and the flag with which a particle pulls on itself. */
    const fc_param_spec *mesh, *keep_self_force;
    /* The parameter that a system of units sets to its Coulomb constant. */
    const fc_param_spec *coulomb_constant;
    /* Whether these values make the charges the C of -C C / r^6, which has no such constant. */
    bool (*takes_dispersion)(const struct fc_settings *settings);
    /* The factor that stretches a slab's cell along c. With it, no particle wraps along c. */
    const fc_param_spec *padding;
    /* A solver may keep a neighbour list that reaches `skin` past `cutoff`. The skin changes no
     * result. */
    const fc_param_spec *cutoff, *skin;
    /* The flag that has open parameters chosen by a GPU's costs. */
    const fc_param_spec *for_gpu;
} fc_family;
