/* Reading results.json back. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/results/results.h"

static cJSON *parse(const char *path, buf *text, buf *error) {
  if (strncmp(buf_text(text), "\xEF\xBB\xBF", 3) == 0)
    buf_drop_front(text, 3);
  json_error why = {0};
  cJSON *json = json_parse(buf_text(text), text->len, &why);
  size_t line = 1;
  for (size_t at = 0; at < why.offset && at < text->len; at++)
    line += text->data[at] == '\n';
  if (!json)
    buf_printf(error, "%s:%zu: this is not JSON in UTF-8: %s", path, line, why.reason);
  return json;
}

/* Reports print the names that the harness gives as they are, so a file must not smuggle in more.
 */
static bool is_name(const char *text) {
  return *text && text_is_printable(text);
}

static bool is_role(const char *text) {
  return texts_has(ROLES, text);
}

/* These give the first member that is not valid, or NULL. */

static const char *invalid_in_row(const requirement_row *row) {
  return !is_name(row->id)         ? "id"
         : !is_role(row->role)     ? "role"
         : !is_name(row->revision) ? "revision"
         : !row->level             ? "level"
         : !row->verdict           ? "verdict"
                                   : NULL;
}

static const char *invalid_in_run(const scenario_run *run) {
  return !*run->name                        ? "name"
         : run->role && !is_role(run->role) ? "role"
         : !is_name(run->revision)          ? "revision"
         : !is_name(run->transport)         ? "transport"
         : !run->verdict                    ? "verdict"
                                            : NULL;
}

static const char *invalid_in_finding(const finding *f) {
  return !is_name(f->id)         ? "id"
         : !is_name(f->revision) ? "revision"
         : !f->verdict           ? "verdict"
                                 : NULL;
}

static const char *invalid_in_cell(const matrix_cell *cell) {
  list_each (step, cell->steps) {
    if (!step->verdict)
      return "steps";
  }
  return cell->verdict ? NULL : "verdict";
}

static void check_row(buf *cause, const char *list, size_t place, const char *invalid) {
  if (invalid && !cause->len)
    buf_printf(cause, "row %zu of \"%s\" has no valid \"%s\"", place + 1, list, invalid);
}

static void check(const results *r, buf *cause) {
  const shard *part = r->shard;
  if (!r->requirements.items || !r->scenarios.items)
    buf_puts(cause,
             "these are not mcpspar's results, which list \"requirements\" and \"scenarios\"");
  else if (r->format != RESULTS_FORMAT)
    buf_printf(cause, "\"format\" is not %d, the one that this mcpspar reads", RESULTS_FORMAT);
  else if (part &&
           (part->index < 1 || part->index > part->count || part->count > RESULTS_MOST_SHARDS))
    buf_puts(cause, "\"shard\" has no valid \"index\" and \"count\"");
  for (size_t i = 0; i < r->requirements.count; i++)
    check_row(cause, "requirements", i, invalid_in_row(r->requirements.items[i]));
  for (size_t i = 0; i < r->matrix.count; i++)
    check_row(cause, "matrix", i, invalid_in_cell(r->matrix.items[i]));
  for (size_t i = 0; i < r->scenarios.count; i++) {
    const scenario_run *run = r->scenarios.items[i];
    check_row(cause, "scenarios", i, invalid_in_run(run));
    for (size_t j = 0; j < run->findings.count; j++)
      check_row(cause, "findings", j, invalid_in_finding(run->findings.items[j]));
  }
}

results *results_load(arena *a, const char *path, buf *error) {
  struct stat about;
  if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
    path = arena_format(a, "%s%sresults.json", path, path[strlen(path) - 1] == '/' ? "" : "/");
  results *r = ARENA_COPY(a, &(results){.arena = a, .source = path, .complete = true});
  buf text = {0};
  buf cause = {0};
  cJSON *json = NULL;
  if (file_read(path, &text))
    json = parse(path, &text, error);
  else
    buf_printf(error, "cannot read the results %s: %s", path, strerror(errno));
  record_read(a, &results_type, json, r);
  check(r, &cause);
  if (json && cause.len)
    buf_printf(error, "%s: %s", path, buf_text(&cause));
  r = cause.len ? NULL : r;
  cJSON_Delete(json);
  buf_free(&text);
  buf_free(&cause);
  return r;
}
