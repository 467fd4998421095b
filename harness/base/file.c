#include "harness/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/text.h"

bool file_read(const char *path, buf *text) {
  FILE *file = fopen(path, "rb");
  if (!file)
    return false;
  char block[BUFSIZ];
  while (!feof(file) && !ferror(file))
    buf_add(text, block, fread(block, 1, sizeof block, file));
  bool ok = !ferror(file);
  fclose(file);
  return ok;
}

bool file_write_all(int fd, const void *bytes, size_t len) {
  const char *at = bytes;
  while (len) {
    ssize_t written = write(fd, at, len);
    if (written >= 0) {
      at += written;
      len -= (size_t)written;
    } else if (errno == EAGAIN) {
      /* Whoever shares an inherited descriptor may have made it non-blocking. */
      poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool file_replace(const char *path, const void *bytes, size_t len) {
  char *draft = text_format("%s.%ld.tmp", path, (long)getpid());
  int fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  bool ok = fd >= 0 && file_write_all(fd, bytes, len);
  if (fd >= 0 && close(fd) != 0)
    ok = false;
  ok = ok && rename(draft, path) == 0;
  int cause = errno;
  if (!ok)
    unlink(draft);
  free(draft);
  errno = cause;
  return ok;
}

bool file_make_folders(const char *path) {
  char *partial = text_format("%s/", path);
  bool ok = true;
  for (char *slash = strchr(partial + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    ok = mkdir(partial, 0777) == 0 || errno == EEXIST;
    *slash = '/';
  }
  ok = ok && access(partial, W_OK) == 0;
  int cause = errno;
  free(partial);
  errno = cause;
  return ok;
}

const char *file_make_scratch_folder(arena *a) {
  const char *parent = getenv("TMPDIR");
  return mkdtemp(
      (char *)arena_format(a, "%s/mcpspar-XXXXXX", text_has_any(parent) ? parent : "/tmp"));
}
