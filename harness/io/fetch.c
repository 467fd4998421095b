/* HTTP transfers: libcurl's multi interface driven by the event loop. */
#include <curl/curl.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "harness/base/mem.h"
#include "harness/io/loop_internal.h"

/* What libcurl allows from version 8.3 on, here for all. Interim heads and trailers count. */
enum { MOST_HEAD_BYTES = 300 * 1024 };

typedef struct fetcher {
  CURLM *multi;
  uv_timer_t timer;
} fetcher;

/* libcurl's store of idle connections. It lasts until its handle and all its transfers are closed.
 */
typedef struct {
  CURLSH *share;
  int users;
} connection_store;

typedef struct {
  handle base;
  connection_store *store;
} kept_connection;

typedef struct {
  handle base;
  CURL *easy;
  connection_store *store; /* NULL on a connection of its own */
  struct curl_slist *headers;
  buf sent, head;
  size_t head_bytes;
  bool head_emitted, only_connects, was_dropped;
  char error[CURL_ERROR_SIZE];
} transfer;

typedef struct {
  uv_poll_t poll;
  curl_socket_t fd;
  fetcher *fetcher;
} watched_socket;

/* Before version 8.6, libcurl reports a line over its limit as a lack of memory. */
static bool is_overlong(const transfer *t, CURLcode code) {
  enum { TOO_LARGE = 100 };
  return t->head_bytes > MOST_HEAD_BYTES || code == CURLE_OUT_OF_MEMORY || (int)code == TOO_LARGE ||
         strstr(t->error, "Too large response headers");
}

/* A connection that is dropped in the handshake may be a port forwarder's, whose server is not up.
 */
static bool is_tls_failure(const transfer *t, CURLcode code) {
  return code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE ||
         (code == CURLE_SSL_CONNECT_ERROR && strstr(t->error, "SSL routines") &&
          !strstr(t->error, "eof"));
}

static const char *ending_of(const transfer *t, CURLcode code) {
  long cause = 0;
  curl_easy_getinfo(t->easy, CURLINFO_OS_ERRNO, &cause);
  if (code == CURLE_OK)
    return "clean";
  if (t->was_dropped)
    return "dropped";
  if (code == CURLE_PARTIAL_FILE || code == CURLE_GOT_NOTHING)
    return "cut";
  if (code == CURLE_COULDNT_CONNECT)
    return "refused";
  if (code == CURLE_BAD_CONTENT_ENCODING)
    return "undecodable";
  if (t->only_connects && is_tls_failure(t, code))
    return "tls";
  if (is_overlong(t, code))
    return "overlong";
  return cause == ECONNRESET || cause == EPIPE ? "reset" : "failed";
}

static void act(fetcher *f, curl_socket_t fd, int events) {
  int count = 0;
  curl_multi_socket_action(f->multi, fd, events, &count);
  for (CURLMsg *done; (done = curl_multi_info_read(f->multi, &count));) {
    char *owner = NULL;
    curl_easy_getinfo(done->easy_handle, CURLINFO_PRIVATE, &owner);
    transfer *t = (transfer *)(void *)owner;
    handle_emit_end(&t->base, ending_of(t, done->data.result), t->error);
  }
}

