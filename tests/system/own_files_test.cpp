// A command replaces or deletes only what Scree wrote, and never what it reads.
#include <fmt/format.h>

#include <csignal>

#include "scree/tests/support/study.hpp"
#include "scree/tests/support/validation.hpp"
#include "scree/tests/system/restart_case.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;
using Files = std::map<std::string, std::string>;
using testing::HasSubstr;
using testing::IsSupersetOf;

constexpr const char* kDrop = R"(
  run = { duration = 0.5, stop_at_rest = false }
  terrain = [{ profile = [[-9, 0], [9, 0]], width = 9 }]
  block = [{ shape = "box", size = [1, 1, 1], position = [0, 0, 1] }]
  checkpoint.every = 0.25
)";

// It writes most of the results that a run of blocks can have.
constexpr const char* kRich = R"(
  run = { duration = 0.6, stop_at_rest = false }
  terrain = [{ profile = [[-9, 0], [9, 0]], width = 9 }]
  block = [{ shape = "box", size = [1, 1, 1], position = [0, 0, 0.6], velocity = [4, 0, 0], fragments = 3, fracture.breaks = 9 }]
  line = [{ name = "a", line = [[1, -4], [1, 4]] }]
  zone = [{ name = "b", polygon = [[0, -4], [3, -4], [3, 4], [0, 4]] }]
  section = [{ name = "c", line = [[-3, 0], [6, 0]] }]
  maps.cell = 1
  checkpoint.every = 0.3
  output = { frames = 0.3, trajectories = 0.1, impacts = 0 }
)";

constexpr const char* kStaged = R"(
  run.duration = 0.2
  terrain = [{ profile = [[0, 2], [8, 0]], width = 8 }]
  land = { cell = 0.5, rocks.size = 0.6 }
  layer = [{ material = "rocks", thickness = 0.7 }]
  block = [{ shape = "eota", volume = 0.1, position = [4, 0, 4] }]
  stage = [{ do = "fall", name = "drop" }]
  output.frames = 0.2
)";

Files plant(const Trial& trial, const Arguments& names) {
  Files planted;
  for (const std::string& name : names)
    trial.folder().write("out/" + name, planted[name] = "time,mine\n1," + name + "\n");
  return planted;
}

// All that is there stays as it is, and the message names the file.
void expect_refused(const Trial& trial, const std::function<Outcome()>& command,
                    const std::string& part) {
  const Files before = contents(trial.folder().path());
  const Outcome outcome = command();
  EXPECT_EQ(outcome.status, 2) << part;
  EXPECT_THAT(outcome.err, HasSubstr(part));
  EXPECT_TRUE(contents(trial.folder().path()) == before) << part;
}

// Each file in turn is the user's, in a folder that holds nothing else.
void expect_each_name_refused(const Trial& trial, const std::function<Outcome()>& command) {
  const fs::path out = trial.results().folder();
  for (const auto& [name, bytes] : contents(out)) {
    if (name.starts_with("journal/")) continue;
    fs::remove_all(out);
    plant(trial, {name});
    expect_refused(trial, command, name);
  }
}

// As version 0.1.0 left its folders.
void remove_records(const Trial& trial) {
  std::vector<fs::path> files(fs::recursive_directory_iterator(trial.results().folder()), {});
  for (const fs::path& file : files) {
    if (file.filename() == ".scree-files") fs::remove(file);
  }
}

Arguments names_in(const fs::path& folder) {
  Arguments names;
  for (const auto& [name, bytes] : contents(folder)) names.push_back(name);
  return names;
}

using OwnFilesOnRanks = OnRanks;
INSTANTIATE_TEST_SUITE_P(, OwnFilesOnRanks, testing::Values(1, 2));

TEST_P(OwnFilesOnRanks, SourceThatIsNamedLikeAResultIsRefusedHoweverItIsSpelled) {
  const Trial trial(R"(
    run.duration = 0.1
    terrain = [{ profile = [[-9, 0], [9, 0]], width = 9 }]
    source.top.file = "out/blocks.csv"
    block = [{ shape = "equant", volume = 1, source = "top" }])");
  const fs::path& here = trial.folder().path();
  fs::create_symlink(trial.folder().write("out/blocks.csv", "x,y\n0,0\n"), here / "link.csv");
  fs::create_directory_symlink("out", here / "other");
  for (const std::string name : {"out/blocks.csv", "link.csv", "other/../other/blocks.csv"}) {
    expect_refused(
        trial, [&] { return trial.run({"--overwrite", "--set=source.top.file=" + name}, ranks()); },
        "would replace this input");
  }
}

