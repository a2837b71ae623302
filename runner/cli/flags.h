/* The command line. One table declares the commands and one the flags, and parsing, --help, the man
 * page and completion all follow from them. See docs/commands.md. */
#pragma once

#include "runner/base/accuracy.h"
#include "runner/case/filter.h"
#include "runner/case/subject.h"

enum { FC_MAX_OVERRIDES = 64, FC_USUAL_TIMEOUT_S = 600 };

typedef enum fc_command {
    FC_RUN,
    FC_BENCH,
    FC_EVAL,
    FC_VERIFY,
    FC_TUNE,
    FC_COMPARE,
    FC_PLOT,
    FC_LIST,
    FC_INFO,
    FC_COMMANDS
} fc_command;

/* Text that is not given is NULL. */
typedef struct fc_options {
    fc_command command;
    const char *const *typed; /* the words before the command; NULL for this program's name */
    char *const *paths;
    int path_count;

    const char *backend; /* with a plugin, the plugin's name */
    const char *plugin;  /* the file that --backend names */
    int precision;       /* an fc_precision, or negative for any */
    const char *overrides[FC_MAX_OVERRIDES + 1], *exports[FC_MAX_OVERRIDES + 1];
    const char *out, *junit, *code, *figure_formats, *known_failures;
    bool json, require_gpu, help, resume, all, markdown, update_known, lammps_include, free_cutoff;
    fc_filter filter;
    fc_subject subject;

    double device, error_factor, slowdown_percent;
    double timeout_s; /* 0 if not given */
    fc_accuracy tolerance, accuracy;
    double random, seed; /* negative if not given */
} fc_options;

typedef enum fc_flag_kind {
    FC_FLAG_SWITCH,
    FC_FLAG_TEXT,
    FC_FLAG_CHOICE,   /* stored as its index */
    FC_FLAG_LIST,     /* words between commas; a second such flag would hide the first */
    FC_FLAG_REPEATED, /* each is added to an array */
    FC_FLAG_POSITIVE,
    FC_FLAG_ACCURACY, /* an fc_accuracy */
    FC_FLAG_WHOLE
} fc_flag_kind;

typedef struct fc_flag {
    const char *name, *argument, *meaning;
    unsigned commands; /* a bit for each fc_command that takes it */
    fc_flag_kind kind;
    size_t place;    /* its offset in fc_options */
    const char *key; /* if not NULL, that place is a map of the subject, and gets this key */
    double most;     /* of a number; 0 for any finite one */
    bool describes_file;
    const char *const *choices; /* for completion; ends with NULL */
    void (*print_choices)(const fc_registry *registry);
} fc_flag;

typedef struct fc_command_usage {
    const char *name, *arguments, *meaning;
} fc_command_usage;

/* fc_commands is in the order of fc_command. Each table ends with an entry that has no name. */
extern const fc_command_usage fc_commands[];
extern const fc_flag fc_flags[];

/* FC_COMMANDS if there is none, and then `err` says so. */
fc_command fc_command_named(const char *name, fc_error *err);

/* argv[0] is the command. End with fc_options_free, also after a failure. */
fc_status fc_options_parse(int argc, char **argv, fc_options *options, fc_error *err);
void fc_options_free(fc_options *options);

/* For a command that works in one precision: double, unless another was asked for. */
static inline fc_precision fc_options_precision(const fc_options *options)
{
    return options->precision < 0 ? FC_DOUBLE : (fc_precision)options->precision;
}

static inline const char *fc_command_name(const fc_options *options)
{
    return fc_commands[options->command].name;
}

/* The first prints every command and every flag; the second, one command and only its flags. */
void fc_print_help(FILE *file);
void fc_print_command_help(fc_command command);

/* The man page's sections COMMANDS and OPTIONS, in roff. */
void fc_print_man_sections(void);

/* What may stand in place of the last of a command line's words, one to a line. */
void fc_print_completions(const fc_registry *registry, int count, char *const *words);
