/* A file that the build puts into the program. A table of them is ended by a NULL path. */
#ifndef MCPSPAR_EMBEDDED_H
#define MCPSPAR_EMBEDDED_H

#include <stddef.h>

typedef struct {
  const char *path;
  const unsigned char *source; /* followed by a NUL */
  size_t len;
} embedded_file;

#endif
