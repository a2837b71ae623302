#include "runner/cli/program.h"

#include <errno.h>
#include <libgen.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

#include "core/names.h"
#include "core/params.h"
#include "runner/cli/commands.h"
#include "runner/exec/interrupt.h"
#include "runner/exec/requests.h"
#include "runner/families/families.h"

enum { EXIT_PASSED, EXIT_CHECK_FAILED, EXIT_BAD_INPUT, EXIT_MACHINE_CANNOT };

static fc_status (*const PERFORM[FC_COMMANDS])(fc_invocation *call, fc_error *err) = {
    [FC_RUN] = fc_command_run,       [FC_BENCH] = fc_command_run, [FC_EVAL] = fc_command_eval,
    [FC_VERIFY] = fc_command_verify, [FC_TUNE] = fc_command_tune, [FC_COMPARE] = fc_command_compare,
    [FC_PLOT] = fc_command_plot,     [FC_LIST] = fc_command_list, [FC_INFO] = fc_command_info,
};

static fc_status load_plugin(fc_invocation *call, fc_error *err)
{
    fc_options *options = &call->options;
    if (options->command == FC_VERIFY)
        return fc_fail(err, FC_ERR_INPUT, "%s runs on the cpu or the gpu, not on a plugin",
                       fc_command_name(options));
    const fc_status status = fc_load_backend(call->interpreter, &call->registry, options->plugin,
                                             &call->script_digest, err);
    options->backend = call->registry.plugin_name;
    return status;
}

/* The folder above the program's or, once installed, share/fieldcheck under that. */
static void find_root(const char *program, char root[PATH_MAX])
{
    snprintf(root, PATH_MAX, "%s", program);
    const size_t length = strlen(dirname(dirname(root)));
    snprintf(root + length, PATH_MAX - length, "/share/fieldcheck");
    if (access(root, F_OK) != 0)
        root[length] = '\0';
}

static fc_status dispatch(int argc, char **argv, fc_invocation *call, fc_error *err)
{
    fc_status status = fc_options_parse(argc, argv, &call->options, err);
    if (!status && call->options.help)
        fc_print_command_help(call->options.command);
    if (status || call->options.help)
        return status;

    char program[PATH_MAX];
    if (!realpath("/proc/self/exe", program))
        return fc_fail(err, FC_ERR_SYSTEM, "cannot find this program: %s", strerror(errno));
    find_root(program, call->root);
    const fc_interpreter *python = call->interpreter;
    if (python) {
        snprintf(call->root, sizeof call->root, "%s", python->root);
        call->options.typed = python->typed;
    } else if (fc_is_script(call->options.plugin)) {
        return fc_refer_to_python(call, argc, argv, err);
    }
    if (!fc_is_script(call->options.plugin))
        call->interpreter = NULL;
    if (call->options.plugin && (status = load_plugin(call, err)))
        return status;

    call->worker = (fc_worker){.program = python ? python->program : program,
                               .is_python = python,
                               .plugin = call->options.plugin,
                               .device = (int)call->options.device,
                               .timeout_s = call->options.timeout_s > 0 ? call->options.timeout_s
                                                                        : FC_USUAL_TIMEOUT_S};
    status = PERFORM[call->options.command](call, err);
    if (!status && (status = call->figures.status))
        *err = call->figures.error;
    fc_worker_stop(&call->worker);
    call->worker.program = NULL;
    fc_out_folder_close(&call->folder);
    return status;
}

static int exit_status(fc_status status, bool failed)
{
    if (status == FC_OK)
        return failed ? EXIT_CHECK_FAILED : EXIT_PASSED;
    if (status == FC_ERR_DEVICE)
        return EXIT_CHECK_FAILED;
    return status == FC_ERR_MEMORY || status == FC_ERR_NO_DEVICE ? EXIT_MACHINE_CANNOT
                                                                 : EXIT_BAD_INPUT;
}

static int run(int argc, char **argv, const fc_ranks *ranks, const fc_interpreter *interpreter)
{
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size fails the write, like a full disk */
    /* A plugin may set a locale with a decimal comma. An interpreter keeps its encoding. */
    uselocale(newlocale(LC_ALL_MASK & ~LC_CTYPE_MASK, "C", duplocale(LC_GLOBAL_LOCALE)));
    if (argc < 2) {
        fc_print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], FC_WORKER_COMMAND) == 0)
        return fc_serve_requests(argv[2], fc_is_script(argv[2]) ? interpreter : NULL);

    fc_invocation call = {
        .registry = fc_registry_of(fc_families), .ranks = ranks, .interpreter = interpreter};
    fc_error err = {0};
    fc_status status = FC_OK;
    if (fc_names_find(FC_WORDS("--help", "-h", "help"), argv[1]) >= 0)
        fc_print_help(stdout);
    else if (strcmp(argv[1], "--version") == 0)
        puts("fieldcheck " FC_VERSION);
    else if (strcmp(argv[1], "--man") == 0)
        fc_print_man_sections();
    else if (strcmp(argv[1], "--complete") == 0)
        fc_print_completions(&call.registry, argc - 2, argv + 2);
    else
        status = dispatch(argc - 1, argv + 1, &call, &err);
    fc_options_free(&call.options);
    fc_plugin_close(&call.registry);
    if ((fflush(stdout) != 0 || ferror(stdout)) && !status)
        status = fc_fail(&err, FC_ERR_SYSTEM, "cannot write to standard output");
    if (status)
        fprintf(stderr, "fieldcheck: %s\n", err.message);
    fc_interrupt_deliver();
    return exit_status(status, call.failed);
}

int fc_program_run(int argc, char **argv, const fc_ranks *ranks)
{
    return run(argc, argv, ranks, NULL);
}

int fc_program_run_in(const fc_interpreter *interpreter, int argc, char **argv)
{
    return run(argc, argv, NULL, interpreter);
}
