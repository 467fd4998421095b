/* The loop, for Lua. */
#include <string.h>

#include "harness/script/bindings.h"
#include "harness/script/watchdog.h"

static event_loop *loop_of(lua_State *L) {
  event_loop *loop = bind_host_of(L)->loop;
  if (!loop)
    luaL_error(L, "no I/O is possible while a file is being loaded");
  return loop;
}

static int check_int(lua_State *L, int index) {
  return (int)luaL_checkinteger(L, index);
}

static int push_opened(lua_State *L, int handle) {
  if (handle >= 0) {
    lua_pushinteger(L, handle);
    return 1;
  }
  lua_pushnil(L);
  lua_pushstring(L, loop_strerror(handle));
  return 2;
}

/* The list at `index` as a NULL-ended array that lives on the stack. */
static const char **check_strings(lua_State *L, int index) {
  luaL_checktype(L, index, LUA_TTABLE);
  size_t count = lua_rawlen(L, index);
  const char **strings = lua_newuserdatauv(L, (count + 1) * sizeof(char *), 0);
  for (size_t i = 0; i < count; i++) {
    size_t len = 0;
    bool is_string = lua_rawgeti(L, index, (lua_Integer)i + 1) == LUA_TSTRING;
    strings[i] = is_string ? lua_tolstring(L, -1, &len) : "";
    luaL_argcheck(L, is_string && strlen(strings[i]) == len, index, "needs strings without NUL");
    lua_pop(L, 1);
  }
  strings[count] = NULL;
  return strings;
}

static int io_listen(lua_State *L) {
  int port = check_int(L, 1);
  int results = push_opened(L, loop_listen(loop_of(L), &port, lua_toboolean(L, 2)));
  if (results == 1)
    lua_pushinteger(L, port);
  return 2;
}

static int io_free_port(lua_State *L) {
  lua_pushinteger(L, loop_free_port(loop_of(L)));
  return 1;
}

static int io_connect(lua_State *L) {
  return push_opened(L, loop_connect(loop_of(L), luaL_checkstring(L, 1), check_int(L, 2)));
}

static int io_stdio(lua_State *L) {
  return push_opened(L, loop_stdio(loop_of(L)));
}

static int io_spawn(lua_State *L) {
  const char **argv = check_strings(L, 1);
  luaL_argcheck(L, argv[0], 1, "names no program");
  return push_opened(L, loop_spawn(loop_of(L), argv));
}

static int io_keep_connection(lua_State *L) {
  return push_opened(L, loop_keep_connection(loop_of(L)));
}

static int io_fetch(lua_State *L) {
  loop_request request = {.url = luaL_checkstring(L, 1), .method = luaL_optstring(L, 2, NULL)};
  request.body = luaL_optlstring(L, 4, NULL, &request.body_len);
  request.decode = lua_toboolean(L, 5);
  request.connection = (int)luaL_optinteger(L, 6, 0);
  request.headers = check_strings(L, 3);
  return push_opened(L, loop_fetch(loop_of(L), &request));
}

static int io_write(lua_State *L) {
  size_t len = 0;
  const char *bytes = luaL_checklstring(L, 2, &len);
  loop_write(loop_of(L), check_int(L, 1), bytes, len);
  return 0;
}

static int io_shutdown(lua_State *L) {
  loop_shutdown(loop_of(L), check_int(L, 1));
  return 0;
}

static int io_kill(lua_State *L) {
  loop_kill(loop_of(L), check_int(L, 1), check_int(L, 2));
  return 0;
}

static int io_reset(lua_State *L) {
  loop_reset(loop_of(L), check_int(L, 1));
  return 0;
}

static int io_close(lua_State *L) {
  loop_close(loop_of(L), check_int(L, 1));
  return 0;
}

static int io_pace(lua_State *L) {
  loop_pace(loop_of(L), check_int(L, 1), check_int(L, 2));
  return 0;
}

static int io_now(lua_State *L) {
  lua_pushnumber(L, loop_now_ms());
  return 1;
}

static int io_next(lua_State *L) {
  static const char *const types[] = {"accept", "sent", "head", "data",
                                      "stderr", "end",  "exit", "signal"};
  const loop_event *event = loop_next(loop_of(L), luaL_optnumber(L, 1, -1));
  watchdog_note_progress();
  if (!event)
    return 0;
  lua_createtable(L, 0, 5);
  bind_set_bytes(L, "type", types[event->type], strlen(types[event->type]));
  bind_set_bytes(L, "data", event->data.data, event->data.len);
  lua_pushinteger(L, event->handle);
  lua_setfield(L, -2, "handle");
  lua_pushinteger(L, event->number);
  lua_setfield(L, -2, "number");
  lua_pushstring(L, event->how);
  lua_setfield(L, -2, "how");
  return 1;
}

int bind_open_io(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"listen", io_listen},
      {"free_port", io_free_port},
      {"connect", io_connect},
      {"stdio", io_stdio},
      {"spawn", io_spawn},
      {"fetch", io_fetch},
      {"write", io_write},
      {"kill", io_kill},
      {"reset", io_reset},
      {"shutdown", io_shutdown},
      {"close", io_close},
      {"now", io_now},
      {"next", io_next},
      {"pace", io_pace},
      {"keep_connection", io_keep_connection},
      {NULL, NULL},
  };
  luaL_newlib(L, functions);
  return 1;
}
