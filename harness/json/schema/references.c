/* $id, anchors, and the references that lead to them. */
#include <stdlib.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/json/schema/equality.h"
#include "harness/json/schema/internal.h"
#include "harness/json/schema/uri.h"

static void add_anchor(resource *r, node *n, const char *name, bool is_dynamic) {
  if (*name) {
    anchor *a = mem_alloc(sizeof *a);
    *a = (anchor){name, is_dynamic, n, r->anchors};
    r->anchors = a;
  }
}

/* The resource that a new node is in, which gets its anchors. */
resource *references_enter(schema *s, node *n, resource *around, schema_dialect dialect) {
  bool is_old = dialect == SCHEMA_DRAFT_7;
  const char *id = is_old && json_get(n->source, "$ref") ? "" : json_text(n->source, "$id");
  resource *r = around;
  bool is_root = n->source == s->source;
  if (is_root || (*id && *id != '#' && budget_spend(&s->budget, strlen(around->uri)))) {
    r = mem_alloc(sizeof *r);
    *r = (resource){uri_resolve(around->uri, id), dialect, n->source, NULL, s->resources};
    s->resources = r;
  }
  if (is_old) {
    add_anchor(r, n, strchr(id, '#') ? strchr(id, '#') + 1 : "", false);
  } else {
    add_anchor(r, n, json_text(n->source, "$anchor"), false);
    add_anchor(r, n, json_text(n->source, "$dynamicAnchor"), true);
  }
  return r;
}

static const anchor *find_anchor(const resource *r, const char *name, budget *b) {
  const anchor *a = r->anchors;
  while (a && budget_read(b, name) && !text_is(a->name, name))
    a = a->next;
  return a;
}

static resource *find_resource(schema *s, resource *base, const char *reference) {
  if (!*reference || *reference == '#')
    return base;
  if (!budget_read(&s->budget, base->uri))
    return NULL;
  char *uri = uri_resolve(base->uri, reference);
  resource *r = s->resources;
  while (r && budget_read(&s->budget, uri) && !text_is(r->uri, uri))
    r = r->next;
  free(uri);
  return r;
}

static cJSON *find_child(const cJSON *parent, const char *token, budget *b) {
  if (cJSON_IsObject(parent))
    return equality_member(parent, token, b);
  size_t digits = strspn(token, "0123456789");
  bool is_index = digits && digits < 10 && !token[digits] && (*token != '0' || digits == 1);
  int index = is_index ? (int)strtol(token, NULL, 10) : -1;
  cJSON *item = json_first(parent);
  for (; item && index > 0 && budget_spend(b, 1); index--)
    item = item->next;
  return index == 0 ? item : NULL;
}

/* A pointer may lead under a keyword that the dialect lacks, such as $defs in draft 7. What is
 * there has no bearing on whether the schema is valid, but cannot be applied unless it is. */
static node *compile_stray(schema *s, cJSON *source, resource *around) {
  if (form_lacking(FORM_SCHEMA, source, &s->budget))
    return NULL;
  size_t first = s->count;
  node *n = compile_node(s, source, around, NULL);
  for (size_t i = first; s->soundness != SCHEMA_VALID && i < s->count; i++)
    s->nodes[i]->doubt = "a reference leads to something that is not a valid schema";
  s->soundness = SCHEMA_VALID;
  return n;
}

static node *follow_pointer(schema *s, resource *r, const char *pointer) {
  cJSON *at = (cJSON *)r->source;
  buf token = {0};
  while (at && *pointer) {
    r = at->valueint ? s->nodes[at->valueint - 1]->resource : r;
    buf_clear(&token);
    for (pointer++; *pointer && *pointer != '/'; pointer++) {
      char byte = *pointer;
      if (byte == '~' && (pointer[1] == '0' || pointer[1] == '1'))
        byte = *++pointer == '0' ? '~' : '/';
      buf_putc(&token, byte);
    }
    at = find_child(at, buf_text(&token), &s->budget);
  }
  buf_free(&token);
  return at ? compile_stray(s, at, r) : NULL;
}

/* The way from `at` down to `wanted` is found only when there is something to report. */
static bool report_loose(schema *s, const cJSON *at, const path *way, const cJSON *wanted) {
  if (at == wanted)
    problem_set(&s->loose_reference, way, wanted, "a reference to a schema that is there");
  size_t index = 0;
  json_each (child, at) {
    if (report_loose(s, child, &(path){way, child->string, index++}, wanted))
      return true;
  }
  return at == wanted;
}

static void resolve(schema *s, const node *n, step *st) {
  resource *r = find_resource(s, n->resource, st->value->valuestring);
  if (!r)
    return;
  buf fragment = {0};
  uri_add_fragment(&fragment, st->value->valuestring);
  const char *name = buf_text(&fragment);
  if (!*name || *name == '/') {
    st->target = follow_pointer(s, r, name);
  } else {
    const anchor *a = find_anchor(r, name, &s->budget);
    st->target = a ? a->node : NULL;
    if (a && a->is_dynamic && text_is(st->keyword->name, "$dynamicRef"))
      st->dynamic_anchor = a->name;
  }
  buf_free(&fragment);
  if (!st->target && !s->loose_reference.observed)
    report_loose(s, s->source, NULL, st->value);
}

void references_resolve(schema *s) {
  /* Twice, since a pointer may lead to more nodes, whose $id or anchor an earlier reference needs.
   */
  for (int round = 0; round < 2; round++) {
    schema_problem_free(&s->loose_reference);
    for (size_t i = 0; i < s->count && !s->budget.is_overspent; i++) {
      node *n = s->nodes[i];
      for (size_t j = 0; j < n->count; j++) {
        if (n->steps[j].keyword->form == FORM_REFERENCE && !n->steps[j].target)
          resolve(s, n, &n->steps[j]);
      }
    }
  }
}

schema_answer apply_reference(visit *v, const step *s) {
  const node *target = s->target;
  if (!target)
    return visit_doubt(v, "nothing in the schema answers the reference ", s->value->valuestring);
  /* The outermost resource on the way here that has the anchor wins. */
  for (const visit *at = v; s->dynamic_anchor && at; at = at->outer) {
    const anchor *a = find_anchor(at->node->resource, s->dynamic_anchor, &v->run->budget);
    target = budget_spend(&v->run->budget, 1) && a && a->is_dynamic ? a->node : target;
  }
  return visit_in_place(v, target);
}
