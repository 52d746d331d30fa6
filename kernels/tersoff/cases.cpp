#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iterator>
#include <sstream>

#include "tersoff/verify.hpp"

namespace lockstep::kernels::tersoff {
namespace {

constexpr double silicon_lattice_constant = 5.431;
constexpr double starting_kelvin = 1000;

std::string setting(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::string chosen_file() {
  return setting("LOCKSTEP_TERSOFF_FILE");
}

std::vector<std::string> chosen_elements() {
  std::string names = setting("LOCKSTEP_TERSOFF_ELEMENTS");
  std::replace(names.begin(), names.end(), ',', ' ');
  std::istringstream words(names);
  return {std::istream_iterator<std::string>(words), {}};
}

Crystal chosen_crystal(int cells) {
  if (chosen_file().empty()) return {silicon(), silicon_lattice_constant, cells};
  const Potential potential = read_potential(chosen_file(), chosen_elements());
  return {potential, relaxed_lattice_constant(potential), cells};
}

void run(benchmark::State& state, int cells, const LaunchConfig& config) {
  Attributes attributes = Force::describe(config);
  attributes.merge(BufferExchange::describe());
  const Crystal crystal = chosen_crystal(cells);
  const Domain domain(crystal.box_length());
  Simulation simulation(crystal.potential, domain, config);
  const ThermalStart thermal(crystal, domain, starting_kelvin);
  simulation.start(thermal);
  const Snapshot start = take_excerpt(crystal, simulation);

  MeasureOptions options = timestep_options(simulation.phases(), attributes);
  options.rewind = [&] { simulation.start(thermal); };
  options.replay_steps = Simulation::longest_list_life;
  options.verify = [&] { verify(crystal, start, take_excerpt(crystal, simulation)); };
  options.attributes["lattice_constant"] = std::to_string(crystal.lattice_constant);
  options.attributes["energy_per_atom"] =
      std::to_string(start.energy.total() / crystal.atom_count());
  if (!setting("LOCKSTEP_TERSOFF_CHECK_ALL").empty()) {
    for (int step = 0; step < 5; ++step) simulation.step();  // On its site, an atom feels no force.
    std::ostringstream error;
    error << verify_all_forces(crystal, take_snapshot(simulation));
    options.attributes["force_error"] = error.str();
    options.rewind();
  }
  measure(
      state, [&] { return simulation.step() == Simulation::Step::rebuild ? "rebuild" : "plain"; },
      options);
}

void add_cube(int cells, Size size = Size::normal) {
  std::string name = "tersoff/atoms:" + std::to_string(8 * cells * cells * cells);
  if (!chosen_file().empty()) {
    name += "/potential:" + std::filesystem::path(chosen_file()).stem().string();
    for (const std::string& element : chosen_elements()) name += "-" + element;
  }
  add_cases(
      name,
      [cells](benchmark::State& state, const LaunchConfig& config) { run(state, cells, config); },
      size);
}

[[maybe_unused]] const bool added = [] {
  add_cube(8);
  add_cube(16);
  add_cube(40, Size::large);
  return true;
}();

}  // namespace
}  // namespace lockstep::kernels::tersoff
