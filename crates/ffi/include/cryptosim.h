// The C interface of cryptosim. cbindgen generates this file; do not edit it.
//
// - A call returns CRYPTOSIM_OK or another code, and cryptosim_message() then says why.
// - A call that fails still writes its outputs: zero, an empty string, or a null model.
// - A number is `words` 32-bit words, least significant first, as DPI-C passes a bit vector.
// - A pointer is null or valid for its whole length, and a string ends in a zero. Null is refused.
// - One thread at a time uses a model.

#ifndef CRYPTOSIM_H
#define CRYPTOSIM_H

#include <stdint.h>

// A simulator's generated DPI header declares these functions too, with void * for a model. Where
// svdpi.h can be included, they are declared that way here, and take either kind of pointer.
// Define CRYPTOSIM_DPI as 0 or 1 to choose for yourself.
#if !defined(CRYPTOSIM_DPI) && defined(INCLUDED_SVDPI)
#define CRYPTOSIM_DPI 1
#elif !defined(CRYPTOSIM_DPI) && defined(__has_include)
#if __has_include("svdpi.h")
#define CRYPTOSIM_DPI 1
#endif
#endif

#if defined(CRYPTOSIM_DPI) && CRYPTOSIM_DPI
#define CRYPTOSIM_MODEL void
#else
#define CRYPTOSIM_MODEL CryptosimModel
#endif

// CryptosimModel is a design, and the job that it runs once one is loaded. CryptosimModelPlace is
// where cryptosim_create puts one. C has no overloads, so beside DPI-C a union takes both kinds.
#if defined(CRYPTOSIM_DPI) && CRYPTOSIM_DPI && !defined(__cplusplus)
typedef void CryptosimModel;
#else
typedef struct CryptosimModel CryptosimModel;
#endif
#if defined(CRYPTOSIM_DPI) && CRYPTOSIM_DPI && !defined(__cplusplus) && defined(__GNUC__)
typedef union __attribute__((transparent_union)) {
  void **handle;
  struct CryptosimModel **model;
} CryptosimModelPlace;
#else
typedef CRYPTOSIM_MODEL **CryptosimModelPlace;
#endif

// Done and right.
#define CRYPTOSIM_OK 0

// A comparison failed.
#define CRYPTOSIM_MISMATCH 1

// An argument cannot be used. The model has not changed.
#define CRYPTOSIM_INVALID 2

// A bug in cryptosim. Free the model.
#define CRYPTOSIM_INTERNAL 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failing call failed. It is valid until the next one fails.
const char *cryptosim_message(void);

// Chooses the signals that `cryptosim_compare` takes for this job: paths, scopes or patterns, with
// commas between them. Their concatenation, with the first highest, must have `bits` bits.
int cryptosim_watch(CRYPTOSIM_MODEL *model, const char *signals, int bits);

// Compares the watched signals with their concatenation in `values`. If all agree, it takes one
// edge. If not, it returns CRYPTOSIM_MISMATCH, and the message names the cycle and the signal.
int cryptosim_compare(CRYPTOSIM_MODEL *model, const uint32_t *values);

// Creates the design that `flags` name, such as "--arch serial --s 64 --bits 1024". They are the
// design flags of `cryptosim run`. Without --bits, it takes the size of each job's modulus.
int cryptosim_create(const char *flags, CryptosimModelPlace model);

// Frees a model. Null is allowed.
void cryptosim_free(CRYPTOSIM_MODEL *model);

// Starts base^exponent mod modulus, and stands on cycle 0. `exponent_bits` is H, or negative for
// the design's usual one.
int cryptosim_load(CRYPTOSIM_MODEL *model,
                   const uint32_t *modulus,
                   const uint32_t *exponent,
                   const uint32_t *base,
                   int words,
                   int exponent_bits);

