#include "harness/run/first_attempt.h"

#include <stdio.h>
#include <string.h>

#include "harness/base/text.h"

static bool is_unjudged(const scenario_run *run) {
  return run->verdict == VERDICT_ERROR || run->control_failed;
}

static const char *move_transcript(arena *a, const char *out, const char *name) {
  const char *to =
      arena_format(a, "%.*s.first-attempt.jsonl", (int)(strlen(name) - strlen(".jsonl")), name);
  return rename(arena_format(a, "%s/%s", out, name), arena_format(a, "%s/%s", out, to)) == 0 ? to
                                                                                             : NULL;
}

first_attempt *first_attempt_keep(const verdict_basis *basis, const scenario_run *run,
                                  const answer *played, const char *out) {
  scenario_run judged = *run;
  verdict_of_run(basis, &judged, &played->report);
  if (!is_unjudged(&judged) && !verdict_is_broken(judged.verdict))
    return NULL;
  first_attempt first = {*run, played->report};
  first.row.first_attempt = true;
  first.row.after = played->reused_after;
  first.row.transcript = out ? move_transcript(basis->arena, out, run->transcript) : NULL;
  return ARENA_COPY(basis->arena, &first);
}

bool run_breaks(const scenario_run *run, const char *id) {
  list_each (f, run->findings) {
    if (text_is(f->id, id) && verdict_is_broken(f->verdict))
      return true;
  }
  return false;
}

static bool breaks_more(const scenario_run *first, const scenario_run *again) {
  list_each (f, first->findings) {
    if (verdict_is_broken(f->verdict) && !run_breaks(again, f->id))
      return true;
  }
  return false;
}

/* So that "check" puts the blame where the run did. */
static void add_to_transcript(const char *path, const second_attempt *again) {
  cJSON *event = cJSON_CreateObject();
  json_set_integer(event, "seq", 0);
  json_set_text(event, "event", "repeated");
  buf line = {0};
  json_print(&line, record_write_some(event, &second_attempt_type, again, (texts){0}));
  FILE *file = fopen(path, "ab");
  if (file) {
    fprintf(file, "%s\n", buf_text(&line));
    fclose(file);
  }
  buf_free(&line);
  cJSON_Delete(event);
}

scenario_run *first_attempt_conclude(const verdict_basis *basis, const first_attempt *first,
                                     const scenario_run *again, bool has_culprit, const char *out) {
  arena *a = basis->arena;
  second_attempt repeated = {.has_culprit = has_culprit};
  list_each (f, again->findings) {
    if (verdict_is_broken(f->verdict))
      list_add(a, repeated.broken, f->id);
  }
  run_report report = first->report;
  report.repeated = &repeated;
  scenario_run *row = ARENA_COPY(a, &first->row);
  verdict_of_run(basis, row, &report);
  bool differs =
      breaks_more(row, again) || (!has_culprit && is_unjudged(row) && !is_unjudged(again));
  const char *path = row->transcript ? arena_format(a, "%s/%s", out, row->transcript) : NULL;
  if (path && differs)
    add_to_transcript(path, &repeated);
  else if (path)
    remove(path);
  return differs ? row : NULL;
}
