/* What is known of the program that is judged. It lives in an arena. */
#ifndef MCPSPAR_SUBJECT_H
#define MCPSPAR_SUBJECT_H

#include "harness/results/migration.h"
#include "harness/results/offer.h"

typedef struct {
  const char *revision;
  texts names;
} revision_features;

/* Of a server that answered only with 401. */
typedef struct {
  texts presumed; /* the revisions that are taken for granted */
} subject_lock;

/* A feature that a client does not have. */
typedef struct {
  const char *reason;
  texts requirements;
} missing_feature;

typedef LIST(missing_feature) missing_features;

/* What a server was found to be built on, if that could explain a failure. */
typedef struct {
  const char *name;
  texts parts; /* the entries of known_sdks.lua whose defaults it has */
} subject_sdk;

typedef struct subject {
  const char *name, *version;
  texts revisions, transports;
  texts untried; /* revisions that it may speak too */
  LIST(revision_features) features;
  missing_features lacking;
  subject_lock *locked;
  offers offers; /* none, unless it is a server that a run reached */
  migration migration;
  subject_sdk sdk;
  struct subject *client, *server;                       /* where both sides were judged */
  struct subject *upstream;                              /* what a gateway speaks as a client */
  cJSON *capabilities, *fixtures, *stand_ins, *measured; /* for the scenarios */
} subject;

extern const record_type subject_type;

/* One that was never reached has disclaimed nothing. */
static inline bool subject_was_reached(const subject *s) {
  return s->revisions.items != NULL;
}

bool subject_has(const subject *s, const char *revision, const char *feature);

/* Makes `s` claim what `more` does too. It takes that one's name if it has none. */
void subject_merge(arena *a, subject *s, const subject *more);

#endif
