/* From Lua values to JSON trees. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

/* Every message is converted to be validated, so nodes are cut from blocks of the host's arena, and
 * borrow the strings that they can. An error leaks nothing. */
typedef struct {
  lua_State *L;
  arena *arena;
  cJSON *spare;
  size_t spare_count;
  bool is_whole; /* every string so far was UTF-8 */
} converter;

static cJSON *take_node(converter *c) {
  enum { NODES_IN_BLOCK = 15 };
  if (!c->spare_count) {
    c->spare = arena_alloc(c->arena, NODES_IN_BLOCK * sizeof(cJSON));
    c->spare_count = NODES_IN_BLOCK;
  }
  return &c->spare[--c->spare_count];
}

static char *carried_string(converter *c, int index) {
  size_t len = 0;
  const char *bytes = lua_tolstring(c->L, index, &len);
  if (json_is_ascii(bytes, len))
    return (char *)bytes;
  char *carried = json_carry(bytes, len, &c->is_whole);
  arena_adopt(c->arena, carried, free);
  return carried;
}

static char *number_text(converter *c) {
  lua_State *L = c->L;
  if (lua_istable(L, -1)) {
    lua_getfield(L, -1, "text");
    const char *given = luaL_checkstring(L, -1);
    char *copy = arena_copy(c->arena, given, strlen(given) + 1);
    lua_pop(L, 1);
    return copy;
  }
  char *text = arena_alloc(c->arena, BIND_FLOAT_TEXT);
  if (lua_isinteger(L, -1))
    snprintf(text, BIND_FLOAT_TEXT, LUA_INTEGER_FMT, lua_tointeger(L, -1));
  else if (isfinite(lua_tonumber(L, -1)))
    bind_format_float(text, lua_tonumber(L, -1));
  else
    luaL_error(L, "JSON cannot hold infinity or NaN");
  return text;
}

/* A node for the value on top of the stack, without its members. */
static cJSON *new_node(converter *c) {
  cJSON *node = take_node(c);
  switch (bind_type_of(c->L, -1)) {
  case BIND_STRING:
    node->type = cJSON_String;
    node->valuestring = carried_string(c, -1);
    break;
  case BIND_BOOLEAN:
    node->type = lua_toboolean(c->L, -1) ? cJSON_True : cJSON_False;
    break;
  case BIND_ARRAY:
    node->type = cJSON_Array;
    break;
  case BIND_OBJECT:
    node->type = cJSON_Object;
    break;
  case BIND_NUMBER:
    node->type = cJSON_Raw;
    node->valuestring = number_text(c);
    break;
  case BIND_NULL:
    node->type = cJSON_NULL;
    break;
  default:
    luaL_error(c->L, "JSON cannot hold a %s value", luaL_typename(c->L, -1));
  }
  return node;
}

/* Takes the first `count` members off the list, and returns them in the order of their keys. */
static cJSON *take_sorted(cJSON **list, size_t count) {
  cJSON *first = *list;
  if (count == 1) {
    *list = first->next;
    first->next = NULL;
    return first;
  }
  cJSON *one = take_sorted(list, count / 2);
  cJSON *other = take_sorted(list, count - count / 2);
  cJSON **end = &first;
  for (; one && other; end = &(*end)->next) {
    cJSON **least = strcmp(one->string, other->string) <= 0 ? &one : &other;
    *end = *least;
    *least = (*least)->next;
  }
  *end = one ? one : other;
  return first;
}

static void add_members(converter *c, cJSON *node, int depth) {
  lua_State *L = c->L;
  if (!(node->type & (cJSON_Array | cJSON_Object)))
    return;
  if (depth > JSON_MAX_DEPTH)
    luaL_error(L, "a table is nested too deeply for JSON, or contains itself");
  luaL_checkstack(L, 6, "JSON is nested too deeply");
  cJSON **end = &node->child;
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1)) {
    count++;
    if (node->type == cJSON_Array)
      continue;
    if (lua_type(L, -2) != LUA_TSTRING)
      luaL_error(L, "a JSON object's keys are strings, not %ss", luaL_typename(L, -2));
    *end = new_node(c);
    (*end)->string = carried_string(c, -2);
    add_members(c, *end, depth + 1);
    end = &(*end)->next;
  }
  if (node->type == cJSON_Object) {
    cJSON *unsorted = node->child;
    node->child = unsorted ? take_sorted(&unsorted, count) : NULL;
    return;
  }
  if (count != lua_rawlen(L, -1))
    luaL_error(L, "a JSON array cannot have gaps or named members");
  for (size_t i = 1; i <= count; i++, end = &(*end)->next) {
    lua_rawgeti(L, -1, (lua_Integer)i);
    *end = new_node(c);
    add_members(c, *end, depth + 1);
    lua_pop(L, 1);
  }
}

const cJSON *bind_to_json(lua_State *L, int index, bool exact) {
  converter c = {.L = L, .arena = &bind_host_of(L)->tree, .is_whole = true};
  arena_free(c.arena);
  lua_pushvalue(L, index);
  cJSON *tree = new_node(&c);
  add_members(&c, tree, 1);
  lua_pop(L, 1);
  if (exact && !c.is_whole)
    luaL_error(L, "JSON cannot hold a string that is not UTF-8");
  return tree;
}
