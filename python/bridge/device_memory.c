#include "python/bridge/device_memory.h"

#include "gpu/device.h"

#ifdef FC_WITH_CUDA
#include "gpu/device_scope.h"

static fc_status enter(fc_device_scope *scope, int device, fc_error *err)
{
    const fc_status status = fc_device_scope_init(scope, device, err);
    return status ? status : fc_device_scope_enter(scope, err);
}

static void leave(const fc_device_scope *scope)
{
    fc_device_scope_leave(scope);
}
#else
typedef int fc_device_scope;

static fc_status enter(const fc_device_scope *scope, int device, fc_error *err)
{
    (void)scope;
    return fc_device_open(device, NULL, err);
}

static void leave(const fc_device_scope *scope)
{
    (void)scope;
}
#endif

fc_status fc_bridge_device_alloc(int device, size_t bytes, void **d_memory, fc_error *err)
{
    fc_device_scope scope = {0};
    fc_status status = enter(&scope, device, err);
    if (status)
        return status;
    status = fc_device_alloc(bytes, d_memory, err);
    leave(&scope);
    return status;
}

void fc_bridge_device_free(int device, void *d_memory)
{
    fc_device_scope scope = {0};
    if (enter(&scope, device, NULL))
        return;
    fc_device_free(d_memory);
    leave(&scope);
}

fc_status fc_bridge_device_copy(int device, void *to, const void *from, size_t bytes, fc_error *err)
{
    fc_device_scope scope = {0};
    fc_status status = enter(&scope, device, err);
    if (status)
        return status;
    status = fc_device_copy(to, from, bytes, NULL, err);
    leave(&scope);
    return status;
}
