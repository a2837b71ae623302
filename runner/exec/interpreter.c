#include "runner/exec/interpreter.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/status.h"
#include "runner/methods/plugin.h"

bool fc_is_script(const char *plugin)
{
    const char *extension = plugin ? strrchr(plugin, '.') : NULL;
    return extension && strcmp(extension, ".py") == 0;
}

void fc_interpreter_begin_job(const fc_interpreter *interpreter, const fc_method *method)
{
    /* The registry's descriptors of a plugin are its own copies, and are not constant. */
    if (interpreter && fc_is_plugin(method) && method->precisions)
        interpreter->begin_job((fc_method *)method);
}

fc_status fc_interpreter_add_plugin(const fc_interpreter *interpreter, fc_registry *registry,
                                    const fc_plugin *plugin, fc_error *err)
{
    const fc_status status = fc_plugin_add(registry, plugin, err);
    for (const fc_method *const *method = registry->methods; !status && *method; method++)
        fc_interpreter_begin_job(interpreter, *method);
    return status;
}

static fc_status load_script(const fc_interpreter *interpreter, fc_registry *registry,
                             const char *path, const char **digest, fc_error *err)
{
    const fc_plugin *plugin = NULL;
    fc_status status = interpreter->load(path, &plugin, digest, err);
    if (!status)
        status = fc_interpreter_add_plugin(interpreter, registry, plugin, err);
    return status ? fc_fail_in(err, status, "%.200s", path) : FC_OK;
}

int fc_divert_output(void)
{
    fflush(stdout);
    const int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (output >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    return output;
}

void fc_restore_output(int output)
{
    fflush(stdout);
    if (output >= 0) {
        dup2(output, STDOUT_FILENO);
        close(output);
    }
}

fc_status fc_load_backend(const fc_interpreter *interpreter, fc_registry *registry,
                          const char *path, const char **digest, fc_error *err)
{
    const int output = fc_divert_output();
    const fc_status status = interpreter ? load_script(interpreter, registry, path, digest, err)
                                         : fc_plugin_load(registry, path, err);
    fc_restore_output(output);
    return status;
}
