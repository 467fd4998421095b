/* Turns what the generated conversations found into short scenarios. The search itself is
 * harness/lua/commands/shrink.lua; this gives each of its tries a newly started subject. */
#ifndef MCPSPAR_SHRINK_H
#define MCPSPAR_SHRINK_H

#include "harness/results/baseline.h"
#include "harness/run/run.h"
#include "harness/run/supervisor.h"

/* Adds a notice for each scenario, and writes it under --out. What `known` covers is left out. The
 * server of --start is stopped before this, and after it. */
void shrink_findings(supervisor *sup, const job *common, const catalogue *c, const baseline *known,
                     const run_hooks *hooks, results *r);

#endif
