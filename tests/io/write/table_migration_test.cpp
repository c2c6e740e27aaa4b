#include "scree/io/write/table_migration.hpp"

#include <gmock/gmock.h>

#include "scree/tests/support/files.hpp"

namespace scree::test {
namespace {

TEST(TableMigration, MatchesColumnsByNameAndTellsOfThoseThatAreLost) {
  const TempFolder folder;
  const auto table = folder.write("probes.csv", "time,old,\"a,b\"\n0,1,2\n3,4,5\n");
  std::vector<std::string> warnings;
  const std::int64_t size = io::migrate_table(
      table, 21, "time,new,\"a,b\"\n", [&](const std::string& text) { warnings.push_back(text); });
  EXPECT_EQ(read_text(table), "time,new,\"a,b\"\n0,nan,2\n");
  EXPECT_EQ(size, 23);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("old")));
}

// The first restart has added two columns and a row, and was killed before its own checkpoint.
TEST(TableMigration, ASecondRestartFindsTheRowsOfTheSameCheckpoint) {
  const TempFolder folder;
  const std::string before = "t,h\n0,nan\n1,5\n", kept = "t,h,a,b\n0,nan,nan,nan\n1,5,nan,nan\n";
  const auto table = folder.write("rows.csv", kept + "2,6,7,8\n");
  for (const std::int64_t columns : {0, 2}) {
    const io::TableCut cut = io::find_cut(table, std::ssize(before), columns);
    EXPECT_TRUE(cut.is_whole);
    EXPECT_EQ(cut.bytes, std::ssize(kept));
  }
}

}  // namespace
}  // namespace scree::test
