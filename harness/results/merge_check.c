/* Whether some results make up the whole of one subject. */
#include <inttypes.h>

#include "harness/base/text.h"
#include "harness/results/merge.h"

const subject *merge_identity(const results *part, const char *role) {
  const subject *who = text_is(part->role, role) ? &part->subject
                       : text_is(role, "client") ? part->subject.client
                       : text_is(role, "server") ? part->subject.server
                                                 : NULL;
  return who && who->name ? who : NULL;
}

static bool is_same(const subject *one, const subject *other) {
  return text_is(one->name, other->name) && text_is(one->version, other->version);
}

/* An SDK's client and server have names of their own, so each role is compared apart. Returns the
 * role in which the subjects differ, or NULL. */
static const char *conflict(const results *part, const results *other) {
  texts roles = ROLES;
  list_each (role, roles) {
    const subject *one = merge_identity(part, role);
    const subject *two = merge_identity(other, role);
    if (one && two && !is_same(one, two))
      return role;
  }
  return NULL;
}

static const results *first_conflict(results_list parts, const results *part) {
  list_each (other, parts) {
    if (conflict(part, other))
      return other;
  }
  return NULL;
}

results_groups merge_group_by_subject(results_list parts) {
  bool several = false;
  list_each (part, parts)
    several = several || first_conflict(parts, part);
  results_groups groups = {0};
  list_each (part, parts) {
    results_list *own = NULL;
    list_each (group, groups) {
      if (!own && (!several || (!first_conflict(*group, part) &&
                                is_same(&group->items[0]->subject, &part->subject))))
        own = group;
    }
    if (!own)
      own = list_add(part->arena, groups, arena_alloc(part->arena, sizeof *own));
    list_add(part->arena, *own, part);
  }
  return groups;
}

static void check_subjects(results_list parts, results *merged) {
  list_each (part, parts) {
    const results *other = first_conflict(parts, part);
    if (!other)
      continue;
    const char *role = conflict(part, other);
    const subject *one = merge_identity(part, role);
    const subject *two = merge_identity(other, role);
    results_add_problem(merged,
                        "the results are of different %ss: \"%s %s\" in %s, \"%s %s\" in %s", role,
                        one->name, text_or_empty(one->version), part->source, two->name,
                        text_or_empty(two->version), other->source)
        ->kind = "different-subjects";
    return;
  }
}

static void check_catalogues(results_list parts, results *merged) {
  const char *version = text_or_empty(merged->catalogue.version);
  list_each (part, parts) {
    if (text_has_any(part->catalogue.version) && !text_is(part->catalogue.version, version))
      results_add_problem(merged,
                          "%s was judged by version %s of the catalogue, and the rest by %s",
                          part->source, part->catalogue.version, version)
          ->kind = "catalogue";
  }
}

static void check_part(const results *part, results *merged) {
  /* As in the run, an error is reason enough why nothing was. */
  bool is_empty = !part->counts.scenarios.of[VERDICT_ERROR];
  list_each (row, part->requirements)
    is_empty = is_empty && row->verdict < VERDICT_PASS;
  if (!results_are_complete(part))
    results_add_problem(merged, "the results of %s are incomplete", part->source)->kind =
        "incomplete";
  /* A shard may draw nothing to do, and the others make up for it. */
  else if (is_empty && !part->shard && !part->problems.count)
    results_add_problem(merged, "nothing was exercised in %s", part->source)->kind = "empty";
}

/* With an index of 0, the first that fits together with `like`. */
static const results *find_shard(results_list parts, const shard *like, int64_t index) {
  list_each (part, parts) {
    const shard *other = part->shard;
    if (other && other->count == like->count && text_is(other->plan, like->plan) &&
        (!index || other->index == index))
      return part;
  }
  return NULL;
}

static bool check_shards(results_list parts, const results *part, results *merged) {
  int64_t count = part->shard->count;
  buf missing = {0};
  for (int64_t index = 1; index <= count; index++) {
    if (!find_shard(parts, part->shard, index))
      buf_printf(&missing, "%s%" PRId64 "/%" PRId64, missing.len ? ", " : "", index, count);
  }
  bool whole = !missing.len;
  if (!whole)
    results_add_problem(merged, "the run behind %s lacks shard %s", part->source,
                        buf_text(&missing))
        ->kind = "missing-shard";
  buf_free(&missing);
  return whole;
}

bool merge_check(results_list parts, bool one_shard, results *merged) {
  check_subjects(parts, merged);
  check_catalogues(parts, merged);
  bool whole = !one_shard;
  list_each (part, parts) {
    check_part(part, merged);
    if (!one_shard && part->shard && find_shard(parts, part->shard, 0) == part &&
        !check_shards(parts, part, merged))
      whole = false;
  }
  return whole;
}