// Starts scalar * (x, y) on a curve, and stands on cycle 0. `curve` is a built-in name, or the
// text of a curve file.
int cryptosim_load_point(CRYPTOSIM_MODEL *model,
                         const char *curve,
                         const uint32_t *scalar,
                         const uint32_t *x,
                         const uint32_t *y,
                         int words);

// Takes `edges` rising edges, or fewer if the job finishes.
int cryptosim_step(CRYPTOSIM_MODEL *model, long long edges);

// Gives the edges taken since the one that started the job, and whether that has finished. On a
// curve they include the precomputation.
int cryptosim_progress(CRYPTOSIM_MODEL *model, long long *cycle, int *done);

// Reads the register or memory at `path`, such as "z.sum". A memory is one number, word 0 lowest.
int cryptosim_read(CRYPTOSIM_MODEL *model, const char *path, uint32_t *value, int words);

// Reads signal `index`, as `cryptosim_signal` counts them. It is `cryptosim_read` without the
// search, for use on every cycle.
int cryptosim_probe(CRYPTOSIM_MODEL *model, int index, uint32_t *value, int words);

// Gives the path and the bits of signal `index`, counted from 0; past the last, it fails. The path
// is valid until the next call on this model.
int cryptosim_signal(CRYPTOSIM_MODEL *model, int index, const char **path, int *bits);

// Starts a job of the signature engine, and stands on cycle 0. `curve` is as for
// `cryptosim_load_point`, or "25519". `inputs` has these numbers in a row, each of `words` words:
//
// - for `op` "sign", the scalar, the nonce and the digest;
// - for "verify", x, y, the digest, r and s; on 25519 the key, the signature and SHA-512 of R, the
//   key and the message, each with its first byte lowest;
// - for "ecdh", the scalar, x and y; on 25519 the scalar and u.
//
// A digest has `digest_bytes` bytes, the first highest. With 0 it is the shortest hash that holds n.
int cryptosim_load_protocol(CRYPTOSIM_MODEL *model,
                            const char *op,
                            const char *curve,
                            const uint32_t *inputs,
                            int words,
                            int digest_bytes);

// Reads an output of such a job, once it has finished: "valid", "r", "s", "result_x", or for X25519 "result".
int cryptosim_output(CRYPTOSIM_MODEL *model,
                     const char *name,
                     uint32_t *value,
                     int words);

// result = base^exponent mod modulus.
int cryptosim_modexp(uint32_t *result,
                     const uint32_t *modulus,
                     const uint32_t *exponent,
                     const uint32_t *base,
                     int words);

// result = a * b / 2^r_bits mod modulus, fully reduced.
int cryptosim_montmul(uint32_t *result,
                      const uint32_t *modulus,
                      const uint32_t *a,
                      const uint32_t *b,
                      int words,
                      int r_bits);

// result = a + b mod modulus.
int cryptosim_modadd(uint32_t *result,
                     const uint32_t *modulus,
                     const uint32_t *a,
                     const uint32_t *b,
                     int words);

// result = a - b mod modulus.
int cryptosim_modsub(uint32_t *result,
                     const uint32_t *modulus,
                     const uint32_t *a,
                     const uint32_t *b,
                     int words);

// (result_x, result_y) = scalar * (x, y), on a curve as `cryptosim_load_point` takes it. Infinity
// is (0, 0) with `is_infinity` set.
int cryptosim_scalar_mult(uint32_t *result_x,
                          uint32_t *result_y,
                          int *is_infinity,
                          const char *curve,
                          const uint32_t *scalar,
                          const uint32_t *x,
                          const uint32_t *y,
                          int words);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#if defined(CRYPTOSIM_DPI) && CRYPTOSIM_DPI && defined(__cplusplus)
// A template, so that a plain null still has one function to go to.
extern "C++" template <class Model> int cryptosim_create(const char *flags, Model **model) {
  void *handle = 0;
  int code = cryptosim_create(flags, model ? &handle : 0);
  if (model) *model = static_cast<CryptosimModel *>(handle);
  return code;
}
#endif

#endif  // CRYPTOSIM_H
