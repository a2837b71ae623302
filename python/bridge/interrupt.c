/* A process has one handler for a signal, so this file has the state that the library does not. */
#include "python/bridge/interrupt.h"

#include <signal.h>

#include "core/cancel.h"

static int interrupted;
static struct sigaction pythons;

/* Above 0 only on the main thread: Python raises KeyboardInterrupt on no other. */
static _Thread_local int depth;

fc_cancel_flag fc_host_cancel_flag(void)
{
    return depth > 0 ? &interrupted : NULL;
}

/* The signal may come to any thread. Python hears of it first, so that its exception is already
 * pending when the cancelled call returns. */
static void on_interrupt(int number, siginfo_t *info, void *context)
{
    if (pythons.sa_flags & SA_SIGINFO)
        pythons.sa_sigaction(number, info, context);
    else
        pythons.sa_handler(number);
    __atomic_store_n(&interrupted, 1, __ATOMIC_SEQ_CST);
}

static bool is_ours(const struct sigaction *action)
{
    return action->sa_sigaction == on_interrupt;
}

void fc_bridge_interrupt_begin(void)
{
    if (depth++ > 0)
        return;
    __atomic_store_n(&interrupted, 0, __ATOMIC_SEQ_CST);
    struct sigaction action;
    if (sigaction(SIGINT, NULL, &action) != 0 || is_ours(&action) || action.sa_handler == SIG_IGN ||
        action.sa_handler == SIG_DFL)
        return;
    pythons = action;
    action.sa_sigaction = on_interrupt;
    action.sa_flags |= SA_SIGINFO;
    sigaction(SIGINT, &action, NULL);
}

int fc_bridge_interrupt_end(void)
{
    /* A back end written in Python, or pdb within it, may have set a handler of its own since. */
    struct sigaction action;
    if (--depth == 0 && sigaction(SIGINT, NULL, &action) == 0 && is_ours(&action))
        sigaction(SIGINT, &pythons, NULL);
    return fc_is_cancelled(&interrupted);
}
