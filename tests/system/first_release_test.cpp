// Checkpoints and results that the first release wrote. See release-1/README.md.
#include "scree/tests/support/maps.hpp"
#include "scree/tests/support/state.hpp"
#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;

// The parameter names a folder in release-1. The release wrote each on one rank.
class FirstRelease : public testing::TestWithParam<std::string> {
 protected:
  FirstRelease() { fs::copy(stored_.folder(), now_.folder(), fs::copy_options::recursive); }

  static fs::path fixture() { return source_folder() / "tests/system/release-1" / GetParam(); }

  void restart_on_two_ranks(Arguments arguments = {}) const {
    arguments.emplace_back("--restart");
    const Outcome outcome = trial_.run(arguments, 2);
    if (outcome.status != 0) throw std::runtime_error(outcome.err);
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(now_.summary_text("status"), "completed");
  }

  // The table begins with the release's rows. Sums over other ranks may differ by round-off.
  void expect_rows_kept(const fs::path& name, std::size_t but_the_last = 0) const {
    if (!exists(stored_.folder() / name)) return;
    const CsvTable before(stored_.folder() / name), after(now_.folder() / name);
    ASSERT_GE(after.size(), before.size()) << name;
    for (const std::string& column : before.header()) {
      if (column == "shadow_angle") continue;  // Its definition has changed: see CHANGELOG.md.
      const std::vector<std::string> old = before.texts(column), found = after.texts(column);
      for (std::size_t row = 0; row + but_the_last < old.size(); ++row) {
        if (found[row] == old[row]) continue;
        const double expected = std::stod(old[row]);
        EXPECT_NEAR(std::stod(found[row]), expected, 1e-9 * (1 + std::abs(expected)))
            << name << ", column " << column << ", row " << row;
      }
    }
  }

  // The row with which a run ended gives way when the run is lengthened.
  void expect_series_kept() const {
    for (const char* name : {"history.csv", "probes.csv"}) expect_rows_kept(name, 1);
    for (const char* name : {"crossings.csv", "impacts.csv"}) expect_rows_kept(name);
  }

  void expect_same_tables_and_maps() const {
    for (const auto& entry : fs::recursive_directory_iterator(stored_.folder())) {
      const fs::path name = entry.path().lexically_relative(stored_.folder());
      // The release's totals included the driven block, which they now leave out.
      const bool has_changed = name == "history.csv" && GetParam() == "crowd";
      if (name.extension() == ".csv") expect_rows_kept(name, has_changed ? 1 : 0);
      if (name.extension() != ".tif") continue;
      std::vector<double> found = Map(now_.folder() / name).values;
      const std::vector<double> expected = Map(entry.path()).values;
      if (name == "maps/change.tif" && GetParam() == "crowd") {
        // Of this cell's 16 rays, some run along the cut block's side, and rounding says if they
        // hit.
        constexpr std::size_t kGrazed = 82;
        EXPECT_NEAR(found.at(kGrazed), expected.at(kGrazed), 0.1);
        found[kGrazed] = expected[kGrazed];
      }
      EXPECT_THAT(found, testing::Pointwise(testing::NanSensitiveDoubleEq(), expected)) << name;
    }
  }

  const Trial trial_{read_text(fixture() / "case.toml")};
  const Results stored_{fixture() / "out"}, now_{trial_.results()};
};

double energy_of(const CsvTable& blocks) {
  const std::vector<double> kinetic = blocks.column("kinetic"), mass = blocks.column("mass"),
                            z = blocks.column("z");
  double energy = 0;
  for (std::size_t row = 0; row < z.size(); ++row)
    energy += kinetic[row] + mass[row] * 9.81 * z[row];
  return energy;
}

std::string folder_name(const testing::TestParamInfo<std::string>& info) { return info.param; }

INSTANTIATE_TEST_SUITE_P(, FirstRelease,
                         testing::Values("coupled", "wet", "explicit", "waking", "lone", "crowd",
                                         "grains", "ensemble", "fall", "stages"),
                         folder_name);

