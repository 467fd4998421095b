/* A YAML file as a JSON tree whose nodes know their line. Every scalar is a string, except that one
 * which is left blank, or is a plain "null" or "~", is null. */
#ifndef MCPSPAR_YAML_TREE_H
#define MCPSPAR_YAML_TREE_H

#include "harness/base/list.h"
#include "harness/json/json.h"

/* A file that is being read, and where its first mistake is told. Both are lent. */
typedef struct {
  const char *path;
  buf *error;
} yaml_source;

/* The caller owns the tree, which is null for an empty file. NULL if the file cannot be used.
 * `what` names the kind of file. */
cJSON *yaml_tree_load(const yaml_source *source, const char *what);

/* A copy in which each plain scalar that spells a number, true or false is one. The caller owns it.
 */
cJSON *yaml_tree_typed(const cJSON *node);

/* For a member of a mapping, this is the line of its key. */
int yaml_tree_line(const cJSON *node);

/* Tells "path:line: cause", and returns false. */
PRINTF_LIKE(3)
bool yaml_tree_refuse(const yaml_source *source, const cJSON *node, const char *format, ...);

/* Refuses a member whose key is not in the list. `owner` is as in "an entry". */
bool yaml_tree_check_keys(const yaml_source *source, const cJSON *mapping, const char *owner,
                          texts keys);

#endif
