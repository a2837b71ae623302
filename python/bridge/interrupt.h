/* Ctrl-C for calls from Python's main thread. Use these through fieldcheck/_interrupt.py. */
#pragma once

/* Until the matching fc_bridge_interrupt_end, SIGINT also cancels this thread's calls of the
 * library. Pairs may nest. */
void fc_bridge_interrupt_begin(void);

/* Returns whether a SIGINT came since the outermost fc_bridge_interrupt_begin. */
int fc_bridge_interrupt_end(void);
