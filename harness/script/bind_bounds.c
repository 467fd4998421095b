/* The limits that only C can enforce, or that it shares, for Lua. */
#include <stdint.h>

#include "harness/base/limits.h"
#include "harness/script/bindings.h"
#include "harness/script/watchdog.h"

static size_t check_size(lua_State *L, int index) {
  double size = luaL_checknumber(L, index);
  return size < (double)SIZE_MAX / 2 ? (size_t)size : SIZE_MAX / 2;
}

static int bounds_set(lua_State *L) {
  script_host *host = bind_host_of(L);
  host->most_memory = check_size(L, 1);
  heap_set_limit(host->heap, host->most_memory);
  host->most_head = check_size(L, 2);
  return 0;
}

static int bounds_out_of_memory(lua_State *L) {
  /* What filled the memory may still be held, and the error has yet to be reported. */
  enum { RESERVE = 64 << 20 };
  script_host *host = bind_host_of(L);
  heap_set_limit(host->heap, host->most_memory + RESERVE);
  lua_pushfstring(L,
                  "the memory that Lua uses is beyond the system's limit or mcpspar's limit of %I, "
                  "which --set limit_memory_bytes=N changes",
                  (lua_Integer)host->most_memory);
  return 1;
}

static int bounds_watch_for_loops(lua_State *L) {
  watchdog_start(L, luaL_checknumber(L, 1));
  return 0;
}

static int bounds_note_progress(lua_State *L) {
  (void)L;
  watchdog_note_progress();
  return 0;
}

static int bounds_renew_deadline(lua_State *L) {
  const script_host *host = bind_host_of(L);
  if (host->supervisor.renew_deadline)
    host->supervisor.renew_deadline(host->supervisor.context);
  return 0;
}

static void set_integer(lua_State *L, const char *key, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, key);
}

int bind_open_bounds(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"set", bounds_set},
      {"out_of_memory", bounds_out_of_memory},
      {"watch_for_loops", bounds_watch_for_loops},
      {"note_progress", bounds_note_progress},
      {"renew_deadline", bounds_renew_deadline},
      {NULL, NULL},
  };
  luaL_newlib(L, functions);
  set_integer(L, "MOST_NESTING", JSON_MAX_DEPTH);
  set_integer(L, "DEFAULT_TIMEOUT_MS", DEFAULT_TIMEOUT_MS);
  set_integer(L, "INSTALL_MS", INSTALL_MS);
  set_integer(L, "OUTPUT_KEPT", OUTPUT_KEPT);
  bind_set_bytes(L, "INSTALL_MARK", INSTALL_MARK, sizeof INSTALL_MARK - 1);
  return 1;
}
