/* The Lua state: its memory limit, its modules, and protected calls. */
#include "harness/script/script.h"

#include <lualib.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/mem.h"
#include "harness/base/text.h"
#include "harness/script/bindings.h"
#include "harness/script/watchdog.h"

enum { GC_PAUSE_PERCENT = 200, GC_STEP_PERCENT = 400 };

buf *bind_scratch(lua_State *L) {
  buf *scratch = &bind_host_of(L)->scratch;
  buf_clear(scratch);
  return scratch;
}

int bind_push_scratch(lua_State *L) {
  const buf *scratch = &bind_host_of(L)->scratch;
  lua_pushlstring(L, buf_text(scratch), scratch->len);
  return 1;
}

void bind_set_bytes(lua_State *L, const char *key, const char *bytes, size_t len) {
  lua_pushlstring(L, len ? bytes : "", len);
  lua_setfield(L, -2, key);
}

const embedded_file *bind_find_file(const char *path) {
  const embedded_file *file = compiled_files;
  while (file->path && !text_is(file->path, path))
    file++;
  return file->path ? file : NULL;
}

int bind_load_file(lua_State *L, const embedded_file *file) {
  int status = luaL_loadbufferx(L, (const char *)file->source, file->len, file->path, "b");
  return status == LUA_OK ? 1 : lua_error(L);
}

static int search_embedded(lua_State *L) {
  const char *path = lua_pushfstring(L, "%s.lua", luaL_gsub(L, luaL_checkstring(L, 1), ".", "/"));
  const embedded_file *file = bind_find_file(path);
  if (file)
    return bind_load_file(L, file);
  lua_pushfstring(L, "no built-in file '%s'", path);
  return 1;
}

static void open_modules(lua_State *L) {
  luaL_openlibs(L);
  luaL_requiref(L, "native.bounds", bind_open_bounds, 0);
  luaL_requiref(L, "native.json", bind_open_json, 0);
  luaL_requiref(L, "native.io", bind_open_io, 0);
  luaL_requiref(L, "native.framing", bind_open_framing, 0);
  luaL_requiref(L, "native.host", bind_open_host, 0);
  luaL_requiref(L, "native.values", bind_open_values, 0);
  luaL_requiref(L, "native.schema", bind_open_schema, 0);
  luaL_requiref(L, "native.crypto", bind_open_crypto, 0);
  luaL_requiref(L, "native.inflate", bind_open_inflate, 0);
  luaL_requiref(L, "native.url", bind_open_url, 0);
  luaL_requiref(L, "native.fork", bind_open_fork, 0);
  luaL_requiref(L, "native.search", bind_open_search, 0);
  /* Built-in modules are found before any on disk, whatever the working folder holds. */
  lua_getglobal(L, "package");
  lua_getfield(L, -1, "searchers");
  lua_pushcfunction(L, search_embedded);
  lua_rawseti(L, -2, 1);
}

struct script {
  script_host host;
  lua_State *state;
};

script *script_new(event_loop *loop) {
  script *s = mem_alloc(sizeof *s);
  s->host = (script_host){.loop = loop, .heap = heap_new(), .most_head = SIZE_MAX};
  s->state = lua_newstate(heap_allocate, s->host.heap);
  if (!s->state)
    abort();
  *(script_host **)lua_getextraspace(s->state) = &s->host;
  /* The generational mode goes through every rule's weak table in each minor collection. */
  lua_gc(s->state, LUA_GCINC, GC_PAUSE_PERCENT, GC_STEP_PERCENT, 0);
  open_modules(s->state);
  lua_settop(s->state, 0);
  return s;
}

void script_free(script *s) {
  if (!s)
    return;
  /* In this order, since a finalizer can loop too. */
  lua_close(s->state);
  watchdog_stop();
  heap_free(s->host.heap);
  arena_free(&s->host.tree);
  buf_free(&s->host.scratch);
  free(s);
}

void script_supervise(script *s, script_supervisor supervisor) {
  s->host.supervisor = supervisor;
}

static int call_module(lua_State *L) {
  const char *module = lua_touserdata(L, 1);
  const cJSON *input = lua_touserdata(L, 2);
  lua_getglobal(L, "require");
  lua_pushstring(L, module);
  lua_call(L, 1, 1);
  bind_push_json(L, input);
  lua_call(L, 1, 1);
  lua_pushlightuserdata(L, cJSON_Duplicate(bind_to_json(L, -1, false), true));
  return 1;
}

cJSON *script_run(script *s, const char *module, const cJSON *input) {
  lua_State *L = s->state;
  lua_pushcfunction(L, call_module);
  lua_pushlightuserdata(L, (void *)module);
  lua_pushlightuserdata(L, (void *)input);
  cJSON *answer = NULL;
  if (lua_pcall(L, 2, 1, 0) == LUA_OK) {
    answer = lua_touserdata(L, -1);
  } else {
    answer = cJSON_CreateObject();
    json_set_text(answer, "error",
                  lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1)
                                                 : "a script raised a value that is not text");
  }
  lua_settop(L, 0);
  transcript_close(s->host.transcript);
  s->host.transcript = NULL;
  return answer;
}

cJSON *script_call(event_loop *loop, const char *module, const cJSON *input) {
  script *s = script_new(loop);
  cJSON *answer = script_run(s, module, input);
  script_free(s);
  return answer;
}
