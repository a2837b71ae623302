/* Stands in for the rest of gpu/ in a build without CUDA. */
#include "core/status.h"
#include "gpu/ceilings.h"
#include "gpu/device.h"
#include "gpu/move.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

/* Whatever needs a device fails, so there is never anything to release. */
#define REFUSE(function)                                                                           \
    fc_status function                                                                             \
    {                                                                                              \
        return fc_fail(err, FC_ERR_NO_DEVICE, "this build has no CUDA (make says why)");           \
    }
#define IGNORE(name, parameter)                                                                    \
    void name(parameter)                                                                           \
    {                                                                                              \
    }

const char *fc_device_architectures(void)
{
    return NULL;
}

int fc_device_count(void)
{
    return 0;
}

int fc_device_address(int device)
{
    return -1;
}

REFUSE(fc_device_open(int device, fc_device_info *info, fc_error *err))
REFUSE(fc_device_alloc(size_t bytes, void **d_memory, fc_error *err))
IGNORE(fc_device_free, void *d_memory)
REFUSE(fc_device_copy(void *to, const void *from, size_t bytes, void *stream, fc_error *err))
REFUSE(fc_device_fill(void *d_memory, int byte, size_t bytes, void *stream, fc_error *err))
REFUSE(fc_stream_create(void **stream, fc_error *err))
REFUSE(fc_stream_wait(void *stream, fc_error *err))
IGNORE(fc_stream_destroy, void *stream)
REFUSE(fc_event_create(void **event, fc_error *err))
REFUSE(fc_event_record(void *event, void *stream, fc_error *err))
REFUSE(fc_event_seconds(void *start, void *stop, double *seconds, fc_error *err))
IGNORE(fc_event_destroy, void *event)
REFUSE(fc_graph_begin(void *stream, fc_error *err))
REFUSE(fc_graph_end(void *stream, void **graph, fc_error *err))
REFUSE(fc_graph_launch(void *graph, void *stream, fc_error *err))
IGNORE(fc_graph_destroy, void *graph)
REFUSE(fc_device_ceilings_single(const fc_mesh_shape *shape, const fc_setup *setup,
                                 fc_ceilings *ceilings, fc_error *err))
REFUSE(fc_device_ceilings_double(const fc_mesh_shape *shape, const fc_setup *setup,
                                 fc_ceilings *ceilings, fc_error *err))
REFUSE(fc_device_move_single(const fc_move *move, void *stream, fc_error *err))
REFUSE(fc_device_move_double(const fc_move *move, void *stream, fc_error *err))

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
