#include "harness/results/subject.h"

#include "harness/base/text.h"

static const record_type features_type = RECORD_TYPE(
    revision_features, {FIELD(revision_features, revision)}, {FIELD(revision_features, names)});

static const record_type lock_type = RECORD_TYPE(subject_lock, {FIELD(subject_lock, presumed)});

static const record_type lack_type = RECORD_TYPE(missing_feature, {FIELD(missing_feature, reason)},
                                                 {FIELD(missing_feature, requirements)});

static const record_type sdk_type =
    RECORD_TYPE(subject_sdk, {FIELD(subject_sdk, name)}, {FIELD(subject_sdk, parts)});

const record_type subject_type = RECORD_TYPE(
    subject, {FIELD(subject, name)}, {FIELD(subject, version)}, {FIELD(subject, revisions)},
    {FIELD(subject, transports)}, {FIELD_AS(subject, untried, "unsurveyed")},
    {FIELD_OF(subject, features, FIELD_MAP), .type = &features_type},
    {FIELD_OF(subject, lacking, FIELD_RECORDS), .type = &lack_type},
    {FIELD_OF(subject, locked, FIELD_RECORD), .type = &lock_type},
    {FIELD_OF(subject, client, FIELD_RECORD), .type = &subject_type},
    {FIELD_OF(subject, server, FIELD_RECORD), .type = &subject_type},
    {FIELD_OF(subject, upstream, FIELD_RECORD), .type = &subject_type},
    {FIELD_OF(subject, offers, FIELD_RECORDS), .type = &offer_type},
    {FIELD_OF(subject, migration, FIELD_STRUCT), .type = &migration_type},
    {FIELD_OF(subject, sdk, FIELD_STRUCT), .type = &sdk_type}, {FIELD(subject, capabilities)},
    {FIELD(subject, fixtures)}, {FIELD(subject, stand_ins)}, {FIELD(subject, measured)});

static revision_features *features_at(const subject *s, const char *revision) {
  list_each (features, s->features) {
    if (text_is(features->revision, revision))
      return features;
  }
  return NULL;
}

bool subject_has(const subject *s, const char *revision, const char *feature) {
  const revision_features *features = features_at(s, revision);
  return features && texts_has(features->names, feature);
}

void subject_merge(arena *a, subject *s, const subject *more) {
  if (!text_has_any(s->name)) {
    s->name = more->name;
    s->version = more->version;
  }
  texts_merge(a, &s->revisions, more->revisions);
  texts_merge(a, &s->transports, more->transports);
  if (more->upstream) {
    s->upstream = s->upstream ? s->upstream : arena_alloc(a, sizeof *s);
    subject_merge(a, s->upstream, more->upstream);
  }
  list_each (added, more->features) {
    revision_features *own = features_at(s, added->revision);
    if (!own)
      own = list_add(a, s->features,
                     ARENA_COPY(a, &(revision_features){.revision = added->revision}));
    texts_merge(a, &own->names, added->names);
  }
}
