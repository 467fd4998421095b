#include "harness/results/merge.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/text.h"
#include "harness/results/gate.h"

typedef struct {
  results *whole;
  arena scratch;
  lookup *rows; /* of the whole's requirements */
  lookup *seen; /* what it has in its other lists, as JSON */
} merge;

static bool is_new(merge *m, const char *list, const record_type *type, const void *record) {
  buf text = {0};
  cJSON *json = record_write(type, record);
  json_print(&text, json);
  cJSON_Delete(json);
  const char *printed = arena_take(&m->scratch, &text);
  return lookup_add(m->seen, TEXTS(list, printed), record);
}

/* The worst verdict wins, and an unwaived break over a waived one. A shard that left a requirement
 * to the others has no say on it. */
static int rank(const requirement_row *row) {
  return row->deferred ? -1 : 2 * (int)row->verdict + !row->waived;
}

static void merge_rows(merge *m, const results *part) {
  arena *a = m->whole->arena;
  list_each (row, part->requirements) {
    requirement_row *held = lookup_first(m->rows, ROW_KEY(row));
    if (!held) {
      lookup_add(m->rows, ROW_KEY(row), list_add(a, m->whole->requirements, ARENA_COPY(a, row)));
      continue;
    }
    /* A file can hold any number, so the sums must be free to wrap. */
    int64_t met = (int64_t)((uint64_t)held->met + (uint64_t)row->met);
    int64_t broken = (int64_t)((uint64_t)held->broken + (uint64_t)row->broken);
    *held = rank(row) > rank(held) ? *row : *held;
    held->met = met;
    held->broken = broken;
  }
  list_each (run, part->scenarios)
    list_add(a, m->whole->scenarios, run);
  list_each (cell, part->matrix)
    list_add(a, m->whole->matrix, cell);
}

static int compare(const char *left, const char *right) {
  return strcmp(text_or_empty(left), text_or_empty(right));
}

/* The newest revision comes first, as in a run. */
static int compare_rows(const void *left, const void *right) {
  const requirement_row *a = *(requirement_row *const *)left;
  const requirement_row *b = *(requirement_row *const *)right;
  int order = compare(a->role, b->role);
  order = order ? order : compare(b->revision, a->revision);
  return order ? order : compare(a->id, b->id);
}

static int compare_runs(const void *left, const void *right) {
  const scenario_run *a = (*(const scenario_runs *const *)left)->items[0];
  const scenario_run *b = (*(const scenario_runs *const *)right)->items[0];
  int order = compare(a->role, b->role);
  order = order ? order : compare(a->name, b->name);
  order = order ? order : compare(b->revision, a->revision);
  return order ? order : compare(a->transport, b->transport);
}

/* The order must not depend on that of the parts, except among runs that are alike. */
static void sort(merge *m) {
  results *r = m->whole;
  if (r->requirements.count)
    qsort(r->requirements.items, r->requirements.count, sizeof(void *), compare_rows);
  LIST(scenario_runs) groups = {0};
  lookup *alike = lookup_new(&m->scratch, r->scenarios.count);
  list_each (run, r->scenarios) {
    texts key = TEXTS(run->role, run->name, run->revision, run->transport);
    scenario_runs *group = lookup_first(alike, key);
    if (!group) {
      group = list_add(&m->scratch, groups, arena_alloc(&m->scratch, sizeof *group));
      lookup_add(alike, key, group);
    }
    list_add(&m->scratch, *group, run);
  }
  if (groups.count)
    qsort(groups.items, groups.count, sizeof(void *), compare_runs);
  size_t place = 0;
  list_each (group, groups) {
    list_each (run, *group)
      r->scenarios.items[place++] = run;
  }
}

static void merge_remarks(merge *m, const results *part) {
  results *r = m->whole;
  list_each (problem, part->problems) {
    if (!(part->shard && text_is(problem->kind, "empty")) &&
        is_new(m, "problems", &remark_type, problem))
      list_add(r->arena, r->problems, problem);
  }
  /* What was said of the baseline or of one shard is said again of the whole, if it still holds. */
  list_each (notice, part->notices) {
    if (!text_is(notice->kind, "baseline") && !text_is(notice->kind, "shard") &&
        is_new(m, "notices", &remark_type, notice))
      list_add(r->arena, r->notices, notice);
  }
}

