/* The results that a command is given. A function that fails has printed what is wrong. */
#ifndef MCPSPAR_INPUTS_H
#define MCPSPAR_INPUTS_H

#include "harness/cli/cli.h"

/* Empty if any cannot be used. A file that is named twice is there once. */
results_list inputs_load(arena *a, texts paths);

/* Checks that the gate's options go together, and turns --against into a rule. */
bool inputs_prepare_gate(options *o);

/* Sets `known` to the baseline of the options, or to NULL if they name none. */
bool inputs_load_baseline(const options *o, const catalogue *c, const baseline **known);

/* Copies the transcripts of `parts` to the folder, and points their rows at the copies. */
bool inputs_gather_transcripts(results_list parts, const char *folder);

/* Puts a folder's name before the path of each transcript in the results. */
void inputs_prefix_transcripts(results *r, const char *folder);

#endif
