#include "tersoff/crystal.hpp"

#include <map>
#include <stdexcept>

#include "tersoff/reference.hpp"

namespace lockstep::kernels::tersoff {

std::vector<double> masses_of(const Potential& potential) {
  const std::map<std::string, double> known = {{"B", 10.81},  {"C", 12.011}, {"N", 14.007},
                                               {"O", 15.999}, {"Si", 28.06}, {"Ga", 69.723},
                                               {"Ge", 72.63}};
  std::vector<double> masses;
  masses.reserve(potential.elements.size());
  for (const std::string& element : potential.elements) {
    masses.push_back(known.at(known.count(element) > 0 ? element : "Si"));
  }
  return masses;
}

double relaxed_lattice_constant(const Potential& potential) {
  constexpr int middle_cell = 13;  // Of 3 x 3 x 3.
  double best = 0;
  double lowest = 0;
  for (int hundredths = 300; hundredths <= 700; ++hundredths) {
    const Crystal crystal{potential, hundredths / 100.0, 3};
    std::vector<Atom> cluster(crystal.atom_count());
    for (int id = 0; id < crystal.atom_count(); ++id) cluster[id] = crystal.site(id);
    double energy = 0;
    for (int id = 8 * middle_cell; id < 8 * (middle_cell + 1); ++id) {
      energy += reference_site_energy(potential, cluster, cluster[id]);
    }
    if (energy < lowest) {
      lowest = energy;
      best = crystal.lattice_constant;
    }
  }
  if (best == 0) {
    throw std::runtime_error("the potential binds no diamond lattice of 3 to 7 Angstrom");
  }
  return best;
}

}  // namespace lockstep::kernels::tersoff
