/* Taking over the folder of --out. */
#include <string.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/cli.h"
#include "harness/results/report.h"
#include "harness/run/out_folder.h"
#include "harness/run/plan.h"

/* Those of the paths that lie under --out. A file of results stands for its folder. */
static texts inputs_among(const options *o, texts paths) {
  texts inputs = {0};
  list_each (path, paths) {
    const char *slash = strrchr(path, '/');
    bool is_results = o->command->id != COMMAND_CHECK && scope_pattern_matches("*.json", path);
    const char *input = !is_results ? path
                        : slash     ? arena_format(o->arena, "%.*s/", (int)(slash - path), path)
                                    : ".";
    if (out_folder_holds(o->run.out, input))
      list_add(o->arena, inputs, input);
  }
  return inputs;
}

/* The operands of "run" and "matrix" are no files. */
static texts inputs_of(const options *o) {
  texts paths = plan_user_files(o->arena, &o->run.scope);
  list_each (operand, o->operands) {
    if (!(o->command->id & (COMMAND_RUN | COMMAND_MATRIX)))
      list_add(o->arena, paths, operand);
  }
  return inputs_among(o, paths);
}

static const char *foreign_report(const options *o) {
  for (const report_format *format = report_formats; format->name; format++) {
    const char *path = arena_format(o->arena, "%s/%s", o->run.out, text_or_empty(format->file));
    if (format->file && !out_folder_may_replace(path, format->mark))
      return path;
  }
  return NULL;
}

bool cli_check_out(const options *o) {
  const char *foreign = o->run.out ? foreign_report(o) : NULL;
  if (foreign)
    cli_usage_error("%s is not a report of mcpspar's, and would be overwritten; move it, or choose "
                    "another --out",
                    foreign);
  return !foreign;
}

bool cli_claim_out(const options *o) {
  bool ok = cli_check_out(o);
  if (ok && o->run.out)
    out_folder_clear(o->arena, o->run.out, inputs_of(o));
  return ok;
}

void cli_withdraw_out(const options *o) {
  const char *earlier = arena_format(o->arena, "%s/results.json", text_or_empty(o->run.out));
  if (!o->run.out || access(earlier, F_OK) != 0 || text_is(foreign_report(o), earlier))
    return;
  texts inputs = inputs_of(o);
  texts_merge(o->arena, &inputs, inputs_among(o, o->against));
  list_each (input, inputs) {
    if (out_folder_holds(input, earlier))
      return;
  }
  cli_publish_unfinished(o, o->run.out);
  out_folder_clear(o->arena, o->run.out, inputs);
}
