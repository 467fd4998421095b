/* JSON values in Lua. Metatables keep apart what plain tables would confuse: an empty array and an
 * empty object, null and absence, and numbers that Lua cannot hold. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/script/bindings.h"

#define ARRAY "json.array"
#define NUMBER "json.number"
#define NULL_VALUE "json.null"

enum { FLOAT_TEXT = 32, EXACT_DIGITS = 15, USUAL_DEPTH = 1000 };

static void format_float(char text[FLOAT_TEXT], double value) {
  for (int digits = EXACT_DIGITS; digits <= 17; digits++) {
    snprintf(text, FLOAT_TEXT, "%.*g", digits, value);
    if (strtod(text, NULL) == value)
      break;
  }
  size_t len = strlen(text);
  if (!strpbrk(text, ".e"))
    snprintf(text + len, FLOAT_TEXT - len, ".0");
}

/* Whether printing the float again gives the number that the text stands for. */
static bool survives_as_float(const char *text, double value) {
  size_t digits = 0;
  for (const char *at = text + strspn(text, "-0."); *at && *at != 'e' && *at != 'E'; at++)
    digits += *at != '.';
  if (digits <= EXACT_DIGITS)
    return true;
  char again[FLOAT_TEXT];
  format_float(again, value);
  return strcmp(again, text) == 0;
}

static void push_number(lua_State *L, const char *text) {
  errno = 0;
  if (!strpbrk(text, ".eE")) {
    long long value = strtoll(text, NULL, 10);
    if (errno == 0) {
      lua_pushinteger(L, value);
      return;
    }
  } else {
    double value = strtod(text, NULL);
    if (errno == 0 && survives_as_float(text, value)) {
      lua_pushnumber(L, value);
      return;
    }
  }
  lua_createtable(L, 0, 1);
  bind_set_bytes(L, "text", text, strlen(text));
  luaL_setmetatable(L, NUMBER);
}

static void push_string(lua_State *L, const char *carried) {
  if (!strchr(carried, '\xC0')) {
    lua_pushstring(L, carried);
    return;
  }
  json_add_uncarried(bind_scratch(L), carried);
  bind_push_scratch(L);
}

void bind_push_json(lua_State *L, const cJSON *value) {
  luaL_checkstack(L, 4, "JSON is nested too deeply");
  if (cJSON_IsString(value)) {
    push_string(L, value->valuestring);
  } else if (cJSON_IsRaw(value)) {
    push_number(L, value->valuestring);
  } else if (cJSON_IsBool(value)) {
    lua_pushboolean(L, cJSON_IsTrue(value));
  } else if (cJSON_IsObject(value)) {
    lua_newtable(L);
    json_each (member, value) {
      push_string(L, member->string);
      bind_push_json(L, member);
      lua_rawset(L, -3);
    }
  } else if (cJSON_IsArray(value)) {
    lua_newtable(L);
    luaL_setmetatable(L, ARRAY);
    lua_Integer position = 0;
    json_each (item, value) {
      bind_push_json(L, item);
      lua_rawseti(L, -2, ++position);
    }
  } else {
    lua_getfield(L, LUA_REGISTRYINDEX, NULL_VALUE);
  }
}

static bool has_metatable(lua_State *L, int index, const char *name) {
  if (!lua_getmetatable(L, index))
    return false;
  luaL_getmetatable(L, name);
  bool same = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return same;
}

/* The JSON type of a Lua value, or NULL. An unmarked table is an array if it has a first item. */
static const char *type_of(lua_State *L, int index) {
  switch (lua_type(L, index)) {
  case LUA_TSTRING:
    return "string";
  case LUA_TBOOLEAN:
    return "boolean";
  case LUA_TNUMBER:
    return "number";
  case LUA_TUSERDATA:
    return has_metatable(L, index, NULL_VALUE ".type") ? "null" : NULL;
  case LUA_TTABLE:
    if (has_metatable(L, index, NUMBER))
      return "number";
    return lua_rawlen(L, index) || has_metatable(L, index, ARRAY) ? "array" : "object";
  default:
    return NULL;
  }
}

/* Nodes join the host's tree as soon as they are made, so an error leaks nothing. */
typedef struct {
  lua_State *L;
  bool exact;
} converter;

static const char *carried_string(const converter *c, int index) {
  size_t len = 0;
  const char *bytes = lua_tolstring(c->L, index, &len);
  buf *carried = bind_scratch(c->L);
  if (!json_add_carried(carried, bytes, len) && c->exact)
    luaL_error(c->L, "JSON cannot hold a string that is not UTF-8");
  return buf_text(carried);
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
  char text[FLOAT_TEXT];
  format_float(text, lua_tonumber(L, -1));
  return cJSON_CreateRaw(text);
}

