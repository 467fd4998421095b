/* The "run" command: every subject of a project, gated as one. */
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/config.h"
#include "harness/cli/inputs.h"
#include "harness/results/merge.h"

static bool is_chosen(const options *o, const project_subject *member) {
  const scope *s = &o->run.scope;
  return (!s->role || text_is(member->role, s->role)) &&
         (!o->operands.count || texts_has(o->operands, member->name)) &&
         (!member->transport || scope_list_allows(s->transports, member->transport));
}

/* Finds what is wrong before the first subject has taken its time. If the subjects have one role,
 * that becomes the role of the whole. */
static bool choose_subjects(options *o) {
  const char *role = NULL;
  list_each (member, o->subjects) {
    if (!is_chosen(o, member))
      continue;
    if (!config_subject(o, member, true, &(options){0}))
      return false;
    role = !role || text_is(member->role, role) ? member->role : "both";
  }
  if (!role)
    cli_usage_error("%s has no %s to judge under \"subjects\"", o->config,
                    o->run.scope.role ? o->run.scope.role : "subject");
  else if (!text_is(role, "both"))
    o->run.scope.role = role;
  return role != NULL;
}

/* The baseline and the rules are for the whole: an entry may fail on one transport only. */
static results *play(event_loop *loop, const options *o, const project_subject *member) {
  options own;
  if (!config_subject(o, member, true, &own))
    return NULL;
  own.run.out = o->run.out ? arena_format(o->arena, "%s/%s", o->run.out, member->name) : NULL;
  own.run.is_part = true;
  own.run.explore = is_gateway(&own.run) ? 0 : own.run.explore;
  own.run.baseline = NULL;
  own.run.update_baseline = false;
  own.run.rules = (gate_rules){0};
  results *r = cli_execute(loop, &own, o->run.out);
  if (r) {
    r->source = arena_format(o->arena, "the subject %s", member->name);
    inputs_prefix_transcripts(r, member->name);
  }
  return r;
}

/* Returns the merged results, or NULL after printing what is wrong. */
static results *play_all(const options *o) {
  event_loop *loop = cli_new_loop(o->arena);
  results_list parts = {0};
  shard *whole = NULL;
  list_each (member, o->subjects) {
    if (!is_chosen(o, member))
      continue;
    results *r = list_add(o->arena, parts, play(loop, o, member));
    if (!r)
      return NULL;
    if (whole)
      whole->plan = arena_format(o->arena, "%s+%s", whole->plan, r->shard->plan);
    else if (r->shard)
      whole = ARENA_COPY(o->arena, r->shard);
    if (r->interrupted)
      break;
  }
  return merge_results(parts, whole);
}

/* An entry of the baseline may be there for a subject that was not run, and is then not stale. */
static void record_skipped(options *o, results *r) {
  list_each (member, o->subjects) {
    if (is_chosen(o, member))
      continue;
    /* So may the file's profiles and revisions. */
    o->run.scope.profiles = option_was_typed(o, "profile") ? o->run.scope.profiles : (texts){0};
    o->run.scope.revisions = option_was_typed(o, "revision") ? o->run.scope.revisions : (texts){0};
    selection skipped = {.role = member->role, .skipped = true};
    if (member->transport)
      list_add(o->arena, skipped.transports, member->transport);
    list_add(o->arena, r->selections, ARENA_COPY(o->arena, &skipped));
  }
}

exit_status cli_run(options *o) {
  list_each (given, o->given) {
    if (given->option->form & OPTION_SUBJECT &&
        !texts_has(TEXTS("fixtures", "call-read-only"), given->option->name))
      return cli_usage_error(
          "--%s is set for each subject, in its entry, or goes with --url or -- COMMAND",
          given->option->name);
  }
  if (!config_read(o, true) || !config_check_operands(o) || !choose_subjects(o) ||
      !inputs_prepare_gate(o))
    return STATUS_USAGE;
  const catalogue *c = cli_load_catalogue(o->arena, &o->run);
  const baseline *known = NULL;
  results *r = c && inputs_load_baseline(o, c, &known) && cli_claim_out(o) ? play_all(o) : NULL;
  if (!r)
    return STATUS_USAGE;
  record_skipped(o, r);
  run_gate(&o->run, c, known, true, r);
  return cli_publish(o, r, STDOUT_FILENO);
}
