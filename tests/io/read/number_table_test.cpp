#include "scree/io/read/number_table.hpp"

#include "reader_fixture.hpp"

namespace scree::test {
namespace {

using PlainTables = ReaderTest;

TEST_F(PlainTables, GiveTheSameColumnsHoweverTheyAreWritten) {
  for (const char* text :
       {"1.5 2\n3 -4", "t,v\r\n1.5,2\r\n3,-4\r\n", "# Filmed\nRun 7, in May\n\n1,5;2\n3;-4\n\n",
        "time\tspeed\n  15e-1\t2\n3\t-4\n", "\xef\xbb\xbf\"1.5\",\"2\",a\n3,-4,b\n"}) {
    EXPECT_THAT(io::read_columns(folder.write("table", text), {{2, 1}, {10, 1}}),
                ElementsAre(ElementsAre(20, -40), ElementsAre(1.5, 3)))
        << text;
  }
}

TEST_F(PlainTables, AreRefusedWithTheCause) {
  for (const auto& [text, cause] : {std::pair{"", "table: "},
                                    {"t v\n", "no row of numbers"},
                                    {"1\n2\n", "no column 2"},
                                    {"1 2\n3\n", "has 1 values and the first has 2"},
                                    {"1 nan\n3 4\n", "no number"},
                                    {"1 x\n3 4\n", "no number"},
                                    {"x 2\n3 4\n", "no number"},
                                    {"about 1,2\n3,4\n", "no number"},
                                    {"less than 1,2\n3,4\n", "the row above"},
                                    {"1,5;2\n3.5;4\n", "ambiguous"}}) {
    const std::filesystem::path file = folder.write("table", text);
    EXPECT_THAT(refusal([&] { io::read_columns(file, {{1, 2}}); }), HasSubstr(cause)) << text;
  }
}

TEST_F(PlainTables, StayFiniteWhenScaled) {
  const std::filesystem::path file = folder.write("table", "1.5\n1e308\n");
  EXPECT_THAT(refusal([&] { io::read_columns(file, {{1}, {10}}); }), HasSubstr("too large"));
}

TEST_F(PlainTables, DoNotCutOffDecimalsAtAComma) {
  const std::filesystem::path file = folder.write("table", "1,5\n2,25\n");
  EXPECT_THAT(refusal([&] { io::read_columns(file, {{1}}); }), HasSubstr("use decimal points"));
}

}  // namespace
}  // namespace scree::test
