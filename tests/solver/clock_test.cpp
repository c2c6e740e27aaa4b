#include "scree/solver/core/clock.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

namespace scree {
namespace {

TEST(Clock, GivenStepIsUsedToTheBit) {
  Clock clock(0.06);
  int steps = 0;
  for (; !clock.finished(); ++steps) ASSERT_EQ(clock.advance({1.5e-4, true}), 1.5e-4);
  EXPECT_EQ(steps, 400);
  EXPECT_EQ(clock.time(), 0.06);
}

TEST(Clock, OnlyTheLastGivenStepIsShort) {
  Clock clock(1);
  for (int step = 0; step < 3; ++step) EXPECT_EQ(clock.advance({0.3, true}), 0.3);
  EXPECT_NEAR(clock.advance({0.3, true}), 0.1, 1e-15);
  EXPECT_TRUE(clock.finished());
}

TEST(Clock, ChosenStepsKeepToAChangingLimitAndLandOnTicks) {
  Clock clock(0.105);
  std::set<double> times;
  double sum = 0;
  while (!clock.finished()) {
    const double limit = 7e-4 * (1.5 + std::sin(300 * clock.time()));
    const double step = clock.advance({limit, false, 0.01});
    ASSERT_LE(step, limit * (1 + 1e-6));
    sum += step;
    times.insert(clock.time());
  }
  EXPECT_NEAR(sum, 0.105, 1e-14);
  for (int tick = 1; tick <= 10; ++tick) EXPECT_TRUE(times.contains(tick / 100.0));
}

}  // namespace
}  // namespace scree
