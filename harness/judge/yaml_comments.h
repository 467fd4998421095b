/* The comments of a YAML file, which libyaml drops. */
#ifndef MCPSPAR_YAML_COMMENTS_H
#define MCPSPAR_YAML_COMMENTS_H

#include "harness/json/json.h"

/* An array of {text, line}, which the caller owns. `line` is that of the text that the comment is
 * beside or above, and is absent if no text follows. Only a file in UTF-8 gives any. */
cJSON *yaml_comments_load(const char *path);

#endif
