// Fills that take their points from an earlier run or from a table.
#include "scree/tests/verification/starting_case.hpp"

namespace scree::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

constexpr const char* kFirstFrame = "frames/points_000000.hdf";

// The fills follow.
constexpr const char* kTrough = R"(
run = { duration = 0.3, stop_at_rest = false }
terrain = [{ profile = [[-1, 0.8], [0, 0.3], [1, 0], [3, 0]], width = 2 }]
domain = { box = [[0, 0, -0.2], [2.5, 0.1, 1.5]], walls = "stick", plane_strain = true }
grid.cell = 0.05
material.sand = { density = 1600, young = 2e6, friction_angle = 35, dilatancy = 2 }
material.clay = { model = "cam-clay", density = 1500, young = 2e6 }
material.water = { model = "water", density = 1000 }
)";

std::string from_run(const Trial& earlier, const std::string& more = "") {
  return fmt::format("{}[[fill]]\nfrom = '{}'\n{}", kTrough, earlier.results().folder().string(),
                     more);
}

std::string trough_with(const std::string& fills) { return kTrough + fills + "\n"; }

TEST(GivenPoints, OfABedAtRestKeepTheirStateAndStayAtRest) {
  for (const char* material : {"sand", "clay"}) {
    const Trial first(
        trough_with(fmt::format("fill = [{{ material = '{}', depth = 0.23 }}]", material)));
    const Results before = first.complete();
    const Trial second(from_run(first));
    const Results after = second.complete({"output.frames=1"});
    for (const char* name :
         {"id", "material", "mass", "stress", "plastic_strain", "displacement", "dilated"}) {
      EXPECT_THAT(after.points(name, kFirstFrame), Pointwise(DoubleNear(1e-6), before.points(name)))
          << name;
    }
    const double moved = rms_distance(after.points("position"), before.points("position"));
    fmt::print("The {} moves by {:.2g} m\n", material, moved);
    EXPECT_LT(moved, 1e-4);
  }
}

// The points lose their contacts with the terrain, so the two runs are not the same.
TEST(GivenPoints, OfAFlowGoOnCloseToTheUnbrokenRun) {
  for (const char* saturation : {"0", "1"}) {
    const Trial whole(trough_with(fmt::format(
        "fill = [{{ material = 'sand', box = [[0.2, 0, 0], [0.6, 0.1, 0.6]], saturation = {} }}]",
        saturation)));
    const std::vector<double> end = whole.complete({"run.duration=0.4"}).points("position");
    const std::vector<double> middle = whole.complete({"run.duration=0.2"}).points("position");
    const Trial rest(from_run(whole));
    const double apart = rms_distance(rest.complete({"run.duration=0.2"}).points("position"), end);
    fmt::print("They end {:.2g} m apart, after {:.2g} m\n", apart, rms_distance(middle, end));
    EXPECT_LT(apart, 0.05 * rms_distance(middle, end));
  }
}

TEST(GivenPoints, KeepTheirBodiesOnAnyRanksAndAcrossARestart) {
  const Trial first(trough_with(R"(fill = [
    { material = "clay", box = [[1.2, 0, 0], [2, 0.1, 0.1]], body = "bed" },
    { material = "sand", box = [[1.3, 0, 0.1], [1.5, 0.1, 0.2]], velocity = [1, 0, 0], body = "slide" }])"));
  first.complete({"run.duration=0.02"});
  const Trial whole(from_run(first)), halves(from_run(first));
  const std::vector<double> end = whole.complete({"run.duration=0.04"}, 3).points("position");
  EXPECT_THAT(read_text(whole.results().folder() / "case.toml"),
              testing::AllOf(HasSubstr(R"(body = "bed")"), HasSubstr(R"(body = "slide")")));
  halves.complete({"run.duration=0.02", "checkpoint.every=1"}, 3);
  const Outcome outcome = halves.run({"--restart", "--set=run.duration=0.04"}, 3);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(halves.results().points("position"), end);
  EXPECT_LT(rms_distance(whole.complete({"run.duration=0.04"}).points("position"), end), 1e-9);

  // The earlier run is an input like any other.
  first.complete({"run.duration=0.03"});
  EXPECT_THAT(halves.run({"--restart", "--set=run.duration=0.06"}).err, HasSubstr("fill.0.from"));
}

