/* Digests, keys and the two signatures of JWTs, for Lua. A key crosses as PEM text, so nothing of
 * libcrypto's outlives a call, and each call frees what it made before Lua can raise an error. */
#include <openssl/core_names.h>
#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/param_build.h>
#include <openssl/pem.h>
#include <openssl/rand.h>

#include "harness/base/text.h"
#include "harness/script/bindings.h"

#define CURVE "prime256v1"

enum { RSA_BITS = 2048, COORDINATE = 32, POINT = 2 * COORDINATE, LONGEST_NUMBER = 1024 };

typedef enum { RS256, ES256, UNSUPPORTED } algorithm;
static const char *const algorithm_names[] = {"RS256", "ES256", NULL};

typedef struct {
  const unsigned char *data;
  size_t len;
} bytes;

static bytes check_bytes(lua_State *L, int index) {
  bytes b = {0};
  b.data = (const unsigned char *)luaL_checklstring(L, index, &b.len);
  return b;
}

static int crypto_sha256(lua_State *L) {
  bytes text = check_bytes(L, 1);
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned len = 0;
  if (!EVP_Digest(text.data, text.len, digest, &len, EVP_sha256(), NULL))
    return luaL_error(L, "libcrypto cannot make a digest");
  lua_pushlstring(L, (const char *)digest, len);
  return 1;
}

static int crypto_random(lua_State *L) {
  unsigned char random[COORDINATE];
  if (RAND_bytes(random, sizeof random) != 1)
    return luaL_error(L, "libcrypto has no random bytes");
  lua_pushlstring(L, (const char *)random, sizeof random);
  return 1;
}

static int crypto_new_key(lua_State *L) {
  bool is_rsa = luaL_checkoption(L, 1, NULL, algorithm_names) == RS256;
  EVP_PKEY *key = is_rsa ? EVP_PKEY_Q_keygen(NULL, NULL, "RSA", (size_t)RSA_BITS)
                         : EVP_PKEY_Q_keygen(NULL, NULL, "EC", CURVE);
  BIO *out = BIO_new(BIO_s_mem());
  bool ok = key && out && PEM_write_bio_PrivateKey(out, key, NULL, NULL, 0, NULL, NULL);
  char *pem = NULL;
  long len = ok ? BIO_get_mem_data(out, &pem) : 0;
  if (ok)
    buf_add(bind_scratch(L), pem, (size_t)len);
  BIO_free(out);
  EVP_PKEY_free(key);
  return ok ? bind_push_scratch(L) : luaL_error(L, "libcrypto cannot make a key");
}

/* The caller owns the key. The empty passphrase keeps libcrypto from asking on the terminal. */
static EVP_PKEY *read_key(bytes pem) {
  BIO *in = BIO_new_mem_buf(pem.data, (int)pem.len);
  EVP_PKEY *key = in ? PEM_read_bio_PrivateKey(in, NULL, NULL, "") : NULL;
  BIO_free(in);
  return key;
}

static algorithm algorithm_of(const EVP_PKEY *key) {
  char curve[64] = "";
  if (!key || EVP_PKEY_get_size(key) > LONGEST_NUMBER)
    return UNSUPPORTED;
  if (EVP_PKEY_is_a(key, "RSA"))
    return RS256;
  EVP_PKEY_get_group_name(key, curve, sizeof curve, NULL);
  return text_is(curve, CURVE) ? ES256 : UNSUPPORTED;
}

/* Returns the length, or -1. A `width` of 0 is as many bytes as the number takes. */
static int get_number(const EVP_PKEY *key, const char *name, int width, unsigned char *out) {
  BIGNUM *number = NULL;
  int len = EVP_PKEY_get_bn_param(key, name, &number)
                ? BN_bn2binpad(number, out, width ? width : BN_num_bytes(number))
                : -1;
  BN_free(number);
  return len;
}

static int crypto_public_key(lua_State *L) {
  static const char *const names[][2] = {
      [RS256] = {OSSL_PKEY_PARAM_RSA_N, OSSL_PKEY_PARAM_RSA_E},
      [ES256] = {OSSL_PKEY_PARAM_EC_PUB_X, OSSL_PKEY_PARAM_EC_PUB_Y},
  };
  EVP_PKEY *key = read_key(check_bytes(L, 1));
  algorithm kind = algorithm_of(key);
  unsigned char numbers[2][LONGEST_NUMBER];
  int lens[2] = {-1, -1};
  for (int i = 0; i < 2 && kind != UNSUPPORTED; i++)
    lens[i] = get_number(key, names[kind][i], kind == ES256 ? COORDINATE : 0, numbers[i]);
  EVP_PKEY_free(key);
  if (lens[0] < 0 || lens[1] < 0)
    return 0;
  lua_pushstring(L, algorithm_names[kind]);
  for (int i = 0; i < 2; i++)
    lua_pushlstring(L, (const char *)numbers[i], (size_t)lens[i]);
  return 3;
}

