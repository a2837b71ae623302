#include "runner/random/suite.h"

#include <errno.h>
#include <ftw.h>
#include <sys/stat.h>

#include "core/params.h"
#include "formats/xyz.h"
#include "runner/base/signature.h"
#include "runner/case/filter.h"
#include "runner/random/draw.h"
#include "runner/results/document.h"

enum { MOST_METHOD_DRAWS = 1000, MOST_SHRINK_RUNS = 120, NAME_ROOM = 64 };

/* Some of a drawn case's particles, in their order. */
typedef struct subset {
    size_t count;
    int32_t *index;
} subset;

static json_t *exclusions_among(const fc_drawn *drawn, const subset *kept)
{
    json_t *list = json_array();
    for (size_t e = 0; e < json_array_size(drawn->exclusions); e++) {
        json_auto_t *pair = json_deep_copy(json_array_get(drawn->exclusions, e));
        int found = 0;
        for (size_t end = 0; end < 2; end++) {
            const size_t particle = (size_t)json_integer_value(json_array_get(pair, end));
            for (size_t k = 0; k < kept->count; k++)
                if ((size_t)kept->index[k] == particle)
                    found += json_array_set_new(pair, end, json_integer((json_int_t)k)) == 0;
        }
        if (found == 2)
            json_array_append(list, pair);
    }
    return list;
}

static fc_status write_particles(const char *path, const fc_drawn *drawn, const subset *kept,
                                 fc_error *err)
{
    fc_auto_frame frame = {.holds_dispersion = fc_takes_dispersion(drawn->method)};
    const fc_status status =
        fc_system_select(&drawn->system, kept->index, kept->count, &frame.system, err);
    return status ? status : fc_xyz_write(path, &frame, err);
}

/* Writes FOLDER/NAME.yaml, whose path it gives, and NAME.xyz. JSON is valid YAML. */
static fc_status write_case(const fc_drawn *drawn, const subset *kept, const char *folder,
                            const char *name, char path[PATH_MAX], fc_error *err)
{
    if (snprintf(path, PATH_MAX, "%s/%s.xyz", folder, name) >= PATH_MAX - 1)
        return fc_fail(err, FC_ERR_INPUT, "the path %.200s is too long", folder);
    fc_status status = write_particles(path, drawn, kept, err);
    json_auto_t *body = json_copy(drawn->body), *excluded = exclusions_among(drawn, kept);
    json_t *system = json_pack("{s:s+, s:O*}", "file", name, ".xyz", "exclusions",
                               json_array_size(excluded) ? excluded : NULL);
    json_object_update_missing(system, json_object_get(body, "system"));
    json_object_set_new(body, "system", system);
    memcpy(strrchr(path, '.'), ".yaml", sizeof ".yaml");
    return status ? status : fc_results_write(path, body, err);
}

/* Writes and loads a case. Each gets a new name, since the worker knows systems by their files. */
static fc_status load(fc_random_cases *cases, const fc_loader *loader, const fc_drawn *drawn,
                      const subset *kept, fc_suite *suite, fc_error *err)
{
    char name[NAME_ROOM], path[PATH_MAX];
    snprintf(name, sizeof name, "%zu", cases->files++);
    const fc_status status = write_case(drawn, kept, cases->folder, name, path, err);
    return status ? status : fc_cases_load(loader, path, suite, err);
}

static const fc_method *method_to_judge(const fc_random_cases *cases, const fc_algorithm *algorithm)
{
    const fc_registry *registry = cases->loader.registry;
    return fc_method_find(registry, fc_algorithm_twin(algorithm)->name,
                          registry->plugin_name ? registry->plugin_name : "cpu");
}

/* Draws a case, and lists all its particles. The caller frees both, also after a failure. */
static fc_status draw(const fc_random_cases *cases, const fc_algorithm *algorithm, uint64_t seed,
                      fc_drawn *drawn, subset *all, fc_error *err)
{
    const fc_method *method = method_to_judge(cases, algorithm);
    const fc_status status = fc_is_plugin(method)
                                 ? fc_draw_case_for(method, algorithm, seed, drawn, err)
                                 : fc_draw_case(algorithm, seed, drawn, err);
    all->count = drawn->system.count;
    if (!(all->index = calloc(all->count + 1, sizeof *all->index)))
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu particles", all->count);
    for (size_t i = 0; i < all->count; i++)
        all->index[i] = (int32_t)i;
    return status;
}

/* Draws an algorithm that the plugin and the filter allow. Built-in back ends share their draws, so
 * that a seed replays on either. */
static const fc_algorithm *pick_algorithm(const fc_random_cases *cases, uint64_t seed)
{
    const fc_registry *registry = cases->loader.registry;
    for (uint64_t attempt = 0; attempt < MOST_METHOD_DRAWS; attempt++) {
        const fc_algorithm *algorithm = fc_draw_algorithm(registry, seed, attempt);
        if (method_to_judge(cases, algorithm)->precisions &&
            fc_filter_allows(cases->families, algorithm->family->name))
            return algorithm;
    }
    return NULL;
}