static void on_socket_ready(uv_poll_t *poll, int status, int events) {
  watched_socket *watched = (watched_socket *)poll;
  /* Told of an error, libcurl would drop a response that is still waiting to be read. */
  if (status < 0)
    events = UV_READABLE | UV_WRITABLE;
  act(watched->fetcher, watched->fd,
      (events & UV_READABLE ? CURL_CSELECT_IN : 0) | (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
  /* libuv stops watching at an error, though there may be more to read. */
  if (status < 0 && !uv_is_closing((uv_handle_t *)poll))
    uv_poll_start(poll, UV_READABLE, on_socket_ready);
}

static void on_socket_closed(uv_handle_t *poll) {
  free(poll);
}

static int watch_socket(CURL *easy, curl_socket_t fd, int what, void *context, void *assigned) {
  (void)easy;
  fetcher *f = context;
  watched_socket *watched = assigned;
  if (what == CURL_POLL_REMOVE) {
    if (watched)
      uv_close((uv_handle_t *)&watched->poll, on_socket_closed);
    return 0;
  }
  if (!watched) {
    watched = mem_alloc(sizeof *watched);
    watched->fd = fd;
    watched->fetcher = f;
    uv_poll_init_socket(f->timer.loop, &watched->poll, fd);
    curl_multi_assign(f->multi, fd, watched);
  }
  int events = (what & CURL_POLL_IN ? UV_READABLE : 0) | (what & CURL_POLL_OUT ? UV_WRITABLE : 0);
  return uv_poll_start(&watched->poll, events, on_socket_ready) == 0 ? 0 : -1;
}

static void on_timer(uv_timer_t *timer) {
  act(timer->data, CURL_SOCKET_TIMEOUT, 0);
  /* Timers run before the poll, which must not block on events that were just queued. */
  uv_stop(timer->loop);
}

static int set_timer(CURLM *multi, long ms, void *context) {
  (void)multi;
  fetcher *f = context;
  return ms < 0 ? uv_timer_stop(&f->timer) : uv_timer_start(&f->timer, on_timer, (uint64_t)ms, 0);
}

static fetcher *fetcher_new(event_loop *loop) {
  fetcher *f = mem_alloc(sizeof *f);
  curl_global_init(CURL_GLOBAL_DEFAULT);
  uv_timer_init(&loop->uv, &f->timer);
  f->timer.data = f;
  f->multi = curl_multi_init();
  curl_multi_setopt(f->multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
  curl_multi_setopt(f->multi, CURLMOPT_SOCKETDATA, f);
  curl_multi_setopt(f->multi, CURLMOPT_TIMERFUNCTION, set_timer);
  curl_multi_setopt(f->multi, CURLMOPT_TIMERDATA, f);
  return f;
}

static void on_fetcher_closed(uv_handle_t *timer) {
  free(timer->data);
}

void fetcher_free(fetcher *f) {
  if (!f)
    return;
  curl_multi_cleanup(f->multi);
  curl_global_cleanup();
  uv_close((uv_handle_t *)&f->timer, on_fetcher_closed);
}

static bool ends_head(const buf *head) {
  const char *end = buf_text(head) + head->len;
  return head->len >= 3 && (memcmp(end - 2, "\n\n", 2) == 0 || memcmp(end - 3, "\n\r\n", 3) == 0);
}

/* The trace is the only place that shows the head as libcurl really wrote it. */
static int on_trace(CURL *easy, curl_infotype type, char *bytes, size_t len, void *context) {
  (void)easy;
  transfer *t = context;
  if (type == CURLINFO_HEADER_OUT) {
    buf_add(&t->sent, bytes, len);
    if (ends_head(&t->sent))
      handle_emit(&t->base, LOOP_SENT, t->sent.data, t->sent.len);
  }
  return 0;
}

/* Clients pass over a label such as "utf-8", where libcurl would fail the transfer. */
static bool is_mere_label(const char *line) {
  static const char name[] = "content-encoding:";
  static const char *const codings[] = {"gzip", "deflate", "br", "zstd", "compress"};
  if (strncasecmp(line, name, sizeof name - 1) != 0)
    return false;
  for (const char *rest = line + sizeof name - 1; *rest; rest++) {
    for (size_t i = 0; i < sizeof codings / sizeof *codings; i++) {
      if (strncasecmp(rest, codings[i], strlen(codings[i])) == 0)
        return false;
    }
  }
  return true;
}

static size_t on_head_line(char *bytes, size_t size, size_t len, void *context) {
  transfer *t = context;
  t->head_bytes += len;
  if (t->head_bytes > MOST_HEAD_BYTES)
    return 0;
  buf_add(&t->head, bytes, len);
  if (is_mere_label(buf_text(&t->head) + t->head.len - len))
    curl_easy_setopt(t->easy, CURLOPT_HTTP_CONTENT_DECODING, 0L);
  if (!t->head_emitted && ends_head(&t->head)) {
    long status = 0;
    curl_easy_getinfo(t->easy, CURLINFO_RESPONSE_CODE, &status);
    t->head_emitted = status >= 200;
    if (t->head_emitted)
      handle_emit(&t->base, LOOP_HEAD, t->head.data, t->head.len);
    buf_clear(&t->head);
  }
  return size * len;
}

static size_t on_body(char *bytes, size_t size, size_t len, void *context) {
  handle *self = context;
  /* libcurl reads on for as long as there is more, so the loop would get no turn to pause it. */
  if (handle_must_wait(self)) {
    self->paused = true;
    return CURL_WRITEFUNC_PAUSE;
  }
  handle_emit_more(self, bytes, len);
  return size * len;
}

static void store_release(connection_store *store) {
  if (store && --store->users == 0) {
    curl_share_cleanup(store->share);
    free(store);
  }
}

static void kept_connection_close(handle *self) {
  store_release(((kept_connection *)self)->store);
}

static const handle_kind kept_connection_kind = {.close = kept_connection_close};

static void need_fetcher(event_loop *loop) {
  if (!loop->fetcher)
    loop->fetcher = fetcher_new(loop);
}

int loop_keep_connection(event_loop *loop) {
  need_fetcher(loop);
  kept_connection *kept = handle_new(loop, &kept_connection_kind, sizeof *kept);
  kept->store = mem_alloc(sizeof *kept->store);
  *kept->store = (connection_store){curl_share_init(), 1};
  curl_share_setopt(kept->store->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_CONNECT);
  return handle_opened(&kept->base, 0);
}

/* When a reused connection dies, libcurl would send the POST again on a new one without a word. */
static int refuse_repetition(void *context, curl_socket_t fd, curlsocktype purpose) {
  (void)fd;
  (void)purpose;
  transfer *t = context;
  t->was_dropped = t->sent.len > 0;
  return t->was_dropped ? CURL_SOCKOPT_ERROR : CURL_SOCKOPT_OK;
}

static void choose_connection(transfer *t, int id) {
  for (handle *h = t->base.loop->handles; h; h = h->next) {
    if (h->id == id && h->kind == &kept_connection_kind)
      t->store = ((kept_connection *)h)->store;
  }
  if (!t->store) {
    curl_easy_setopt(t->easy, CURLOPT_FRESH_CONNECT, 1L);
    curl_easy_setopt(t->easy, CURLOPT_FORBID_REUSE, 1L);
    return;
  }
  t->store->users++;
  curl_easy_setopt(t->easy, CURLOPT_SHARE, t->store->share);
  curl_easy_setopt(t->easy, CURLOPT_SOCKOPTFUNCTION, refuse_repetition);
  curl_easy_setopt(t->easy, CURLOPT_SOCKOPTDATA, t);
}

static void transfer_close(handle *self) {
  transfer *t = (transfer *)self;
  curl_multi_remove_handle(self->loop->fetcher->multi, t->easy);
  curl_easy_cleanup(t->easy);
  store_release(t->store);
  curl_slist_free_all(t->headers);
  buf_free(&t->sent);
  buf_free(&t->head);
}

static void transfer_pause(handle *self, bool paused) {
  curl_easy_pause(((transfer *)self)->easy, paused ? CURLPAUSE_RECV : CURLPAUSE_CONT);
}

static void describe_request(transfer *t, const loop_request *request) {
  for (const char *const *line = request->headers; line && *line; line++)
    t->headers = curl_slist_append(t->headers, *line);
  if (request->decode) {
    curl_easy_setopt(t->easy, CURLOPT_ACCEPT_ENCODING, "");
    t->headers = curl_slist_append(t->headers, "Accept-Encoding:");
  }
  t->only_connects = !request->method;
  curl_easy_setopt(t->easy, CURLOPT_HTTPHEADER, t->headers);
  curl_easy_setopt(t->easy, CURLOPT_URL, request->url);
  curl_easy_setopt(t->easy, CURLOPT_PATH_AS_IS, 1L);
  curl_easy_setopt(t->easy, CURLOPT_CONNECT_ONLY, (long)t->only_connects);
  curl_easy_setopt(t->easy, CURLOPT_CUSTOMREQUEST, request->method);
  if (request->method && strcmp(request->method, "HEAD") == 0)
    curl_easy_setopt(t->easy, CURLOPT_NOBODY, 1L);
  if (request->body) {
    curl_easy_setopt(t->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_len);
    curl_easy_setopt(t->easy, CURLOPT_COPYPOSTFIELDS, request->body);
  }
}

/* libcurl does not look at the variable by itself, and a bundled one knows only the place of the
 * system that built it. NULL leaves it to libcurl. */
static const char *trusted_certificates(void) {
  const char *named = getenv("SSL_CERT_FILE");
  if (named && *named)
    return named;
  const char *const usual[] = {curl_version_info(CURLVERSION_NOW)->cainfo,
                               "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem",
                               "/etc/ssl/cert.pem"};
  for (size_t i = 0; usual[0] && i < sizeof usual / sizeof *usual; i++) {
    if (access(usual[i], R_OK) == 0)
      return usual[i];
  }
  return NULL;
}

int loop_fetch(event_loop *loop, const loop_request *request) {
  static const handle_kind kind = {.pause = transfer_pause, .close = transfer_close};
  need_fetcher(loop);
  transfer *t = handle_new(loop, &kind, sizeof *t);
  t->easy = curl_easy_init();
  describe_request(t, request);
  choose_connection(t, request->connection);
  /* A proxy from the environment would be judged in the subject's place. */
  curl_easy_setopt(t->easy, CURLOPT_PROXY, "");
  curl_easy_setopt(t->easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
  const char *trusted = trusted_certificates();
  if (trusted)
    curl_easy_setopt(t->easy, CURLOPT_CAINFO, trusted);
  curl_easy_setopt(t->easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(t->easy, CURLOPT_PRIVATE, t);
  curl_easy_setopt(t->easy, CURLOPT_ERRORBUFFER, t->error);
  curl_easy_setopt(t->easy, CURLOPT_VERBOSE, 1L);
  curl_easy_setopt(t->easy, CURLOPT_DEBUGFUNCTION, on_trace);
  curl_easy_setopt(t->easy, CURLOPT_DEBUGDATA, t);
  curl_easy_setopt(t->easy, CURLOPT_HEADERFUNCTION, on_head_line);
  curl_easy_setopt(t->easy, CURLOPT_HEADERDATA, t);
  curl_easy_setopt(t->easy, CURLOPT_WRITEFUNCTION, on_body);
  curl_easy_setopt(t->easy, CURLOPT_WRITEDATA, t);
  CURLMcode added = curl_multi_add_handle(loop->fetcher->multi, t->easy);
  return handle_opened(&t->base, added == CURLM_OK ? 0 : UV_EINVAL);
}
