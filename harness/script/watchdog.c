/* A hook that is always set would halve Lua's speed, so a timer sets it when it is needed. */
#include "harness/script/watchdog.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/status.h"
#include "harness/script/bindings.h"

enum { TICK_MS = 50, LAST_RESORT = 3, LEAST_LAST_RESORT_MS = 1000 };

/* A signal handler can reach nothing else. */
// NOLINTBEGIN(*-avoid-non-const-global-variables)
static volatile sig_atomic_t ticks;
static lua_State *volatile running; /* NULL while no state is watched */
static double allowed_ms;
static char complaint[200];
// NOLINTEND(*-avoid-non-const-global-variables)

static bool is_overdue(double ms) {
  return (double)ticks * TICK_MS > ms;
}

/* Only the user's code is stopped, so that the harness's can tidy up and report. The hook stays
 * until then, which is what gets the error past a pcall. */
static void on_instruction(lua_State *L, lua_Debug *frame) {
  if (!is_overdue(allowed_ms)) {
    lua_sethook(L, NULL, 0, 0);
    return;
  }
  lua_getinfo(L, "Sl", frame);
  if (frame->source[0] == '@' && bind_find_file(frame->source + 1))
    return;
  lua_pushfstring(L, "%s:%d: %s", frame->short_src, frame->currentline, complaint);
  lua_error(L);
}

static void hook_if_overdue(void) {
  if (running && is_overdue(allowed_ms))
    lua_sethook(running, on_instruction, LUA_MASKCOUNT, 1);
}

static void on_tick(int number) {
  (void)number;
  ticks++;
  hook_if_overdue();
  if (is_overdue(allowed_ms * LAST_RESORT) && is_overdue(LEAST_LAST_RESORT_MS)) {
    file_write_all(STDERR_FILENO, "mcpspar: ", strlen("mcpspar: "));
    file_write_all(STDERR_FILENO, complaint, strlen(complaint));
    file_write_all(STDERR_FILENO, "\n", 1);
    _exit(STATUS_UNJUDGED);
  }
}

/* Each coroutine has its own hook, so the one that runs has to be known. */
static int call_in(lua_State *L, lua_State *thread) {
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  running = thread;
  int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
  running = L;
  hook_if_overdue();
  return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int watched_resume(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTHREAD);
  return call_in(L, lua_tothread(L, 1));
}

static int call_wrapped(lua_State *L) {
  return call_in(L, lua_tothread(L, lua_upvalueindex(2)));
}

static int watched_wrap(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushvalue(L, 1);
  lua_call(L, 1, 1);
  lua_getupvalue(L, -1, 1); /* its coroutine */
  lua_pushcclosure(L, call_wrapped, 2);
  return 1;
}

static void replace(lua_State *L, const char *name, lua_CFunction watched) {
  lua_getglobal(L, "coroutine");
  lua_getfield(L, -1, name);
  lua_pushcclosure(L, watched, 1);
  lua_setfield(L, -2, name);
  lua_pop(L, 1);
}

static void set_timer(int ms) {
  struct timeval period = {.tv_usec = (suseconds_t)ms * 1000};
  setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
}

void watchdog_start(lua_State *L, double most_ms) {
  if (!running) {
    replace(L, "resume", watched_resume);
    replace(L, "wrap", watched_wrap);
  }
  snprintf(complaint, sizeof complaint,
           "the script loops: its time on one event is beyond mcpspar's limit of %.0f, which --set "
           "limit_script_ms=N changes",
           most_ms);
  ticks = 0;
  allowed_ms = most_ms;
  running = L;
  sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
  set_timer(TICK_MS);
}

void watchdog_note_progress(void) {
  ticks = 0;
}

void watchdog_stop(void) {
  if (running)
    set_timer(0);
  running = NULL;
}
