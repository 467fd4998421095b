#include "harness/run/matrix.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/judge/nearest.h"
#include "harness/run/rerun.h"

/* "mine.lua" names a file, and "mine.lua/slow" a case in it. Returns the file's length, or 0. */
static size_t file_part(const char *pattern) {
  size_t len = 0;
  for (const char *at = strstr(pattern, ".lua"); at; at = strstr(at + 1, ".lua")) {
    if (at[4] == '\0' || at[4] == '/')
      len = (size_t)(at - pattern) + 4;
  }
  return len;
}

static void add_file(cJSON *files, const char *path, buf *error) {
  if (access(path, R_OK) != 0 && !error->len)
    buf_printf(error, "cannot read the scenario file %s: %s", path, strerror(errno));
  if (!json_has_text(files, path))
    json_push_text(files, path);
}

cJSON *matrix_user_files(const scope *s, buf *error) {
  cJSON *files = cJSON_CreateArray();
  json_each (path, s->included)
    add_file(files, path->valuestring, error);
  json_each (pattern, s->scenarios) {
    char *path = text_format("%.*s", (int)file_part(pattern->valuestring), pattern->valuestring);
    if (*path)
      add_file(files, path, error);
    free(path);
  }
  if (!error->len)
    return files;
  cJSON_Delete(files);
  return NULL;
}

static bool matches_any(const scope *s, const cJSON *items, const char *key, const char *pattern) {
  json_each (item, items) {
    if (scope_has_role(s, item) && scope_pattern_matches(pattern, json_text(item, key)))
      return true;
  }
  return false;
}

static bool check_names(const cJSON *chosen, const cJSON *known, const char *what, buf *error) {
  json_each (name, chosen) {
    if (json_has_text(known, name->valuestring) ||
        (text_is(what, "profile") && text_is(name->valuestring, "all")))
      continue;
    buf_printf(error, "unknown %s \"%s\"; there are", what, name->valuestring);
    json_each (option, known)
      buf_printf(error, " %s%s", option->valuestring, option->next ? "," : "");
    return false;
  }
  return true;
}

/* A file that holds only requirements, or that cannot be loaded, has no scenario to match. */
static bool is_file_without_scenario(const catalogue *c, const char *pattern) {
  json_each (scenario, catalogue_scenarios(c)) {
    const char *file = json_text(scenario, "file");
    if (strlen(file) == file_part(pattern) && scope_pattern_matches(file, pattern))
      return json_get(scenario, "error") != NULL;
  }
  return file_part(pattern) == strlen(pattern);
}

static void add_scenario_advice(buf *error, const scope *s, const catalogue *c,
                                const char *pattern) {
  if (s->role && matches_any(&(scope){0}, catalogue_scenarios(c), "name", pattern)) {
    buf_printf(error, ", only one for a %s", text_is(s->role, "client") ? "server" : "client");
    return;
  }
  cJSON *names = cJSON_CreateArray();
  json_each (scenario, catalogue_scenarios(c)) {
    if (scope_has_role(s, scenario))
      json_push_text(names, json_text(scenario, "name"));
  }
  buf_printf(error, "; the nearest is %s", nearest_name(names, NULL, pattern));
  cJSON_Delete(names);
}

bool matrix_check_scope(const scope *s, const catalogue *c, buf *error) {
  const char *role = s->role ? s->role : "client or a server";
  if (s->catalogue > catalogue_version(c)) {
    buf_printf(error, "version %d of the catalogue is pinned, and this mcpspar has only up to %d",
               s->catalogue, catalogue_version(c));
    return false;
  }
  json_each (item, s->scenarios) {
    const char *pattern = item->valuestring;
    if (matches_any(s, catalogue_scenarios(c), "name", pattern) ||
        (*pattern && is_file_without_scenario(c, pattern)))
      continue;
    buf_printf(error, "no scenario for a %s matches \"%s\"", role, pattern);
    add_scenario_advice(error, s, c, pattern);
    buf_puts(error, "; see \"mcpspar list scenarios\"");
    return false;
  }
  json_each (item, s->requirements) {
    const char *pattern = item->valuestring;
    if (matches_any(s, catalogue_requirements(c), "id", pattern))
      continue;
    if (matches_any(&(scope){0}, catalogue_requirements(c), "id", pattern))
      buf_printf(error, "\"%s\" matches no requirement that binds a %s", pattern, role);
    else
      catalogue_add_unknown(c, error, pattern);
    return false;
  }
  return check_names(s->revisions, catalogue_revisions(c), "revision", error) &&
         check_names(s->profiles, catalogue_profiles(c), "profile", error);
}

bool matrix_check_settings(const cJSON *settings, const catalogue *c, buf *error) {
  json_each (setting, settings) {
    if (json_get(catalogue_settings(c), setting->string))
      continue;
    buf_printf(error, "unknown setting \"%s\"; see \"mcpspar list settings\"", setting->string);
    return false;
  }
  return true;
}

bool matrix_selects(const scope *s, const catalogue *c, const cJSON *scenario) {
  if (json_get(scenario, "error"))
    return true;
  if (!scope_has_role(s, scenario) || !scope_list_allows(s->scenarios, json_text(scenario, "name")))
    return false;
  if (!json_first(s->requirements))
    return true;
  json_each (requirement, catalogue_requirements(c)) {
    const char *id = json_text(requirement, "id");
    if (scope_has_role(s, requirement) && scope_list_allows(s->requirements, id) &&
        (json_flag(requirement, "passive") || json_has_text(json_get(scenario, "checks"), id)))
      return true;
  }
  return false;
}

