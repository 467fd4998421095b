/* Whether the files, scenarios, requirements and settings that the options name exist. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/nearest.h"
#include "harness/base/text.h"
#include "harness/run/explore.h"
#include "harness/run/plan.h"

/* "mine.lua" names a file, and "mine.lua/slow" a case in it. Returns the file's length, or 0. */
static size_t file_part(const char *pattern) {
  size_t len = 0;
  for (const char *at = strstr(pattern, ".lua"); at; at = strstr(at + 1, ".lua")) {
    if (at[4] == '\0' || at[4] == '/')
      len = (size_t)(at - pattern) + 4;
  }
  return len;
}

texts plan_user_files(arena *a, const scope *s) {
  texts files = {0};
  texts_merge(a, &files, s->included);
  list_each (pattern, s->scenarios) {
    const char *path = arena_format(a, "%.*s", (int)file_part(pattern), pattern);
    if (*path)
      texts_merge(a, &files, TEXTS(path));
  }
  return files;
}

bool plan_check_files(texts files, buf *error) {
  list_each (path, files) {
    if (access(path, R_OK) != 0) {
      buf_printf(error, "cannot read the scenario file %s: %s", path, strerror(errno));
      return false;
    }
  }
  return true;
}

static bool check_names(texts chosen, texts known, const char *what, buf *error) {
  list_each (name, chosen) {
    if (texts_has(known, name) || (text_is(what, "profile") && text_is(name, "all")))
      continue;
    buf_printf(error, "unknown %s \"%s\"; there are ", what, name);
    texts_join(error, known, ", ", ", ");
    return false;
  }
  return true;
}

/* A file that holds only requirements, or that cannot be loaded, has no scenario to match. */
static bool is_file_without_scenario(const catalogue *c, const char *pattern) {
  list_each (sc, c->scenarios) {
    if (sc->file && strlen(sc->file) == file_part(pattern) &&
        scope_pattern_matches(sc->file, pattern))
      return sc->error != NULL;
  }
  return *pattern && file_part(pattern) == strlen(pattern);
}

static const char *role_of(const scope *s) {
  return s->role ? s->role : "client or a server";
}

static bool check_scenario(const scope *s, const catalogue *c, const char *pattern, buf *error) {
  texts names = catalogue_scenario_names(c, s->role);
  if (scope_pattern_matches_any(pattern, names) || is_file_without_scenario(c, pattern) ||
      explore_is_name(s->role, pattern))
    return true;
  buf_printf(error, "no scenario for a %s matches \"%s\"", role_of(s), pattern);
  const char *other = NULL;
  texts roles = ROLES;
  list_each (role, roles) {
    if (!other && scope_pattern_matches_any(pattern, catalogue_scenario_names(c, role)))
      other = role;
  }
  if (other)
    buf_printf(error, ", only one for a %s", other);
  else
    buf_printf(error, "; the nearest is %s", nearest_name(names, pattern));
  buf_puts(error, "; see \"mcpspar list scenarios\"");
  return false;
}

static bool check_requirement(const scope *s, const catalogue *c, const char *pattern, buf *error) {
  if (scope_pattern_matches_any(pattern, catalogue_ids(c, s->role)))
    return true;
  if (scope_pattern_matches_any(pattern, catalogue_ids(c, NULL)))
    buf_printf(error, "\"%s\" matches no requirement that binds a %s", pattern, role_of(s));
  else
    catalogue_add_unknown(c, error, pattern);
  return false;
}

bool plan_check_scope(const scope *s, const catalogue *c, buf *error) {
  bool ok = s->catalogue <= c->version;
  if (!ok)
    buf_printf(error,
               "version %" PRId64
               " of the catalogue is pinned, and this mcpspar has only up to %" PRId64,
               s->catalogue, c->version);
  list_each (pattern, s->scenarios)
    ok = ok && check_scenario(s, c, pattern, error);
  list_each (pattern, s->requirements)
    ok = ok && check_requirement(s, c, pattern, error);
  return ok && check_names(s->revisions, c->revisions, "revision", error) &&
         check_names(s->profiles, c->profiles, "profile", error);
}

bool plan_check_settings(named_texts settings, const catalogue *c, buf *error) {
  list_each (setting, settings) {
    if (!named_text_find(c->settings, setting->name)) {
      buf_printf(error, "unknown setting \"%s\"; see \"mcpspar list settings\"", setting->name);
      return false;
    }
  }
  return true;
}
