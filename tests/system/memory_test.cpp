// The forecast of scree check against the peak of a run, and the advice where a case does not fit.
// The cases are large enough for the program's own 90 MB to be under half of the peak, or near
// that.
#include <fmt/format.h>

#include <cmath>
#include <regex>

#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;
using testing::Not;

// A slope of 300 m by 300 m, with level ground at its foot.
double height_at(double x, double y) {
  return 0.7 * std::max(180 - x, 0.0) + 0.3 * std::sin(y / 7);
}

std::string raster_of(int side) {
  const double cell = 300.0 / side;
  std::string text =
      fmt::format("ncols {0}\nnrows {0}\nxllcorner 0\nyllcorner 0\ncellsize {1}\n", side, cell);
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column)
      text += fmt::format("{:.2f} ", height_at(column * cell, row * cell));
    text.back() = '\n';
  }
  return text;
}

std::string mesh_of(int side) {
  const double cell = 300.0 / side;
  std::string text;
  for (int n = 0; n < side * side; ++n) {
    const auto [row, column] = std::div(n, side);
    text += fmt::format("v {:.3f} {:.3f} {:.3f}\n", column * cell, row * cell,
                        height_at(column * cell, row * cell));
    if (row > 0 && column > 0)
      text += fmt::format("f {} {} {} {}\n", n - side, n - side + 1, n + 1, n);
  }
  return text;
}

struct Kind {
  const char *name, *text;
  const char* terrain = "level";  // or a file that is made
  int side = 0;                   // of that, in cells
};

std::ostream& operator<<(std::ostream& out, const Kind& kind) { return out << kind.name; }

constexpr Kind kMesh{"Mesh", R"(
  run.duration = 0.01
  block = [{ shape = "eota", volume = 1, position = [20, 150, 116] }])",
                     "slope.obj", 500};
constexpr Kind kFrames{"RasterWithFrames", R"(
  run.duration = 0.01
  output.frames = 0.01
  block = [{ shape = "eota", volume = 1, position = [20, 150, 116] }])",
                       "slope.asc", 1000};
constexpr Kind kMaps{"EnsembleWithMaps", R"(
  run.duration = 60
  ensemble.runs = 200
  maps.cell = 0.1
  ground.default = { drag = 0.1, rolling = 0.3 }
  source.top.polygon = [[10, 20], [30, 20], [30, 280], [10, 280]]
  block = [{ shape = "sphere", radius = 0.5, source = "top", drop = 1 }])",
                     "slope.asc", 100};
constexpr Kind kFragments{"Fragments", R"(
  run.duration = 0.004
  block = [{ shape = "box", size = [20, 20, 20], position = [0, 0, 11], fragments = 4000 }])"};
constexpr Kind kCrowd{"CrowdWithCheckpoints", R"(
  run.duration = 0.008
  checkpoint.every = 0.008
  block = [{ shape = "eota", size = [1, 1, 1], position = [0, 0, 0.5], copies = [30, 30, 12], spacing = [1, 1, 1] }])"};
constexpr Kind kSand{"DryPoints", R"(
  run.duration = 0.0002
  grid.cell = 0.05
  material.sand = { density = 1500, young = 1e6 }
  fill = [{ material = "sand", box = [[0, 0, 0], [4, 4, 0.4]] }])"};
constexpr Kind kGrains{"Grains", R"(
  run.duration = 0.0002
  grains = [{ diameter = 0.008, box = [[0, 0, 0], [0.4, 0.4, 0.3]] }])"};

constexpr Kind kKinds[] = {kMesh,
                           kFrames,
                           kMaps,
                           kFragments,
                           kCrowd,
                           kSand,
                           kGrains,
                           {"Raster", kMesh.text, "slope.asc", 2000},
                           {"JointsInAnEnsemble", R"(
      run.duration = 0.004
      ensemble.runs = 2
      [[block]]
      shape = "box"
      size = [20, 20, 20]
      position = [0, 0, 11]
      cut.sets = [[0, 0, 1.3, 0], [90, 0, 1.3, 0], [90, 90, 1.3, 0]])"},
                           {"Debris", R"(
      run.duration = 0.01
      debris = [{ count = 1500, shape = "angular", volume = 0.1, polygon = [[0, 0], [40, 0], [40, 40], [0, 40]] }])"},
                           {"ThinLayerOfPoints", R"(
      run.duration = 0.0002
      grid.cell = 0.05
      material.sand = { density = 1500, young = 1e6 }
      fill = [{ material = "sand", box = [[0, 0, 0], [10, 10, 0.05]] }])"},
                           {"Water", R"(
      run.duration = 0.01
      domain.box = [[0, 0, 0], [2, 2, 2]]
      grid.cell = 0.05
      material.water = { model = "water", density = 1000 }
      fill = [{ material = "water", box = [[0, 0, 0], [2, 2, 1]] }])"},
                           {"WakingSoil", R"(
      run.duration = 0.1
      terrain = [{ profile = [[-20, 0], [20, 0]], width = 40 }]
      land.cell = 0.5
      grid.cell = 0.125
      layer = [{ material = "sand", thickness = 1, buried = true, wakes = "soil" }]
      material.soil = { model = "soil", density = 1500, young = 10e6, cohesion = 25e3, yield_pressure = 200e3 }
      block = [{ shape = "sphere", radius = 0.4, position = [0, 0, 0.405], velocity = [10, 0, -8] }])",
                            nullptr},
                           {"StageThatEdits", R"(
      stage = [{ do = "pour", material = "sand", position = [250, 150, 10], volume = 5 }])",
                            "slope.asc", 500},
                           {"StageOnLevelLand", R"(
      terrain = [{ profile = [[0, 0], [700, 0]], width = 700 }]
      land.cell = 1
      stage = [{ do = "stabilise" }])",
                            nullptr},
                           {"StageThatCarvesACave", R"(
      terrain = [{ profile = [[0, 30], [100, 34]], width = 75 }]
      land = { cell = 0.2, floor = -10 }
      stage = [{ do = "carve", shape = "box", box = [[-5, -45, 0], [105, 45, 18]] }])",
                            nullptr},
                           {"StageThatErodesVoxels", R"(
      land.cell = 1.2
      stage = [{ do = "erode", on = "voxels", iterations = 2, particle.radius = 2 }])",
                            "slope.asc", 100},
                           {"StageThatFalls", R"(
      run.duration = 0.01
      block = [{ shape = "eota", volume = 1, position = [20, 150, 116] }]
      stage = [{ do = "fall" }])",
                            "slope.asc", 400}};

