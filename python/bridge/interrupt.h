/* Ctrl-C for calls from Python's main thread. Use these through fieldcheck/_interrupt.py. */

/* Until the matching fc_py_interrupt_end, SIGINT also cancels this thread's calls of the library.
 * Pairs may nest. */
void fc_py_interrupt_begin(void);

/* Returns whether a SIGINT came since the outermost fc_py_interrupt_begin. */
int fc_py_interrupt_end(void);
