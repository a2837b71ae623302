#include "runner/plot.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "formats/text.h"
#include "runner/fields.h"

enum { LONGEST_NAME = 96 };

void fc_plot_quote(FILE *script, const char *text)
{
    fputc('\'', script);
    for (const char *c = text; *c; c++) {
        if (*c == '\'')
            fputc('\'', script);
        fputc(iscntrl((unsigned char)*c) ? ' ' : *c, script);
    }
    fputc('\'', script);
}

static bool is_taken(const json_t *figures, const char *name)
{
    for (size_t f = 0; f < json_array_size(figures); f++)
        if (fc_text_is(json_array_get(figures, f), "name", name))
            return true;
    return false;
}

/* Keeps only the title's letters and digits, and adds a number if that makes two names alike. */
static void choose_name(const json_t *figures, const char *kind, const char *title,
                        char name[LONGEST_NAME])
{
    size_t length = (size_t)snprintf(name, LONGEST_NAME, "%.20s-", kind);
    for (const char *c = title; *c && length < LONGEST_NAME - sizeof "-2147483647"; c++)
        if (isascii(*c) && isalnum((unsigned char)*c))
            name[length++] = (char)tolower((unsigned char)*c);
        else if (name[length - 1] != '-')
            name[length++] = '-';
    length -= name[length - 1] == '-';
    name[length] = '\0';
    for (int number = 2; is_taken(figures, name); number++)
        snprintf(name + length, LONGEST_NAME - length, "-%d", number);
}

static void join(const char *folder, const char *name, const char *suffix, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s%s", folder, name, suffix);
}

static fc_status append_script(const char *plots_dir, const char *name, FILE *script, fc_error *err)
{
    char path[PATH_MAX];
    join(plots_dir, name, ".gp", path);
    FILE *file = fopen(path, "re");
    if (!file)
        return fc_fail(err, FC_ERR_SYSTEM, "cannot read %s: %s", path, strerror(errno));
    fputc('\n', script);
    for (int c = fgetc(file); c != EOF; c = fgetc(file))
        fputc(c, script);
    fclose(file);
    return FC_OK;
}

static fc_status write_files(const fc_plots *plots, const fc_figure_kind *kind, const char *name,
                             const char *title, const json_t *results, FILE *data, fc_error *err)
{
    char path[PATH_MAX];
    join(plots->out_dir, name, ".gp", path);
    FILE *script = NULL;
    fc_status status = fc_file_create(path, &script, err);
    if (status)
        return status;
    fprintf(script, "# To draw it again, in this folder: gnuplot %s.gp\n", name);
    fprintf(script, "set encoding utf8\nname = '%s'\nheading = ", name);
    fc_plot_quote(script, title);
    fputc('\n', script);
    kind->write(results, data, script);
    status = append_script(plots->plots_dir, "style", script, err);
    if (!status)
        status = append_script(plots->plots_dir, kind->name, script, err);
    const fc_status closed = fc_file_finish(path, script, err);
    return closed ? closed : status;
}

fc_status fc_plots_add(const fc_plots *plots, const fc_figure_kind *kind, const char *title,
                       const json_t *results, fc_error *err)
{
    char name[LONGEST_NAME], path[PATH_MAX];
    choose_name(plots->figures, kind->name, title, name);
    json_array_append_new(plots->figures, json_pack("{ss ss ss}", "name", name, "title", title,
                                                    "caption", kind->caption));
    join(plots->out_dir, name, ".svg", path);
    unlink(path); /* an earlier run's drawing would not show these numbers */

    join(plots->out_dir, name, ".dat", path);
    FILE *data = NULL;
    fc_status status = fc_file_create(path, &data, err);
    if (status)
        return status;
    status = write_files(plots, kind, name, title, results, data, err);
    const fc_status closed = fc_file_finish(path, data, err);
    return closed ? closed : status;
}

/* Returns an errno value. Standard output is kept clear for --json. */
static int start_gnuplot(const char *folder, char *script, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, folder);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    char *arguments[] = {"gnuplot", "--default-settings", script, NULL};
    const int failure = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static fc_status draw(const char *folder, const char *name, fc_error *err)
{
    char script[PATH_MAX];
    join(".", name, ".gp", script);
    pid_t child = 0;
    const int failure = start_gnuplot(folder, script, &child);
    if (failure == ENOENT)
        return fc_fail(err, FC_ERR_UNSUPPORTED,
                       "gnuplot is not installed, so no figure is drawn; their data and scripts "
                       "are in %s",
                       folder);
    if (failure)
        return fc_fail(err, FC_ERR_SYSTEM, "cannot start gnuplot: %s", strerror(failure));
    int outcome = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &outcome, 0)) < 0 || outcome != 0)
        return fc_fail(err, FC_ERR_SYSTEM, "gnuplot failed on %s/%s.gp", folder, name);
    return FC_OK;
}

fc_status fc_plots_draw(const fc_plots *plots, fc_error *err)
{
    fc_status status = FC_OK;
    for (size_t f = 0; f < json_array_size(plots->figures) && !status; f++) {
        json_t *figure = json_array_get(plots->figures, f);
        status = draw(plots->out_dir, fc_get_text(figure, "name"), err);
        json_object_set_new(figure, "drawn", json_boolean(!status));
    }
    return status;
}