TEST(OwnFiles, ResultThatTheCaseReadsIsNeverReplaced) {
  const Trial trial(kRich);
  trial.complete();
  const auto refuses = [&](const std::string& setting) {
    for (const char* leave : {"--overwrite", "--restart"}) {
      expect_refused(
          trial, [&] { return trial.run({leave, "--set", setting}); }, "would replace this input");
    }
  };
  refuses("debris=[{from='out/final/deposit.json'}]");
  refuses("catalyst.scripts=['case.toml', 'out/history.csv']");

  // Results that were set aside are deleted in the end too.
  fs::remove(trial.results().folder() / "history.csv");
  fs::create_directory(trial.results().folder() / "history.csv");
  ASSERT_EQ(trial.run({"--overwrite"}).status, 4);
  refuses("debris=[{from='out/scree-earlier-1/final/deposit.json'}]");
}

TEST(OwnFiles, RasterBehindAVrtOrAPatternIsAnInput) {
  const Trial trial(kRich);
  trial.complete();
  trial.folder().write("all.vrt", R"(<VRTDataset><VRTRasterBand><SimpleSource>
    <SourceFilename relativeToVRT="1">out/maps/gain.tif</SourceFilename>
    </SimpleSource></VRTRasterBand></VRTDataset>)");
  // The one key with a list of files that are not read before the folder is checked.
  for (const std::string name : {"all.vrt", "out/maps/g*.tif"}) {
    expect_refused(
        trial,
        [&] { return trial.run({"--overwrite", "--set=catalyst.scripts=['" + name + "']"}); },
        "gain.tif: the results would replace this input");
  }
}

TEST(OwnFiles, FoldersOwnCaseRunsAgainButIsNotChanged) {
  const Trial trial(kDrop);
  const std::string text = read_text(trial.complete().folder() / "case.toml");
  for (const char* leave : {"--restart", "--overwrite"})
    EXPECT_EQ(trial.scree({"run", "out", "-o", "out", "-n", "1", leave}).status, 0);
  expect_refused(
      trial,
      [&] { return trial.scree({"run", "out", "-o", "out", "--restart", "--set=run.duration=1"}); },
      "would replace this input");
  EXPECT_EQ(read_text(trial.results().folder() / "case.toml"), text);
}

TEST_P(OwnFilesOnRanks, FilesNamedLikeOtherResultsOutlastEveryKindOfRun) {
  const Trial trial(kDrop);
  const Files own = plant(
      trial, {"probes.csv", "sections.csv", "trajectories.csv", "report.html", "maps/height.tif",
              "frames/points_000000.hdf", "final/grid.hdf", "frames/blocks.hdf.series",
              "stages/0-fall/blocks.csv", "scree-earlier-1/blocks.csv", "catalyst/notes.txt"});
  for (const Arguments& arguments :
       {Arguments{}, Arguments{"--restart", "--set=run.duration=1"}, Arguments{"--overwrite"}}) {
    const Outcome outcome = trial.run(arguments, ranks());
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(contents(trial.results().folder()), IsSupersetOf(own));
  }
}

TEST(OwnFiles, EveryNameThatARunWritesIsRefusedBeforehand) {
  for (const char* text : {kRich, kStaged, kSmallCase}) {
    const Trial trial(text);
    trial.complete();
    expect_each_name_refused(trial, [&] { return trial.run({"--overwrite"}); });
  }
}

