#include <gmock/gmock.h>

#include "scree/io/case/validation.hpp"
#include "scree/tests/io/case/sample_case.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

TEST(ResolvedCase, FillsInDefaultsButNotAutomaticSteps) {
  const std::string text = io::resolved_case(case_from(kSampleCase));
  EXPECT_THAT(text, HasSubstr("\ngravity = [0, 0, -9.81]\n"));
  EXPECT_THAT(text, HasSubstr("\nfriction_angle = 30\n"));
  EXPECT_THAT(text, HasSubstr("\n# step is omitted"));
  EXPECT_THAT(text, testing::Not(HasSubstr("\nstep")));
}

TEST(ResolvedCase, ReadsBackExactlyFromAnotherFolder) {
  const io::Case input =
      case_from(kSampleCase + "[[block]]\nfile = 'rock.stl'\norientation = [1, 2, 3, 4]\n",
                {"run.gravity=[-0.0, 1.2345678901234567e22, -0.30000000000000004]",
                 "run.seed=9007199254740993", R"(title="two\nlines \\ é")"});
  const std::string text = io::resolved_case(input);
  const io::Case again = case_from(text);
  EXPECT_EQ(io::resolved_case(again), text);
  EXPECT_EQ(again.title, "two\nlines \\ é");
  EXPECT_EQ(again.run.seed, 9007199254740993);
  EXPECT_EQ(again.run.gravity, input.run.gravity);
  EXPECT_TRUE(std::signbit(again.run.gravity.x));
  EXPECT_EQ(again.blocks.at(1).file, input.blocks.at(1).file);
  EXPECT_EQ(again.blocks.at(1).orientation.given, input.blocks.at(1).orientation.given);
  EXPECT_EQ(again.materials.at(1).name, "foam rubber");
}

TEST(ReferencePage, IsUpToDate) {
  EXPECT_TRUE(read_text(SCREE_DOCS_FOLDER "/case-file.md") == io::reference_page())
      << "Rewrite it: build/bin/scree reference > docs/case-file.md";
  EXPECT_TRUE(read_text(SCREE_DOCS_FOLDER "/survey-file.md") == io::survey_reference_page())
      << "Rewrite it: build/bin/scree reference survey > docs/survey-file.md";
  EXPECT_TRUE(read_text(SCREE_DOCS_FOLDER "/study-file.md") == io::study_reference_page())
      << "Rewrite it: build/bin/scree reference study > docs/study-file.md";
  EXPECT_TRUE(read_text(SCREE_DOCS_FOLDER "/validation-file.md") == io::validation_reference_page())
      << "Rewrite it: build/bin/scree reference validation > docs/validation-file.md";
}

}  // namespace
}  // namespace scree::test
