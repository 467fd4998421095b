#include "harness/run/found.h"

#include <openssl/sha.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/file.h"
#include "harness/base/text.h"

static void add_whole_file(buf *out, const char *source) {
  unsigned char digest[SHA256_DIGEST_LENGTH];
  SHA256((const unsigned char *)source, strlen(source), digest);
  buf_printf(out,
             "-- Found by mcpspar (%02x%02x%02x%02x). The next run with this --out removes it, "
             "unless you edit or move it.\n%s",
             digest[0], digest[1], digest[2], digest[3], source);
}

const char *found_write(arena *a, const char *out, const char *stem, const char *source) {
  const char *folder = arena_format(a, "%s/found", out);
  const char *path = arena_format(a, "%s/%s.lua", folder, stem);
  for (int copy = 2; lstat(path, &(struct stat){0}) == 0; copy++)
    path = arena_format(a, "%s/%s-%d.lua", folder, stem, copy);
  buf text = {0};
  add_whole_file(&text, source);
  bool is_written = file_make_folders(folder) && file_replace(path, text.data, text.len);
  buf_free(&text);
  return is_written ? path : NULL;
}

bool found_is_own(const char *path) {
  FILE *file = fopen(path, "rb");
  char *text = NULL;
  size_t capacity = 0;
  ssize_t len = file ? getdelim(&text, &capacity, '\0', file) : -1;
  const char *line_end = len > 0 ? strchr(text, '\n') : NULL;
  buf expected = {0};
  if (line_end)
    add_whole_file(&expected, line_end + 1);
  bool is_own = line_end && expected.len == (size_t)len && text_is(expected.data, text);
  buf_free(&expected);
  free(text);
  if (file)
    fclose(file);
  return is_own;
}
