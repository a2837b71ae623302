/* Logs every kernel of any CUDA program, through CUPTI. CUDA loads this library if
 * CUDA_INJECTION64_PATH names it. Each line of $KERNEL_LOG.PID is: start and end in nanoseconds,
 * stream, name. */
#include <cupti.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 22 };

static FILE *kernel_log;

int InitializeInjection(void); // NOLINT(misc-use-internal-linkage)

static void CUPTIAPI lend_buffer(uint8_t **buffer, size_t *bytes, size_t *most_records)
{
    *buffer = malloc(BUFFER_BYTES);
    *bytes = *buffer ? BUFFER_BYTES : 0;
    *most_records = 0;
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *buffer, size_t bytes,
                                 size_t filled)
{
    (void)context, (void)stream, (void)bytes;
    CUpti_Activity *record = NULL;
    while (cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS) {
        const CUpti_ActivityKernel9 *kernel = (const CUpti_ActivityKernel9 *)record;
        if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL)
            fprintf(kernel_log, "%lu %lu %u %s\n", kernel->start, kernel->end, kernel->streamId,
                    kernel->name);
    }
    fflush(kernel_log);
    free(buffer);
}

static void flush_all(void)
{
    cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

int InitializeInjection(void)
{
    const char *stem = getenv("KERNEL_LOG");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.%d", stem ? stem : "kernels", (int)getpid());
    kernel_log = fopen(path, "we");
    return kernel_log &&
           cuptiActivityRegisterCallbacks(lend_buffer, take_buffer) == CUPTI_SUCCESS &&
           cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) == CUPTI_SUCCESS &&
           atexit(flush_all) == 0;
}
