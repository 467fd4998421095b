/* What every rule does to every message, and Lua does slowly. harness/runtime/values.lua offers it.
 */
#include "harness/script/bindings.h"

static int values_get(lua_State *L) {
  lua_settop(L, lua_gettop(L) ? lua_gettop(L) : 1);
  int count = lua_gettop(L);
  lua_pushvalue(L, 1);
  for (int i = 2; i <= count; i++) {
    if (!lua_istable(L, -1)) {
      lua_pushnil(L);
      break;
    }
    lua_pushvalue(L, i);
    lua_gettable(L, -2);
    lua_replace(L, -2);
  }
  return 1;
}

int bind_open_values(lua_State *L) {
  static const luaL_Reg functions[] = {{"get", values_get}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
