/* The append-only record of one scenario run, as JSON Lines. The caller owns the transcript. */
#ifndef MCPSPAR_TRANSCRIPT_H
#define MCPSPAR_TRANSCRIPT_H

#include "harness/json/json.h"

enum { TRANSCRIPT_FORMAT = 1 };

typedef struct transcript transcript;

/* Returns NULL with errno set on failure. */
transcript *transcript_open(const char *path);
/* Whether the file is absent, empty or a transcript. transcript_open overwrites no other. */
bool transcript_may_replace(const char *path);

void transcript_close(transcript *t);

/* Takes over `event`, and writes it in one piece so that a kill loses no earlier event. `bytes`, if
 * not NULL, is stored as "text" when it is UTF-8 and as "base64" otherwise. Returns false with
 * errno set on failure. */
bool transcript_append(transcript *t, cJSON *event, const char *bytes, size_t len);

#endif
