/* The "diff" command. */
#include "harness/judge/diff.h"

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/judge/results_file.h"
#include "reports/outcome.h"
#include "reports/wording.h"

static void add_side(buf *out, const char *label, const cJSON *results) {
  buf_printf(out, "%s  ", label);
  wording_judged(out, results);
  wording_catalogue(out, ", catalogue ", results);
  buf_puts(out, ", coverage ");
  outcome_add_coverage(out, results, " ");
  outcome_add_caveats(out, results);
  buf_putc(out, '\n');
}

static void add_changes(buf *out, const char *heading, const cJSON *changes) {
  static const char *const order[] = {"regressed", "improved", "changed", "added", "removed"};
  if (json_first(changes))
    buf_printf(out, "\n%s\n", heading);
  for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
    json_each (change, changes) {
      if (!json_text_is(change, "change", order[i]))
        continue;
      buf_printf(out, "%-10s ", order[i]);
      wording_fill(out,
                   json_get(change, "id") ? "{id}  ({level}, {role}, {revision})"
                                          : "{name}  ({revision}, {transport})",
                   change);
      wording_fill(out, "  {old} -> {new}\n", change);
    }
  }
}

static void add_diff(buf *out, const char *format, const cJSON *before, const cJSON *after) {
  cJSON *diff = diff_results(before, after);
  if (text_is(format, "json")) {
    buf text = {0};
    json_print_pretty(&text, diff);
    wording_add_inert(out, buf_text(&text));
    buf_free(&text);
  } else {
    add_side(out, "old", before);
    add_side(out, "new", after);
    add_changes(out, "Requirements", json_get(diff, "requirements"));
    add_changes(out, "Scenario runs", json_get(diff, "scenarios"));
    buf_printf(out, "\n%d requirement(s) and %d scenario run(s) changed\n",
               cJSON_GetArraySize(json_get(diff, "requirements")),
               cJSON_GetArraySize(json_get(diff, "scenarios")));
  }
  cJSON_Delete(diff);
}

exit_status cli_diff(options *o) {
  if (cJSON_GetArraySize(o->operands) != 2)
    return cli_usage_error("diff takes two results, the old and the new");
  if (!text_is(o->format, "text") && !text_is(o->format, "json"))
    return cli_usage_error("diff takes --format text or json, not \"%s\"", o->format);
  buf out = {0};
  const cJSON *path = json_first(o->operands);
  cJSON *before = results_load(path->valuestring, &out);
  cJSON *after = before ? results_load(path->next->valuestring, &out) : NULL;
  if (after)
    add_diff(&out, o->format, before, after);
  exit_status status =
      after ? cli_print(&out, STATUS_PASSED) : cli_usage_error("%s", buf_text(&out));
  cJSON_Delete(before);
  cJSON_Delete(after);
  buf_free(&out);
  return status;
}
