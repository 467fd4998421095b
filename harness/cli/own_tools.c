#include "harness/cli/own_tools.h"

const cJSON *own_tools_find(const cJSON *mapping) {
  json_each (member, cJSON_IsObject(mapping) ? mapping : NULL) {
    if (texts_has(OWN_TOOLS_KEYS, member->string))
      return member;
  }
  return NULL;
}

/* Lua has no order of keys and no lines, so a mapping goes as a list. */
static void add_entries(cJSON *entries, const yaml_source *in, const cJSON *section) {
  json_each (node, section) {
    cJSON *entry = json_push(entries, cJSON_CreateObject());
    json_set_text(entry, "section", section->string);
    json_set_text(entry, "name", node->string);
    json_set_format(entry, "where", "%s:%d", in->path, yaml_tree_line(node));
    json_set(entry, "value", yaml_tree_typed(node));
  }
}

bool own_tools_read(options *o, const yaml_source *in, const cJSON *mapping) {
  job j = job_new(o->arena, &o->run, "server.own_tools");
  j.entries = json_adopt(o->arena, cJSON_CreateArray());
  j.options.tools = in->path;
  texts keys = OWN_TOOLS_KEYS;
  list_each (key, keys) {
    const cJSON *section = json_get(mapping, key);
    if (!section)
      continue;
    if (!cJSON_IsObject(section) && !cJSON_IsNull(section))
      return yaml_tree_refuse(in, section, "\"%s\" maps a name to each call (docs/own-tools.md)",
                              key);
    add_entries(j.entries, in, section);
  }
  const answer *read = job_read_answer(o->arena, job_call(NULL, &j));
  buf_puts(in->error, read->report.error);
  o->run.own_tools = read->own_tools;
  return !read->report.error;
}