fc_status fc_random_open(fc_random_cases *cases, fc_suite *suite, fc_error *err)
{
    fc_status status = fc_filter_check_families(cases->families, cases->loader.registry, err);
    if (status)
        return status;
    snprintf(cases->folder, sizeof cases->folder, "%s/fieldcheck-XXXXXX",
             getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
    if (!mkdtemp(cases->folder))
        return fc_fail(err, FC_ERR_SYSTEM, "cannot make %.300s: %s", cases->folder,
                       strerror(errno));
    for (uint64_t seed = cases->first_seed; seed < cases->first_seed + cases->count && !status;
         seed++) {
        const fc_algorithm *algorithm = pick_algorithm(cases, seed);
        if (!algorithm)
            return fc_fail(err, FC_ERR_INPUT, "this back end has no method of that --family");
        fc_drawn drawn;
        subset all;
        if (!(status = draw(cases, algorithm, seed, &drawn, &all, err)))
            status = load(cases, &cases->loader, &drawn, &all, suite, err);
        if (!status) {
            suite->points[suite->count - 1].is_drawn = true;
            suite->points[suite->count - 1].seed = seed;
        }
        fc_drawn_free(&drawn);
        free(all.index);
    }
    if (!status)
        status = fc_check_override_keys(suite, err);
    return status ? status : fc_check_override_values(suite, err);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)about, (void)kind, (void)place;
    return remove(path);
}

void fc_random_close(fc_random_cases *cases)
{
    if (*cases->folder)
        nftw(cases->folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
}

/* ---- Shrinking ---- */

typedef struct shrinker {
    fc_random_cases *cases;
    fc_loader loader; /* without overrides */
    const fc_job *job;
    fc_fails_too *fails;
    void *context;
    fc_drawn drawn;
    subset kept;
} shrinker;

/* Writes the overrides into the drawn case, so that what is tried is what will be saved. */
static void adopt_overrides(fc_drawn *drawn, const json_t *point)
{
    for (const char *const *key = FC_WORDS("method", "system", "require", "backends"); *key; key++)
        if (json_object_get(point, *key))
            json_object_set_new(drawn->body, *key, json_deep_copy(json_object_get(point, *key)));
    json_t *system = json_object_get(drawn->body, "system");
    json_array_clear(drawn->exclusions);
    json_array_extend(drawn->exclusions, json_object_get(system, "exclusions"));
    json_object_del(system, "exclusions");
}

/* Drops those particles if the job fails without them. */
static fc_status try_without(shrinker *s, size_t first, size_t count, bool *dropped, fc_error *err)
{
    subset fewer = {s->kept.count - count, calloc(s->kept.count, sizeof *fewer.index)};
    if (!fewer.index)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for %zu particles", s->kept.count);
    for (size_t k = 0; k < fewer.count; k++)
        fewer.index[k] = s->kept.index[k < first ? k : k + count];
    fc_auto_suite only = {0};
    const fc_status status = load(s->cases, &s->loader, &s->drawn, &fewer, &only, err);
    fc_job job = *s->job;
    job.point = only.points;
    *dropped = !status && s->fails(s->context, &job);
    free(*dropped ? s->kept.index : fewer.index);
    s->kept = *dropped ? fewer : s->kept;
    return status;
}

/* Tries to drop halves of the particles first, then quarters, down to single particles. */
static fc_status shrink(shrinker *s, fc_error *err)
{
    fc_status status = FC_OK;
    int runs = 0;
    for (size_t stretch = s->kept.count / 2; stretch > 0; stretch /= 2)
        for (size_t first = 0; first < s->kept.count && !status && runs < MOST_SHRINK_RUNS;
             runs++) {
            const size_t count = stretch < s->kept.count - first ? stretch : s->kept.count - first;
            bool dropped = false;
            if (count < s->kept.count)
                status = try_without(s, first, count, &dropped, err);
            first += dropped ? 0 : count;
        }
    return status;
}

static bool may_save_as(const char *folder, const char *name)
{
    char yaml[PATH_MAX], xyz[PATH_MAX];
    snprintf(yaml, sizeof yaml, "%s/%s.yaml", folder, name);
    snprintf(xyz, sizeof xyz, "%s/%s.xyz", folder, name);
    if (!fc_has_signature(yaml, FC_SHRUNK_CASE))
        return fc_path_is_free(yaml) && fc_path_is_free(xyz);
    return fc_path_is_free(xyz) || fc_has_signature(xyz, FC_SHRUNK_PARTICLES);
}

static fc_status save(const shrinker *s, const char *folder, fc_suite *saved, fc_error *err)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return fc_fail(err, FC_ERR_SYSTEM, "cannot make %.300s: %s", folder, strerror(errno));
    /* A seed can fail on the CPU and on the GPU in one run, with other particles left. */
    char name[NAME_ROOM], path[PATH_MAX];
    snprintf(name, sizeof name, "%s-%s%s", s->job->point->name,
             strcmp(s->job->method->backend, "gpu") == 0 ? "gpu-" : "",
             fc_precision_names[s->job->precision]);
    const size_t length = strlen(name);
    for (int number = 2; !may_save_as(folder, name); number++)
        snprintf(name + length, sizeof name - length, "-%d", number);
    const fc_status status = write_case(&s->drawn, &s->kept, folder, name, path, err);
    return status ? status : fc_cases_load(&s->loader, path, saved, err);
}

fc_status fc_random_shrink(fc_random_cases *cases, const fc_job *job, fc_fails_too *fails,
                           void *context, const char *folder, fc_suite *saved, size_t *particles,
                           fc_error *err)
{
    shrinker s = {cases, cases->loader, job, fails, .context = context};
    s.loader.overrides = NULL;
    fc_status status =
        draw(cases, job->point->method.algorithm, job->point->seed, &s.drawn, &s.kept, err);
    if (!status) {
        adopt_overrides(&s.drawn, job->point->json);
        status = shrink(&s, err);
    }
    if (!status)
        status = save(&s, folder, saved, err);
    *particles = s.kept.count;
    fc_drawn_free(&s.drawn);
    free(s.kept.index);
    return status;
}
