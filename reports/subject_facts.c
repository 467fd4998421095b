#include "reports/subject_facts.h"

#include <string.h>

#include "harness/base/text.h"

enum { MOST_NAMED = 12, LONGEST_NAME = 60 };

static void add_fact(arena *a, named_texts *facts, const char *label, buf *value) {
  if (value->len)
    list_add(a, *facts, ARENA_COPY(a, &(named_text){label, arena_take(a, value)}));
  buf_free(value);
}

/* The names are the subject's, and an odd one is only counted. */
static void add_names(buf *out, texts names) {
  static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._/";
  size_t shown = 0;
  list_each (name, names) {
    size_t len = strspn(name, plain);
    if (shown < MOST_NAMED && len && !name[len] && len <= LONGEST_NAME)
      buf_printf(out, "%s%s", shown++ ? ", " : "", name);
  }
  if (shown < names.count)
    buf_printf(out, shown ? " and %zu more" : "%zu with odd names", names.count - shown);
}

/* A server may offer other things at another revision, so the longest listing counts. */
static void add_listing(buf *out, offers all, size_t offset, const char *member, const char *noun) {
  int most = 0;
  bool is_cut = false;
  list_each (o, all) {
    int count = cJSON_GetArraySize(*(cJSON **)((char *)o + offset));
    most = count > most ? count : most;
    is_cut = is_cut || json_get(o->incomplete, member);
  }
  if (most)
    buf_printf(out, "%s%s%d %s%s", out->len ? ", " : "", is_cut ? "at least " : "", most, noun,
               most > 1 ? "s" : "");
}

static void add_capabilities(arena *a, lookup *seen, texts *names, const cJSON *declared) {
  for (const cJSON *one = cJSON_IsObject(declared) ? declared->child : NULL; one; one = one->next) {
    if (texts_has(TEXTS("extensions", "experimental"), one->string))
      add_capabilities(a, seen, names, one);
    else if (lookup_add(seen, TEXTS(one->string), one))
      list_add(a, *names, one->string);
  }
}

static void add_offers(arena *a, named_texts *facts, offers all) {
  buf value = {0};
  add_listing(&value, all, offsetof(offer, tools), "tools", "tool");
  add_listing(&value, all, offsetof(offer, prompts), "prompts", "prompt");
  add_listing(&value, all, offsetof(offer, resources), "resources", "resource");
  add_listing(&value, all, offsetof(offer, templates), "resourceTemplates", "resource template");
  buf_puts(&value, all.count && !value.len ? "no tools, prompts or resources" : "");
  add_fact(a, facts, "Offers", &value);
  texts names = {0};
  lookup *seen = lookup_new(a, MOST_NAMED);
  list_each (o, all)
    add_capabilities(a, seen, &names, o->capabilities);
  add_names(&value, names);
  add_fact(a, facts, "Declares", &value);
}

named_texts subject_facts(const results *r) {
  arena *a = r->arena;
  const subject *who = &r->subject;
  named_texts facts = {0};
  buf value = {0};
  texts_join(&value, who->revisions, ", ", ", ");
  if (value.len && who->transports.count) {
    buf_puts(&value, " on ");
    texts_join(&value, who->transports, ", ", " and ");
  }
  add_fact(a, &facts, who->locked ? "Presumed" : "Speaks", &value);
  add_offers(a, &facts, who->offers);
  /* Traffic that was only observed has no selection, and is credited with every feature. */
  texts features = {0};
  list_each (own, who->features)
    texts_merge(a, &features, !who->offers.count && r->selections.count ? own->names : (texts){0});
  add_names(&value, features);
  add_fact(a, &facts, "Features", &value);
  buf_puts(&value, text_or_empty(who->sdk.name));
  add_fact(a, &facts, "Built on", &value);
  return facts;
}