class SizedTrial : public Trial {
 public:
  explicit SizedTrial(const Kind& kind) : Trial(terrain_line(kind) + kind.text) {
    if (kind.side == 0) return;
    const bool is_mesh = std::string_view(kind.terrain).ends_with(".obj");
    folder().write(kind.terrain, is_mesh ? mesh_of(kind.side) : raster_of(kind.side));
  }

  // On one rank, and for each further one.
  std::pair<double, double> forecast() const {
    const Outcome outcome = scree({"check", "case.toml"});
    std::smatch found;
    if (!std::regex_search(outcome.out, found,
                           std::regex(R"(memory +about (\S+) MB on one rank, and (\S+) MB)")))
      throw std::runtime_error(outcome.out + outcome.err);
    return {1e6 * std::stod(found[1]), 1e6 * std::stod(found[2])};
  }

  Outcome run_within(const char* bytes, const Arguments& settings) const {
    Arguments command{
        "prlimit", std::string("--as=") + bytes, program_path(), "run", ".", "-n1", "-o", "out"};
    for (const std::string& setting : settings) command.push_back("--set=" + setting);
    return run_command(command, folder().path(), 120);
  }

 private:
  static std::string terrain_line(const Kind& kind) {
    if (kind.side > 0) return fmt::format("terrain = [{{ file = '{}' }}]", kind.terrain);
    return kind.terrain ? "terrain = [{ profile = [[-500, 0], [500, 0]], width = 1000 }]" : "";
  }
};

class MemoryTest : public testing::Test {
 protected:
  void SetUp() override {
#ifdef __SANITIZE_ADDRESS__
    GTEST_SKIP() << "AddressSanitizer takes memory of its own";
#endif
  }
};

class MemoryForecast : public MemoryTest, public testing::WithParamInterface<Kind> {};
INSTANTIATE_TEST_SUITE_P(, MemoryForecast, testing::ValuesIn(kKinds),
                         testing::PrintToStringParamName());

TEST_P(MemoryForecast, IsWithin30PerCentOfThePeak) {
  const SizedTrial trial(GetParam());
  const double forecast = trial.forecast().first,
               peak = trial.complete().summary("memory.peak_bytes");
  std::cout << fmt::format("{:.0f} MB forecast for {:.0f} MB\n", forecast / 1e6, peak / 1e6);
  EXPECT_NEAR(forecast / peak, 1, 0.3);
}

TEST_F(MemoryTest, ForecastHoldsForTwoRanks) {
  for (const Kind& kind : {kSand, kFragments}) {
    const SizedTrial trial(kind);
    const auto [first, further] = trial.forecast();
    EXPECT_NEAR((first + further) / trial.complete({}, 2).summary("memory.peak_bytes"), 1, 0.3)
        << kind.name;
  }
}

// To cut a million fragments would outlast the test's patience, and the memory.
TEST_F(MemoryTest, ACaseThatCannotFitIsRefusedFirstWithItsOwnCure) {
  struct Excess {
    Kind kind;
    Arguments settings;
    const char* cure;
  };
  for (const auto& [kind, settings, cure] : std::vector<Excess>{
           {kFragments, {"block.0.fragments=1000000"}, "1000000 blocks: lower `fragments`"},
           {kCrowd, {"block.0.copies=[100, 100, 30]"}, "300000 blocks: lower"},
           {kMaps, {"ensemble.runs=1000000", "maps.cell=0.05"}, "enlarge maps.cell"},
           {{"Frames", kFrames.text, "slope.asc", 3500}, {}, "set output.frames to 0"},
           {kSand, {"grid.cell=0.01"}, "enlarge grid.cell"},
           {kGrains, {"grains.0.diameter=0.002"}, "enlarge their diameter"}}) {
    const SizedTrial trial(kind);
    const Outcome outcome = trial.run_within("2000000000", settings);
    expect_one_message(outcome, 2, cure);
    EXPECT_THAT(outcome.err, Not(HasSubstr("meshes")));
    EXPECT_FALSE(exists(trial.results().folder())) << kind.name;
  }
}

}  // namespace
}  // namespace scree::test
