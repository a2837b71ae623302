#include "runner/cli/flags.h"

#include <getopt.h>

#include "core/names.h"

/* getopt_long knows a flag by FIRST_FLAG plus its row in the table. */
enum { MOST_FLAGS = 64, FIRST_FLAG = 256 };

fc_command fc_command_named(const char *name, fc_error *err)
{
    const char *names[FC_COMMANDS + 1] = {0};
    for (int c = 0; c < FC_COMMANDS; c++)
        names[c] = fc_commands[c].name;
    const int found = fc_names_find(names, name);
    if (found < 0)
        fc_names_reject(names, "command", name, err);
    return found < 0 ? FC_COMMANDS : (fc_command)found;
}

/* Of two rows with that name, the one that the command takes. */
static const fc_flag *flag_named(const char *name, fc_command command)
{
    const fc_flag *found = NULL;
    for (const fc_flag *flag = fc_flags; flag->name; flag++)
        if (strcmp(flag->name, name) == 0 && (!found || flag->commands >> command & 1))
            found = flag;
    return found;
}

static fc_status take_number(const fc_flag *flag, const char *text, double *number, fc_error *err)
{
    char *end = NULL;
    *number = strtod(text, &end);
    const bool fits =
        end != text && !*end && (flag->most > 0 ? *number <= flag->most : isfinite(*number));
    if (flag->kind == FC_FLAG_POSITIVE && !(fits && *number > 0))
        return fc_fail(err, FC_ERR_INPUT, "--%s '%.80s' is not a positive number", flag->name,
                       text);
    if (flag->kind == FC_FLAG_WHOLE && !(fits && *number >= 0 && *number == floor(*number)))
        return fc_fail(err, FC_ERR_INPUT, "--%s '%.80s' is not a whole number in 0..%.0f",
                       flag->name, text, flag->most);
    return FC_OK;
}

static fc_status take_accuracy(const fc_flag *flag, const char *text, fc_accuracy *accuracy,
                               fc_error *err)
{
    char name[32];
    snprintf(name, sizeof name, "--%s", flag->name);
    return fc_accuracy_parse(name, text, accuracy, err);
}

static fc_status take_text(const fc_flag *flag, const char *text, void *place, fc_error *err)
{
    const char **texts = (const char **)place;
    const char *earlier = flag->key ? fc_find_text(*(json_t **)place, flag->key) : *texts;
    const int count = flag->kind == FC_FLAG_REPEATED ? fc_names_count(texts) : 0;
    if (earlier && flag->kind == FC_FLAG_LIST)
        return fc_fail(err, FC_ERR_INPUT,
                       "--%s is given twice: write one list, as in --%s %.80s,%.80s", flag->name,
                       flag->name, earlier, text);
    if (count == FC_MAX_OVERRIDES)
        return fc_fail(err, FC_ERR_INPUT, "--%s %.80s is past the limit of %d", flag->name, text,
                       count);
    if (flag->key)
        fc_set_text(*(json_t **)place, flag->key, text);
    else
        texts[count] = text;
    return FC_OK;
}

static fc_status take_value(const fc_flag *flag, const char *text, fc_options *options,
                            fc_error *err)
{
    void *place = (char *)options + flag->place;
    switch (flag->kind) {
    case FC_FLAG_SWITCH:
        *(bool *)place = true;
        return FC_OK;
    case FC_FLAG_CHOICE:
        *(int *)place = fc_names_find(flag->choices, text);
        return *(int *)place < 0 ? fc_names_reject(flag->choices, flag->name, text, err) : FC_OK;
    case FC_FLAG_POSITIVE:
    case FC_FLAG_WHOLE:
        return take_number(flag, text, place, err);
    case FC_FLAG_ACCURACY:
        return take_accuracy(flag, text, place, err);
    default:
        return take_text(flag, text, place, err);
    }
}

/* `word` is the last argument that getopt_long finished with. */
static fc_status take_flag(int code, const char *word, fc_options *options, fc_error *err)
{
    const char *accepted[MOST_FLAGS + 1] = {0};
    for (const fc_flag *flag = fc_flags; flag->name; flag++)
        if (flag->commands >> options->command & 1)
            accepted[fc_names_count(accepted)] = flag->name;
    if (code == ':')
        return fc_fail(err, FC_ERR_INPUT, "%.80s needs a value", word);
    if (code == '?' && (optopt >= FIRST_FLAG || optopt == 'h'))
        return fc_fail(err, FC_ERR_INPUT, "--%s takes no value",
                       optopt == 'h' ? "help" : fc_flags[optopt - FIRST_FLAG].name);
    if (code == '?')
        return optopt ? fc_fail(err, FC_ERR_INPUT, "unknown flag '-%c'; --help lists the flags",
                                optopt)
                      : fc_names_reject(accepted, "flag", word + 2, err);
    options->help |= code == 'h';
    if (code == 'h')
        return FC_OK;
    const fc_flag *flag =
        code == 'o' ? flag_named("out", options->command) : &fc_flags[code - FIRST_FLAG];
    if (flag->commands >> options->command & 1)
        return take_value(flag, optarg, options, err);
    char all[384];
    fc_names_join(accepted, all, sizeof all);
    return fc_fail(err, FC_ERR_INPUT, "%s takes no --%s (its flags: %s)", fc_command_name(options),
                   flag->name, all);
}

/* A back end with a dot or a slash is the path of a plugin. */
static fc_status settle(fc_options *options, fc_error *err)
{
    const char *backend = options->backend;
    options->plugin = backend && strpbrk(backend, "./") ? backend : NULL;
    options->require_gpu |= backend && strcmp(backend, "gpu") == 0;
    if (backend && !options->plugin && fc_names_find(fc_backend_names, backend) < 0)
        return fc_names_reject(fc_backend_names, "back end", backend, err);
    return options->out && !*options->out ? fc_fail(err, FC_ERR_INPUT, "--out is empty") : FC_OK;
}

fc_status fc_options_parse(int argc, char **argv, fc_options *options, fc_error *err)
{
    *options = (fc_options){.command = fc_command_named(argv[0], err),
                            .precision = -1,
                            .filter.index = -1,
                            .subject = {.system = json_object(), .method = json_object()},
                            .error_factor = 2,
                            .slowdown_percent = 10,
                            .random = -1,
                            .seed = -1};
    if (options->command == FC_COMMANDS)
        return FC_ERR_INPUT;
    struct option known[MOST_FLAGS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (int row = 0, count = 1; fc_flags[row].name; row++)
        if (flag_named(fc_flags[row].name, options->command) == &fc_flags[row])
            known[count++] = (struct option){
                fc_flags[row].name, fc_flags[row].kind != FC_FLAG_SWITCH, NULL, FIRST_FLAG + row};
    fc_status status = FC_OK;
    for (int code = 0; !status && (code = getopt_long(argc, argv, ":o:h", known, NULL)) >= 0;)
        status = take_flag(code, argv[optind - 1], options, err);
    options->paths = argv + optind;
    options->path_count = argc - optind;
    options->subject.path = options->paths[0];
    return status ? status : settle(options, err);
}

void fc_options_free(fc_options *options)
{
    json_decref(options->subject.system);
    json_decref(options->subject.method);
}
