/* What the user asked to have judged, and whether a requirement or a scenario falls inside it.
 * A scope borrows its members from whoever made it. */
#ifndef MCPSPAR_SCOPE_H
#define MCPSPAR_SCOPE_H

#include "harness/results/catalogue.h"
#include "harness/results/subject.h"

/* An empty list leaves nothing out, except that of profiles. */
typedef struct {
  const char *role;
  texts revisions, transports, scenarios, requirements, profiles;
  bool strict;
  missing_features lacking; /* as the user has declared */
  texts included;           /* the user's files, which add to the catalogue and leave nothing out */
  int64_t catalogue;        /* the version that is pinned, or 0 */
} scope;

/* A pattern is a shell glob, or a whole name, or the part of one before a '/' or a ':'. */
bool scope_pattern_matches(const char *pattern, const char *name);
bool scope_pattern_matches_any(const char *pattern, texts names);
bool scope_list_allows(texts patterns, const char *name);

bool scope_has_profile(texts profiles, const char *profile);

/* Those of the scope's profiles that have the requirement judged. */
texts scope_profiles_for(arena *a, const scope *s, const requirement *req);

/* Why, if the subject does not claim the revision or a feature that is needed; or else NULL. */
const char *scope_subject_lacks(arena *a, const subject *who, const applicability *on,
                                const char *revision);

/* Why, if the requirement cannot be held against the subject; or else NULL. */
const char *scope_exemption(arena *a, const scope *s, const subject *who, const requirement *req,
                            const char *revision);

#endif
