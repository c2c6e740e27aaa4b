// The observed order and the grid convergence index, on errors that are known.
#include "scree/postproc/converge/richardson.hpp"

#include <gtest/gtest.h>

namespace scree::converge {
namespace {

constexpr Triple kHalved{0.4, 0.2, 0.1};

Triple power_law(const Triple& cells, double limit, double factor, double order) {
  Triple values = cells;
  for (double& value : values) value = limit + factor * std::pow(value, order);
  return values;
}

void expect_power_law(const Triple& cells, double factor, double order) {
  const Triple values = power_law(cells, 7, factor, order);
  const Convergence found = convergence_of(cells, values);
  EXPECT_EQ(found.verdict, Verdict::kConverges);
  EXPECT_NEAR(found.order, order, 1e-9);
  EXPECT_NEAR(found.extrapolated, 7, 1e-9);
  EXPECT_NEAR(found.error, 1.25 * std::fabs(values[2] - 7), 1e-9);
}

TEST(Richardson, FindsTheOrderAndTheLimitOfAPowerLawOnAnyCells) {
  for (const Triple& cells : {kHalved, Triple{0.26, 0.2, 0.1}, Triple{0.5, 0.14, 0.1}}) {
    for (const double order : {0.2, 1.0, 1.7, 2.0}) {
      for (const double factor : {-30.0, 0.5}) expect_power_law(cells, factor, order);
    }
  }
}

TEST(Richardson, DoesNotTrustAnOrderAboveTheMethods) {
  // At the second order, a first change of 1.2 is followed by 0.3, and leaves 0.1.
  for (const double last_change : {0.3, 0.01, 0.0}) {
    const Convergence found = convergence_of(kHalved, {5, 6.2, 6.2 + last_change});
    EXPECT_EQ(found.verdict, Verdict::kConverges);
    EXPECT_NEAR(found.error, 0.125, 1e-9);
  }
  EXPECT_NEAR(convergence_of(kHalved, power_law(kHalved, 7, 1, 5)).order, 5, 1e-9);
}

TEST(Richardson, GivesNoOrderToWhatOscillatesOrDiverges) {
  const Convergence swinging = convergence_of(kHalved, {1, 3, 2});
  EXPECT_EQ(swinging.verdict, Verdict::kOscillates);
  EXPECT_EQ(swinging.error, 2);
  EXPECT_TRUE(std::isnan(swinging.order) && std::isnan(swinging.extrapolated));
  for (const Triple& values : {Triple{1, 2, 3}, Triple{1, 2, 4}, Triple{1, 1, 0}}) {
    const Convergence found = convergence_of(kHalved, values);
    EXPECT_EQ(found.verdict, Verdict::kDiverges);
    EXPECT_TRUE(std::isnan(found.error) && std::isnan(found.extrapolated));
  }
  // The changes shrink here, but only because the second refinement is the smaller.
  const Triple uneven{0.5, 0.14, 0.1};
  EXPECT_EQ(convergence_of(uneven, power_law(uneven, 0, 1, -0.5)).verdict, Verdict::kDiverges);
}

TEST(Richardson, KnowsRoundOffAndMissingValues) {
  EXPECT_EQ(convergence_of(kHalved, {0, 0, 0}).verdict, Verdict::kRoundOff);
  EXPECT_EQ(convergence_of(kHalved, {-3, -3 + 1e-13, -3}).verdict, Verdict::kRoundOff);
  EXPECT_EQ(convergence_of(kHalved, {1e-12, -2e-12, 0}, 100).verdict, Verdict::kRoundOff);
  EXPECT_EQ(convergence_of(kHalved, {1e-12, -2e-12, 0}).verdict, Verdict::kOscillates);
  EXPECT_EQ(convergence_of(kHalved, {NAN, 1, 1}).verdict, Verdict::kNoValue);
}

}  // namespace
}  // namespace scree::converge
