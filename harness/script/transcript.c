#include "harness/script/transcript.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/mem.h"
#include "harness/base/text.h"

struct transcript {
  int fd;
  bool begun;
  buf line;
};

bool transcript_may_replace(const char *path) {
  static const char start[] = "{\"seq\":1,\"ms\":";
  char first[sizeof start] = "";
  FILE *file = fopen(path, "rb");
  bool may = !file || !fgets(first, sizeof first, file) || strcmp(first, start) == 0;
  if (file)
    fclose(file);
  return may;
}

transcript *transcript_open(const char *path) {
  if (!transcript_may_replace(path)) {
    errno = EEXIST;
    return NULL;
  }
  int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (fd < 0)
    return NULL;
  transcript *t = mem_alloc(sizeof *t);
  t->fd = fd;
  return t;
}

void transcript_close(transcript *t) {
  if (!t)
    return;
  close(t->fd);
  buf_free(&t->line);
  free(t);
}

static void move_member(cJSON *to, cJSON *from, const char *key) {
  cJSON *value = cJSON_DetachItemFromObjectCaseSensitive(from, key);
  if (value)
    json_set(to, key, value);
}

bool transcript_append(transcript *t, cJSON *event, const char *bytes, size_t len) {
  /* What a person scans for comes first on the line. */
  cJSON *ordered = cJSON_CreateObject();
  move_member(ordered, event, "seq");
  move_member(ordered, event, "ms");
  move_member(ordered, event, "event");
  if (!t->begun)
    json_set_integer(ordered, "format", TRANSCRIPT_FORMAT);
  t->begun = true;
  while (event->child)
    cJSON_AddItemToArray(ordered, cJSON_DetachItemViaPointer(event, event->child));
  buf_clear(&t->line);
  if (bytes && text_is_utf8(bytes, len)) {
    json_set(ordered, "text", json_new_string(bytes, len));
  } else if (bytes) {
    text_add_base64(&t->line, bytes, len);
    json_set_text(ordered, "base64", buf_text(&t->line));
    buf_clear(&t->line);
  }
  json_print(&t->line, ordered);
  buf_putc(&t->line, '\n');
  cJSON_Delete(ordered);
  cJSON_Delete(event);
  return file_write_all(t->fd, t->line.data, t->line.len);
}
