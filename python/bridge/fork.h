/* GNU OpenMP's threads do not survive a fork, and the child's first team would wait for them. */
#pragma once

/* For the child: no parallel region of the calling thread gets a second thread from now on. */
void fc_bridge_after_fork(void);
