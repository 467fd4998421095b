/* The results that a command is given. A function that fails has printed what is wrong. */
#ifndef MCPSPAR_INPUTS_H
#define MCPSPAR_INPUTS_H

#include "harness/cli/cli.h"

/* An array of results, which the caller owns, or NULL. A file that is named twice is there once. */
cJSON *inputs_load(const cJSON *paths);

/* Checks that the gate's options go together, and turns --against into a rule. */
bool inputs_prepare_gate(options *o);

/* Sets `baseline`, which the caller owns, to that of the options, or to NULL if they name none. */
bool inputs_load_baseline(const options *o, const catalogue *c, cJSON **baseline);

/* Copies the transcripts of `parts` to the folder, and points their rows at the copies. */
bool inputs_gather_transcripts(const cJSON *parts, const char *folder);

/* Puts `prefix` before the path of each transcript in the results. */
void inputs_prefix_transcripts(cJSON *results, const char *prefix);

#endif
