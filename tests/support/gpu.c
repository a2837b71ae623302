#include "tests/support/gpu.h"

#include <criterion/criterion.h>
#include <stdlib.h>

#include "gpu/device.h"

void test_need_gpu(void)
{
    fc_error err = {0};
    const fc_status status = fc_device_open(0, NULL, &err);
    if (status == FC_ERR_NO_DEVICE && !getenv(TEST_REQUIRE_GPU))
        cr_skip_test("%s", err.message);
    cr_assert(status == FC_OK, "%s", err.message);
}
