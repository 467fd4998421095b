/* The tests and the stand-ins of a server's own tools, in a project's file or one of their own.
 * harness/lua/commands/server/own_tools.lua knows what an entry may have. */
#ifndef MCPSPAR_OWN_TOOLS_H
#define MCPSPAR_OWN_TOOLS_H

#include "harness/cli/cli.h"
#include "harness/json/yaml_tree.h"

#define OWN_TOOLS_KEYS TEXTS("tests", "stand-ins")

/* The first member of the mapping that has one of those keys, or NULL. */
const cJSON *own_tools_find(const cJSON *mapping);

/* Sets `o->run.own_tools` from the mapping. Returns false after telling the source what is wrong.
 */
bool own_tools_read(options *o, const yaml_source *in, const cJSON *mapping);

#endif
