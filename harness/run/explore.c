#include "harness/run/explore.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/text.h"

#define DIGITS "0123456789"

static const char infix[] = "/explore/seed-";

bool explore_is_name(const char *role, const char *name) {
  const char *at = strstr(name, infix);
  if (!role || !at || at != name + strlen(role) || strncmp(name, role, strlen(role)) != 0)
    return false;
  const char *seed = at + strlen(infix);
  const char *slash = seed + strspn(seed, DIGITS);
  return slash > seed && *slash == '/' && slash[1] > '0' && !slash[1 + strspn(slash + 1, DIGITS)];
}

static texts allowed(arena *a, texts all, texts spoken, texts chosen) {
  texts kept = {0};
  list_each (item, all) {
    if (texts_has(spoken, item) && scope_list_allows(chosen, item))
      list_add(a, kept, item);
  }
  return kept;
}

/* The transports take turns. The newest revision gets half of the conversations, the next a
 * quarter, and so on. */
static scenario *deal(arena *a, const char *name, texts revisions, texts transports) {
  size_t place = strtoull(strrchr(name, '/') + 1, NULL, 10) - 1;
  size_t age = (size_t)ffs((int)(place / transports.count + 1)) - 1;
  scenario sc = {.name = name,
                 .title = "A generated conversation",
                 .case_name = strstr(name, infix) + strlen("/explore/")};
  list_add(a, sc.on.revisions, revisions.items[age < revisions.count ? age : revisions.count - 1]);
  list_add(a, sc.on.transports, transports.items[place % transports.count]);
  return ARENA_COPY(a, &sc);
}

conversations explore_plan(const verdict_basis *b, const run_options *o) {
  const scope *s = b->scope;
  texts revisions = allowed(b->arena, b->catalogue->revisions, b->subject->revisions, s->revisions);
  texts transports =
      allowed(b->arena, b->subject->transports, b->subject->transports, s->transports);
  texts names = {0};
  for (int64_t i = 1; i <= o->explore; i++)
    list_add(b->arena, names,
             arena_format(b->arena, "%s%s%s/%" PRId64, s->role, infix, o->seed ? o->seed : "0", i));
  list_each (pattern, s->scenarios) {
    if (explore_is_name(s->role, pattern))
      texts_merge(b->arena, &names, TEXTS(pattern));
  }
  conversations planned = {0};
  bool alone = false;
  list_each (sc, b->catalogue->scenarios)
    alone = alone || (sc->alone && strstr(sc->name, "/explore/"));
  list_each (name, names) {
    if (revisions.count && transports.count)
      (list_add(b->arena, planned, deal(b->arena, name, revisions, transports)))->alone = alone;
  }
  return planned;
}

void explore_report_unjudged(const run_options *o, results *r) {
  const char *reason = "none of it is for this subject, with these options";
  list_each (run, r->scenarios) {
    if (!explore_is_name(run->role, run->name))
      continue;
    if (run->verdict >= VERDICT_PASS)
      return;
    reason = run->reason ? run->reason : reason;
  }
  /* A shard may have been dealt none. */
  if (o->explore && !o->shard.count && !r->problems.count)
    results_add_problem(r, "nothing of --explore was judged: %s", reason);
}
