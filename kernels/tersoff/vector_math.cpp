#include "tersoff/vector_math.hpp"

#include <cmath>
#include <cstring>

namespace lockstep::kernels::tersoff {

#ifdef LOCKSTEP_HAS_LIBMVEC
using Four = double __attribute__((vector_size(32)));

// By their names in the vector ABI. The compiler would choose them itself only under -ffast-math.
Four exp_of_four(Four) asm("_ZGVdN4v_exp");
Four log_of_four(Four) asm("_ZGVdN4v_log");

namespace {

/// Returns how many it did.
template <Four (*Function)(Four)>
__attribute__((target("avx2"))) int apply_in_fours(double* values, int count) {
  int done = 0;
  for (; done + 4 <= count; done += 4) {
    Four four;
    std::memcpy(&four, values + done, sizeof four);
    four = Function(four);
    std::memcpy(values + done, &four, sizeof four);
  }
  return done;
}

}  // namespace
#endif

void exp_in_place(double* values, int count) {
  int done = 0;
#ifdef LOCKSTEP_HAS_LIBMVEC
  if (__builtin_cpu_supports("avx2")) done = apply_in_fours<exp_of_four>(values, count);
#endif
  for (; done < count; ++done) values[done] = std::exp(values[done]);
}

void log_in_place(double* values, int count) {
  int done = 0;
#ifdef LOCKSTEP_HAS_LIBMVEC
  if (__builtin_cpu_supports("avx2")) done = apply_in_fours<log_of_four>(values, count);
#endif
  for (; done < count; ++done) values[done] = std::log(values[done]);
}

}  // namespace lockstep::kernels::tersoff
