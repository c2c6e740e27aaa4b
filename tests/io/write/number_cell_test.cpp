#include "scree/io/write/number_cell.hpp"

#include <gtest/gtest.h>

namespace scree::io {
namespace {

TEST(NumberCell, HasOneSpellingForWhatIsNoNumber) {
  for (const double sign : {1, -1}) {
    EXPECT_EQ(number_cell(std::copysign(NAN, sign)), "nan");
    EXPECT_EQ(number_cell(sign * INFINITY), "nan");
  }
  EXPECT_EQ(number_cell(-0.1), "-0.1");
  EXPECT_EQ(number_cell(0.1F), "0.1");
}

}  // namespace
}  // namespace scree::io