TEST(GivenPoints, MakeRoomForWaterAndGiveWayToALaterFill) {
  const Trial first(
      trough_with("fill = [{ material = 'sand', box = [[1.5, 0, 0], [2.5, 0.1, 0.2]] }]"));
  first.complete({"run.duration=1e-3"});
  const Trial second(from_run(first, R"(
    [[fill]]
    material = "clay"
    box = [[2.3, 0, 0], [2.5, 0.1, 0.2]]
    [[fill]]
    material = "water"
    level = 0.3
    polygon = [[1.5, -1], [2.3, -1], [2.3, 1], [1.5, 1]])"));
  const Results results = second.complete({"run.duration=1e-3"});
  const double bed = 0.8 * 0.1 * 0.2, water = 1000 * bed * (0.5 + 1 - 1600.0 / 2650);
  EXPECT_NEAR(mass_of_material(results, 0), 1600 * bed, 1e-6);
  EXPECT_NEAR(mass_of_material(results, 2), water, 0.02 * water);
}

TEST(GivenPoints, OfTheFirstReleaseOpen) {
  for (const char* name : {"explicit", "wet", "coupled"}) {
    const std::filesystem::path folder = source_folder() / "tests/system/release-1" / name;
    const Results earlier(folder / "out");
    const Trial trial(read_text(folder / "case.toml"));
    const Results results = trial.complete(
        {fmt::format("fill=[{{ from = '{}' }}]", earlier.folder().string()), "inflow=[]",
         "block=[]", "run.duration=1e-3", "output.frames=1", "ground={}", "terrain=[]"});
    for (const char* array : {"id", "material", "velocity", "pressure", "porosity"}) {
      EXPECT_THAT(results.points(array, kFirstFrame),
                  Pointwise(DoubleNear(1e-6), earlier.points(array)))
          << name << ' ' << array;
    }
  }
}

constexpr const char* kTableCase = R"(
run = { duration = 1e-9 }
terrain = [{ profile = [[-2, 0], [2, 0]], width = 4 }]
grid.cell = 0.2
material.sand = { density = 2000, young = 1e6, cohesion = 1e4 }
material.rubber = { model = "elastic", density = 1000 }
fill = [{ material = "sand", from = "points.csv" }]
)";

TEST(GivenPoints, OfATableHaveItsColumnsInItsUnits) {
  const Trial trial(kTableCase);
  trial.folder().write(
      "points.csv",
      "\xef\xbb\xbfTwo points\r\nID;X (cm);Y;Z;Volume (l);vx (km/h);Material;plastic_strain;"
      "stress_xx (kPa);stress_yy;stress_zz;stress_xy;stress_yz;stress_xz\r\n"
      "7;50;0,25;1;1,5;3,6;rubber;0;-1;-200;-300;40;50;60\r\n;;;\r\n"
      "3;-100;0;1;2;0;sand;0,5;0;0;-500;0;0;0\r\n");
  const Results results = trial.complete({"fill=[{ from = 'points.csv', velocity = [0, 2, 0] }]"});
  EXPECT_THAT(results.points("id"), ElementsAre(3, 7));
  EXPECT_THAT(results.points("material"), ElementsAre(0, 1));
  EXPECT_THAT(results.points("mass"), Pointwise(DoubleNear(1e-12), {4.0, 1.5}));
  EXPECT_THAT(results.points("position"),
              Pointwise(DoubleNear(1e-6), {-1., 0., 1., 0.5, 0.25, 1.}));
  EXPECT_THAT(results.points("velocity"), Pointwise(DoubleNear(1e-4), {0, 2, 0, 1, 2, 0}));
  EXPECT_THAT(results.points("stress"),
              Pointwise(DoubleNear(0.01), {0, 0, -500, 0, 0, 0, -1000, -200, -300, 40, 50, 60}));
  EXPECT_THAT(results.points("plastic_strain"), Pointwise(DoubleNear(1e-9), {0.5, 0.0}));
}

