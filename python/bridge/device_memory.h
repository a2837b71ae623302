/* Device memory for callers whose arrays lie on the host. No call changes the thread's current
 * device, which PyTorch and others share with us. */
#pragma once

#include "fieldcheck.h"

fc_status fc_bridge_device_alloc(int device, size_t bytes, void **d_memory, fc_error *err);
void fc_bridge_device_free(int device, void *d_memory);

/* Copies in either direction, after the work in the default stream, and waits. */
fc_status fc_bridge_device_copy(int device, void *to, const void *from, size_t bytes,
                                fc_error *err);
