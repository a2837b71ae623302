#pragma once

/* The environment variable behind --require-gpu. */
#define TEST_REQUIRE_GPU "FIELDCHECK_REQUIRE_GPU"

#ifdef __cplusplus
extern "C" {
#endif

/* Opens device 0. Without one the test is skipped or, under --require-gpu, fails. */
void test_need_gpu(void);

#ifdef __cplusplus
}
#endif
