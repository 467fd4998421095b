#include "harness/script/bindings.h"

int bind_open_schema(lua_State *L) {
  lua_newtable(L);
  return 1;
}
