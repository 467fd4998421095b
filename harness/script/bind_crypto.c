#include "harness/script/bindings.h"

int bind_open_crypto(lua_State *L) {
  lua_newtable(L);
  return 1;
}
