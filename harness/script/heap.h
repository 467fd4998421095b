/* The memory of one Lua state, up to a limit. Judging traffic makes a great many small tables and
 * strings that are soon garbage, and with malloc that took a fifth of the time. */
#ifndef MCPSPAR_HEAP_H
#define MCPSPAR_HEAP_H

#include <stddef.h>

typedef struct heap heap;

heap *heap_new(void);
/* What is in use beyond the limit stays. There is none at first. */
void heap_set_limit(heap *h, size_t limit);
/* After lua_close. */
void heap_free(heap *h);

/* A lua_Alloc, whose context is the heap. */
void *heap_allocate(void *context, void *block, size_t old_size, size_t new_size);

#endif
