#include "harness/results/harm.h"

const char *const harm_names[] = {
    "",      "security",  "wrong-data", "outage", "compatibility",
    "waste", "diagnosis", "convention", NULL,
};

const char *const harm_meanings[] = {
    NULL,
    "Someone can get at data or actions that are not meant for them.",
    "Users get wrong, stale or incomplete data, and no error tells them.",
    "Calls fail or hang in ordinary use.",
    "Ordinary use works, but a peer that relies on this part of the protocol fails.",
    "Time, traffic or memory is spent for nothing.",
    "When something goes wrong, it is harder to tell what.",
    "Nothing is known to break, but peers cannot count on the usual form.",
};

const record_type advice_type = RECORD_TYPE(
    requirement_advice, {FIELD_OF(requirement_advice, harm, FIELD_ENUM), .names = harm_names},
    {FIELD(requirement_advice, matters)}, {FIELD(requirement_advice, cause)},
    {FIELD(requirement_advice, mend)});
