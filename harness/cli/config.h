/* A project's file, mcpspar.yml. Its keys are those of the table of options. */
#ifndef MCPSPAR_CONFIG_H
#define MCPSPAR_CONFIG_H

#include "harness/cli/cli.h"

#define CONFIG_PATH "mcpspar.yml"

/* Each of these two returns false after printing what is wrong. The first reads the file of
 * --tools, and the second takes the server that --mcp-config names, if that is given. */
bool config_read_tools(options *o);
bool config_take_listed_server(options *o);

/* Whether --config is given, or the current folder has an mcpspar.yml. */
bool config_exists(const options *o);

/* Reads the file, takes each setting that the command line did not give, and fills in
 * `o->subjects`. Without `plays`, it leaves out "out", which is where the runs write. Returns false
 * after printing what is wrong. */
bool config_read(options *o, bool plays);

/* Whether each operand names a subject. Returns false after printing what is wrong. */
bool config_check_operands(const options *o);

/* Makes `own` the options of one of the subjects. With `secrets`, its variables are
 * taken from the environment. Returns false after printing what is wrong. */
bool config_subject(const options *o, const project_subject *member, bool secrets, options *own);

#endif