/* libcrypto writes an ECDSA signature in DER, and a JWT has its two numbers side by side. */
static bool flatten(unsigned char *signature, size_t *len) {
  const unsigned char *at = signature;
  ECDSA_SIG *pair = d2i_ECDSA_SIG(NULL, &at, (long)*len);
  bool ok = pair && BN_bn2binpad(ECDSA_SIG_get0_r(pair), signature, COORDINATE) > 0 &&
            BN_bn2binpad(ECDSA_SIG_get0_s(pair), signature + COORDINATE, COORDINATE) > 0;
  ECDSA_SIG_free(pair);
  *len = POINT;
  return ok;
}

/* The reverse. The result is in `space`, and is empty if `flat` is no such signature. */
static bytes unflatten(bytes flat, unsigned char *space) {
  ECDSA_SIG *pair = flat.len == POINT ? ECDSA_SIG_new() : NULL;
  unsigned char *end = space;
  if (pair && ECDSA_SIG_set0(pair, BN_bin2bn(flat.data, COORDINATE, NULL),
                             BN_bin2bn(flat.data + COORDINATE, COORDINATE, NULL)))
    i2d_ECDSA_SIG(pair, &end);
  ECDSA_SIG_free(pair);
  return (bytes){space, (size_t)(end - space)};
}

static int crypto_sign(lua_State *L) {
  bytes text = check_bytes(L, 2);
  EVP_PKEY *key = read_key(check_bytes(L, 1));
  algorithm kind = algorithm_of(key);
  EVP_MD_CTX *context = EVP_MD_CTX_new();
  unsigned char signature[LONGEST_NUMBER];
  size_t len = sizeof signature;
  bool ok = kind != UNSUPPORTED && context &&
            EVP_DigestSignInit(context, NULL, EVP_sha256(), NULL, key) == 1 &&
            EVP_DigestSign(context, signature, &len, text.data, text.len) == 1 &&
            (kind == RS256 || flatten(signature, &len));
  EVP_MD_CTX_free(context);
  EVP_PKEY_free(key);
  if (!ok)
    return luaL_error(L, "cannot sign with this key");
  lua_pushlstring(L, (const char *)signature, len);
  return 1;
}

/* The caller owns the key, which is NULL if the two numbers make none. */
static EVP_PKEY *assemble_key(algorithm kind, bytes first, bytes second) {
  OSSL_PARAM_BLD *builder = OSSL_PARAM_BLD_new();
  BIGNUM *n = BN_bin2bn(first.data, (int)first.len, NULL);
  BIGNUM *e = BN_bin2bn(second.data, (int)second.len, NULL);
  buf point = {0};
  buf_putc(&point, POINT_CONVERSION_UNCOMPRESSED);
  buf_add(&point, first.data, first.len);
  buf_add(&point, second.data, second.len);
  if (builder && kind == RS256) {
    OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_N, n);
    OSSL_PARAM_BLD_push_BN(builder, OSSL_PKEY_PARAM_RSA_E, e);
  } else if (builder) {
    OSSL_PARAM_BLD_push_utf8_string(builder, OSSL_PKEY_PARAM_GROUP_NAME, CURVE, 0);
    OSSL_PARAM_BLD_push_octet_string(builder, OSSL_PKEY_PARAM_PUB_KEY, point.data, point.len);
  }
  OSSL_PARAM *parameters = builder ? OSSL_PARAM_BLD_to_param(builder) : NULL;
  EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, kind == RS256 ? "RSA" : "EC", NULL);
  EVP_PKEY *key = NULL;
  if (parameters && context && EVP_PKEY_fromdata_init(context) == 1)
    EVP_PKEY_fromdata(context, &key, EVP_PKEY_PUBLIC_KEY, parameters);
  EVP_PKEY_CTX_free(context);
  OSSL_PARAM_free(parameters);
  OSSL_PARAM_BLD_free(builder);
  buf_free(&point);
  BN_free(n);
  BN_free(e);
  return key;
}

static int crypto_verify(lua_State *L) {
  algorithm kind = (algorithm)luaL_checkoption(L, 1, NULL, algorithm_names);
  bytes first = check_bytes(L, 2);
  bytes second = check_bytes(L, 3);
  bytes text = check_bytes(L, 4);
  bytes signature = check_bytes(L, 5);
  unsigned char space[2 * POINT];
  if (kind == ES256)
    signature = unflatten(signature, space);
  EVP_PKEY *key = assemble_key(kind, first, second);
  EVP_MD_CTX *context = EVP_MD_CTX_new();
  bool ok = key && context && EVP_DigestVerifyInit(context, NULL, EVP_sha256(), NULL, key) == 1 &&
            EVP_DigestVerify(context, signature.data, signature.len, text.data, text.len) == 1;
  EVP_MD_CTX_free(context);
  EVP_PKEY_free(key);
  lua_pushboolean(L, ok);
  return 1;
}

int bind_open_crypto(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"sha256", crypto_sha256},
      {"random", crypto_random},
      {"new_key", crypto_new_key},
      {"public_key", crypto_public_key},
      {"sign", crypto_sign},
      {"verify", crypto_verify},
      {NULL, NULL},
  };
  luaL_newlib(L, functions);
  return 1;
}
