#include "core/cancel.h"

#include "core/status.h"

#pragma weak fc_host_cancel_flag

fc_cancel_flag fc_cancel_flag_of_call(void)
{
    static const int never = 0;
    const fc_cancel_flag flag = fc_host_cancel_flag ? fc_host_cancel_flag() : NULL;
    return flag ? flag : &never;
}

fc_status fc_check_cancelled(fc_error *err)
{
    return fc_is_cancelled(fc_cancel_flag_of_call())
               ? fc_fail(err, FC_ERR_CANCELLED, "the call was cancelled")
               : FC_OK;
}
