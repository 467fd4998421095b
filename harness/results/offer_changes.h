/* The changes to what a server offers, which harness/lua/commands/compare.lua finds and classes.
 * They live in an arena. */
#ifndef MCPSPAR_OFFER_CHANGES_H
#define MCPSPAR_OFFER_CHANGES_H

#include "harness/results/offer.h"

typedef struct {
  const char *class; /* "breaking", "undecided", "compatible", "added" or "changed" */
  const char *kind, *name, *pointer, *message;
  cJSON *example, *before, *after;
  texts revisions; /* where it shows, unless that is at all that were compared */
} offer_change;

typedef struct {
  const char *error;          /* why nothing was compared */
  LIST(offer_change) changes; /* in the order of the classes above */
} offer_changes;

extern const record_type offer_changes_type;

offer_changes offer_changes_between(arena *a, offers before, offers after);

/* What changed, where, and how. It is not yet printable. */
const char *offer_change_words(arena *a, const offer_change *c);

/* The example for a line of a report, or NULL if there is none. */
const char *offer_change_example(arena *a, const offer_change *c);

#endif
