#include "harness/json/yaml_comments.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "harness/base/text.h"

typedef struct {
  yaml_parser_t parser;
  yaml_mark_t start, end; /* of the first scalar that does not end before the current line */
  bool done;
} scanner;

static void next_scalar(scanner *s) {
  for (bool found = false; !found && !s->done;) {
    yaml_token_t token;
    s->done = !yaml_parser_scan(&s->parser, &token) || token.type == YAML_STREAM_END_TOKEN;
    found = token.type == YAML_SCALAR_TOKEN;
    s->start = token.start_mark;
    s->end = token.end_mark;
    yaml_token_delete(&token);
  }
}

/* A '#' starts a comment unless it is in a scalar. Returns the part of the line after the last. */
static const char *skip_scalars(scanner *s, const char *text, size_t line) {
  size_t column = 0;
  for (; !s->done && s->end.line <= line; next_scalar(s))
    column = s->end.column;
  if (!s->done && s->start.line <= line)
    return "";
  for (size_t size; column && (size = text_utf8_char(text, strlen(text), NULL)); column--)
    text += size;
  return text;
}

static void read_comments(arena *a, scanner *s, FILE *file, yaml_comments *comments) {
  char *bytes = NULL;
  size_t size = 0;
  for (size_t line = 0; getline(&bytes, &size, file) > 0; line++) {
    const char *text = bytes + (strncmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    if (!text_is_utf8(text, strlen(text)))
      break;
    const char *hash = strchr(skip_scalars(s, text, line), '#');
    if (!hash)
      continue;
    yaml_comment comment = {.text = arena_format(a, "%.*s", (int)strcspn(hash, "\r\n"), hash)};
    bool is_alone = hash == text + strspn(text, " \t");
    if (!is_alone || !s->done)
      comment.line = (int)(is_alone ? s->start.line : line) + 1;
    list_add(a, *comments, ARENA_COPY(a, &comment));
  }
  free(bytes);
}

yaml_comments yaml_comments_load(arena *a, const char *path) {
  yaml_comments comments = {0};
  FILE *scanned = fopen(path, "rb");
  FILE *lines = fopen(path, "rb");
  if (scanned && lines) {
    scanner s = {0};
    yaml_parser_initialize(&s.parser);
    yaml_parser_set_input_file(&s.parser, scanned);
    next_scalar(&s);
    read_comments(a, &s, lines, &comments);
    yaml_parser_delete(&s.parser);
  }
  if (scanned)
    fclose(scanned);
  if (lines)
    fclose(lines);
  return comments;
}
