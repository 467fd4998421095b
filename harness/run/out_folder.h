/* The folder of --out holds one run: nothing of an earlier one, and no file is lost that mcpspar
 * did not write. */
#ifndef MCPSPAR_OUT_FOLDER_H
#define MCPSPAR_OUT_FOLDER_H

#include "harness/base/list.h"

/* Whether the file is absent or empty, or has `mark` in it. */
bool out_folder_may_replace(const char *path, const char *mark);

/* Whether `path` is the folder, or lies in it. */
bool out_folder_holds(const char *folder, const char *path);

/* Processes that use the folder at the same time are one run. Returns whether this is the first, in
 * which case the others wait until `lock` is given to out_folder_admit_others. */
bool out_folder_enter(const char *folder, int *lock);
void out_folder_admit_others(int lock);

/* Waits until no other process is writing the reports, and keeps them from it until this one ends.
 * Returns the transcripts that mcpspar has written there. */
texts out_folder_take_turn(arena *a, const char *folder);

/* Removes mcpspar's own transcripts and found scenarios, also those of a project's subjects, unless
 * one of the `inputs` is or holds them. Another run's folder inside it is left alone. */
void out_folder_clear(arena *a, const char *folder, texts inputs);

#endif