TEST(GivenPoints, OfATableWithoutStressBearTheirWeight) {
  const Trial trial(trough_with("fill = [{ material = 'sand', from = 'points.csv' }]"));
  std::string table = "x,y,z,volume\n";
  for (int n = 0; n < 20 * 12; ++n)
    table += fmt::format("{},0,{},6.25e-5\n", 0.0125 + 0.025 * std::floor(n / 12.0),
                         0.0125 + 0.025 * (n % 12));
  trial.folder().write("points.csv", table);
  const auto mean_stress = [&](const char* fill) {
    const std::vector<double> stress =
        trial
            .complete({"terrain=[]", "domain.walls=slip", "run.duration=0.01",
                       "domain.box=[[0, 0, 0], [0.5, 0.1, 1]]", fill})
            .points("stress");
    double mean = 0;
    for (std::size_t n = 2; n < stress.size(); n += 6) mean -= stress[n] / 240;
    return mean;
  };
  // In six cells of depth, the grid's floor adds a few per cent to the stress of any fill.
  const double of_table = mean_stress("fill.0.from=points.csv");
  EXPECT_NEAR(of_table, 1600 * kG * 0.15, 0.05 * 1600 * kG * 0.15);
  EXPECT_NEAR(of_table,
              mean_stress("fill=[{ material = 'sand', box = [[0, 0, 0], [0.5, 0.1, 0.3]] }]"),
              1e-3 * of_table);
}

TEST(GivenPoints, ThatAreMalformedOrInAnotherFrameAreRefusedByName) {
  const Trial trial(kTableCase);
  for (const auto& [table, cause] : std::vector<std::pair<const char*, const char*>>{
           {"0,0,1,1\n", "headings"},
           {"x,y,z,mass\n", "no points"},
           {"x,y,mass\n0,0,1\n", R"(no column "z")"},
           {"x,y,z\n0,0,1\n", "no `mass` or `volume`"},
           {"x,y,z,mass,volume\n0,0,1,1,1\n", "both"},
           {"x,y,z,mass,colour\n0,0,1,1,3\n", R"("colour" is not known)"},
           {"x,y,z,mass,X\n0,0,1,1,3\n", "repeats"},
           {"x,y,z,mass (m)\n0,0,1,1\n", "in kg"},
           {"x,y,z,mass,stress_zz\n0,0,1,1,3\n", "stress_xx"},
           {"x,y,z,mass\n0,0,1,1\n0,0,1\n", "line 3"},
           {"x,y,z,mass\n0,0,nan,1\n", "line 2"},
           {"x,y,z,mass\n0,0,1,-1\n", "above 0"},
           {"x,y,z,mass,saturation\n0,0,1,1,40\n", "outside 0 to 1"},
           {"id,x,y,z,mass\n1,0,0,1,1\n1,0,0,2,1\n", "two points"},
           {"x,y,z,mass,material\n0,0,1,1,sand\n0,0,2,1,Sand\n", R"(no material "Sand")"},
           {"x,y,z,mass\n0,0,1,1000\n", "larger than a cell"},
           {"x,y,z,mass\n0,0,1,1\n0,0,-0.3,1\n", "under the terrain"},
           {"x,y,z,mass\n11.39,47.26,1,1\n", "off the terrain"}}) {
    trial.folder().write("points.csv", table);
    expect_check_to_refuse(trial, {}, {"fill.0.from", "points.csv", cause});
  }
  trial.folder().write("points.hdf", "x,y,z,mass\n");
  expect_check_to_refuse(trial, {"fill.0.from=points.hdf"}, {"points.hdf", "damaged"});
  expect_check_to_refuse(trial, {"fill.0.from=."}, {"final/points.hdf"});
  const std::string slice = (source_folder() / "tests/system/release-1/wet/out").string();
  expect_check_to_refuse(trial, {"fill.0.from=" + slice}, {"a slice 0.1 m wide"});
  expect_check_to_refuse(trial, {"fill=[{ from = '" + slice + "' }]"}, {"[material.water]"});
}

TEST(GivenPoints, OfARunInAnotherCrsAreRefused) {
  const Trial trial(R"(
    run.duration = 1e-3
    terrain = [{ file = "ground.asc" }]
    grid.cell = 2
    material.sand.density = 1600
    fill = [{ material = "sand", box = [[500008, 5200008, 0], [500012, 5200012, 2]] }])");
  for (const auto& [name, zone] : {std::pair<std::string, int>("ground", 32), {"other", 33}}) {
    trial.folder().write(name + ".asc",
                         esri_grid(500'000, 5'200'000, 5, 4, 4, [](double, double) { return 0; }));
    trial.folder().write(name + ".prj", utm_zone(zone));
  }
  trial.complete();
  EXPECT_EQ(trial.scree({"check", "case.toml", "--set=fill=[{ from = 'out' }]"}).status, 0);
  expect_check_to_refuse(trial, {"fill=[{ from = 'out' }]", "terrain.0.file=other.asc"},
                         {"fill.0.from", "32N", "33N"});
}

}  // namespace
}  // namespace scree::test
