/* The "driver" command, which runs an included driver from wherever it was installed. */
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/nearest.h"
#include "harness/cli/cli.h"

/* Under the prefix of an installed program, or in the checkout whose build folder holds it. The
 * caller frees it. */
static char *find_drivers(arena *a, const char *program) {
  const char *slash = strrchr(program, '/');
  int len = slash ? (int)(slash + 1 - program) : 0;
  char *folder = realpath(arena_format(a, "%.*s../share/mcpspar/drivers", len, program), NULL);
  return folder ? folder : realpath(arena_format(a, "%.*s../peers/drivers", len, program), NULL);
}

static texts entries_of(arena *a, const char *folder) {
  texts names = {0};
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    if (*entries[i]->d_name != '.')
      list_add(a, names, arena_format(a, "%s", entries[i]->d_name));
    free(entries[i]);
  }
  free((void *)entries);
  return names;
}

/* The executables in each SDK's folder. */
static texts names_in(arena *a, const char *folder) {
  texts names = {0};
  texts sdks = entries_of(a, folder);
  list_each (sdk, sdks) {
    texts files = entries_of(a, arena_format(a, "%s/%s", folder, sdk));
    list_each (file, files) {
      struct stat about;
      if (stat(arena_format(a, "%s/%s/%s", folder, sdk, file), &about) == 0 &&
          S_ISREG(about.st_mode) && about.st_mode & S_IXUSR)
        list_add(a, names, arena_format(a, "%s/%s", sdk, file));
    }
  }
  return names;
}

exit_status cli_driver(options *o) {
  arena *a = o->arena;
  char *folder = find_drivers(a, o->run.program);
  if (!folder)
    return cli_usage_error("the drivers are not installed in ../share/mcpspar/drivers from %s",
                           o->run.program);
  arena_adopt(a, folder, free);
  texts names = names_in(a, folder);
  const char *name = list_first(o->operands);
  if (!name) {
    buf out = {0};
    list_each (one, names)
      buf_printf(&out, "%-24s %s/%s\n", one, folder, one);
    return cli_print(&out, STATUS_PASSED);
  }
  if (!texts_has(names, name))
    return cli_usage_error("no driver is named \"%s\"; the nearest is %s; see \"mcpspar driver\"",
                           name, nearest_name(names, name));
  /* The name becomes the path, and the rest are the driver's arguments. */
  const char *path = o->operands.items[0] = arena_format(a, "%s/%s", folder, name);
  list_add(a, o->operands, NULL);
  signal(SIGPIPE, SIG_DFL);
  execv(path, (char *const *)o->operands.items);
  return cli_usage_error("cannot run %s: %s", path, strerror(errno));
}
