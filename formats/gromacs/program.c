#include "formats/gromacs/program.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHOICE "FIELDCHECK_GMX"

/* Our environment, with nine digits asked for in place of six. The caller frees the list. */
static char **long_format_environment(void)
{
    size_t count = 0;
    while (environ[count])
        count++;
    char **variables = (char **)calloc(count + 2, sizeof *variables);
    if (variables) {
        memcpy((void *)variables, (void *)environ, count * sizeof *variables);
        variables[count] = "GMX_PRINT_LONGFORMAT=1";
    }
    return variables;
}

/* Returns an errno value. */
static int spawn(fc_gmx *gmx, const char *flag, const char *name, int output)
{
    char **variables = long_format_environment();
    if (!variables)
        return ENOMEM;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(gmx->complaints), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    /* Python ignores SIGPIPE. If gmx inherited that, it would outlive a reader that is killed. */
    sigset_t restored;
    sigemptyset(&restored);
    sigaddset(&restored, SIGPIPE);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &restored);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    char *arguments[] = {(char *)gmx->program, "-quiet", "dump", (char *)flag, (char *)name, NULL};
    pid_t pid = 0;
    const int failure =
        posix_spawnp(&pid, gmx->program, &actions, &attributes, arguments, variables);
    gmx->pid = failure ? 0 : pid;
    free((void *)variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Either precision reads the other's files, but a single-precision gmx rounds what it reads. */
static fc_status spawn_first_found(fc_gmx *gmx, const fc_gmx_file *file, const char *name,
                                   int output, fc_error *err)
{
    static const char *const FOR_SINGLE[] = {"gmx", "gmx_d", "gmx_mpi", "gmx_mpi_d", NULL};
    static const char *const FOR_DOUBLE[] = {"gmx_d", "gmx_mpi_d", "gmx", "gmx_mpi", NULL};
    const char *const chosen[] = {getenv(CHOICE), NULL};
    const bool is_chosen = chosen[0] && *chosen[0];
    const char *const *usual = file->is_double ? FOR_DOUBLE : FOR_SINGLE;
    const char *const *program = is_chosen ? chosen : usual;
    int failure = ENOENT;
    for (; *program && (failure == ENOENT || failure == EACCES); program++) {
        gmx->program = *program;
        failure = spawn(gmx, file->flag, name, output);
    }
    if (!failure)
        return FC_OK;
    if (is_chosen || (failure != ENOENT && failure != EACCES))
        return fc_fail(err, FC_ERR_INPUT, "%s: cannot start %.200s%s: %s", file->path, gmx->program,
                       is_chosen ? ", which " CHOICE " names" : "", strerror(failure));
    return fc_fail(err, FC_ERR_INPUT,
                   "%s is read with GROMACS's `gmx dump`, and none of gmx, gmx_d, gmx_mpi and "
                   "gmx_mpi_d is on the PATH: source GMXRC, or name the program in " CHOICE,
                   file->path);
}

/* Returns once gmx has printed something or ended, by when it has opened the file. */
static fc_status start_on(const char *name, const fc_gmx_file *file, fc_gmx *gmx, fc_lines *lines,
                          fc_error *err)
{
    int ends[2];
    const int complaints = memfd_create("gmx", MFD_CLOEXEC);
    if (complaints < 0 || !(gmx->complaints = fdopen(complaints, "r")) ||
        pipe2(ends, O_CLOEXEC) != 0)
        return fc_fail(err, FC_ERR_SYSTEM, "cannot make a pipe: %s", strerror(errno));
    const fc_status status = spawn_first_found(gmx, file, name, ends[1], err);
    close(ends[1]);
    snprintf(gmx->output_name, sizeof gmx->output_name, "gmx dump of %s", file->path);
    *lines = (fc_lines){.path = gmx->output_name, .file = fdopen(ends[0], "r"), .bytes = SIZE_MAX};
    if (!lines->file) {
        close(ends[0]);
        return fc_fail(err, FC_ERR_MEMORY, "no memory to read %s", file->path);
    }
    ungetc(getc(lines->file), lines->file);
    return status;
}

/* gmx tells a format by the extension, so a file with another one is lent a name. */
static fc_status start_on_link(const char *target, const fc_gmx_file *file, fc_gmx *gmx,
                               fc_lines *lines, fc_error *err)
{
    const char *scratch = getenv("TMPDIR");
    char folder[PATH_MAX], name[PATH_MAX + 16];
    snprintf(folder, sizeof folder, "%s/fieldcheck-XXXXXX",
             scratch && *scratch == '/' ? scratch : P_tmpdir);
    const bool has_folder = mkdtemp(folder);
    snprintf(name, sizeof name, "%s/file%s", folder, file->extension);
    const fc_status status = has_folder && symlink(target, name) == 0
                                 ? start_on(name, file, gmx, lines, err)
                                 : fc_fail(err, FC_ERR_SYSTEM,
                                           "%s: gmx needs the extension %s, and no link can be "
                                           "made in %s: %s",
                                           file->path, file->extension, folder, strerror(errno));
    if (has_folder) {
        unlink(name);
        rmdir(folder);
    }
    return status;
}

fc_status fc_gmx_start(const fc_gmx_file *file, fc_gmx *gmx, fc_lines *lines, fc_error *err)
{
    /* An absolute name cannot be taken for an option. */
    char name[PATH_MAX];
    if (!realpath(file->path, name))
        return fc_fail(err, FC_ERR_INPUT, "%s: %s", file->path, strerror(errno));
    const char *dot = strrchr(name, '.');
    return (dot && strcmp(dot, file->extension) == 0 ? start_on : start_on_link)(name, file, gmx,
                                                                                 lines, err);
}

/* The paragraph after a heading such as "Fatal error:", or else the last one, on one line. */
static const char *cause_among(char *complaints)
{
    char *banner = strstr(complaints, "Program: "), *cause = banner ? strstr(banner, ":\n") : NULL;
    cause = cause ? cause + strlen(":\n") : complaints;
    char *end = banner ? strstr(cause, "\n\n") : NULL;
    if (end)
        *end = '\0';
    for (char *at = cause; (at = strchr(at, '\n'));)
        *at = ' ';
    return cause;
}

static fc_status explain_failure(const fc_gmx *gmx, const char *path, const char *cause,
                                 int outcome, fc_error *err)
{
    if (strstr(cause, "reading tpx file") && strstr(cause, " with version "))
        return fc_fail(err, FC_ERR_INPUT,
                       "%s was written by a newer GROMACS than this %s, which cannot read it: put "
                       "the run's own gmx on the PATH, or name it in " CHOICE,
                       path, gmx->program);
    if (strstr(cause, "unknown function type"))
        return fc_fail(err, FC_ERR_INPUT,
                       "%s: this %s cannot print one of its interactions, so name a newer one "
                       "in " CHOICE ": %.100s",
                       path, gmx->program, cause);
    if (WIFSIGNALED(outcome))
        return fc_fail(err, FC_ERR_INPUT, "%s: `%s dump` died (%s): the file may be damaged", path,
                       gmx->program, strsignal(WTERMSIG(outcome)));
    return fc_fail(err, FC_ERR_INPUT, "%s: `%s dump` failed with status %d: %.250s", path,
                   gmx->program, WEXITSTATUS(outcome), cause);
}

fc_status fc_gmx_wait(fc_gmx *gmx, const char *path, bool *is_truncated, fc_error *err)
{
    int outcome = 0;
    if (gmx->pid > 0)
        TEMP_FAILURE_RETRY(waitpid(gmx->pid, &outcome, 0));
    gmx->pid = 0;
    char complaints[4096] = "";
    const off_t surplus =
        lseek(fileno(gmx->complaints), 0, SEEK_END) - (off_t)sizeof complaints + 1;
    if (pread(fileno(gmx->complaints), complaints, sizeof complaints - 1,
              surplus > 0 ? surplus : 0) < 0)
        return fc_fail(err, FC_ERR_SYSTEM, "cannot read gmx's messages: %s", strerror(errno));
    /* gmx only warns of this, and ends as if all were well. */
    *is_truncated = strstr(complaints, "WARNING: Incomplete");
    if (*is_truncated)
        return fc_fail(err, FC_ERR_INPUT, "%s is truncated: it ends within a frame", path);
    return outcome ? explain_failure(gmx, path, cause_among(complaints), outcome, err) : FC_OK;
}

void fc_gmx_close(fc_gmx *gmx)
{
    if (gmx->pid > 0) {
        kill(gmx->pid, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(gmx->pid, NULL, 0));
    }
    if (gmx->complaints)
        fclose(gmx->complaints);
    *gmx = (fc_gmx){0};
}
