// The tests compile this for AArch64, with other values of these macros.

#include <cstdio>
#include <map>
#include <regex>
#include <sstream>
#include <stdexcept>
#include <string>

#ifndef FACTOR
#define FACTOR 1.2345
#endif
#ifndef ENTRY
#define ENTRY 5
#endif
#ifndef START
#define START 7
#endif
#ifndef WORD
#define WORD "three hundred"
#endif

namespace {

// GCC reaches these three from one section anchor.
int calls = 1;
int total = 2;
int start = START;

// NOLINTNEXTLINE(modernize-avoid-c-arrays)
constexpr int table[] = {3, 1, 4, 1, ENTRY, 9, 2, 6};

}  // namespace

// NOLINTBEGIN(misc-use-internal-linkage)
extern "C" {

[[gnu::noinline]] double scaled(double x) {
  return x * FACTOR;
}

[[gnu::noinline]] int looked_up(int index) {
  return table[index % 8];
}

[[gnu::noinline]] int counted() {
  return total += ++calls + start++;
}

[[gnu::noinline]] int parsed(const char* more) {
  std::map<std::string, int> seen;
  std::istringstream words(std::string(WORD) + more);
  try {
    for (std::string word; words >> word;)
      seen[word] += std::regex_match(word, std::regex("t.*")) ? 1 : 0;
    return seen.at("absent");
  } catch (const std::exception&) {
    return std::puts("caught");
  }
}

[[gnu::noinline]] int unused() {
  return std::puts("unused");
}
}
// NOLINTEND(misc-use-internal-linkage)

int main(int count, char** arguments) {
  if (count > 5) return unused();
  std::printf("%g %d %d\n", scaled(count), looked_up(count), counted());
  return parsed(arguments[0]) < 0 ? 1 : 0;
}
