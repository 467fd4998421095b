/* The comments of a YAML file, which libyaml drops. */
#ifndef MCPSPAR_YAML_COMMENTS_H
#define MCPSPAR_YAML_COMMENTS_H

#include "harness/base/list.h"

typedef struct {
  const char *text;
  int line; /* of the text that it is beside or above, or 0 if none follows */
} yaml_comment;

typedef LIST(yaml_comment) yaml_comments;

/* Only a file in UTF-8 gives any. */
yaml_comments yaml_comments_load(arena *a, const char *path);

#endif
