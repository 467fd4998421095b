#include "harness/results/scope.h"

#include <fnmatch.h>
#include <string.h>

#include "harness/base/text.h"

bool scope_pattern_matches(const char *pattern, const char *name) {
  size_t len = strlen(pattern);
  if (len && strncmp(pattern, name, len) == 0 &&
      (!name[len] || strchr("/:", name[len]) || strchr("/:", pattern[len - 1])))
    return true;
  return fnmatch(pattern, name, 0) == 0;
}

bool scope_pattern_matches_any(const char *pattern, texts names) {
  list_each (name, names) {
    if (scope_pattern_matches(pattern, name))
      return true;
  }
  return false;
}

bool scope_list_allows(texts patterns, const char *name) {
  list_each (pattern, patterns) {
    if (scope_pattern_matches(pattern, text_or_empty(name)))
      return true;
  }
  return !patterns.count;
}

bool scope_has_profile(texts profiles, const char *profile) {
  return texts_has(profiles, profile) || texts_has(profiles, "all");
}

texts scope_profiles_for(arena *a, const scope *s, const requirement *req) {
  texts profiles = {0};
  if (req->profile && !req->chosen_by.count && scope_has_profile(s->profiles, req->profile))
    list_add(a, profiles, req->profile);
  list_each (name, req->chosen_by) {
    if (texts_has(s->profiles, name))
      list_add(a, profiles, name);
  }
  return profiles;
}

const char *scope_subject_lacks(arena *a, const subject *who, const applicability *on,
                                const char *revision) {
  if (!texts_has(who->revisions, revision))
    return arena_format(a, "the subject does not speak revision %s", revision);
  list_each (need, on->needs) {
    if (!subject_has(who, revision, need))
      return arena_format(a, "the subject does not claim the feature \"%s\"", need);
  }
  return NULL;
}

static const char *why_unbound(arena *a, const subject *who, const requirement *req,
                               const char *revision) {
  list_each (transport, req->on.transports) {
    if (texts_has(who->transports, transport))
      return scope_subject_lacks(a, who, &req->on, revision);
  }
  return arena_format(a, "binds only the %s transport", req->on.transports.items[0]);
}

const char *scope_exemption(arena *a, const scope *s, const subject *who, const requirement *req,
                            const char *revision) {
  if (text_is(req->status, "unobservable"))
    return arena_format(a, "cannot be observed: %s", req->reason);
  if (req->profile && !req->by_default && !scope_profiles_for(a, s, req).count)
    return arena_format(a, "judged only with --profile %s",
                        req->chosen_by.count ? req->chosen_by.items[0] : req->profile);
  if (!subject_was_reached(who))
    return NULL;
  const char *reason = why_unbound(a, who, req, revision);
  if (!who->upstream || !texts_has(req->on.roles, "client"))
    return reason;
  bool binds_in_front = !reason && texts_has(req->on.roles, "server");
  reason = binds_in_front ? NULL : why_unbound(a, who->upstream, req, revision);
  return reason ? arena_format(a, "towards its upstream, %s", reason) : NULL;
}
