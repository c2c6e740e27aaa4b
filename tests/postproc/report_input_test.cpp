// What scree report does with results that are missing, damaged or old, and without its tools.
#include "scree/tests/postproc/report_cases.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// The folder, with its earlier report, is as it was after the refusal.
void expect_refusal(const Trial& trial, const Arguments& variables, int status,
                    const std::string& part) {
  // Drawing one would take seconds, so this is entered in the record as a report of Scree's.
  trial.folder().write("out/report.html", "earlier");
  std::ofstream(trial.results().folder() / ".scree-files", std::ios::app)
      << "\nreport\t\t\treport.html\t";
  const auto before = contents(trial.folder().path());
  Arguments command{"env"};
  command.insert(command.end(), variables.begin(), variables.end());
  command.insert(command.end(), {program_path(), "report", "out"});
  expect_one_message(run_command(command, trial.folder().path()), status, part);
  EXPECT_TRUE(contents(trial.folder().path()) == before) << part;
}

// Each file in turn is cut to the length that `kept` gives, and then restored.
void expect_refusal_of_cut(const Trial& trial, const Arguments& names,
                           const std::function<std::size_t(const std::string&)>& kept) {
  for (const std::string& name : names) {
    const std::string whole = read_text(trial.results().folder() / name);
    trial.folder().write("out/" + name, whole.substr(0, kept(whole)));
    expect_refusal(trial, {}, 2, "out/" + name);
    trial.folder().write("out/" + name, whole);
  }
}

std::size_t half_of(const std::string& text) { return text.size() / 2; }

TEST(ReportInput, MustBeAFolderOfResults) {
  const Trial trial(kThrowCase);
  expect_one_message(trial.scree({"report", "out"}), 2, "out: there is no such folder");
  expect_one_message(trial.scree({"report", "case.toml"}), 2, "there is no such folder");
  expect_one_message(trial.scree({"report", "."}), 2, "there are no results here");
  expect_one_message(trial.scree({"report"}), 2, "DIR is required");
  EXPECT_EQ(contents(trial.folder().path()).size(), 1);
}

TEST(ReportInput, IsRefusedIfCutOff) {
  const Trial trial(kThrowCase);
  trial.complete({"ensemble.runs=20", "output.traced_runs=1"});
  const Arguments tables{"blocks.csv", "crossings.csv", "design.csv",
                         "lines.csv",  "zones.csv",     "trajectories.csv"};
  expect_refusal_of_cut(trial, tables, [](const std::string& text) { return text.size() - 2; });
  expect_refusal_of_cut(trial, tables, [](const std::string& text) { return text.find('\n') + 1; });
  expect_refusal_of_cut(trial, {"blocks.csv", "history.csv", "summary.json", "maps/deposits.tif"},
                        [](const std::string&) { return 0; });
  expect_refusal_of_cut(trial, {"summary.json", "maps/energy_p95.tif", "case.toml"}, half_of);
  expect_refusal_of_cut(trial, {"case.toml"},
                        [](const std::string& text) { return text.find("[[fence]]"); });
}

TEST(ReportInput, IsRefusedIfAFrameOrTheHistoryIsCutOff) {
  const Trial trial(kSmallCase);
  trial.complete({"output.frames=0.02"});
  expect_refusal_of_cut(
      trial, {"frames/points_000001.hdf", "frames/blocks_000001.hdf", "frames/points.hdf.series"},
      half_of);
  expect_refusal_of_cut(trial, {"history.csv"}, [](const std::string& text) {
    return text.rfind('\n', text.size() - 2) + 1;
  });
}

TEST(ReportInput, IsRefusedWithAWordThatScreeDoesNotWrite) {
  const Trial trial(kThrowCase);
  trial.complete();
  for (const auto& [name, word] : {std::pair("out/blocks.csv", "stopped"),
                                   {"out/crossings.csv", "held"},
                                   {"out/design.csv", "kinetic"},
                                   {"out/lines.csv", "gate"},
                                   {"out/zones.csv", "yard"}}) {
    const std::string whole = read_text(trial.folder().path() / name);
    trial.folder().write(name, std::string(whole).replace(whole.find(word), 1, "X"));
    expect_refusal(trial, {}, 2, name);
    trial.folder().write(name, whole);
  }
}