/* A node for the value on top of the stack, without its members. */
static cJSON *new_node(const converter *c) {
  const char *type = type_of(c->L, -1);
  if (!type) {
    luaL_error(c->L, "JSON cannot hold a %s value", luaL_typename(c->L, -1));
    return NULL;
  }
  switch (type[0]) {
  case 's':
    return cJSON_CreateString(carried_string(c, -1));
  case 'b':
    return cJSON_CreateBool(lua_toboolean(c->L, -1));
  case 'a':
    return cJSON_CreateArray();
  case 'o':
    return cJSON_CreateObject();
  default:
    return strcmp(type, "null") == 0 ? cJSON_CreateNull() : new_number(c->L);
  }
}

static int compare_keys(const void *a, const void *b) {
  return strcmp((*(cJSON *const *)a)->string, (*(cJSON *const *)b)->string);
}

static void sort_members(cJSON *object, size_t count) {
  cJSON **members = mem_alloc(count * sizeof(cJSON *));
  for (size_t i = 0; i < count; i++)
    members[i] = cJSON_DetachItemViaPointer(object, object->child);
  qsort(members, count, sizeof(cJSON *), compare_keys);
  for (size_t i = 0; i < count; i++)
    cJSON_AddItemToArray(object, members[i]);
  free(members);
}

static void add_members(const converter *c, cJSON *node, int depth) {
  lua_State *L = c->L;
  if (!cJSON_IsArray(node) && !cJSON_IsObject(node))
    return;
  if (depth > JSON_MAX_DEPTH)
    luaL_error(L, "a table is nested too deeply for JSON, or contains itself");
  luaL_checkstack(L, 6, "JSON is nested too deeply");
  size_t length = lua_rawlen(L, -1);
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    count++;
    if (cJSON_IsArray(node))
      continue;
    if (lua_type(L, -2) != LUA_TSTRING)
      luaL_error(L, "a JSON object's keys are strings, not %ss", luaL_typename(L, -2));
    cJSON *member = json_push(node, new_node(c));
    member->string = mem_strdup(carried_string(c, -2));
    add_members(c, member, depth + 1);
  }
  if (cJSON_IsObject(node)) {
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

static cJSON *hold(lua_State *L, cJSON *tree) {
  cJSON_Delete(bind_host_of(L)->tree);
  bind_host_of(L)->tree = tree;
  return tree;
}

cJSON *bind_to_json(lua_State *L, int index, bool exact) {
  converter c = {L, exact};
  lua_pushvalue(L, index);
  cJSON *tree = hold(L, new_node(&c));
  add_members(&c, tree, 1);
  lua_pop(L, 1);
  return tree;
}

static int json_encode(lua_State *L) {
  luaL_checkany(L, 1);
  const cJSON *tree = bind_to_json(L, 1, true);
  json_print(bind_scratch(L), tree);
  return bind_push_scratch(L);
}

static int json_decode(lua_State *L) {
  size_t len = 0;
  const char *text = luaL_checklstring(L, 1, &len);
  int most_depth = (int)fmin(fmax(luaL_optnumber(L, 2, USUAL_DEPTH), 1), JSON_MAX_DEPTH);
  json_error error;
  const cJSON *tree = hold(L, json_parse_within(text, len, most_depth, &error));
  if (tree) {
    bind_push_json(L, tree);
    return 1;
  }
  lua_pushnil(L);
  lua_pushfstring(L, "%s at byte %I", error.reason, (lua_Integer)error.offset + 1);
  lua_pushboolean(L, error.too_deep);
  return 3;
}

static int json_type(lua_State *L) {
  lua_pushstring(L, type_of(L, 1));
  return 1;
}

static int json_array(lua_State *L) {
  if (lua_isnoneornil(L, 1))
    lua_newtable(L);
  luaL_checktype(L, -1, LUA_TTABLE);
  luaL_setmetatable(L, ARRAY);
  return 1;
}

static int json_number(lua_State *L) {
  size_t len = 0;
  const char *text = luaL_checklstring(L, 1, &len);
  const cJSON *parsed = hold(L, json_parse(text, len, NULL));
  luaL_argcheck(L, cJSON_IsRaw(parsed), 1, "not a JSON number");
  lua_createtable(L, 0, 1);
  bind_set_bytes(L, "text", text, len);
  luaL_setmetatable(L, NUMBER);
  return 1;
}

int bind_open_json(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"encode", json_encode}, {"decode", json_decode}, {"type", json_type},
      {"array", json_array},   {"number", json_number}, {NULL, NULL},
  };
  luaL_newmetatable(L, ARRAY);
  luaL_newmetatable(L, NUMBER);
  luaL_newmetatable(L, NULL_VALUE ".type");
  luaL_newlib(L, functions);
  lua_newuserdatauv(L, 0, 0);
  luaL_setmetatable(L, NULL_VALUE ".type");
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, NULL_VALUE);
  lua_setfield(L, -2, "null");
  return 1;
}