TEST(OwnFiles, ResultThatTheUserChangedOrPutALinkInPlaceOfIsTheirs) {
  const Trial trial(kDrop);
  const fs::path table = trial.complete().folder() / "blocks.csv";
  trial.folder().write(table, read_text(table) + "my note\n");
  for (const char* leave : {"--overwrite", "--restart"})
    expect_refused(trial, [&] { return trial.run({leave}); }, "blocks.csv: the results would");
  fs::remove(table);
  fs::create_symlink(trial.folder().write("mine.csv", "mine"), table);
  expect_refused(trial, [&] { return trial.run({"--overwrite"}); }, "blocks.csv");
  fs::remove(table);
  plant(trial, {"summary.json.part"});
  expect_refused(trial, [&] { return trial.run({"--overwrite"}); }, "summary.json.part");
}

TEST(OwnFiles, TableThatIsCutOffIsStillContinued) {
  const Trial trial(kDrop);
  const fs::path table = trial.complete().folder() / "history.csv";
  fs::resize_file(table, fs::file_size(table) / 2);
  const Outcome outcome = trial.run({"--restart", "--set=run.duration=1"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("lacks rows"));
  EXPECT_EQ(trial.results().history().column("time").back(), 1);
}

constexpr const char* kEndless = "--set=run.duration=1e7";

TEST(OwnFiles, FileThatAppearsDuringARunIsNotReplaced) {
  const Trial trial(kDrop);
  Process process = trial.start({kEndless, "--set=checkpoint.every=0"});
  ASSERT_TRUE(process.wait_until([&] { return exists(trial.results().folder() / "history.csv"); }));
  const Files own = plant(trial, {"blocks.csv"});
  process.signal(SIGTERM);
  expect_one_message(process.finish(), 4, "blocks.csv: the results would replace this file");
  EXPECT_THAT(contents(trial.results().folder()), IsSupersetOf(own));
}

TEST(OwnFiles, AreToldFromTheUsersAfterAKill) {
  const Trial trial(kDrop);
  const MpiLitter litter;
  const fs::path out = trial.results().folder();
  const Arguments clean = names_in(trial.complete().folder());
  Process process = trial.start(
      {"--overwrite", kEndless, "--set=output.frames=0.1", "--set=output.trajectories=0.1"});
  ASSERT_TRUE(process.wait_until([&] { return exists(out / "frames/blocks_000005.hdf"); }));
  process.signal(SIGKILL);
  process.finish();
  // The killed run had begun the first, and would have written the second.
  const Files own = plant(trial, {"trajectories.csv", "frames/blocks_999999.hdf"});
  EXPECT_THAT(contents(trial.complete().folder()), IsSupersetOf(own));
  for (const auto& [name, text] : own) fs::remove(out / name);
  EXPECT_EQ(names_in(out), clean);
}

TEST(OwnFiles, FolderWithoutARecordIsClearedOfScreesFilesOnly) {
  const Trial small(kDrop);
  const Arguments clean = names_in(small.complete().folder());
  for (const char* text : {kRich, kStaged, kRestartCase}) {
    const Trial trial(text);
    trial.complete();
    remove_records(trial);
    const Files own = plant(trial, {"probes.csv", "report.html", "maps/mine.tif",
                                    "frames/grid_000000.hdf", "final/soil.hdf"});
    expect_refused(trial, [&] { return trial.run(); }, "--overwrite");
    trial.folder().write("case.toml", kDrop);
    EXPECT_THAT(contents(trial.complete().folder()), IsSupersetOf(own));
    for (const auto& [name, bytes] : own) fs::remove(trial.results().folder() / name);
    EXPECT_EQ(names_in(trial.results().folder()), clean);
  }
}

TEST(OwnFiles, FolderWithoutARecordRestarts) {
  const Trial trial(kRestartCase);
  const Files unbroken = lasting_results(trial.complete());
  trial.complete({"run.duration=0.05"});
  remove_records(trial);
  const Files own = plant(trial, {"probes.csv"});
  ASSERT_EQ(trial.run({"--restart"}).status, 0);
  EXPECT_THAT(contents(trial.results().folder()), IsSupersetOf(own));
  fs::remove(trial.results().folder() / "probes.csv");
  expect_same_results(unbroken, trial.results());
}

TEST(OwnFiles, ReportReplacesOnlyAReport) {
  const Trial trial(kDrop);
  const fs::path page = trial.complete().folder() / "report.html";
  const auto report = [&] { return trial.scree({"report", "out"}); };
  plant(trial, {"report.html"});
  expect_refused(trial, report, "report.html: the results would replace this file");
  fs::remove(page);
  ASSERT_EQ(report().status, 0);
  remove_records(trial);
  ASSERT_EQ(report().status, 0);
  trial.complete();
  EXPECT_FALSE(exists(page));
}

TEST(OwnFiles, StudyKeepsTheUsers) {
  const StudyTrial trial(kDrop, R"(
    results = ["x.mean"]
    vary = [{ key = "block.0.density", values = [2000, 3000] }])");
  const auto overwrite = [&] { return trial.study({"--overwrite"}); };
  trial.finish_study();
  const std::string journal = "journal/" + contents(trial.file("journal")).begin()->first;
  const Files own =
      plant(trial, {"material.toml", "fitted.toml", "history.csv", journal + ".mine"});
  remove_records(trial);
  trial.finish_study({"--overwrite", "--set=set='run.duration=0.25'"});
  EXPECT_THAT(contents(trial.results().folder()), IsSupersetOf(own));
  EXPECT_FALSE(exists(trial.results().folder() / journal));

  trial.folder().write("case.toml", std::string(kDrop) + "catalyst.scripts = ['out/samples.csv']");
  expect_refused(trial, overwrite, "would replace this input");
  trial.folder().write("case.toml", kDrop);
  for (const auto& [name, text] : own) fs::remove(trial.results().folder() / name);
  expect_each_name_refused(trial, overwrite);
}

TEST(OwnFiles, ValidationKeepsTheUsers) {
  const ValidationTrial trial(kDrop, R"(
    axis = [[0, 0], [1, 0]]
    check.still = { title = "a", of = "run_out" })");
  const auto overwrite = [&] { return trial.validate({"--overwrite"}); };
  ASSERT_EQ(trial.validate().status, 0);
  remove_records(trial);
  const Files own = plant(trial, {"refinements.csv", "site/case/probes.csv"});
  const Outcome outcome = overwrite();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(contents(trial.results().folder()), IsSupersetOf(own));
  expect_refused(
      trial,
      [&] { return trial.validate({"--overwrite", "observed.a.file=../out/validation.csv"}); },
      "would replace this input");
  for (const auto& [name, text] : own) fs::remove(trial.results().folder() / name);
  expect_each_name_refused(trial, overwrite);
}

TEST(OwnFiles, SurveyKeepsTheUsers) {
  const Trial trial("");
  for (const bool has_scar : {false, true}) {
    std::string rows;
    for (int n = 0; n < 6400; ++n) {
      const auto [i, j] = std::div(n, 80);
      const double x = 0.1 * (i - 40), y = 0.1 * (j - 40);
      const double scar = has_scar ? std::max(1 - (x * x + y * y) / 4, 0.0) : 0;
      rows += fmt::format("{} {} {}\n", x, y, 0.4 * x + 0.3 * std::sin(x) * std::cos(y) - scar);
    }
    trial.folder().write(has_scar ? "b.xyz" : "a.xyz", rows);
  }
  const auto survey = [&](const char* step) {
    return trial.scree({"survey", step, "a.xyz", "b.xyz", "-o", "out", "-n", "1", "--overwrite"});
  };
  ASSERT_EQ(survey("change").status, 0);
  const Arguments clean = names_in(trial.results().folder());
  ASSERT_EQ(survey("rock").status, 0);
  remove_records(trial);
  const Files own = plant(trial, {"bodies/mine.ply", "survey.part/notes.txt"});
  const Outcome outcome = survey("change");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(contents(trial.results().folder()), IsSupersetOf(own));
  for (const auto& [name, text] : own) fs::remove(trial.results().folder() / name);
  EXPECT_EQ(names_in(trial.results().folder()), clean);
  expect_each_name_refused(trial, [&] { return survey("change"); });
}

TEST(OwnFiles, NewCaseReplacesNoDraft) {
  const Trial trial("");
  plant(trial, {"case.toml.part"});
  expect_refused(trial, [&] { return trial.scree({"new", "hazard", "out"}); }, "is there already");
}

}  // namespace
}  // namespace scree::test