TEST(ReportInput, MayHaveBeenSavedOnWindows) {
  const Trial trial(kThrowCase);
  const fs::path out = trial.complete().folder();
  ASSERT_EQ(report_on(trial).status, 0);
  const std::string page = read_text(out / "report.html");
  std::string saved = "\xEF\xBB\xBF";
  for (const char letter : read_text(out / "design.csv"))
    saved.append(letter == '\n' ? "\r" : "").push_back(letter);
  trial.folder().write("out/design.csv", saved);
  ASSERT_EQ(report_on(trial).status, 0);
  EXPECT_TRUE(read_text(out / "report.html") == page);
}

TEST(ReportInput, MayLackFilesWithAWarning) {
  const Trial trial(kThrowCase);
  trial.folder().write("ground.obj", "v -5 -9 0\nv 30 -9 0\nv 30 9 0\nv -5 9 0\nf 1 2 3 4\n");
  const fs::path out = trial.complete({R"(terrain=[{file="ground.obj"}])"}).folder();
  fs::remove(out / "trajectories.csv");
  std::ofstream(out / "case.toml", std::ios::app) << "# edited\n";
  fs::remove(trial.folder().path() / "ground.obj");
  const Outcome outcome = report_on(trial);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Visit page(out / "report.html");
  EXPECT_THAT(page.faults({"plan", "zones", "ledgers", "timings"}), testing::IsEmpty());
  for (const char* warning :
       {"trajectories.csv is missing", "ground.obj has gone", "case.toml has changed"}) {
    EXPECT_THAT(outcome.err, HasSubstr(warning));
    EXPECT_THAT(page.text, HasSubstr(warning));
  }
}

TEST(ReportInput, OfAKilledRunMayEndInTheMiddleOfARow) {
  const Trial trial(kThrowCase);
  const fs::path out = trial.complete().folder();
  for (const char* name : {"summary.json", "blocks.csv"}) fs::remove(out / name);
  for (const char* name : {"history.csv", "trajectories.csv"})
    fs::resize_file(out / name, file_size(out / name) - 2);
  const Visit page = open_report(trial);
  EXPECT_THAT(page.text, HasSubstr("The run has not ended"));
  EXPECT_THAT(page.faults({"plan", "section", "bounces", "motion", "ledgers"}), testing::IsEmpty());
}

TEST(ReportInput, MayBeOfAnEarlierVersion) {
  const Trial stored("");
  const fs::path old = source_folder() / "tests/system/release-1/explicit";
  stored.folder().write("out/case.toml", read_text(old / "case.toml"));
  stored.folder().write("out/history.csv", read_text(old / "out/history.csv"));
  EXPECT_THAT(open_report(stored).faults({"ledgers"}), testing::IsEmpty());
}

TEST(ReportTools, AreNamedIfMissing) {
  const Trial trial(kThrowCase);
  trial.complete();
  expect_refusal(trial, {"SCREE_PYTHON=./no-python"}, 2, "./no-python: No such file");
  // -S hides every installed package.
  fs::permissions(trial.folder().write("bare", "#!/bin/sh\nexec " + python_path() + " -S \"$@\"\n"),
                  fs::perms::owner_all);
  expect_refusal(trial, {"SCREE_PYTHON=./bare"}, 2, "No module named 'matplotlib'");
}

TEST(ReportOutput, FailsIfItCannotBeWritten) {
  const Trial trial(kThrowCase);
  trial.complete();
  // Permissions would not stop root.
  trial.folder().write("out/report.html.part/in-the-way", "");
  expect_refusal(trial, {}, 4, "cannot write");
}

}  // namespace
}  // namespace scree::test
