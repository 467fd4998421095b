#include "harness/judge/results_file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/text.h"
#include "harness/judge/results.h"

static bool read_file(const char *path, buf *text) {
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

static cJSON *parse(const char *path, buf *text, buf *error) {
  if (strncmp(buf_text(text), "\xEF\xBB\xBF", 3) == 0)
    buf_drop_front(text, 3);
  json_error why = {0};
  cJSON *results = json_parse(buf_text(text), text->len, &why);
  size_t line = 1;
  for (size_t at = 0; at < why.offset && at < text->len; at++)
    line += text->data[at] == '\n';
  if (!results)
    buf_printf(error, "%s:%zu: this is not JSON in UTF-8: %s", path, line, why.reason);
  return results;
}

static bool is_valid(const cJSON *row, const char *key) {
  const char *value = json_text(row, key);
  if (text_is(key, "verdict"))
    return text_is(value, verdict_name(verdict_of(row)));
  if (text_is(key, "level"))
    return text_is(value, "MUST") || text_is(value, "SHOULD") || text_is(value, "POLICY");
  if (text_is(key, "role"))
    return text_is(value, "client") || text_is(value, "server") ||
           (!json_get(row, key) && !json_get(row, "id")); /* a scenario run may go without */
  /* Reports print the names that the harness gives as they are, so a file must not smuggle in more.
   */
  return *value && (text_is(key, "name") || text_is_printable(value));
}

static bool check_rows(const cJSON *owner, const char *list, const char *const *keys, buf *cause) {
  int place = 0;
  json_each (row, json_get(owner, list)) {
    place++;
    for (const char *const *key = keys; *key; key++) {
      if (!is_valid(row, *key)) {
        buf_printf(cause, "row %d of \"%s\" has no valid \"%s\"", place, list, *key);
        return false;
      }
    }
  }
  return true;
}

static bool check_shard(const cJSON *shard, buf *cause) {
  int64_t index = json_integer(shard, "index");
  int64_t count = json_integer(shard, "count");
  if (shard && (index < 1 || index > count || count > RESULTS_MOST_SHARDS))
    buf_puts(cause, "\"shard\" has no valid \"index\" and \"count\"");
  return !cause->len;
}

static bool check(const cJSON *results, buf *cause) {
  static const char *const of_requirement[] = {"id", "role", "revision", "level", "verdict", NULL};
  static const char *const of_run[] = {"name", "role", "revision", "transport", "verdict", NULL};
  static const char *const of_finding[] = {"id", "revision", "verdict", NULL};
  if (!cJSON_IsArray(json_get(results, "requirements")) ||
      !cJSON_IsArray(json_get(results, "scenarios")))
    buf_puts(cause,
             "these are not mcpspar's results, which list \"requirements\" and \"scenarios\"");
  else if (json_integer(results, "format") != RESULTS_FORMAT)
    buf_printf(cause, "\"format\" is not %d, the one that this mcpspar reads", RESULTS_FORMAT);
  bool ok = !cause->len && check_shard(json_get(results, "shard"), cause) &&
            check_rows(results, "requirements", of_requirement, cause) &&
            check_rows(results, "scenarios", of_run, cause);
  json_each (run, json_get(results, "scenarios"))
    ok = ok && check_rows(run, "findings", of_finding, cause);
  return ok;
}

cJSON *results_load(const char *path, buf *error) {
  struct stat about;
  bool is_folder = stat(path, &about) == 0 && S_ISDIR(about.st_mode);
  char *file = text_format("%s%s%s", path, is_folder && path[strlen(path) - 1] != '/' ? "/" : "",
                           is_folder ? "results.json" : "");
  buf text = {0};
  buf cause = {0};
  cJSON *results = NULL;
  if (read_file(file, &text))
    results = parse(file, &text, error);
  else
    buf_printf(error, "cannot read the results %s: %s", file, strerror(errno));
  if (results && check(results, &cause)) {
    json_set_text(results, "source", file);
  } else if (results) {
    buf_printf(error, "%s: %s", file, buf_text(&cause));
    cJSON_Delete(results);
    results = NULL;
  }
  buf_free(&text);
  buf_free(&cause);
  free(file);
  return results;
}
