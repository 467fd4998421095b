/* What a report opens with: what its subject speaks, offers and is built on. */
#ifndef MCPSPAR_SUBJECT_FACTS_H
#define MCPSPAR_SUBJECT_FACTS_H

#include "harness/results/results.h"

/* Those that are known, each with its label. They live in the arena of the results. The labels are
 * static, and the values are not yet printable. */
named_texts subject_facts(const results *r);

#endif
