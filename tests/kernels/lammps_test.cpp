// Holds the kernel against LAMMPS, run live on the same atoms.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <random>
#include <sstream>

#include "base/text.hpp"
#include "helpers/scratch.hpp"
#include "tersoff/verify.hpp"

namespace lockstep::kernels::tersoff {
namespace {

std::vector<Atom> displaced_atoms(const Crystal& crystal, double most) {
  std::mt19937 random(2017);
  std::uniform_real_distribution<double> displacement(-most, most);
  std::vector<Atom> atoms;
  for (int id = 0; id < crystal.atom_count(); ++id) {
    Atom& atom = atoms.emplace_back(crystal.site(id));
    for (int axis = 0; axis < 3; ++axis) {
      atom.position[axis] = std::fmod(
          atom.position[axis] + displacement(random) + crystal.box_length(), crystal.box_length());
    }
  }
  return atoms;
}

int bonds_in_the_taper(const Crystal& crystal, const std::vector<Atom>& atoms) {
  int count = 0;
  for (const Atom& i : atoms) {
    for (const Atom& j : atoms) {
      const Parameters& p = crystal.potential.entry(i.type, j.type, j.type);
      if (i.id < j.id && std::abs(norm(i.position - j.position) - p.R) < p.D) ++count;
    }
  }
  return count;
}

/// The potential energy, then the forces in the order of the ids; empty if LAMMPS failed.
std::vector<double> run_lammps(const Crystal& crystal, const std::vector<Atom>& atoms,
                               const std::string& file) {
  std::ostringstream input;
  const double length = crystal.box_length();
  input << std::setprecision(17) << "units metal\natom_modify map array\nregion box block 0 "
        << length << " 0 " << length << " 0 " << length << "\ncreate_box "
        << crystal.potential.types() << " box\nmass * 1\n";
  for (const Atom& atom : atoms) {
    input << "create_atoms " << atom.type + 1 << " single " << atom.position.x << ' '
          << atom.position.y << ' ' << atom.position.z << " units box\n";
  }
  input << "pair_style tersoff\npair_coeff * * " << file << ' '
        << join(crystal.potential.elements, " ") << R"lmp(
dump forces all custom 1 forces fx fy fz
dump_modify forces sort id format float %.17g
run 0
print "$(pe:%.17g)" file energy
)lmp";
  const test::Scratch scratch;
  scratch.write("input", input.str());
  // An empty environment, or LAMMPS would try to join this test's MPI job.
  const test::Finished done =
      scratch.sh(R"(env -i PATH="$PATH" HOME="$PWD" TMPDIR="$PWD" )" LAMMPS
                 " -in input -screen none && cat energy && tail -n +10 forces");
  EXPECT_EQ(done.code, 0) << done.output << scratch.sh("tail log.lammps").output;
  std::istringstream numbers(done.output);
  return {std::istream_iterator<double>(numbers), {}};
}

struct Trial {
  std::string file;
  double lattice_constant;
  int cells;
  double displacement;
  bool built_in = false;
};

void expect_results(const std::vector<double>& expected, const Snapshot& ours, int atom_count) {
  const double energy_error = std::abs(ours.energy.potential / expected[0] - 1);
  EXPECT_LT(energy_error, 1e-10);
  double worst = 0;
  for (const Atom& atom : ours.atoms) {
    const auto theirs = expected.begin() + 1 + 3 * atom.id;
    const Vec3 force{theirs[0], theirs[1], theirs[2]};
    const double error = norm(atom.force - force) / norm(force);
    EXPECT_LT(error, 1e-10) << "atom " << atom.id;
    worst = std::max(worst, error);
  }
  EXPECT_EQ(world::sum(static_cast<double>(ours.atoms.size())), atom_count);
  worst = world::max(worst);
  if (world::rank() == 0)
    std::printf("errors: energy %.1e, worst force %.1e\n", energy_error, worst);
}

void expect_agreement(const Trial& trial) {
  const std::string file = LAMMPS_POTENTIALS "/" + trial.file;
  if (!fs::exists(LAMMPS) || !fs::exists(file)) GTEST_SKIP() << "needs LAMMPS and its potentials";
  const Crystal crystal{trial.built_in ? silicon() : read_potential(file), trial.lattice_constant,
                        trial.cells};
  std::vector<Atom> atoms = displaced_atoms(crystal, trial.displacement);
  EXPECT_GE(bonds_in_the_taper(crystal, atoms), crystal.atom_count() / 20);
  const std::vector<double> expected = world::gather_to_all(
      world::rank() == 0 ? run_lammps(crystal, atoms, file) : std::vector<double>());
  ASSERT_EQ(expected.size(), 1 + 3 * atoms.size());

  const Domain domain(crystal.box_length());
  std::erase_if(atoms, [&](const Atom& atom) { return !domain.owns(atom.position); });
  for (const Force::Method method : {Force::fastest, Force::Method::atom_a_thread}) {
    Simulation simulation(crystal.potential, domain, {}, method);
    simulation.start(atoms);
    expect_results(expected, take_snapshot(simulation), crystal.atom_count());
  }
}

TEST(Lammps, AgreesOnBuiltInSilicon) {
  expect_agreement({"Si.tersoff", 5.431, 4, 0.45, true});
}

TEST(Lammps, AgreesOnSiliconCarbide) {
  expect_agreement({"SiC.tersoff", 4.36, 4, 0.3});
}

TEST(Lammps, AgreesOnGalliumNitrideWithItsLinearExponent) {
  expect_agreement({"GaN.tersoff", 4.5, 3, 0.3});
}

TEST(Lammps, AgreesWhenABrickIsThinnerThanTheCutoff) {
  expect_agreement({"Si.tersoff", 5.431, 1, 0.6});
}

}  // namespace
}  // namespace lockstep::kernels::tersoff
