// Points and water on ground that shakes, and the faces that absorb their waves.
#include <gmock/gmock.h>

#include <numbers>

#include "scree/tests/system/small_case.hpp"
#include "scree/tests/verification/water_case.hpp"

namespace scree::test {
namespace {

using std::numbers::pi;

std::string record_of(double duration, const std::function<double(double)>& acceleration,
                      int axis = 0) {
  std::string text = "time,ax,ay,az\n";
  for (int n = 0; n <= 2000; ++n) {
    const double time = duration * n / 2000, value = acceleration(time);
    text += fmt::format("{},{},0,{}\n", time, axis == 0 ? value : 0, axis == 2 ? value : 0);
  }
  return text;
}

// A column of 20 m, with a shear wave of 100 m/s.
constexpr const char* kColumn = R"(
  run = { duration = 5, stop_at_rest = false }
  domain = { box = [[0, 0, 0], [8, 1, 30]], plane_strain = true, periodic = "x" }
  grid.cell = 1
  material.soil = { model = "elastic", density = 2000, young = 5e7, poisson = 0.25 }
  fill = [{ material = "soil", box = [[0, 0, 0], [8, 1, 20]] }]
  shaking.file = "record.csv"
  probe = [{ name = "top", quantity = "tracer", position = [4, 0.5, 20] },
           { name = "base", quantity = "force", box = [[0, 0, -1], [8, 1, 0]] }]
)";

// One cycle, whose velocity is a single hump and ends at zero.
double pulse(double time) { return 0.2 * std::sin(2 * pi * time / 0.4); }

double kinetic_peak(const CsvTable& history, double from, double to) {
  const std::vector<double> times = history.column("time"), kinetic = history.column("kinetic");
  double most = 0;
  for (std::size_t n = 0; n < times.size(); ++n)
    most = times[n] >= from && times[n] <= to ? std::max(most, kinetic[n]) : most;
  return most;
}

TEST(ShakenSoil, ResonatesAtItsClosedFormFrequency) {
  const Trial trial(kColumn);
  trial.folder().write("record.csv", record_of(0.4, pulse));
  for (const double cell : {2.0, 1.0, 0.5}) {
    const CsvTable probes = probes_of(trial.complete({fmt::format("grid.cell={}", cell)}));
    const std::vector<double> times = probes.column("time"), sway = probes.column("top_ux");
    double peak = 0, loudest = 0;
    for (int n = 0; n < 1000; ++n) {
      const double frequency = 0.75 + 0.001 * n;
      double real = 0, imaginary = 0;
      for (std::size_t k = 0; k < times.size(); ++k) {
        const double weighted = sway[k] * std::pow(std::sin(pi * times[k] / 5), 2);
        real += weighted * std::cos(2 * pi * frequency * times[k]);
        imaginary += weighted * std::sin(2 * pi * frequency * times[k]);
      }
      if (std::hypot(real, imaginary) > loudest)
        loudest = std::hypot(real, imaginary), peak = frequency;
    }
    fmt::print("Cell {}: {:.3f} Hz\n", cell, peak);
    EXPECT_NEAR(peak, 100.0 / (4 * 20), 0.03 * 1.25);
  }
}

// The pulse has left by 0.8 s, and what the base has sent back is all that remains.
TEST(ShakenSoil, AnAbsorbingBaseSendsLittleBack) {
  const Trial trial(kColumn);
  for (const int axis : {0, 2}) {
    trial.folder().write("record.csv", record_of(0.4, pulse, axis));
    for (const double cell : {2.0, 1.0, 0.5}) {
      const std::string grid = fmt::format("grid.cell={}", cell);
      const double kept = kinetic_peak(trial.complete({grid, "run.duration=2"}).history(), 0.85, 2);
      const Results results = trial.complete({grid, "run.duration=2", "domain.floor=absorbing"});
      const double left = kinetic_peak(results.history(), 0.85, 2) / kept;
      fmt::print("Axis {}, cell {}: {:.2g} of the energy is left\n", axis, cell, left);
      EXPECT_LT(left, 0.05);
      EXPECT_NEAR(probes_of(results).column("base_z").back(), -2000 * kG * 160,
                  0.01 * 2000 * kG * 160);
      EXPECT_LT(std::abs(probes_of(results).column("top_uz").back()), 1e-3);
    }
  }
}

// At resonance, a layer on rock amplifies the motion of an outcrop by the ratio of their
// impedances.
TEST(ShakenSoil, OnRockIsAmplifiedByTheImpedanceRatio) {
  const Trial trial(kColumn);
  const double rate = 2 * pi * 1.25;
  trial.folder().write("record.csv", record_of(8, [&](double time) {
                         return 0.05 * std::min(time / 0.8, 1.0) * std::sin(rate * time);
                       }));
  const Arguments on_rock{"run.duration=8", "domain.floor=absorbing", "domain.impedance_ratio=4"};
  const std::filesystem::path out = trial.complete(on_rock).folder();
  const std::string whole = read_text(out / "probes.csv");
  const std::vector<double> speeds = CsvTable(out / "probes.csv").column("top_vx");
  // The motion relative to the outcrop is a quarter of a period out of phase with that.
  EXPECT_NEAR(largest({speeds.end() - 100, speeds.end()}), std::hypot(4, 1) * 0.05 / rate,
              0.05 * 4 * 0.05 / rate);

  Arguments half = on_rock;
  half.insert(half.end(), {"run.duration=4", "checkpoint.every=4"});
  for (const int ranks : {1, 2}) {
    trial.complete(half, ranks);
    Arguments again{"--restart"};
    for (const std::string& setting : on_rock) again.push_back("--set=" + setting);
    ASSERT_EQ(trial.run(again).status, 0);
    EXPECT_TRUE(ranks > 1 || read_text(out / "probes.csv") == whole);
    EXPECT_NEAR(CsvTable(out / "probes.csv").column("top_vx").back(), speeds.back(), 1e-8);
  }
}

// A struck bed between absorbing sides falls quiet, and one between closed sides rings on.
TEST(ShakenSoil, AbsorbingSidesLetAWaveOut) {
  const Trial trial(R"(
    run = { duration = 1.5, stop_at_rest = false, gravity = [0, 0, 0] }
    domain = { box = [[0, 0, 0], [60, 1, 40]], plane_strain = true }
    grid.cell = 1
    material.soil = { model = "elastic", density = 2000, young = 5e7, poisson = 0.25 }
    fill = [{ material = "soil", body = "bed", box = [[0, 0, 0], [60, 1, 30]] },
            { material = "soil", body = "bed", box = [[22, 0, 20], [38, 1, 30]], velocity = [0, 0, -0.05] }])");
  const double kept = kinetic_peak(trial.complete().history(), 1, 1.5);
  const Arguments open{"domain.floor=absorbing", "domain.walls=absorbing"};
  EXPECT_LT(kinetic_peak(trial.complete(open).history(), 1, 1.5), 0.05 * kept);
}

// The ground accelerates at 5 m/s2 for 0.5 s, under a slab that yields at 0.2 g.
TEST(ShakenSoil, ASlabSlipsAsNewmarksBlock) {
  const Trial trial(R"(
    run.duration = 2
    terrain = [{ profile = [[-9, 0], [9, 0]], width = 4 }]
    ground.default.friction = 0.2
    domain = { box = [[-8, 0, -1], [8, 1, 4]], plane_strain = true }
    grid = { cell = 0.25, sleep = true }
    material.slab = { model = "elastic", density = 2000, young = 1e8 }
    fill = [{ material = "slab", box = [[0, 0, 0], [4, 1, 0.5]] }]
    shaking.file = "record.csv"
    probe = [{ name = "it", quantity = "tracer", position = [2, 0.5, 0.25] }])");
  trial.folder().write("record.csv",
                       "time,ax,ay,az\n0,0,0,0\n0.3,0,0,0\n0.3000001,5,0,0\n0.8,5,0,0\n");
  const double yield = 0.2 * kG, slip = 0.5 * 5 * 0.25 * (5 / yield - 1);
  EXPECT_NEAR(probes_of(trial.complete()).column("it_ux").back(), -slip, 0.01 * slip);
}

// A slow ramp leaves the surface square to the gravity that is felt.
TEST(ShakenWater, TiltsUnderASteadyAcceleration) {
  const Trial trial("shaking.file = 'record.csv'\n" + tank(1, 0.05, 6, level(0.5)) +
                    probe("back", "surface", 0.2, 0) + probe("front", "surface", 0.8, 0));
  trial.folder().write("record.csv", "time,ax,ay,az\n0,0,0,0\n3.55,1,0,0\n6,1,0,0\n");
  const CsvTable probes = probes_of(trial.complete());
  EXPECT_NEAR(mean_since(probes, "back", 3.6) - mean_since(probes, "front", 3.6), 0.6 / kG,
              0.05 * 0.6 / kG);
}

}  // namespace
}  // namespace scree::test
