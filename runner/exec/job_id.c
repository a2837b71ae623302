#include "runner/exec/job_id.h"

#include <dlfcn.h>
#include <link.h>
#include <omp.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "driver/clock.h"
#include "runner/methods/plugin.h"
#include "runner/results/text.h"

typedef struct checksum {
    uLong crc, adler;
} checksum;

static const checksum OF_NOTHING = {0, 1};

static checksum extend(checksum sum, const void *bytes, size_t count)
{
    return (checksum){crc32_z(sum.crc, bytes, count), adler32_z(sum.adler, bytes, count)};
}

static json_t *spell(checksum sum)
{
    return json_sprintf("%08lx%08lx", sum.crc, sum.adler);
}

/* A pipe, which reading would drain, and a file that cannot be read get a unique value. */
static json_t *digest_file(const char *path)
{
    struct stat about;
    FILE *file = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "re") : NULL;
    if (!file)
        return json_real(fc_clock());
    checksum sum = OF_NOTHING;
    char bytes[1 << 16];
    while (!feof(file) && !ferror(file))
        sum = extend(sum, bytes, fread(bytes, 1, sizeof bytes, file));
    const bool failed = ferror(file);
    fclose(file);
    return failed ? json_real(fc_clock()) : spell(sum);
}

/* A snapshot in pieces is named by NAME.0.hdf5, and goes on in NAME.1.hdf5 and so on. */
static json_t *digest_input(const char *path)
{
    json_t *digests = json_pack("[o]", digest_file(path));
    const char *extension = strrchr(path, '.');
    if (!extension || extension - path < 2 || strncmp(extension - 2, ".0", 2) != 0)
        return digests;
    for (int piece = 1;; piece++) {
        char other[PATH_MAX];
        snprintf(other, sizeof other, "%.*s%d%s", (int)(extension - path) - 1, path, piece,
                 extension);
        if (access(other, F_OK) != 0)
            return digests;
        json_array_append_new(digests, digest_file(other));
    }
}

/* The plugin, and the libraries that were loaded for it, which follow it in the loader's list. */
static void add_plugin(json_t *code, const char *plugin)
{
    char path[PATH_MAX];
    void *library = realpath(plugin, path) ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    const struct link_map *object = NULL;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, (void *)&object) != 0)
        json_array_append_new(code, digest_file(plugin));
    for (; object; object = object->l_next)
        json_array_append_new(code, digest_file(object->l_name));
    if (library)
        dlclose(library);
}

fc_job_namer fc_job_namer_open(const json_t *machine, const char *plugin, const char *script_digest)
{
    json_t *code = json_pack("[o]", digest_file("/proc/self/exe"));
    /* In a bundle the kernels are in a library. The program itself has no name in that list. */
    Dl_info unused;
    const struct link_map *kernels = NULL;
    if (dladdr1((const void *)fc_precision_names, &unused, (void **)&kernels, RTLD_DL_LINKMAP) &&
        *kernels->l_name)
        json_array_append_new(code, digest_file(kernels->l_name));
    if (script_digest)
        json_array_append_new(code, json_string(script_digest));
    else if (plugin)
        add_plugin(code, plugin);
    return (fc_job_namer){machine, code, json_object()};
}

void fc_job_namer_close(fc_job_namer *namer)
{
    json_decref(namer->code);
    json_decref(namer->digests);
}

/* The point, with digests in place of paths and without what only says where it came from. */
static json_t *describe_point(const fc_job_namer *namer, const json_t *original)
{
    static const char *const ORIGINS[] = {"source", "overrides", "unknown_overrides",
                                          "without_overrides", NULL};
    json_t *point = json_deep_copy(original);
    for (const char *const *key = fc_case_file_keys; *key; key++) {
        const char *path = json_string_value(fc_get_path(original, *key));
        if (path && !json_object_get(namer->digests, path))
            json_object_set_new(namer->digests, path, digest_input(path));
        if (path)
            fc_set_path(point, *key, json_object_get(namer->digests, path));
    }
    for (const char *const *key = ORIGINS; *key; key++)
        json_object_del(point, *key);
    return point;
}

/* Another GPU or driver runs other machine code. A time depends on the host as well. */
static json_t *describe_hardware(const json_t *machine, const fc_job *job)
{
    json_t *hardware = json_array();
    if (job->method->memory == FC_DEVICE)
        json_array_append_new(hardware, json_pack("[O?, O?, O?]", fc_get_path(machine, "gpu.name"),
                                                  fc_get_path(machine, "gpu.driver"),
                                                  fc_get_path(machine, "gpu.shared_bytes")));
    if (job->bench)
        json_array_append_new(hardware,
                              json_pack("[s, i, O?]", fc_get_text(machine, "cpu"),
                                        omp_get_max_threads(), json_object_get(machine, "ranks")));
    return hardware;
}

json_t *fc_job_id(const fc_job_namer *namer, const fc_job *job)
{
    json_auto_t *facts = json_pack("[o, s, i, b, O, o]", describe_point(namer, job->point->json),
                                   job->method->backend, job->precision, job->bench, namer->code,
                                   describe_hardware(namer->machine, job));
    fc_auto_free char *text = json_dumps(facts, JSON_COMPACT | JSON_SORT_KEYS | FC_JSON_DIGITS);
    return text ? spell(extend(OF_NOTHING, text, strlen(text))) : NULL;
}

/* A label shows little of a map, so two points that sweep over maps may have the same one. */
static bool sweeps_over_maps(const fc_case *point)
{
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach (point->swept, key, value) {
        const json_t *first = json_array_get(value, 0);
        if (json_is_object(value) || json_is_object(first) || json_is_array(first))
            return true;
    }
    return false;
}

char *fc_job_name(const fc_job *job)
{
    const fc_case *point = job->point;
    char *name = fc_sprintf("%s", point->name);
    if (json_object_size(point->swept) > 0)
        fc_append(&name, " ", "%s", fc_label_of(point->swept).text);
    if (sweeps_over_maps(point))
        fc_append(&name, " ", "point=%zu", point->index);
    for (size_t o = 0; o < json_array_size(point->overrides); o++)
        fc_append(&name, " ", "%s", json_string_value(json_array_get(point->overrides, o)));
    if (!fc_is_plugin(job->method))
        fc_append(&name, " ", "%s", job->method->backend);
    if (job->precision != FC_DOUBLE)
        fc_append(&name, " ", "%s", fc_precision_names[job->precision]);
    return name;
}
