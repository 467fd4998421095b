#include "harness/json/yaml_tree.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "harness/base/text.h"

/* An alias can hold itself, or multiply a small file without end. */
enum { DEEPEST = 32, MOST_NODES = 1000000 };

typedef struct {
  const yaml_source *source;
  yaml_document_t document;
  int nodes;
} reader;

int yaml_tree_line(const cJSON *node) {
  return node->valueint;
}

bool yaml_tree_refuse(const yaml_source *source, const cJSON *node, const char *format, ...) {
  buf_printf(source->error, "%s:%d: ", source->path, yaml_tree_line(node));
  va_list args;
  va_start(args, format);
  buf_vprintf(source->error, format, args);
  va_end(args);
  return false;
}

bool yaml_tree_check_keys(const yaml_source *source, const cJSON *mapping, const char *owner,
                          texts keys) {
  json_each (member, mapping) {
    if (texts_has(keys, member->string))
      continue;
    yaml_tree_refuse(source, member, "unknown key \"%s\"; %s has ", member->string, owner);
    texts_join(source->error, keys, ", ", " and ");
    return false;
  }
  return true;
}

static bool refuse_at(const reader *r, yaml_mark_t mark, const char *cause) {
  return yaml_tree_refuse(r->source, &(cJSON){.valueint = (int)mark.line + 1}, "%s", cause);
}

static cJSON *new_node(const yaml_node_t *node) {
  if (node->type != YAML_SCALAR_NODE)
    return node->type == YAML_MAPPING_NODE ? cJSON_CreateObject() : cJSON_CreateArray();
  const char *text = (const char *)node->data.scalar.value;
  if (node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
      (!*text || text_is(text, "null") || text_is(text, "~")))
    return cJSON_CreateNull();
  cJSON *scalar = json_new_string(text, node->data.scalar.length);
  scalar->valuedouble = node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
  return scalar;
}

static cJSON *typed_scalar(const char *text) {
  if (texts_has(TEXTS("true", "True", "TRUE", "false", "False", "FALSE"), text))
    return cJSON_CreateBool(strchr("tT", *text) != NULL);
  /* YAML also has +1 and .5. */
  const char *digits = text + (*text == '+' || *text == '-');
  char *spelt = text_format("%s%s%s", *text == '-' ? "-" : "", *digits == '.' ? "0" : "", digits);
  cJSON *number = json_parse(spelt, strlen(spelt), NULL);
  free(spelt);
  if (cJSON_IsRaw(number))
    return number;
  cJSON_Delete(number);
  return cJSON_CreateString(text);
}

cJSON *yaml_tree_typed(const cJSON *node) {
  if (cJSON_IsString(node) && node->valuedouble > 0)
    return typed_scalar(node->valuestring);
  cJSON *copy = cJSON_Duplicate(node, false);
  json_each (part, node) {
    if (cJSON_IsObject(node))
      json_set(copy, part->string, yaml_tree_typed(part));
    else
      json_push(copy, yaml_tree_typed(part));
  }
  return copy;
}

static bool fill(reader *r, cJSON *tree, const yaml_node_t *node, int depth);

static bool add_member(reader *r, cJSON *tree, const yaml_node_pair_t *pair, int depth) {
  const yaml_node_t *key = yaml_document_get_node(&r->document, pair->key);
  const yaml_node_t *value = yaml_document_get_node(&r->document, pair->value);
  if (key->type != YAML_SCALAR_NODE)
    return refuse_at(r, key->start_mark, "a key is one piece of text; quote what starts with {");
  const char *name = (const char *)key->data.scalar.value;
  bool repeated = json_get(tree, name) != NULL;
  cJSON *member = json_set(tree, name, new_node(value));
  member->valueint = (int)key->start_mark.line + 1;
  return repeated ? yaml_tree_refuse(r->source, member, "\"%s\" is given twice", name)
                  : fill(r, member, value, depth + 1);
}

