/* File helpers. Each returns false with errno set when it fails. */
#ifndef MCPSPAR_FILE_H
#define MCPSPAR_FILE_H

#include <stdbool.h>
#include <stddef.h>

#include "harness/base/arena.h"

/* Appends all of it. */
bool file_read(const char *path, buf *text);

bool file_write_all(int fd, const void *bytes, size_t len);

/* A reader sees the old content or the new, never a part. */
bool file_replace(const char *path, const void *bytes, size_t len);

/* Makes `path` and the folders above it. */
bool file_make_folders(const char *path);

/* A new one under $TMPDIR or /tmp, or NULL. */
const char *file_make_scratch_folder(arena *a);

#endif
