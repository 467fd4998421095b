/* A lenient reader of HTTP/1.1 requests and responses. It finds where heads and bodies end and
 * objects to nothing else, because a bad header is for the rules to report. The caller owns the
 * reader. */
#ifndef MCPSPAR_HTTP_H
#define MCPSPAR_HTTP_H

#include <stdbool.h>
#include <stddef.h>

typedef struct http_reader http_reader;

typedef struct {
  const char *bytes;
  size_t len;
} http_span;

typedef enum {
  HTTP_NEED_MORE,
  HTTP_HEAD,   /* the span is the head as it was sent, with its blank line */
  HTTP_BODY,   /* the span is a piece of the body, without chunk framing */
  HTTP_END,    /* the next message may follow */
  HTTP_BROKEN, /* the span says why; nothing more can be read */
} http_part;

/* A head of more than `most_head` bytes is given as its first `most_head` + 1, for the caller to
 * refuse, and then the reader is broken. So are trailers and a chunk's size line. */
http_reader *http_reader_new(size_t most_head);
void http_reader_free(http_reader *r);
void http_reader_feed(http_reader *r, const char *bytes, size_t len);

/* The span is lent until the next call or feed. */
http_part http_reader_next(http_reader *r, http_span *span);

/* Whether the end of the connection would now cut a message short. */
bool http_reader_is_midway(const http_reader *r);

/* Takes the first line off `head`, without its line end. */
http_span http_take_line(http_span *head);

/* Takes the next header off `head`. The value is trimmed; a line without a colon is all name. */
bool http_take_header(http_span *head, http_span *name, http_span *value);

#endif