/* YAML's merge key gives a mapping the members that it lacks, from one other or from a list. */
static bool merge_members(reader *r, cJSON *tree) {
  cJSON *merged = cJSON_DetachItemFromObjectCaseSensitive(tree, "<<");
  bool ok = true;
  for (cJSON *from = cJSON_IsArray(merged) ? merged->child : merged; ok && from;
       from = from->next) {
    ok = cJSON_IsObject(from) ||
         yaml_tree_refuse(r->source, merged, "\"<<\" takes a mapping, or a list of them");
    json_each (member, ok ? from : NULL) {
      if (!json_get(tree, member->string))
        json_set(tree, member->string, cJSON_Duplicate(member, true));
    }
  }
  cJSON_Delete(merged);
  return ok;
}

static bool add_item(reader *r, cJSON *list, const yaml_node_t *node, int depth) {
  cJSON *item = json_push(list, new_node(node));
  item->valueint = (int)node->start_mark.line + 1;
  return fill(r, item, node, depth + 1);
}

static bool fill(reader *r, cJSON *tree, const yaml_node_t *node, int depth) {
  if (depth > DEEPEST || ++r->nodes > MOST_NODES)
    return refuse_at(r, node->start_mark, "this is nested too deeply, or repeats itself");
  bool ok = true;
  if (node->type == YAML_MAPPING_NODE) {
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         ok && pair < node->data.mapping.pairs.top; pair++)
      ok = add_member(r, tree, pair, depth);
    ok = ok && merge_members(r, tree);
  } else if (node->type == YAML_SEQUENCE_NODE) {
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         ok && item < node->data.sequence.items.top; item++)
      ok = add_item(r, tree, yaml_document_get_node(&r->document, *item), depth);
  }
  return ok;
}

/* For bytes that are not text, libyaml gives an offset and no line. */
static bool refuse_unparsed(const reader *r, const yaml_parser_t *parser, FILE *file) {
  if (ferror(file)) {
    buf_printf(r->source->error, "cannot read %s: %s", r->source->path, strerror(errno));
    return false;
  }
  if (parser->error != YAML_READER_ERROR) {
    refuse_at(r, parser->problem_mark, parser->problem);
    if (strstr(parser->problem, "cannot start any token"))
      buf_puts(r->source->error,
               "; indent with spaces, not tabs, and quote what starts with @ or `");
    else if (parser->context)
      buf_printf(r->source->error, " (%s, from line %zu)", parser->context,
                 parser->context_mark.line + 1);
    return false;
  }
  yaml_mark_t mark = {0};
  bool rewound = fseek(file, 0, SEEK_SET) == 0;
  for (size_t at = 0; rewound && at < parser->problem_offset; at++)
    mark.line += fgetc(file) == '\n';
  refuse_at(r, mark, parser->problem);
  buf_puts(r->source->error, "; save the file as UTF-8");
  return false;
}

/* Leaves in `roots` the one document that is not empty, if there is one. */
static bool read_documents(reader *r, yaml_parser_t *parser, FILE *file, cJSON *roots) {
  for (bool more = true; more;) {
    if (!yaml_parser_load(parser, &r->document))
      return refuse_unparsed(r, parser, file);
    const yaml_node_t *root = yaml_document_get_root_node(&r->document);
    more = root != NULL;
    bool ok = !root || add_item(r, roots, root, 0);
    yaml_document_delete(&r->document);
    if (!ok)
      return false;
    int last = cJSON_GetArraySize(roots) - 1;
    if (cJSON_IsNull(cJSON_GetArrayItem(roots, last)))
      cJSON_DeleteItemFromArray(roots, last);
    else if (last > 0)
      return yaml_tree_refuse(r->source, cJSON_GetArrayItem(roots, last),
                              "a second document starts here; take out the \"---\" above it");
  }
  return true;
}

cJSON *yaml_tree_load(const yaml_source *source, const char *what) {
  FILE *file = fopen(source->path, "rb");
  if (!file) {
    buf_printf(source->error, "cannot read the %s %s: %s", what, source->path, strerror(errno));
    return NULL;
  }
  reader r = {.source = source};
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_file(&parser, file);
  cJSON *roots = cJSON_CreateArray();
  cJSON *tree = NULL;
  if (read_documents(&r, &parser, file, roots))
    tree = json_first(roots) ? cJSON_DetachItemFromArray(roots, 0) : cJSON_CreateNull();
  cJSON_Delete(roots);
  yaml_parser_delete(&parser);
  fclose(file);
  return tree;
}
