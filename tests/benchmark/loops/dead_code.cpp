#include <utility>

#ifndef DEAD_CODE
#define DEAD_CODE 0
#endif

namespace {

volatile int sink;

template <int... Index>
void store_each(std::integer_sequence<int, Index...> /*indices*/) {
  (static_cast<void>(sink = Index), ...);
}

}  // namespace

/// Nothing calls it.
void dead_code() {  // NOLINT(misc-use-internal-linkage): the compiler would drop it
  store_each(std::make_integer_sequence<int, 3 * DEAD_CODE>());
}
