// The library that library.cpp times. The proof bisect-noise commits copies of it, some with more
// rows.
#include <array>
#include <cstddef>

double pair_energy(double spacing) {  // NOLINT(misc-use-internal-linkage)
  constexpr std::size_t rows = 100;
  std::array<double, 512> positions{};
  for (std::size_t i = 0; i < positions.size(); ++i)
    positions[i] = spacing * static_cast<double>(i);
  double energy = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    for (const double position : positions) {
      const double distance = 1 + position + positions[row];
      const double inverse = 1 / (distance * distance * distance);
      energy += inverse * (inverse - 1);
    }
  }
  return energy;
}
