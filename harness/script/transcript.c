#include "harness/script/transcript.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/mem.h"
#include "harness/base/text.h"

struct transcript {
  int fd;
  bool begun;
  buf line;
};

transcript *transcript_open(const char *path) {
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
