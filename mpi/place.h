/* A rank's share of its node. */
#pragma once

#include <stdbool.h>

/* All ranks call this once. Unless OMP_NUM_THREADS is set, it shares out the node's cores. */
void fc_take_place(void);

/* The ranks of a node take its devices in turn, from `first` on. */
int fc_own_device(int first);

/* All ranks call this together. True for the lowest of the ranks that have one and the same GPU. */
bool fc_claim_device(int device);
