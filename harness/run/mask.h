/* Credentials in what only the C has seen: the command line, and the output of a --start server.
 * The masking itself is harness/lua/trace/redactor.lua's, as for all else that is written. */
#ifndef MCPSPAR_MASK_H
#define MCPSPAR_MASK_H

#include "harness/run/job.h"

/* What stands for a credential in the texts that these give. */
#define MASK "[redacted]"

/* The words of a command, or other texts. They live in the arena. */
texts mask_texts(arena *a, const run_options *options, texts plain);

/* Of a run, call it before the requirements get their examples. */
void mask_results(const run_options *options, results *r);

#endif
