// libFuzzer's way in. $READER names the reader; ci/fuzz goes through them all.

#include <cstdint>

#include "base/text.hpp"
#include "fuzz/every_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  lockstep::test::feed(lockstep::environment_value("READER"), {data, data + size});
  return 0;
}
