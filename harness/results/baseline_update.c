/* Writing a baseline from the results. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/json/yaml_comments.h"
#include "harness/results/baseline.h"

static bool is_covered(const lookup *entries, const scenario_run *run, const finding *f) {
  pointers named = lookup_all(entries, TEXTS(f->id));
  list_each (entry, named) {
    if (baseline_covers(entry, run, f))
      return true;
  }
  return false;
}

static bool are_alike(const baseline_entry *a, const baseline_entry *b) {
  return text_is(a->id, b->id) && text_is(a->role, b->role) &&
         text_is(a->transport, b->transport) && a->flaky == b->flaky && a->line == b->line &&
         text_is(a->revision, b->revision) && text_is(a->reason, b->reason) &&
         text_is(a->expires, b->expires) && a->scenario && b->scenario;
}

/* An entry is narrowed to the scenario, the role and the transport that failed. It then neither
 * excuses a break elsewhere nor looks stale to a run that judges only the others. */
static baseline new_entries(baseline known, const catalogue *c, const results *r) {
  baseline added = {0};
  const lookup *entries = baseline_index(c->arena, known);
  lookup *by_key = lookup_new(c->arena, r->scenarios.count);
  list_each (run, r->scenarios) {
    list_each (f, run->findings) {
      if (!verdict_is_broken(f->verdict) || is_covered(entries, run, f))
        continue;
      texts key = TEXTS(f->id, run->role, run->transport, run->name);
      baseline_entry *entry = lookup_first(by_key, key);
      if (entry) {
        entry->flaky = entry->flaky && run->flaky;
        continue;
      }
      const requirement *req = catalogue_find(c, f->id);
      entry = ARENA_COPY(
          c->arena, &(baseline_entry){
                        .id = f->id,
                        .scenario = run->name,
                        .flaky = run->flaky,
                        .role = req && req->on.roles.count > 1 ? run->role : NULL,
                        .transport = req && req->on.transports.count > 1 ? run->transport : NULL});
      lookup_add(by_key, key, list_add(c->arena, added, entry));
    }
  }
  return added;
}

static int add_text(yaml_document_t *document, const char *text) {
  bool reads_as_null = !*text || text_is(text, "null") || text_is(text, "~");
  /* In any other style a line break would spread the text over several lines. */
  bool needs_quotes = reads_as_null || strchr(text, '\n');
  return yaml_document_add_scalar(document, NULL, (yaml_char_t *)text, -1,
                                  needs_quotes ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                               : YAML_ANY_SCALAR_STYLE);
}

static int collect(void *out, unsigned char *bytes, size_t len) {
  buf_add(out, bytes, len);
  return 1;
}

