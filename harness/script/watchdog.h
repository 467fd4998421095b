/* Stops a user's script that loops, also where no supervisor watches. It goes by processor time, so
 * a busy machine does not set it off, and it watches one Lua state at a time. */
#ifndef MCPSPAR_WATCHDOG_H
#define MCPSPAR_WATCHDOG_H

#include <lua.h>

/* After `most_ms` without progress, each instruction of the user's raises an error. What that
 * cannot stop, such as a loop inside a C function, ends the process with status 3 after thrice as
 * long. */
void watchdog_start(lua_State *L, double most_ms);
void watchdog_note_progress(void);
void watchdog_stop(void);

#endif
