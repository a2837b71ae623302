/* Command lines for the user to paste. */
#include <errno.h>
#include <unistd.h>

#include "runner/cli/commands.h"

static void write_word(FILE *line, const char *word)
{
    static const char PLAIN[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_./=,:+-";
    const char *quote = *word && !word[strspn(word, PLAIN)] ? "" : "'";
    fputs(quote, line);
    for (const char *c = word; *c; c++)
        if (*c == '\'')
            fputs("'\\''", line);
        else
            fputc(*c, line);
    fputs(quote, line);
}

static void write_path(FILE *line, const char *path)
{
    fputs(*path == '-' ? "./" : "", line); /* or it would be read as a flag */
    write_word(line, path);
}

static void write_flag(FILE *line, const char *flag, const char *value)
{
    fprintf(line, " --%s ", flag);
    write_word(line, value);
}

json_t *fc_replay_line(const fc_options *options, const fc_job *job)
{
    char *text = NULL;
    size_t length = 0;
    FILE *line = open_memstream(&text, &length);
    if (!line)
        return NULL;
    const char *const own_name[] = {program_invocation_name, NULL};
    for (const char *const *word = options->typed ? options->typed : own_name; *word; word++) {
        write_word(line, *word);
        fputc(' ', line);
    }
    fprintf(line, "%s ", fc_command_name(options));
    if (job->point->is_drawn)
        fprintf(line, "--random 1 --seed %llu", (unsigned long long)job->point->seed);
    else
        write_path(line, job->point->source);
    if (json_object_size(job->point->swept) > 0 || job->point->index > 0)
        fprintf(line, " --point %zu", job->point->index);
    if (job->point->is_drawn && options->filter.families)
        write_flag(line, "family", options->filter.families);
    write_flag(line, "backend", options->plugin ? options->plugin : job->method->backend);
    write_flag(line, "precision", fc_precision_names[job->precision]);
    const json_t *overrides = job->point->overrides;
    for (size_t o = 0; o < json_array_size(overrides); o++)
        write_flag(line, "set", json_string_value(json_array_get(overrides, o)));
    if (options->device != 0)
        fprintf(line, " --device %.0f", options->device);
    if (options->timeout_s > 0 && options->timeout_s != FC_USUAL_TIMEOUT_S)
        fprintf(line, " --timeout %g", options->timeout_s);
    fclose(line);
    json_t *made = fc_json_text(text ? text : "");
    free(text);
    return made;
}

fc_status fc_refer_to_python(const fc_invocation *call, int argc, char *const *argv, fc_error *err)
{
    fc_auto_free char *text = NULL;
    size_t length = 0;
    FILE *line = open_memstream(&text, &length);
    if (!line)
        return fc_fail(err, FC_ERR_MEMORY, "no memory for a message");
    char project[PATH_MAX + 32];
    snprintf(project, sizeof project, "%s/pyproject.toml", call->root);
    if (access(project, F_OK) == 0) {
        fputs("\n    python3 -m pip install ", line);
        write_path(line, call->root);
    }
    fputs("\n    python3 -m fieldcheck", line);
    for (int i = 0; i < argc; i++) {
        fputc(' ', line);
        write_word(line, argv[i]);
    }
    fclose(line);
    return fc_fail(err, FC_ERR_INPUT,
                   "a back end in Python needs fieldcheck's Python package%s. In the environment "
                   "that your code runs in, type:%s",
                   call->ranks ? ", which does not run under MPI" : "", text);
}