TEST_P(FirstRelease, OpensAndReports) {
  const Outcome opened =
      run_command({"env", "PYTHONPATH=" + (source_folder() / "postproc/python").string(),
                   python_path(), "-B", source_folder() / "tests/system/open_results.py", "out"},
                  trial_.folder().path());
  EXPECT_EQ(opened.status, 0) << opened.err;

  const Outcome reported = trial_.scree({"report", "out"});
  ASSERT_EQ(reported.status, 0) << reported.err;
  const std::string page = read_text(now_.folder() / "report.html");
  EXPECT_NE(page.find("<dt>Status</dt>"), std::string::npos);
  if (stored_.summary_text("status") == "completed") {
    EXPECT_NE(page.find("<figure"), std::string::npos);
  }
}

using FirstReleaseRun = FirstRelease;
INSTANTIATE_TEST_SUITE_P(, FirstReleaseRun,
                         testing::Values("coupled", "wet", "explicit", "waking", "lone", "crowd",
                                         "grains", "ensemble"),
                         folder_name);

// With no time left to run, a restart writes its results from the checkpoint alone.
TEST_P(FirstReleaseRun, RestoresItsStateOnOtherRanks) {
  for (const char* name : {"final", "maps"}) fs::remove_all(now_.folder() / name);
  restart_on_two_ranks();
  expect_same_tables_and_maps();
  for (const char* count : {"steps", "blocks.released", "blocks.stopped", "blocks.exited",
                            "points.initial", "points.final", "points.exited"})
    EXPECT_EQ(now_.summary(count), stored_.summary(count)) << count;

  for (const char* file : {"final/points.hdf", "final/grains.hdf"}) {
    if (!exists(stored_.folder() / file)) continue;
    Arguments fields{"id", "position", "velocity"};
    if (file == std::string("final/points.hdf"))
      fields.insert(fields.end(), {"material", "mass", "pressure", "saturation", "porosity"});
    for (const std::string& field : fields) {
      // The spheres of a clump share an id, so their order is open.
      std::vector<double> found = now_.points(field, file), expected = stored_.points(field, file);
      if (file == std::string("final/grains.hdf")) {
        std::ranges::sort(found);
        std::ranges::sort(expected);
      }
      // That release took the pressure of solids over their volume without its plastic part.
      if (field == "pressure" && GetParam() != "explicit") {
        const std::vector<double> dilated = now_.points("dilated", file);
        for (std::size_t n = 0; n < dilated.size(); ++n) expected[n] *= std::exp(-dilated[n]);
      }
      EXPECT_LT(difference({{field, expected}}, {{field, found}}), 1e-9) << file << ' ' << field;
    }
  }
}

using FirstReleasePoints = FirstRelease;
INSTANTIATE_TEST_SUITE_P(, FirstReleasePoints,
                         testing::Values("coupled", "wet", "explicit", "waking"), folder_name);

// The release found its part of the run by other methods, so an unbroken run is no reference.
// A state that was misread would show as a jump in the first steps, or as energy from nowhere.
TEST_P(FirstReleasePoints, GoOnWithoutAJump) {
  const double restart = stored_.summary("time");
  const auto last = [](const Results& results, const char* name) {
    return results.history().column(name).back();
  };
  const auto energy = [&](const Results& results) {
    return last(results, "kinetic") + last(results, "elastic") + last(results, "potential");
  };
  const double stirred = last(stored_, "kinetic") + last(stored_, "elastic");

  restart_on_two_ranks({"--set", "run.duration=" + std::to_string(restart + 1e-4)});
  EXPECT_EQ(now_.summary("restarted_at"), restart);
  expect_series_kept();
  EXPECT_GT(now_.summary("steps"), stored_.summary("steps"));
  EXPECT_NEAR(last(now_, "kinetic"), last(stored_, "kinetic"), 0.05 * stirred);
  EXPECT_NEAR(last(now_, "elastic"), last(stored_, "elastic"), 0.05 * stirred);

  // Mass that enters or leaves takes energy with it, as from a height of under 1 m.
  restart_on_two_ranks({"--set", "run.duration=" + std::to_string(restart + 0.02)});
  const double exited = last(now_, "exited_mass") - last(stored_, "exited_mass");
  const double added = last(now_, "mass") - last(stored_, "mass") + exited;
  EXPECT_GT(added, -1e-12 * last(stored_, "mass"));
  EXPECT_LT(energy(now_), energy(stored_) + 9.81 * (added + exited) + 0.01 * stirred);
}

using FirstReleaseBodies = FirstRelease;
INSTANTIATE_TEST_SUITE_P(, FirstReleaseBodies, testing::Values("lone", "crowd", "grains"),
                         folder_name);

