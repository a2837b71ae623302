#include "runner/job/setup.h"

#include <stdio.h>

#include "core/params.h"
#include "reference/mesh/mesh.h"

/* The bytes per particle of the system, a solver's arrays and the values that are compared. A mesh
 * method's error is screened with a second mesh, whose nodes are in proportion to the particles. */
static const double BYTES_PER_PARTICLE = 400, WITH_SCREEN = 600;

/* A large system's mesh is foreseen from that of a model, a part of it with the same density. Sizes
 * are rounded up for the FFT, so only this share of the model's is certain. */
static const double MODEL_PARTICLES = 20000, CERTAIN_SHARE = 0.7;
static const double WORTH_A_MODEL = 500000;

static double mesh_bytes(const fc_job *job, bool with_twin, const fc_system *system,
                         fc_settings chosen)
{
    if (!with_twin && job->method != fc_twin_of(chosen))
        return 0;
    const fc_mesh_shape shape = fc_least_work(chosen, system).mesh;
    return shape.channels ? fc_mesh_bytes(&shape, system->count) : 0;
}

static fc_status check(const fc_job *job, const char *what, double count, double mesh,
                       fc_error *err)
{
    char need[128];
    snprintf(need, sizeof need, "%s with the mesh of %s", what, job->method->name);
    return mesh > 0 ? fc_check_host_memory(WITH_SCREEN * count + mesh, need, err)
                    : fc_check_host_memory(BYTES_PER_PARTICLE * count, what, err);
}

fc_status fc_job_check_memory(const fc_job *job, bool with_twin, const fc_system *system,
                              fc_settings chosen, fc_error *err)
{
    char what[64];
    snprintf(what, sizeof what, "a system of %zu particles", system->count);
    return check(job, what, (double)system->count, mesh_bytes(job, with_twin, system, chosen), err);
}

/* Halves the largest of the numbers until `count` is down to a model's, and returns that count. */
static double halve(double along[3], int axes, bool whole, double count)
{
    while (count >= 2 * MODEL_PARTICLES) {
        int longest = 0;
        for (int a = 1; a < axes; a++)
            longest = along[a] > along[longest] ? a : longest;
        const double half = whole ? ceil(along[longest] / 2) : along[longest] / 2;
        if (half == along[longest])
            break;
        count *= half / along[longest];
        along[longest] = half;
    }
    return count;
}

/* The particles that a system will have; 0 if only reading all of them tells. */
static double foresee_count(const fc_system_spec *system)
{
    fc_system_spec tile = *system;
    tile.is_replicated = false;
    double count = (double)tile.recipe.count;
    fc_auto_frame frame = {0};
    if (system->is_replicated && tile.file && fc_system_build(&tile, NULL, &frame, NULL) == FC_OK)
        count = (double)frame.system.count;
    return count * tile.copies[0] * tile.copies[1] * tile.copies[2];
}

/* The bytes of the mesh, or 0 if the model fails: the system itself will then show why. */
static double foresee_mesh(const fc_job *job, bool with_twin, double count)
{
    const fc_settings asked = job->point->method;
    fc_system_spec small = job->point->system;
    fc_recipe *recipe = &small.recipe;
    double copies[3] = {small.copies[0], small.copies[1], small.copies[2]};
    if (!(*recipe->edges > 0 || small.is_replicated))
        return 0;
    if (halve(copies, 3, true, count) >= 2 * MODEL_PARTICLES && !small.file) {
        recipe->count =
            (size_t)round(halve(recipe->edges, recipe->dimensions, false, (double)recipe->count));
        small.exclusions = NULL;
    }
    for (int a = 0; a < 3; a++)
        small.copies[a] = (int)copies[a];
    fc_auto_frame model = {0};
    fc_auto_settings chosen = {0};
    double bytes = 0;
    if (fc_system_build(&small, NULL, &model, NULL) == FC_OK &&
        fc_oracle_choose_for(job->point, &model.system, asked, &chosen, NULL) == FC_OK)
        bytes = mesh_bytes(job, with_twin, &model.system, chosen) *
                (fc_has_setting(asked, asked.algorithm->family->mesh)
                     ? 1
                     : CERTAIN_SHARE * count / (double)model.system.count);
    return bytes;
}

fc_status fc_job_foresee_memory(const fc_job *job, bool with_twin, fc_error *err)
{
    const double count = foresee_count(&job->point->system);
    if (count < WORTH_A_MODEL || count > FC_MAX_PARTICLES) /* too many get a message of their own */
        return FC_OK;
    const char *key = job->point->system.is_replicated ? "system.replicate" : "system.n";
    const fc_status status = check(job, key, count, 0, err);
    const fc_param_spec *mesh = job->point->method.algorithm->family->mesh;
    return status || !mesh || fc_is_own(job->point->method) ||
                   !fc_method_param(fc_twin_of(job->point->method), mesh->name)
               ? status
               : check(job, key, count, foresee_mesh(job, with_twin, count), err);
}
