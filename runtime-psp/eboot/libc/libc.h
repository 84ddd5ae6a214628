/* All of the C library that QuickJS asks for. Each standard header stands for this one. */
#pragma once

#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#define assert(condition) ((void)0)
#define static_assert _Static_assert
#define alloca __builtin_alloca
#define PRId64 "lld"
#define PRIu64 "llu"
#define PRIx64 "llx"

typedef int ssize_t;
typedef int64_t time_t;
struct timeval { time_t tv_sec; long tv_usec; };
struct tm { long tm_gmtoff; };
int gettimeofday(struct timeval *, void *);
struct tm *localtime_r(const time_t *, struct tm *);

/* Only its debugging dumps print. */
typedef struct FILE FILE;
#define stdout ((FILE *)0)
#define stderr ((FILE *)0)
static inline int discard(int first, ...) { return first; }
#define printf(...) discard(0, __VA_ARGS__)
#define fprintf(...) discard(0, __VA_ARGS__)
#define putchar(...) discard(0, __VA_ARGS__)
#define fputc(...) discard(0, __VA_ARGS__)
#define fputs(...) discard(0, __VA_ARGS__)
#define fwrite(...) discard(0, __VA_ARGS__)
#define fflush(...) discard(0, __VA_ARGS__)
int snprintf(char *, size_t, const char *, ...);
int vsnprintf(char *, size_t, const char *, va_list);

void *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t), free(void *);
_Noreturn void abort(void);
#define abs __builtin_abs
double strtod(const char *, char **);

void *memchr(const void *, int, size_t), *memset(void *, int, size_t);
void *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);
int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t);
size_t strlen(const char *);
char *strchr(const char *, int), *strrchr(const char *, int), *strstr(const char *, const char *);

#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit
double acos(double), acosh(double), asin(double), asinh(double), atan(double), atanh(double);
double cbrt(double), ceil(double), cos(double), cosh(double), exp(double), expm1(double);
double fabs(double), floor(double), log(double), log10(double), log1p(double), log2(double);
double round(double), sin(double), sinh(double), sqrt(double), tan(double), tanh(double);
double trunc(double), rint(double), atan2(double, double), copysign(double, double);
double fmax(double, double), fmin(double, double), fmod(double, double), hypot(double, double);
double pow(double, double), frexp(double, int *), scalbn(double, int), modf(double, double *);
long lrint(double);
