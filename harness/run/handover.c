#include "harness/run/handover.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"

static bool is_unjudged(const cJSON *row) {
  return verdict_of(row) == VERDICT_ERROR || json_flag(row, "control_failed");
}

static void move_transcript(cJSON *attempt, const char *out) {
  const char *name = json_text(attempt, "transcript");
  int stem = (int)(strlen(name) - strlen(".jsonl"));
  char *from = text_format("%s/%s", out, name);
  char *to = text_format("%s/%.*s.handed-on.jsonl", out, stem, name);
  if (rename(from, to) == 0)
    json_set_text(attempt, "moved_to", to);
  free(from);
  free(to);
}

cJSON *handover_set_aside(const judge *j, const cJSON *row, const cJSON *answer, const char *out) {
  if (!json_get(answer, "after"))
    return NULL;
  cJSON *attempt = cJSON_Duplicate(row, true);
  results_judge_scenario(j, attempt, answer);
  if (!is_unjudged(attempt) && !verdict_is_broken(verdict_of(attempt))) {
    cJSON_Delete(attempt);
    return NULL;
  }
  json_copy(attempt, answer, "after");
  if (out)
    move_transcript(attempt, out);
  return attempt;
}

bool handover_breaks(const cJSON *row, const char *id) {
  json_each (finding, json_get(row, "findings")) {
    if (json_text_is(finding, "id", id) && verdict_is_broken(verdict_of(finding)))
      return true;
  }
  return false;
}

static void add_vanished(buf *out, const cJSON *attempt, const cJSON *row) {
  json_each (finding, json_get(attempt, "findings")) {
    const char *id = json_text(finding, "id");
    if (verdict_is_broken(verdict_of(finding)) && !handover_breaks(row, id))
      buf_printf(out, "; it broke %s (expected %s, observed %s)", id,
                 json_text(finding, "expected"), json_text(finding, "observed"));
  }
  if (is_unjudged(attempt) && !is_unjudged(row))
    buf_printf(out, "; it could not be judged (%s)", json_text(attempt, "reason"));
}

void handover_report(cJSON *results, const cJSON *attempt, const cJSON *row) {
  buf vanished = {0};
  buf message = {0};
  const char *transcript = json_text(attempt, "moved_to");
  add_vanished(&vanished, attempt, row);
  if (vanished.len) {
    buf_printf(&message,
               "%s (%s) is judged on a new process, but went wrong on one that had served",
               json_text(row, "name"), json_text(row, "revision"));
    json_each (name, json_get(attempt, "after"))
      buf_printf(&message, " %s%s", name->valuestring, name->next ? "," : "");
    buf_printf(&message, "%s; %s%s", buf_text(&vanished),
               *transcript ? "see " : "--out keeps the transcript", transcript);
    results_add_notice(results, buf_text(&message), json_text(attempt, "output"));
  } else if (*transcript) {
    remove(transcript);
  }
  buf_free(&vanished);
  buf_free(&message);
}
