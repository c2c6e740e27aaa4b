#include <algorithm>

#include "fuzz.hpp"
#include "scree/app/wall_limit.hpp"
#include "scree/io/case/validation.hpp"
#include "scree/postproc/study/statistics.hpp"
#include "scree/tests/io/case/sample_case.hpp"

namespace scree::test {
namespace {

using std::filesystem::path;

// The shipped files that have such a table, but for those that need outside data.
std::vector<std::string> shipped(std::string_view table) {
  std::vector<std::string> texts;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(SCREE_CASES_FOLDER)) {
    if (entry.path().extension() != ".toml") continue;
    const std::string text = read_text(entry.path());
    if (text.find(table) != std::string::npos && text.find("${") == std::string::npos)
      texts.push_back(text);
  }
  std::ranges::sort(texts);
  return texts;
}

// Reading refuses what is not finite, so this shows that too.
void expect_to_read_back(const io::Case& input) {
  static const TempFolder folder;
  const std::string text = io::resolved_case(input);
  EXPECT_NO_THROW(
      EXPECT_EQ(io::resolved_case(io::read_case(write_anew(folder, "again.toml", text))), text));
}

TEST(Fuzzed, Case) {
  fuzz_file("case.toml", shipped("[[terrain]]"),
            [](const path& file) { expect_to_read_back(io::read_case(file)); });
}

TEST(Fuzzed, Study) {
  fuzz_file("study.toml", shipped("[[vary]]"), [](const path& file) {
    const io::Study study = io::read_study(file);
    EXPECT_FALSE(study.factors.empty());
    EXPECT_THAT(io::resolved_study(study), testing::HasSubstr("\ncase = "));
  });
}

TEST(Fuzzed, Survey) {
  fuzz_file("survey.toml", shipped("[cliff]"),
            [](const path& file) { EXPECT_GT(io::read_survey(file).scans(), 0); });
}

TEST(Fuzzed, Validation) {
  fuzz_file("validation.toml", shipped("[check."), [](const path& file) {
    EXPECT_FALSE(io::read_validation(file.parent_path()).checks.empty());
  });
}

TEST(Fuzzed, Settings) {
  const TempFolder folder;
  const path file = folder.write("case.toml", kSampleCase);
  const std::vector<std::string> samples{
      "run.duration=5\nrun.gravity = [0, 0, -1.5]\n",
      "title=plain words\nrun.seed=7\n",
      "block.0.size.2=4\nblock.0.orientation=[1, 0, 0, 1]\n",
      "terrain.0.profile.1=[1, 0]\n",
      "ground.rock={friction=0.5}\nmaterial.sand.density=1600\ngrid.cell=0.2\n",
      "block=[{shape=\"sphere\", radius=0.5, position=[0, 0, 4]}]\n"};
  fuzz_text(samples, [&](const std::string& text) {
    std::vector<std::string> settings;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) settings.push_back(line);
    expect_to_read_back(io::read_case(file, settings));
  });
}

TEST(Fuzzed, WallLimit) {
  fuzz_text({"90", "1.5h", "30 min", "23:50:00", "2-00:00:59"}, [](const std::string& text) {
    const double seconds = app::wall_limit_seconds(text);
    EXPECT_TRUE(seconds > 0 && is_finite(seconds)) << seconds;
  });
}

TEST(Fuzzed, NameOfAStatistic) {
  fuzz_text({"mean", "p95"}, [](const std::string& text) {
    const auto statistic = study::statistic_named(text);
    if (!statistic || statistic->kind != study::Statistic::kPercentile) return;
    EXPECT_THAT(statistic->per_cent, testing::AllOf(testing::Ge(1), testing::Le(99)));
  });
}

}  // namespace
}  // namespace scree::test
