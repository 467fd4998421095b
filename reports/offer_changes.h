/* The changes to what a server offers, for the terminal. */
#ifndef MCPSPAR_REPORTS_OFFER_CHANGES_H
#define MCPSPAR_REPORTS_OFFER_CHANGES_H

#include "harness/results/offer_changes.h"

void text_list_offer_changes(buf *out, arena *a, offer_changes found);

#endif
