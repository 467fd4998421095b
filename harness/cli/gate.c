/* The "gate", "report" and "diff" commands, which read results. */
#include "harness/results/gate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness/base/text.h"
#include "harness/cli/config.h"
#include "harness/cli/inputs.h"
#include "harness/results/advise.h"
#include "harness/results/merge.h"
#include "harness/results/own_tests.h"
#include "harness/results/report.h"

static results_list load_operands(const options *o) {
  if (!o->operands.count)
    cli_usage_error("%s takes results: a results.json, or a folder that holds one",
                    o->command->name);
  return inputs_load(o->arena, o->operands);
}

static bool has_run_of(const results *r, const project_subject *member) {
  list_each (s, r->selections) {
    if (!s->skipped && text_is(s->role, member->role) &&
        (!member->transport || texts_has(s->transports, member->transport)))
      return true;
  }
  return false;
}

static bool has_rows_of(const results *r, const requirement *req) {
  bool has_role = false;
  list_each (row, r->requirements) {
    if (text_is(row->id, req->id))
      return true;
    has_role = has_role || (applies_to_role(&req->on, row->role) &&
                            texts_has(req->on.revisions, row->revision));
  }
  return !has_role;
}

/* Runs that were made without the project's settings were held to less than it asks. */
static void demand_settings(const options *o, const catalogue *c, results *r) {
  const scope *s = &o->run.scope;
  list_each (member, o->subjects) {
    if (!has_run_of(r, member))
      results_add_problem(r, "no results are of the subject %s in %s", member->name, o->config)
          ->kind = "missing-subject";
  }
  list_each (profile, c->profiles) {
    if (scope_has_profile(s->profiles, profile) && !scope_has_profile(r->profiles, profile))
      results_add_problem(r, "no run had the profile %s of %s", profile, o->config)->kind =
          "missing-profile";
  }
  list_each (req, c->requirements) {
    if (req->file && !has_rows_of(r, req))
      results_add_problem(r, "no run included %s, which declares %s", req->file, req->id)->kind =
          "missing-file";
  }
  const char *version = text_or_empty(r->catalogue.version);
  if (s->catalogue && strtol(version, NULL, 10) != s->catalogue)
    results_add_problem(
        r, "version %" PRId64 " of the catalogue is pinned, and the results are of \"%s\"",
        s->catalogue, version)
        ->kind = "catalogue";
}

/* A later version has requirements that these results cannot have. NULL after printing what is
 * wrong. */
static catalogue *catalogue_of(const options *o, const results *r) {
  catalogue *c = cli_load_catalogue(o->arena, &o->run);
  run_options pinned = o->run;
  pinned.scope = (scope){.included = o->run.scope.included,
                         .catalogue = strtol(text_or_empty(r->catalogue.version), NULL, 10)};
  return c && pinned.scope.catalogue > 0 && pinned.scope.catalogue < c->version
             ? cli_load_catalogue(o->arena, &pinned)
             : c;
}

exit_status cli_gate(options *o) {
  if ((config_exists(o) && !config_read(o, false)) || !inputs_prepare_gate(o))
    return STATUS_USAGE;
  results_list parts = load_operands(o);
  catalogue *c = parts.count ? cli_load_catalogue(o->arena, &o->run) : NULL;
  if (!c)
    return STATUS_USAGE;
  list_each (part, parts) {
    list_each (row, part->requirements)
      catalogue_adopt(c, row->id, row->level);
  }
  const baseline *known = NULL;
  if (!inputs_load_baseline(o, c, &known) || !cli_claim_out(o))
    return STATUS_USAGE;
  bool gathered = !o->run.out || inputs_gather_transcripts(parts, o->run.out);
  results *r = merge_results(parts, NULL);
  r->strict = r->strict || o->run.scope.strict;
  if (o->tests.count)
    own_tests_add_rows(r, c);
  advise_results(c, r);
  demand_settings(o, c, r);
  /* No shard was held to its profiles. */
  list_each (part, parts)
    texts_merge(o->arena, &o->run.scope.profiles,
                results_are_one_shard(part) ? part->profiles : (texts){0});
  const char *update = o->run.update_baseline ? o->run.baseline : NULL;
  gate_conclude(&(gate){o->run.rules, known, update, c, catalogue_of(o, r), &o->run.scope, true},
                r);
  exit_status status = cli_publish(o, r, STDOUT_FILENO);
  return gathered ? status : STATUS_UNJUDGED;
}

exit_status cli_report(options *o) {
  results_list parts = load_operands(o);
  const catalogue *c = parts.count ? cli_load_catalogue(o->arena, &o->run) : NULL;
  if (!c || !cli_claim_out(o))
    return STATUS_USAGE;
  results_groups groups = merge_group_by_subject(parts);
  results_list subjects = {0};
  bool gathered = true;
  list_each (group, groups) {
    results *r = list_add(o->arena, subjects, merge_results(*group, NULL));
    /* The transcripts go where the subject's own reports do. */
    if (o->run.out) {
      const char *folder =
          groups.count > 1 ? cli_subject_folder(o, r, (int)subjects.count) : o->run.out;
      gathered = inputs_gather_transcripts(*group, folder) && gathered;
    }
    advise_results(c, r);
    gate_conclude(&(gate){.catalogue = r->gate ? catalogue_of(o, r) : NULL}, r);
  }
  exit_status status = subjects.count == 1 ? cli_publish(o, subjects.items[0], STDOUT_FILENO)
                                           : cli_publish_comparison(o, subjects);
  return gathered ? status : STATUS_UNJUDGED;
}

exit_status cli_diff(options *o) {
  if (o->operands.count != 2)
    return cli_usage_error("diff takes two results, the old and the new");
  buf out = {0};
  const results *before = results_load(o->arena, o->operands.items[0], &out);
  const results *after = before ? results_load(o->arena, o->operands.items[1], &out) : NULL;
  if (!cli_no_error(&out))
    return STATUS_USAGE;
  report_diff(&out, before, after, text_is(o->run.format, "json"));
  return cli_print(&out, STATUS_PASSED);
}
