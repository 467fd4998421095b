/* A worker process: takes jobs as JSON Lines on standard input, and writes one line
 * {"answer": ...} for each. Lines {"group": id, "started": bool} in between tell the
 * supervisor which process groups to end should the worker not live to do so. */
#ifndef MCPSPAR_WORKER_H
#define MCPSPAR_WORKER_H

/* Returns the exit status. */
int worker_main(void);

#endif
