#include "core/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void fc_error_set(fc_error *err, const char *format, ...)
{
    if (!err)
        return;
    va_list args;
    va_start(args, format);
    vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
}

void fc_error_prefix(fc_error *err, const char *format, ...)
{
    if (!err)
        return;
    const fc_error cause = *err;
    fc_error context;
    va_list args;
    va_start(args, format);
    vsnprintf(context.message, sizeof context.message, format, args);
    va_end(args);
    fc_error_set(err, "%s: %s", context.message, cause.message);
}

fc_status fc_check_host_memory(double bytes, const char *what, fc_error *err)
{
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (bytes <= installed)
        return FC_OK;
    return fc_fail(err, FC_ERR_MEMORY, "%s needs %.1f GB of memory, and this machine has %.1f GB",
                   what, bytes / 1e9, installed / 1e9);
}