// Contacts amplify round-off, so an unbroken run is no reference here.
TEST_P(FirstReleaseBodies, GoOnWithoutAJump) {
  constexpr double kMore = 0.1;  // s
  const double restart = stored_.summary("time");
  restart_on_two_ranks({"--set", "run.duration=" + std::to_string(restart + kMore)});
  EXPECT_EQ(now_.summary("restarted_at"), restart);
  expect_series_kept();

  // What was at rest stays there, be it stacked, bonded, anchored or held by a fence. The rest
  // moves no farther than its speed and gravity allow.
  const CsvTable before = stored_.blocks(), after = now_.blocks();
  ASSERT_EQ(after.column("id"), before.column("id"));
  // Fragments are cut anew, and another compiler may round their volumes otherwise.
  EXPECT_THAT(after.column("mass"),
              testing::Pointwise(testing::DoubleNear(1e-9), before.column("mass")));
  for (std::size_t row = 0; row < before.size(); ++row) {
    const auto was = [&](const char* name) { return before.column(name)[row]; };
    const auto change = [&](const char* name) { return after.column(name)[row] - was(name); };
    const double speed = std::hypot(was("vx"), was("vy"), was("vz"));
    const bool moves = before.texts("fate")[row] == "moving";
    EXPECT_LE(std::hypot(change("x"), change("y"), change("z")),
              moves ? (speed + 9.81 * kMore) * kMore : 1e-3)
        << "row " << row;
  }

  if (GetParam() == "grains") {
    EXPECT_GT(now_.summary("grains.placed"), stored_.summary("grains.placed"));
    EXPECT_EQ(now_.summary("grains.placed"),
              now_.summary("grains.final") + now_.summary("grains.exited"));
    EXPECT_NEAR(now_.summary("grains.water"), stored_.summary("grains.water"), 1e-15);
    EXPECT_LT(now_.summary("grains.deepest_overlap"), 0.01);
  } else {
    EXPECT_LT(energy_of(after), energy_of(before));
  }
  if (GetParam() == "lone") {
    EXPECT_GE(now_.summary("stems.broken"), stored_.summary("stems.broken"));
  }
}

using FirstReleaseEnsemble = FirstRelease;
INSTANTIATE_TEST_SUITE_P(, FirstReleaseEnsemble, testing::Values("ensemble"), folder_name);

TEST_P(FirstReleaseEnsemble, TakesMoreRuns) {
  restart_on_two_ranks({"--set", "ensemble.runs=12"});
  for (const char* name : {"blocks.csv", "trajectories.csv", "crossings.csv", "impacts.csv"})
    expect_rows_kept(name);
  EXPECT_EQ(now_.blocks().size(), 12);
  EXPECT_EQ(now_.summary("blocks.released"), 12);
  EXPECT_EQ(Map(now_.folder() / "maps/deposits.tif").sum(), now_.summary("blocks.stopped"));
  EXPECT_THAT(CsvTable(now_.folder() / "lines.csv").column("released"), testing::Each(12));
}

using FirstReleaseStages = FirstRelease;
INSTANTIATE_TEST_SUITE_P(, FirstReleaseStages, testing::Values("fall", "stages"), folder_name);

TEST_P(FirstReleaseStages, FinishOnOtherRanksAndKeepTheirLedger) {
  restart_on_two_ranks();
  expect_rows_kept("volumes.csv");
  EXPECT_EQ(now_.summary("blocks.stopped"), 1);
  if (GetParam() == "fall") {
    EXPECT_GT(Results(now_.folder() / "stages/1-drop").summary("restarted_at"), 0);
  }

  const CsvTable volumes(now_.folder() / "volumes.csv");
  ASSERT_THAT(volumes.texts("do"),
              testing::ElementsAre("start", "carve", "fall", "erode", "stabilise"));
  const auto at = [&](const char* name, std::size_t row) { return volumes.column(name)[row]; };
  const auto solid = [&](std::size_t row) {
    return at("bedrock", row) + at("rocks", row) + at("sand", row);
  };
  EXPECT_GT(at("eroded", 3), 0);
  for (std::size_t row = 1; row < volumes.size(); ++row) {
    EXPECT_NEAR(solid(row) - solid(row - 1),
                at("edited", row) + at("returned", row) + at("deposited", row) - at("eroded", row),
                1e-6)
        << "row " << row;
  }
}

}  // namespace
}  // namespace scree::test
