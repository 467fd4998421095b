/* Work that a copy of this process does meanwhile, for Lua. The copy has the catalogue and all else
 * that is loaded, so it starts at once, as a worker of the pool cannot. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "harness/base/file.h"
#include "harness/script/bindings.h"

#define FORKED "fork.forked"

typedef struct {
  pid_t pid; /* not above 0 if there is none */
  int answer;
} forked;

static int send_answer(lua_State *L) {
  int fd = (int)lua_tointeger(L, 2);
  lua_settop(L, 1);
  lua_call(L, 0, 1);
  buf *text = bind_scratch(L);
  json_print(text, bind_to_json(L, 1, false));
  _exit(file_write_all(fd, text->data, text->len) ? EXIT_SUCCESS : EXIT_FAILURE);
}

static _Noreturn void work(lua_State *L, const int ends[2]) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
  close(ends[0]);
  lua_pushcfunction(L, send_answer);
  lua_pushvalue(L, 1);
  lua_pushinteger(L, ends[1]);
  lua_pcall(L, 2, 0, 0);
  _exit(EXIT_FAILURE);
}

static int fork_start(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  forked *f = lua_newuserdatauv(L, sizeof *f, 0);
  *f = (forked){0};
  luaL_setmetatable(L, FORKED);
  int ends[2];
  if (pipe(ends) != 0)
    return 1;
  *f = (forked){fork(), ends[0]};
  if (f->pid == 0)
    work(L, ends);
  close(ends[1]);
  if (f->pid < 0)
    close(ends[0]);
  return 1;
}

/* Returns whether it had done its work. */
static bool reap(forked *f) {
  int status = EXIT_FAILURE;
  close(f->answer);
  while (waitpid(f->pid, &status, 0) < 0 && errno == EINTR)
    continue;
  f->pid = 0;
  return status == 0;
}

static int forked_wait(lua_State *L) {
  forked *f = luaL_checkudata(L, 1, FORKED);
  if (f->pid <= 0)
    return 0;
  buf *text = bind_scratch(L);
  char block[BUFSIZ];
  for (ssize_t len; (len = read(f->answer, block, sizeof block)) > 0 || (len && errno == EINTR);)
    buf_add(text, block, len > 0 ? (size_t)len : 0);
  if (!reap(f))
    return 0;
  bind_push_scratch(L);
  size_t len = 0;
  const char *json = lua_tolstring(L, -1, &len);
  return bind_push_parsed(L, json, len, JSON_MAX_DEPTH, NULL);
}

static int forked_collect(lua_State *L) {
  forked *f = luaL_checkudata(L, 1, FORKED);
  if (f->pid > 0) {
    kill(f->pid, SIGKILL);
    reap(f);
  }
  return 0;
}

int bind_open_fork(lua_State *L) {
  static const luaL_Reg methods[] = {{"wait", forked_wait}, {"__gc", forked_collect}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"start", fork_start}, {NULL, NULL}};
  luaL_newmetatable(L, FORKED);
  luaL_setfuncs(L, methods, 0);
  lua_pushvalue(L, -1);
  lua_setfield(L, -2, "__index");
  luaL_newlib(L, functions);
  return 1;
}
