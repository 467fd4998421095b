/* From Lua values to JSON trees. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/script/bindings.h"

void bind_format_float(char text[BIND_FLOAT_TEXT], double value) {
  for (int digits = BIND_EXACT_DIGITS; digits <= 17; digits++) {
    snprintf(text, BIND_FLOAT_TEXT, "%.*g", digits, value);
    if (strtod(text, NULL) == value)
      break;
  }
  size_t len = strlen(text);
  if (!strpbrk(text, ".e"))
    snprintf(text + len, BIND_FLOAT_TEXT - len, ".0");
}

/* Nodes join the host's tree as soon as they are made, so an error leaks nothing. */
typedef struct {
  lua_State *L;
  bool is_whole; /* every string so far was UTF-8 */
} converter;

static char *carried_string(converter *c, int index) {
  size_t len = 0;
  const char *bytes = lua_tolstring(c->L, index, &len);
  return json_carry(bytes, len, &c->is_whole);
}

static cJSON *new_number(lua_State *L) {
  if (lua_isinteger(L, -1))
    return json_new_integer(lua_tointeger(L, -1));
  if (lua_istable(L, -1)) {
    lua_getfield(L, -1, "text");
    cJSON *node = cJSON_CreateRaw(luaL_checkstring(L, -1));
    lua_pop(L, 1);
    return node;
  }
  if (!isfinite(lua_tonumber(L, -1)))
    luaL_error(L, "JSON cannot hold infinity or NaN");
  char text[BIND_FLOAT_TEXT];
  bind_format_float(text, lua_tonumber(L, -1));
  return cJSON_CreateRaw(text);
}

/* A node for the value on top of the stack, without its members. */
static cJSON *new_node(converter *c) {
  switch (bind_type_of(c->L, -1)) {
  case BIND_STRING: {
    cJSON *node = cJSON_CreateNull();
    node->type = cJSON_String;
    node->valuestring = carried_string(c, -1);
    return node;
  }
  case BIND_BOOLEAN:
    return cJSON_CreateBool(lua_toboolean(c->L, -1));
  case BIND_ARRAY:
    return cJSON_CreateArray();
  case BIND_OBJECT:
    return cJSON_CreateObject();
  case BIND_NUMBER:
    return new_number(c->L);
  case BIND_NULL:
    return cJSON_CreateNull();
  default:
    luaL_error(c->L, "JSON cannot hold a %s value", luaL_typename(c->L, -1));
    return NULL;
  }
}

static int compare_keys(const void *a, const void *b) {
  return strcmp((*(cJSON *const *)a)->string, (*(cJSON *const *)b)->string);
}

static void sort_members(cJSON *object, size_t count) {
  cJSON **members = mem_resize(NULL, count * sizeof(cJSON *));
  size_t position = 0;
  json_each (member, object)
    members[position++] = member;
  qsort(members, count, sizeof(cJSON *), compare_keys);
  object->child = members[0];
  for (size_t i = 0; i < count; i++) {
    members[i]->next = i + 1 < count ? members[i + 1] : NULL;
    members[i]->prev = members[i ? i - 1 : count - 1];
  }
  free(members);
}

static void add_members(converter *c, cJSON *node, int depth) {
  lua_State *L = c->L;
  if (!(node->type & (cJSON_Array | cJSON_Object)))
    return;
  if (depth > JSON_MAX_DEPTH)
    luaL_error(L, "a table is nested too deeply for JSON, or contains itself");
  luaL_checkstack(L, 6, "JSON is nested too deeply");
  size_t length = lua_rawlen(L, -1);
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    count++;
    if (node->type == cJSON_Array)
      continue;
    if (lua_type(L, -2) != LUA_TSTRING)
      luaL_error(L, "a JSON object's keys are strings, not %ss", luaL_typename(L, -2));
    cJSON *member = json_push(node, new_node(c));
    member->string = carried_string(c, -2);
    add_members(c, member, depth + 1);
  }
  if (node->type == cJSON_Object) {
    if (count > 1)
      sort_members(node, count);
    return;
  }
  if (count != length)
    luaL_error(L, "a JSON array cannot have gaps or named members");
  for (size_t i = 1; i <= length; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i);
    add_members(c, json_push(node, new_node(c)), depth + 1);
    lua_pop(L, 1);
  }
}

cJSON *bind_to_json(lua_State *L, int index, bool exact) {
  converter c = {L, true};
  script_host *host = bind_host_of(L);
  lua_pushvalue(L, index);
  cJSON *tree = new_node(&c);
  cJSON_Delete(host->tree);
  host->tree = tree;
  add_members(&c, tree, 1);
  lua_pop(L, 1);
  if (exact && !c.is_whole)
    luaL_error(L, "JSON cannot hold a string that is not UTF-8");
  return tree;
}
