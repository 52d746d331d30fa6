#include "gpu/amd_occupancy.hpp"

#include <algorithm>

namespace lockstep::resources {
namespace {

constexpr int simds_a_unit = 4;
constexpr int wave_size = 64;

int divide_up(int count, int each) {
  return (count + each - 1) / each;
}

int waves_by_scalar_registers(int registers) {
  if (registers <= 80) return 10;
  if (registers <= 88) return 9;
  return registers <= 100 ? 8 : 7;
}

int waves_by_lds(const AmdSimd& simd, const AmdKernel& kernel) {
  constexpr int barriers = 16;  // A block of several waves takes one.
  int most = 1;
  for (int waves = 1; waves <= divide_up(kernel.largest_block, wave_size); ++waves) {
    int blocks =
        std::min(simd.waves * simds_a_unit / waves, simd.lds_bytes / std::max(kernel.lds_bytes, 1));
    if (waves > 1) blocks = std::min(blocks, barriers);
    most = std::max(most, divide_up(blocks * waves, simds_a_unit));
  }
  return most;
}

}  // namespace

std::optional<AmdSimd> simd_of(const std::string& arch) {
  constexpr int kibibyte = 1024;
  if (arch == "gfx900" || arch == "gfx906" || arch == "gfx908")
    return {{10, 256, 4, false, 64 * kibibyte}};
  if (arch == "gfx90a" || arch.starts_with("gfx94")) return {{8, 512, 8, true, 64 * kibibyte}};
  if (arch == "gfx950") return {{8, 512, 8, true, 160 * kibibyte}};
  return std::nullopt;
}

int amd_register_cap(const AmdSimd& simd, int threads, int waves) {
  // The compiler ignores a number of waves that no SIMD can hold.
  const int least =
      std::max({1, divide_up(threads, wave_size * simds_a_unit), waves > simd.waves ? 1 : waves});
  return simd.registers / least / simd.granule * simd.granule;
}

Occupancy amd_occupancy(const AmdSimd& simd, const AmdKernel& kernel) {
  int waves = simd.waves;
  std::string limited_by = "waves";
  const auto limit_to = [&](int allowed, const char* cause) {
    if (allowed >= waves) return;
    waves = allowed;
    limited_by = cause;
  };
  limit_to(simd.registers / simd.granule / divide_up(std::max(kernel.vgprs, 1), simd.granule),
           "registers");
  limit_to(waves_by_scalar_registers(kernel.sgprs), "scalar registers");
  limit_to(waves_by_lds(simd, kernel), "LDS");
  return {static_cast<double>(waves) / simd.waves, limited_by};
}

}  // namespace lockstep::resources