static void merge_head(merge *m, const results *part) {
  results *r = m->whole;
  texts_merge(r->arena, &r->profiles, part->profiles);
  list_each (entry, part->baseline) {
    if (is_new(m, "baseline", &baseline_entry_type, entry))
      list_add(r->arena, r->baseline, entry);
  }
  gate_inherit_rules(r, part);
  r->catalogue = r->catalogue.version ? r->catalogue : part->catalogue;
  r->strict = r->strict || part->strict;
  r->interrupted = r->interrupted || part->interrupted;
  r->complete = r->complete && results_are_complete(part);
  if (text_has_any(part->started) && compare(part->started, r->started) < 0)
    r->started = part->started;
  r->duration_ms = (int64_t)((uint64_t)r->duration_ms + (uint64_t)part->duration_ms);
}

static void merge_selections(merge *m, const results *part, bool every_shard) {
  arena *a = m->whole->arena;
  list_each (original, part->selections) {
    selection s = *original;
    s.left_out = (scenario_runs){0};
    list_each (run, original->left_out) {
      if (!every_shard || !run->shard)
        list_add(a, s.left_out, run);
    }
    if (is_new(m, "selections", &selection_type, &s))
      list_add(a, m->whole->selections, ARENA_COPY(a, &s));
  }
}

static bool is_filtered(results_list parts, const results *whole) {
  bool filtered = true;
  list_each (part, parts)
    filtered = filtered && part->filtered;
  list_each (s, whole->selections)
    filtered = filtered && s->left_out.count;
  return filtered;
}

static const char *role_of(requirement_rows rows) {
  list_each (row, rows) {
    if (!text_is(row->role, rows.items[0]->role))
      return "both";
  }
  return rows.count ? rows.items[0]->role : "both";
}

static const char *joined(arena *a, const char *client, const char *server, const char *otherwise) {
  if (text_has_any(client) && text_has_any(server) && !text_is(client, server))
    return arena_format(a, "%s + %s", client, server);
  return text_has_any(client) ? client : text_has_any(server) ? server : otherwise;
}

/* The name and version of the first part's subject in that role. */
static subject identity_in(results_list parts, const char *role) {
  list_each (part, parts) {
    const subject *who = merge_identity(part, role);
    if (who)
      return (subject){.name = who->name, .version = who->version};
  }
  return (subject){0};
}

static void merge_subjects(results *r, results_list parts) {
  arena *a = r->arena;
  texts revisions = {0};
  texts transports = {0};
  offers offered = {0};
  migration moving = {0};
  list_each (part, parts) {
    if (!r->subject.name && !subject_was_reached(&r->subject))
      r->subject = part->subject;
    texts_merge(a, &revisions, part->subject.revisions);
    texts_merge(a, &transports, part->subject.transports);
    r->subject.sdk = r->subject.sdk.name ? r->subject.sdk : part->subject.sdk;
    offers_merge(a, &offered, part->subject.offers);
    migration_merge(a, &moving, &part->subject.migration);
  }
  /* Reports take a subject without revisions for one that was never reached. */
  list_each (row, r->requirements) {
    if (row->verdict >= VERDICT_PASS)
      texts_merge(a, &revisions, TEXTS(row->revision));
  }
  subject client = identity_in(parts, "client");
  subject server = identity_in(parts, "server");
  r->subject.revisions = revisions;
  r->subject.transports = transports;
  r->subject.offers = offered;
  r->subject.migration = moving;
  r->subject.name = joined(a, client.name, server.name, r->subject.name);
  r->subject.version = joined(a, client.version, server.version, r->subject.version);
  subject gateway = identity_in(parts, "gateway");
  r->subject.name = joined(a, r->subject.name, gateway.name, r->subject.name);
  r->subject.version = joined(a, r->subject.version, gateway.version, r->subject.version);
  /* Results of both roles say who played each, by which a later merge tells subjects apart. */
  if (text_is(r->role, "both")) {
    r->subject.client = client.name ? ARENA_COPY(a, &client) : r->subject.client;
    r->subject.server = server.name ? ARENA_COPY(a, &server) : r->subject.server;
  }
}

results *merge_results(results_list parts, shard *one) {
  results *r = results_new(parts.items[0]->arena, &(scope){0});
  merge m = {.whole = r};
  size_t most_rows = 0;
  list_each (part, parts)
    most_rows = part->requirements.count > most_rows ? part->requirements.count : most_rows;
  m.rows = lookup_new(&m.scratch, most_rows);
  m.seen = lookup_new(&m.scratch, most_rows + parts.count);
  list_each (part, parts) {
    merge_head(&m, part);
    merge_rows(&m, part);
    merge_remarks(&m, part);
  }
  sort(&m);
  r->role = role_of(r->requirements);
  merge_subjects(r, parts);
  bool every_shard = merge_check(parts, one != NULL, r);
  list_each (part, parts)
    merge_selections(&m, part, every_shard);
  r->filtered = is_filtered(parts, r);
  r->shard = one;
  r->complete = r->complete && (one || every_shard);
  arena_free(&m.scratch);
  return r;
}
