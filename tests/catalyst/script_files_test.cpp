// The folder in which scripts write may hold the user's files too.
#include "scree/tests/catalyst/in_situ.hpp"

namespace scree::test {
namespace {

TEST_F(InSitu, OverwriteClearsWhatScriptsWroteAndNothingElse) {
  const std::string writer = script("writer.py", R"(
def catalyst_execute(info):
    open(f'call-{info.timestep}.txt', 'w').write('of the script')
)");
  ASSERT_EQ(run({writer}).status, 0);
  ASSERT_TRUE(exists(output("call-4.txt")));
  const Arguments own{"notes.txt", "call-1.txt"};
  for (const std::string& name : own) trial.folder().write(output(name), "mine");

  trial.complete();
  for (const std::string& name : own) EXPECT_EQ(read_text(output(name)), "mine");
  for (const char* name : {"call-0.txt", "call-4.txt"}) EXPECT_FALSE(exists(output(name)));
}

}  // namespace
}  // namespace scree::test
