#include "scree/io/write/csv_reader.hpp"

#include "scree/tests/solver/geometry/mesh_checks.hpp"
#include "scree/tests/support/files.hpp"

namespace scree::test {
namespace {

TEST(CsvReader, KeepAQuotedNameWhole) {
  const TempFolder folder;
  io::CsvReader rows(folder.write("a.csv", "name,x\n\"a, \"\"b\"\"\n\n\"\"c\",1.5\n"));
  ASSERT_TRUE(rows.next());
  EXPECT_EQ(rows.name(0), "a, \"b\"\n\n\"c");
  EXPECT_EQ(rows.number(1), 1.5);
  EXPECT_FALSE(rows.next());
}

// Counting the quotes afresh for each line would not end.
TEST(CsvReader, OfALongTableAreRefusedForAnOpenQuote) {
  std::string text = "name,x\n\"a,1\n";
  for (int row = 0; row < 2'000'000; ++row) text += "b,2.5\n";
  const TempFolder folder;
  io::CsvReader rows(folder.write("a.csv", text));
  EXPECT_THAT(refusal([&] { rows.next(); }), testing::HasSubstr("is cut off"));
}

}  // namespace
}  // namespace scree::test