/* Says why, if the scenario has checks of its own and none of them would count. */
static bool is_pointless(const judge *j, const cJSON *scenario, const char *revision, buf *reason) {
  json_each (id, json_get(scenario, "checks")) {
    buf_clear(reason);
    if (!scope_exempts(j->scope, j->subject, catalogue_find(j->catalogue, id->valuestring),
                       revision, reason))
      return false;
  }
  return reason->len > 0;
}

/* Built-in names stay distinct with dots for slashes; a user's path is made so by its place. */
static void name_transcript(cJSON *row, bool built_in, int place) {
  enum { LONGEST = 120 };
  const char *name = json_text(row, "name");
  buf path = {0};
  buf_printf(&path, built_in ? "transcripts/" : "transcripts/%d-", place);
  for (const char *at = name + (strlen(name) > LONGEST ? strlen(name) - LONGEST : 0); *at; at++)
    buf_putc(&path, isalnum((unsigned char)*at) || *at == '-' ? *at : '.');
  buf_printf(&path, ".%s.%s", json_text(row, "revision"), json_text(row, "transport"));
  if (json_get(row, "attempt"))
    buf_printf(&path, ".%d", (int)json_integer(row, "attempt"));
  json_set_format(row, "transcript", "%s.jsonl", buf_text(&path));
  buf_free(&path);
}

/* `row` is the last of `rows`, and becomes the first attempt. */
static void add_attempts(const run_options *options, cJSON *rows, cJSON *row) {
  int place = cJSON_GetArraySize(rows);
  for (int attempt = 1; attempt == 1 || attempt <= options->repeat; attempt++) {
    if (attempt > 1)
      row = json_push(rows, cJSON_Duplicate(row, true));
    if (options->repeat > 1)
      json_set_integer(row, "attempt", attempt);
    if (options->out)
      name_transcript(row, !json_get(row, "file"), place);
  }
}

static void add_row(const judge *j, const run_options *options, cJSON *rows, const cJSON *scenario,
                    const char *revision, const char *transport) {
  cJSON *row = json_push(rows, cJSON_CreateObject());
  json_copy(row, scenario, "name");
  json_set_text(row, "role", j->scope->role);
  json_set_text(row, "revision", revision);
  json_set_text(row, "transport", transport);
  json_copy(row, scenario, "title", "file", "case", "checks");
  buf reason = {0};
  if (json_get(scenario, "error")) {
    verdict_set(row, VERDICT_ERROR, json_text(scenario, "error"));
  } else if (scope_subject_lacks(j->subject, scenario, revision, &reason) ||
             is_pointless(j, scenario, revision, &reason)) {
    verdict_set(row, VERDICT_NOT_APPLICABLE, buf_text(&reason));
  } else {
    rerun_describe(row, options, j->catalogue);
    add_attempts(options, rows, row);
  }
  buf_free(&reason);
}

static bool is_chosen(const scope *s, const cJSON *revision, const cJSON *transport) {
  return scope_list_allows(s->revisions, revision->valuestring) &&
         scope_list_allows(s->transports, transport->valuestring);
}

static void add_rows(const judge *j, const run_options *options, cJSON *rows,
                     const cJSON *scenario) {
  json_each (revision, json_get(scenario, "revisions")) {
    json_each (transport, json_get(scenario, "transports")) {
      if (!is_chosen(j->scope, revision, transport) ||
          !json_has_text(json_get(j->subject, "transports"), transport->valuestring))
        continue;
      add_row(j, options, rows, scenario, revision->valuestring, transport->valuestring);
      /* A file that cannot be loaded is reported once. */
      if (json_get(scenario, "error"))
        return;
    }
  }
}

void matrix_build(const judge *j, const run_options *options, cJSON *rows) {
  json_each (scenario, catalogue_scenarios(j->catalogue)) {
    if (matrix_selects(j->scope, j->catalogue, scenario))
      add_rows(j, options, rows, scenario);
  }
}

static bool is_playable(const judge *j, const cJSON *scenario, const char *revision) {
  buf reason = {0};
  bool playable = !scope_subject_lacks(j->subject, scenario, revision, &reason) &&
                  !is_pointless(j, scenario, revision, &reason);
  buf_free(&reason);
  return playable;
}

static void add_left_out(const judge *j, cJSON *runs, const cJSON *scenario) {
  bool selected = matrix_selects(j->scope, j->catalogue, scenario);
  json_each (revision, json_get(scenario, "revisions")) {
    json_each (transport, json_get(scenario, "transports")) {
      if ((selected && is_chosen(j->scope, revision, transport)) ||
          !json_has_text(json_get(j->subject, "transports"), transport->valuestring) ||
          !is_playable(j, scenario, revision->valuestring))
        continue;
      cJSON *run = json_push(runs, cJSON_CreateObject());
      json_copy(run, scenario, "name", "checks");
      json_set_text(run, "revision", revision->valuestring);
      json_set_text(run, "transport", transport->valuestring);
    }
  }
}

cJSON *matrix_selection(const judge *j) {
  cJSON *selection = cJSON_CreateObject();
  json_set_text(selection, "role", j->scope->role);
  json_copy(selection, j->subject, "transports");
  json_each (pattern, j->scope->requirements)
    json_push_text(json_list(selection, "requirements"), pattern->valuestring);
  json_each (revision, json_get(j->subject, "revisions")) {
    if (!scope_list_allows(j->scope->revisions, revision->valuestring))
      json_push_text(json_list(selection, "revisions_left_out"), revision->valuestring);
  }
  json_each (revision, json_get(j->subject, "unsurveyed"))
    json_push_text(json_list(selection, "revisions_left_out"), revision->valuestring);
  json_each (scenario, catalogue_scenarios(j->catalogue)) {
    if (scope_has_role(j->scope, scenario))
      add_left_out(j, json_list(selection, "left_out"), scenario);
  }
  return selection;
}
