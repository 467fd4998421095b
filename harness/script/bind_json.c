/* JSON values in Lua. Metatables keep apart what plain tables would confuse: an empty array and an
 * empty object, null and absence, and numbers that Lua cannot hold. */
#include <math.h>
#include <string.h>

#include "harness/script/bindings.h"

enum { USUAL_DEPTH = 1000 };

/* Each mark is in the registry under its own address. */
static const void *keep_mark(lua_State *L) {
  const void *mark = lua_topointer(L, -1);
  lua_rawsetp(L, LUA_REGISTRYINDEX, mark);
  return mark;
}

void bind_mark_array(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, bind_host_of(L)->array_mark);
  lua_setmetatable(L, -2);
}

void bind_mark_number(lua_State *L, const char *text, size_t len) {
  bind_set_bytes(L, "text", text, len);
  lua_rawgetp(L, LUA_REGISTRYINDEX, bind_host_of(L)->number_mark);
  lua_setmetatable(L, -2);
}

void bind_push_null(lua_State *L) {
  lua_rawgetp(L, LUA_REGISTRYINDEX, bind_host_of(L)->null);
}

static bind_type type_of_table(lua_State *L, int index) {
  if (lua_getmetatable(L, index)) {
    const void *mark = lua_topointer(L, -1);
    lua_pop(L, 1);
    if (mark == bind_host_of(L)->array_mark)
      return BIND_ARRAY;
    if (mark == bind_host_of(L)->number_mark)
      return BIND_NUMBER;
  }
  return lua_rawlen(L, index) ? BIND_ARRAY : BIND_OBJECT;
}

bind_type bind_type_of(lua_State *L, int index) {
  switch (lua_type(L, index)) {
  case LUA_TSTRING:
    return BIND_STRING;
  case LUA_TBOOLEAN:
    return BIND_BOOLEAN;
  case LUA_TNUMBER:
    return BIND_NUMBER;
  case LUA_TUSERDATA:
    return lua_topointer(L, index) == bind_host_of(L)->null ? BIND_NULL : BIND_NOT_JSON;
  case LUA_TTABLE:
    return type_of_table(L, index);
  default:
    return BIND_NOT_JSON;
  }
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
  if (bind_push_parsed(L, text, len, most_depth, &error))
    return 1;
  lua_settop(L, 0);
  lua_pushnil(L);
  lua_pushfstring(L, "%s at byte %I", error.reason, (lua_Integer)error.offset + 1);
  lua_pushboolean(L, error.too_deep);
  return 3;
}

static int json_type(lua_State *L) {
  static const char *const NAMES[] = {
      [BIND_NULL] = "null",     [BIND_BOOLEAN] = "boolean", [BIND_NUMBER] = "number",
      [BIND_STRING] = "string", [BIND_ARRAY] = "array",     [BIND_OBJECT] = "object"};
  lua_pushstring(L, NAMES[bind_type_of(L, 1)]);
  return 1;
}

static int json_array(lua_State *L) {
  if (lua_isnoneornil(L, 1))
    lua_newtable(L);
  luaL_checktype(L, -1, LUA_TTABLE);
  bind_mark_array(L);
  return 1;
}

static int json_number(lua_State *L) {
  size_t len = 0;
  const char *text = luaL_checklstring(L, 1, &len);
  bool is_number = bind_push_parsed(L, text, len, 0, NULL) && bind_type_of(L, -1) == BIND_NUMBER;
  luaL_argcheck(L, is_number, 1, "not a JSON number");
  lua_createtable(L, 0, 1);
  bind_mark_number(L, text, len);
  return 1;
}

static void push_metatable(lua_State *L, const char *name) {
  lua_createtable(L, 0, 1);
  bind_set_bytes(L, "__name", name, strlen(name));
}

int bind_open_json(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"encode", json_encode}, {"decode", json_decode}, {"type", json_type},
      {"array", json_array},   {"number", json_number}, {NULL, NULL},
  };
  script_host *host = bind_host_of(L);
  push_metatable(L, "json.array");
  host->array_mark = keep_mark(L);
  push_metatable(L, "json.number");
  host->number_mark = keep_mark(L);
  lua_newuserdatauv(L, 0, 0);
  push_metatable(L, "json.null");
  lua_setmetatable(L, -2);
  host->null = keep_mark(L);
  luaL_newlib(L, functions);
  bind_push_null(L);
  lua_setfield(L, -2, "null");
  return 1;
}