/* Each entry is emitted as a list of one, so that comments can go between them. */
static bool add_entry(buf *out, const baseline_entry *entry, texts scenarios) {
  const named_text members[] = {{"id", entry->id},
                                {"role", entry->role},
                                {"scenario", scenarios.count > 1 ? NULL : entry->scenario},
                                {"revision", entry->revision},
                                {"transport", entry->transport},
                                {"reason", entry->reason},
                                {"expires", entry->expires}};
  yaml_document_t document;
  yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
  int list = yaml_document_add_sequence(&document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
  int mapping = yaml_document_add_mapping(&document, NULL, YAML_BLOCK_MAPPING_STYLE);
  yaml_document_append_sequence_item(&document, list, mapping);
  for (size_t i = 0; i < sizeof members / sizeof *members; i++) {
    if (members[i].value)
      yaml_document_append_mapping_pair(&document, mapping, add_text(&document, members[i].name),
                                        add_text(&document, members[i].value));
  }
  if (scenarios.count > 1) {
    int names = yaml_document_add_sequence(&document, NULL, YAML_BLOCK_SEQUENCE_STYLE);
    list_each (name, scenarios)
      yaml_document_append_sequence_item(&document, names, add_text(&document, name));
    yaml_document_append_mapping_pair(&document, mapping, add_text(&document, "scenario"), names);
  }
  yaml_emitter_t emitter;
  yaml_emitter_initialize(&emitter);
  yaml_emitter_set_output(&emitter, collect, out);
  yaml_emitter_set_unicode(&emitter, 1);
  yaml_emitter_set_width(&emitter, -1);
  bool ok = yaml_emitter_dump(&emitter, &document) && yaml_emitter_flush(&emitter);
  yaml_emitter_delete(&emitter);
  return ok;
}

typedef struct {
  arena *arena;
  const lookup *comments; /* by the line of their entry, and by "" if they are about the file */
  lookup *entries;        /* by ID */
  buf text;
} draft;

static const char *line_of(arena *a, const baseline_entry *entry) {
  return entry ? arena_format(a, "%zu", (size_t)entry->line) : "";
}

static const lookup *index_comments(arena *a, yaml_comments comments, baseline known) {
  size_t last = 0;
  list_each (comment, comments)
    last = (size_t)comment->line > last ? (size_t)comment->line : last;
  const baseline_entry **owners = arena_alloc(a, (last + 1) * sizeof(baseline_entry *));
  list_each (entry, known) {
    for (size_t line = entry->line; line <= (size_t)entry->last_line && line <= last; line++)
      owners[line] = owners[line] ? owners[line] : entry;
  }
  lookup *by_owner = lookup_new(a, comments.count);
  list_each (comment, comments)
    lookup_add(by_owner, TEXTS(line_of(a, owners[comment->line])), comment->text);
  return by_owner;
}

static void add_comments(draft *d, const baseline_entry *entry) {
  pointers comments = lookup_all(d->comments, TEXTS(line_of(d->arena, entry)));
  list_each (comment, comments)
    buf_printf(&d->text, "%s\n", (const char *)comment);
}

/* Entries that differ only in their scenario are written as one. Empty unless this is the first. */
static texts scenarios_of(const draft *d, const baseline_entry *entry) {
  texts scenarios = {0};
  pointers named = lookup_all(d->entries, TEXTS(entry->id));
  list_each (one, named) {
    const baseline_entry *other = one;
    if (other != entry && !are_alike(other, entry))
      continue;
    if (other != entry && !scenarios.count)
      break;
    list_add(d->arena, scenarios, other->scenario);
  }
  return scenarios;
}

static bool add_section(draft *d, baseline entries, bool flaky) {
  bool ok = true;
  bool any = false;
  list_each (entry, entries) {
    texts scenarios = entry->flaky == flaky ? scenarios_of(d, entry) : (texts){0};
    if (!scenarios.count)
      continue;
    buf_puts(&d->text, any ? "" : flaky ? "flaky:\n" : "expected:\n");
    any = true;
    add_comments(d, entry);
    ok = add_entry(&d->text, entry, scenarios) && ok;
  }
  buf_puts(&d->text, any || flaky ? "" : "expected: []\n");
  return ok;
}

static bool write_file(const char *path, baseline known, baseline entries, results *r) {
  arena *a = r->arena;
  draft d = {.arena = a,
             .comments = index_comments(a, yaml_comments_load(a, path), known),
             .entries = lookup_new(a, entries.count)};
  list_each (entry, entries)
    lookup_add(d.entries, TEXTS(entry->id), entry);
  add_comments(&d, NULL);
  /* The file may be a link to one that several projects share. */
  char *target = realpath(path, NULL);
  errno = EILSEQ; /* the one thing that the emitter can object to */
  bool ok = add_section(&d, entries, false) && add_section(&d, entries, true) &&
            file_replace(target ? target : path, d.text.data, d.text.len);
  if (!ok)
    results_add_problem(r, "cannot write %s: %s", path, strerror(errno))->kind = "baseline";
  free(target);
  buf_free(&d.text);
  return ok;
}

bool baseline_update(const char *path, baseline known, const catalogue *c, results *r) {
  baseline entries = {0};
  const bool *stale = baseline_find_stale(known, r);
  list_each (entry, known) {
    if (!*stale++)
      list_add(r->arena, entries, entry);
  }
  size_t kept = entries.count;
  baseline added = new_entries(known, c, r);
  list_each (entry, added)
    list_add(r->arena, entries, entry);

  bool is_current = kept && kept == known.count && !added.count;
  bool ok = is_current || write_file(path, known, entries, r);
  if (ok)
    results_add_notice(r, "the baseline %s is up to date: %zu added, %zu taken out, %zu kept", path,
                       added.count, known.count - kept, kept)
        ->kind = "baseline";
  return ok;
}
