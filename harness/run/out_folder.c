#include "harness/run/out_folder.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/file.h"
#include "harness/base/text.h"
#include "harness/results/scope.h"
#include "harness/run/found.h"
#include "harness/script/transcript.h"

bool out_folder_may_replace(const char *path, const char *mark) {
  FILE *file = fopen(path, "rb");
  char *line = NULL;
  size_t capacity = 0;
  bool may = true;
  while (file && getline(&line, &capacity, file) > 0 && !(may = strstr(line, mark)))
    continue;
  free(line);
  if (file)
    fclose(file);
  return may;
}

bool out_folder_holds(const char *folder, const char *path) {
  char *outer = realpath(folder, NULL);
  char *inner = realpath(path, NULL);
  size_t len = outer ? strlen(outer) : 0;
  bool holds =
      outer && inner && strncmp(inner, outer, len) == 0 && (!inner[len] || inner[len] == '/');
  free(outer);
  free(inner);
  return holds;
}

static bool is_own_transcript(const char *path) {
  struct stat about;
  return scope_pattern_matches("*.jsonl", path) && stat(path, &about) == 0 && about.st_size &&
         transcript_may_replace(path);
}

bool out_folder_enter(const char *folder, int *lock) {
  /* Whoever writes there first says why that cannot be done. */
  *lock = file_make_folders(folder) ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
  return flock(*lock, LOCK_EX | LOCK_NB) == 0 || flock(*lock, LOCK_SH) != 0;
}

void out_folder_admit_others(int lock) {
  flock(lock, LOCK_SH);
}

texts out_folder_take_turn(arena *a, const char *folder) {
  const char *inner = arena_format(a, "%s/transcripts", folder);
  flock(open(inner, O_RDONLY | O_CLOEXEC), LOCK_EX);
  texts transcripts = {0};
  struct dirent **entries = NULL;
  int count = scandir(inner, &entries, NULL, alphasort);
  for (int i = 0; i < count; i++) {
    const char *path = arena_format(a, "%s/%s", inner, entries[i]->d_name);
    if (is_own_transcript(path))
      list_add(a, transcripts, path);
    free(entries[i]);
  }
  free((void *)entries);
  return transcripts;
}

static bool is_input(texts inputs, const char *path) {
  list_each (input, inputs) {
    if (out_folder_holds(input, path))
      return true;
  }
  return false;
}

/* A run of one of these scenarios leaves them all, since the others are yet to be run. */
static void clear_found(arena *a, const char *folder, texts inputs) {
  list_each (input, inputs) {
    if (out_folder_holds(folder, input))
      return;
  }
  DIR *listing = opendir(folder);
  bool had_own = false;
  for (const struct dirent *entry; listing && (entry = readdir(listing));) {
    const char *path = arena_format(a, "%s/%s", folder, entry->d_name);
    if (entry->d_type != DT_LNK && scope_pattern_matches("*.lua", path) && found_is_own(path))
      had_own = unlink(path) == 0;
  }
  if (listing)
    closedir(listing);
  if (had_own)
    rmdir(folder);
}

/* Links are not followed. `depth` is how much deeper a folder "transcripts" may lie, or -1 inside
 * one. */
static void clear(arena *a, const char *folder, int depth, texts inputs) {
  DIR *listing = opendir(folder);
  for (const struct dirent *entry; listing && (entry = readdir(listing));) {
    const char *path = arena_format(a, "%s/%s", folder, entry->d_name);
    struct stat about;
    if (text_is(entry->d_name, ".") || text_is(entry->d_name, "..") || lstat(path, &about) != 0)
      continue;
    if (S_ISREG(about.st_mode)) {
      if (depth < 0 && is_own_transcript(path) && !is_input(inputs, path))
        unlink(path);
    } else if (S_ISDIR(about.st_mode) && depth >= 0 && text_is(entry->d_name, "found")) {
      clear_found(a, path, inputs);
    } else if (S_ISDIR(about.st_mode) && (depth < 0 || text_is(entry->d_name, "transcripts"))) {
      clear(a, path, -1, inputs);
      if (depth < 1)
        rmdir(path);
    } else if (S_ISDIR(about.st_mode) && depth > 0 &&
               access(arena_format(a, "%s/results.json", path), F_OK) != 0) {
      clear(a, path, depth - 1, inputs);
    }
  }
  if (listing)
    closedir(listing);
}

void out_folder_clear(arena *a, const char *folder, texts inputs) {
  clear(a, folder, 1, inputs);
}
