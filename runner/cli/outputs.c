/* The check, before any work, that a command's files can be written and that nothing is lost by
 * them. See "Nothing is overwritten" in docs/limits.md. */
#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/output.h"
#include "runner/base/signature.h"
#include "runner/cli/commands.h"

/* Identifies a file under any of its names: by its inode or, if it is yet to be made, by its
 * folder's inode and its name there. */
typedef struct place {
    struct stat about;
    char name[NAME_MAX + 1]; /* empty for a file that exists */
} place;

/* `eval` has the most outputs: -o and every --export. */
enum { MOST_OUTPUTS = FC_MAX_OVERRIDES + 1 };

typedef struct survey {
    const fc_options *options;
    const fc_suite *suite;
    size_t count;
    struct {
        place where;
        const char *flag;
    } taken[MOST_OUTPUTS];
} survey;

static bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool leads_to(const char *path, const struct stat *file)
{
    struct stat about;
    return path && stat(path, &about) == 0 && is_same_file(&about, file);
}

/* Returns why the file cannot be written, or NULL. */
static const char *locate(const char *path, place *where)
{
    char whole[PATH_MAX];
    if (stat(path, &where->about) == 0) {
        if (S_ISDIR(where->about.st_mode))
            return "it is a folder";
        if (fc_file_is_stream(path))
            return NULL;
        /* The draft is made beside the file. */
        return access(path, W_OK) == 0 && realpath(path, whole) && access(dirname(whole), W_OK) == 0
                   ? NULL
                   : strerror(errno);
    }
    if (errno != ENOENT || !*path || path[strlen(path) - 1] == '/')
        return strerror(errno);
    if (!fc_path_is_free(path))
        return "it is a link to a file that does not exist";
    snprintf(where->name, sizeof where->name, "%s", fc_after_last(path, '/'));
    snprintf(whole, sizeof whole, "%s", path);
    const char *folder = dirname(whole);
    return stat(folder, &where->about) == 0 && access(folder, W_OK) == 0 ? NULL : strerror(errno);
}

static bool is_input(const survey *s, const struct stat *file)
{
    const fc_options *options = s->options;
    bool found = leads_to(options->plugin, file) || leads_to(options->subject.force_case, file) ||
                 leads_to(options->known_failures, file);
    for (int i = 0; i < options->path_count; i++)
        found = found || leads_to(options->paths[i], file);
    for (size_t p = 0; s->suite && p < s->suite->count; p++) {
        const fc_case *point = &s->suite->points[p];
        found = found || leads_to(point->source, file);
        for (const char *const *key = fc_case_file_keys; *key; key++)
            found = found || leads_to(json_string_value(fc_get_path(point->json, *key)), file);
    }
    return found;
}

/* What else is written to that file, or NULL. A terminal or /dev/null may take any number of
 * outputs. A file that is named as standard output may stand among the table's lines, but not
 * within JSON. */
static const char *rival(const survey *s, const char *path, const place *where)
{
    if (S_ISCHR(where->about.st_mode))
        return NULL;
    for (size_t t = 0; t < s->count; t++)
        if (is_same_file(&s->taken[t].where.about, &where->about) &&
            strcmp(s->taken[t].where.name, where->name) == 0)
            return s->taken[t].flag;
    struct stat screen;
    if (fstat(STDOUT_FILENO, &screen) != 0 || !is_same_file(&screen, &where->about))
        return NULL;
    if (s->options->json)
        return "--json";
    return fc_file_is_stream(path) ? NULL : "standard output";
}

static fc_status add_output(survey *s, const char *flag, const char *path, fc_file_kind kind,
                            fc_error *err)
{
    if (!path)
        return FC_OK;
    place where = {0};
    const char *obstacle = locate(path, &where);
    if (obstacle)
        return fc_fail(err, FC_ERR_INPUT, "%s: cannot write %.300s: %s", flag, path, obstacle);
    const bool is_file = S_ISREG(where.about.st_mode);
    if (is_file && is_input(s, &where.about))
        return fc_fail(err, FC_ERR_INPUT, "%s: %.300s is an input, and would be overwritten", flag,
                       path);
    const char *other = rival(s, path, &where);
    if (other)
        return fc_fail(err, FC_ERR_INPUT, "%s: %.300s would be written twice, also by %s", flag,
                       path, other);
    if (is_file && where.about.st_size > 0 && !fc_file_is_stream(path) &&
        !fc_has_signature(path, kind))
        return fc_fail(err, FC_ERR_INPUT,
                       "%s: %.300s is not %s that fieldcheck wrote, and would be overwritten: "
                       "move it, or choose another path",
                       flag, path, fc_file_kind_name(kind));
    s->taken[s->count].where = where;
    s->taken[s->count++].flag = flag;
    return FC_OK;
}

static fc_status add_evaluation(survey *s, fc_error *err)
{
    fc_status status = add_output(s, "-o", s->options->out, FC_EVAL_FILE, err);
    for (const char *const *text = s->options->exports; *text && !status; text++) {
        const char *equals = strchr(*text, '=');
        status = add_output(s, "--export", equals ? equals + 1 : NULL, FC_EXPORT_FILE, err);
    }
    return status;
}

/* Figures and shrunk cases are named later, and take names that are free. */
static fc_status add_folder(survey *s, fc_error *err)
{
    const fc_command command = s->options->command;
    const bool has_jobs = command == FC_RUN || command == FC_BENCH,
               compares = command == FC_COMPARE;
    const struct {
        const char *name;
        fc_file_kind kind;
        bool is_written;
    } files[] = {
        {"results.json", FC_RESULTS_FILE, !compares && command != FC_PLOT},
        {"unfinished.json", FC_RESULTS_FILE, has_jobs},
        {"dropped.json", FC_RESULTS_FILE, s->options->resume},
        {"report.html", FC_PAGE_FILE, !compares},
        {"comparison.html", FC_PAGE_FILE, compares},
        {"results.csv", FC_TABLE_FILE, !compares},
    };
    fc_status status = FC_OK;
    for (size_t f = 0; f < sizeof files / sizeof *files && !status; f++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s", s->options->out, files[f].name);
        status = add_output(s, "--out", files[f].is_written ? path : NULL, files[f].kind, err);
    }
    return status;
}

fc_status fc_check_outputs(const fc_options *options, const fc_suite *suite, fc_error *err)
{
    survey s = {.options = options, .suite = suite};
    place known = {0};
    const char *obstacle = options->update_known ? locate(options->known_failures, &known) : NULL;
    if (obstacle)
        return fc_fail(err, FC_ERR_INPUT, "--update-known: cannot write %.300s: %s",
                       options->known_failures, obstacle);
    if (options->update_known) {
        s.taken[s.count].where = known;
        s.taken[s.count++].flag = "--update-known";
    }
    if (options->command == FC_EVAL)
        return add_evaluation(&s, err);
    const fc_status status = options->out ? add_folder(&s, err) : FC_OK;
    return status ? status : add_output(&s, "--junit", options->junit, FC_JUNIT_FILE, err);
}
