/* What a server offers: its capabilities and its listings, as it gave them. It lives in an arena.
 */
#ifndef MCPSPAR_OFFER_H
#define MCPSPAR_OFFER_H

#include "harness/json/record.h"

typedef struct {
  const char *transport;
  texts revisions; /* those at which it offers just this, newest first */
  cJSON *capabilities;
  const char *instructions;
  cJSON *tools, *prompts, *resources, *templates; /* arrays of definitions */
  cJSON *incomplete; /* why, by the name of each listing that was not read to its end */
} offer;

typedef LIST(offer) offers;

extern const record_type offer_type;

/* Adds those that the list lacks. */
void offers_merge(arena *a, offers *list, offers more);

#endif
