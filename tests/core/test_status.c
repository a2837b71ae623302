#include "core/status.h"
#include "tests/support/expect.h"

Test(status, context_goes_before_the_cause)
{
    fc_error err;
    cr_expect(fc_fail(&err, FC_ERR_INPUT, "order %d", 99) == FC_ERR_INPUT);
    fc_error_prefix(&err, "%s:%d", "100%s.yaml", 7);
    cr_expect_str_eq(err.message, "100%s.yaml:7: order 99");
    cr_expect(fc_fail_in(NULL, FC_ERR_MEMORY, "unheard") == FC_ERR_MEMORY);
}

Test(status, a_long_message_is_cut_short)
{
    fc_error err;
    fc_error_set(&err, "%900s", "cause");
    fc_error_prefix(&err, "context");
    cr_expect(strlen(err.message) == sizeof err.message - 1);
    cr_expect(strncmp(err.message, "context: ", 9) == 0);
}

Test(status, more_memory_than_the_machine_has_is_refused)
{
    assert_ok(fc_check_host_memory(1e6, "a megabyte", &err));
    expect_refusal(fc_check_host_memory(1e18, "this mesh", &err), FC_ERR_MEMORY,
                   "this mesh needs 1000000000.0 GB");
}
