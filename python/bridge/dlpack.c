#include "python/bridge/dlpack.h"

#include <stdbool.h>

/* DLTensor, as the DLPack standard lays it out: https://dmlc.github.io/dlpack/latest/c_api.html */
typedef struct dl_tensor {
    void *data;
    int32_t device_type, device;
    int32_t dimensions;
    uint8_t type_code, bits;
    uint16_t lanes;
    const int64_t *shape;
    const int64_t *strides; /* in elements; NULL if it is packed */
    uint64_t byte_offset;
} dl_tensor;

enum { DL_INTEGER = 0, DL_FLOAT = 2 };

static bool has_type_and_shape(const dl_tensor *array, const fc_bridge_field *field)
{
    return array->device_type == field->device_type && array->device == field->device &&
           array->type_code == (field->is_integer ? DL_INTEGER : DL_FLOAT) &&
           array->bits == field->bits && array->lanes == 1 &&
           array->dimensions == (field->columns ? 2 : 1) &&
           (!field->columns || array->shape[1] == field->columns);
}

int64_t fc_bridge_borrow(const fc_bridge_field *field, uintptr_t tensor)
{
    const dl_tensor *array = (const dl_tensor *)tensor; /* NOLINT(performance-no-int-to-ptr) */
    if (!has_type_and_shape(array, field))
        return -1;
    const int64_t rows = array->shape[0], packed = field->columns ? field->columns : 1;
    /* A library may report any stride along an axis that is never stepped. */
    const int64_t stride = array->strides && rows > 1 ? array->strides[0] : packed;
    const bool rows_are_packed = !array->strides || !field->columns || array->strides[1] == 1;
    const uintptr_t address = (uintptr_t)array->data + array->byte_offset;
    if (rows > 0 && (!rows_are_packed || stride < packed || stride > field->widest_stride ||
                     address % (array->bits / 8U) != 0))
        return -1;
    *field->address = address;
    if (field->stride)
        *field->stride = (int)stride;
    return rows;
}
