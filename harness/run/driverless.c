#include "harness/run/driverless.h"

#include <dirent.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/text.h"

static const char of_program[] = "needs a program that ";

typedef struct {
  const char *action;
  size_t count;
  const requirement_row *counted; /* the latest */
} gain;

typedef LIST(gain) gains;

bool driverless_takes(const run_options *o, const char *transport) {
  list_each (word, o->command) {
    if (strstr(word, "{config}") ||
        strstr(word, text_is(transport, "http") ? "{url}" : "{command}"))
      return true;
  }
  return false;
}

static void remove_folder(void *path) {
  DIR *listing = opendir(path);
  for (const struct dirent *entry; listing && (entry = readdir(listing));)
    unlinkat(dirfd(listing), entry->d_name, 0);
  if (listing)
    closedir(listing);
  rmdir(path);
}

const char *driverless_scratch(arena *a) {
  const char *folder = file_make_scratch_folder(a);
  if (folder)
    arena_adopt(a, (void *)folder, remove_folder);
  return folder;
}

static void count_gain(arena *a, gains *all, const char *action, const requirement_row *row) {
  gain *found = NULL;
  list_each (g, *all)
    found = text_is(g->action, action) ? g : found;
  found = found ? found : list_add(a, *all, ARENA_COPY(a, &(gain){.action = action}));
  found->count += found->counted != row;
  found->counted = row;
}

/* A scenario ends at the first thing that it misses, so a count is the most that could be gained.
 */
static const gain *greatest_gain(results *r) {
  gains all = {0};
  list_each (row, r->requirements) {
    list_each (run, r->scenarios) {
      if (row->verdict == VERDICT_NOT_EXERCISED && run->reason &&
          strncmp(run->reason, of_program, strlen(of_program)) == 0 &&
          text_is(run->revision, row->revision) && texts_has(run->checks, row->id))
        count_gain(r->arena, &all, run->reason + strlen(of_program), row);
    }
  }
  const gain *best = NULL;
  list_each (g, all)
    best = !best || g->count > best->count ? g : best;
  return best;
}

void driverless_advise(const run_options *o, results *r) {
  const gain *best = o->host ? greatest_gain(r) : NULL;
  if (best)
    results_add_notice(r,
                       "the most is to be gained from a program that %s: up to %zu more "
                       "requirement%s would be judged",
                       best->action, best->count, best->count == 1 ? "" : "s");
  if (o->host && r->subject.transports.count == 1 && !o->scope.transports.count &&
      driverless_takes(o, "http") && driverless_takes(o, "stdio"))
    results_add_notice(r, "the program connected only on %s", r->subject.transports.items[0]);
  if (o->host && r->subject.untried.count && !o->scope.revisions.count) {
    buf names = {0};
    texts_join(&names, r->subject.untried, ", ", " and ");
    results_add_notice(r, "the program may also accept %s; --revision judges that",
                       arena_take(r->arena, &names));
  }
}
