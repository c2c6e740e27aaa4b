#include "scree/physics/contact/coulomb.hpp"

#include <gtest/gtest.h>

namespace scree {
namespace {

TEST(Coulomb, LeavesSticksAndSlidesOnARoundCone) {
  const Vec3 up{0, 0, 1};
  EXPECT_EQ(coulomb_change({3, 4, 1}, up, 0.5), Vec3{});
  EXPECT_EQ(coulomb_change({0.3, 0.3, -1}, up, 0.5), (Vec3{-0.3, -0.3, 1}));
  EXPECT_LT(norm(coulomb_change({3, 4, -2}, up, 0.5) - Vec3{-0.6, -0.8, 2}), 1e-15);
}

TEST(Coulomb, GripIsTheDerivativeOfTheChange) {
  const Vec3 normal = unit(Vec3{1, 2, 2}), nudge{2e-7, -1e-7, 3e-7};
  for (const Vec3 relative : {Vec3{1, 1, 1}, Vec3{-1, -2, -2.1}, Vec3{3, -4, 1}}) {
    const Vec3 difference =
        coulomb_change(relative + nudge, normal, 0.6) - coulomb_change(relative, normal, 0.6);
    EXPECT_LT(norm(difference + coulomb_jacobian(relative, normal, 0.6) * nudge), 1e-12);
  }
}

}  // namespace
}  // namespace scree
