/* What every rule does to every message, and Lua does slowly. harness/lua/core/values.lua offers
 * it.
 */
#include "harness/script/bindings.h"

static int values_get(lua_State *L) {
  lua_settop(L, lua_gettop(L) ? lua_gettop(L) : 1);
  int count = lua_gettop(L);
  /* Each key gives its place on the stack to the member that it names. */
  for (int i = 2; i <= count; i++) {
    if (!lua_istable(L, i - 1)) {
      lua_pushnil(L);
      break;
    }
    if (i == count) {
      lua_gettable(L, i - 1);
      break;
    }
    lua_pushvalue(L, i);
    lua_gettable(L, i - 1);
    lua_replace(L, i);
  }
  return 1;
}

static int values_is_object(lua_State *L) {
  lua_pushboolean(L, bind_type_of(L, 1) == BIND_OBJECT);
  return 1;
}

static int itself_or_empty(lua_State *L, bind_type wanted) {
  if (bind_type_of(L, 1) == wanted)
    lua_settop(L, 1);
  else
    lua_newtable(L);
  return 1;
}

static int values_object(lua_State *L) {
  return itself_or_empty(L, BIND_OBJECT);
}

static int values_array(lua_State *L) {
  return itself_or_empty(L, BIND_ARRAY);
}

static int values_has(lua_State *L) {
  lua_settop(L, 2);
  size_t count = bind_type_of(L, 1) == BIND_ARRAY ? lua_rawlen(L, 1) : 0;
  bool found = false;
  for (size_t i = 1; i <= count && !found; i++) {
    lua_rawgeti(L, 1, (lua_Integer)i);
    found = lua_rawequal(L, 2, 3);
    lua_settop(L, 2);
  }
  lua_pushboolean(L, found);
  return 1;
}

static int values_merge(lua_State *L) {
  enum { USUAL_MEMBERS = 4 };
  int count = lua_gettop(L);
  lua_createtable(L, 0, USUAL_MEMBERS);
  for (int i = 1; i <= count; i++) {
    if (!lua_toboolean(L, i))
      continue;
    luaL_checktype(L, i, LUA_TTABLE);
    for (lua_pushnil(L); lua_next(L, i);) {
      lua_pushvalue(L, -2);
      lua_insert(L, -2);
      lua_rawset(L, count + 1);
    }
  }
  return 1;
}

int bind_open_values(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"get", values_get},
      {"is_object", values_is_object},
      {"object", values_object},
      {"array", values_array},
      {"has", values_has},
      {"merge", values_merge},
      {NULL, NULL},
  };
  luaL_newlib(L, functions);
  return 1;
}
