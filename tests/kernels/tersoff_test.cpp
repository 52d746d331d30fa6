#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tersoff/verify.hpp"

namespace lockstep::kernels::tersoff {
namespace {

struct HotSilicon {
  HotSilicon(int cells, double kelvin) : crystal{silicon(), 5.431, cells} {
    simulation.start(ThermalStart(crystal, domain, kelvin));
  }

  Crystal crystal;
  Domain domain{crystal.box_length()};
  Simulation simulation{crystal.potential, domain, {}};
};

TEST(Tersoff, StartsFromThePublishedCrystalAtTheAskedTemperature) {
  const HotSilicon hot(8, 1000);
  const Energy energy = hot.simulation.energy();
  EXPECT_NEAR(energy.potential / 4096, -4.63, 0.001);
  EXPECT_NEAR(energy.kinetic / (1.5 * 4096 * 8.617343e-5), 1000, 25);
  EXPECT_DOUBLE_EQ(relaxed_lattice_constant(silicon()), 5.43);
}

TEST(Tersoff, ConservesEnergyOver1000Steps) {
  HotSilicon hot(4, 1000);
  const Snapshot start = take_snapshot(hot.simulation);
  double worst = 0;
  for (int step = 1; step <= 1000; ++step) {
    hot.simulation.step();
    if (step % 10 != 0) continue;
    worst = std::max(worst, std::abs(hot.simulation.energy().total() - start.energy.total()));
  }
  EXPECT_LT(worst / std::abs(start.energy.total()), 5e-5);
  EXPECT_NO_THROW(verify(hot.crystal, start, take_snapshot(hot.simulation)));
  if (world::rank() == 0)
    std::printf("largest energy error: %.2g\n", -worst / start.energy.total());
}

// A drifting crystal outruns its skin, and crosses the box and the ranks' borders.
TEST(Tersoff, RebuildsEarlyAndMigratesAtomsWhenTheyMoveFast) {
  HotSilicon still(3, 1000);
  HotSilicon drifting(3, 1000);
  std::vector<Atom> atoms = take_snapshot(drifting.simulation).atoms;
  for (Atom& atom : atoms) atom.velocity = atom.velocity + Vec3{90, -70, 50};
  drifting.simulation.start(atoms);
  int rebuilds = 0;
  for (int step = 0; step < 100; ++step) {
    still.simulation.step();
    if (drifting.simulation.step() == Simulation::Step::rebuild) ++rebuilds;
  }
  EXPECT_GE(rebuilds, 20);
  EXPECT_NEAR(drifting.simulation.energy().potential, still.simulation.energy().potential, 1e-8);
  EXPECT_EQ(world::sum(static_cast<double>(drifting.simulation.atoms().owned)), 216);
}

TEST(Tersoff, AnExcerptIsEnoughToVerify) {
  HotSilicon hot(11, 1000);  // More atoms than are copied to the host at once.
  const Snapshot start = take_excerpt(hot.crystal, hot.simulation);
  for (int step = 0; step < 20; ++step) hot.simulation.step();
  Snapshot end = take_excerpt(hot.crystal, hot.simulation);
  EXPECT_GT(world::sum(end.left_out), 0.8 * hot.crystal.atom_count());
  EXPECT_NO_THROW(verify(hot.crystal, start, end));
  for (Atom& atom : end.atoms) atom.force = 1.001 * atom.force;
  EXPECT_THROW(verify(hot.crystal, start, end), std::runtime_error);
}

// Squeezed so, an atom has 16 bonds or more, and some bond orders are far from 1.
TEST(Tersoff, BothMethodsAgreeOnADenseCrystal) {
  const Crystal crystal{silicon(), 4.3, 3};
  const Domain domain(crystal.box_length());
  std::vector<Energy> energies;
  for (const Force::Method method : {Force::fastest, Force::Method::atom_a_thread}) {
    Simulation simulation(crystal.potential, domain, {}, method);
    simulation.start(ThermalStart(crystal, domain, 3000));
    for (int step = 0; step < 10; ++step) simulation.step();
    energies.push_back(simulation.energy());
  }
  EXPECT_NEAR(energies[0].potential / energies[1].potential, 1, 1e-10);
  EXPECT_NEAR(energies[0].kinetic / energies[1].kinetic, 1, 1e-10);
}

TEST(Tersoff, VerificationCatchesEachKindOfWrongAnswer) {
  HotSilicon hot(4, 1000);
  const Snapshot start = take_snapshot(hot.simulation);
  for (int step = 0; step < 20; ++step) hot.simulation.step();
  const Snapshot end = take_snapshot(hot.simulation);
  ASSERT_NO_THROW(verify(hot.crystal, start, end));

  std::vector<Snapshot> wrong = {start, end, end, end, end};
  wrong[1].atoms.pop_back();
  wrong[2].energy.kinetic *= 1.1;
  wrong[3].energy.potential = std::nan("");
  for (Atom& atom : wrong[4].atoms) atom.force = 1.001 * atom.force;
  for (const Snapshot& each : wrong)
    EXPECT_THROW(verify(hot.crystal, start, each), std::runtime_error);
}

}  // namespace
}  // namespace lockstep::kernels::tersoff
