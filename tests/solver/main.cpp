#include <gtest/gtest.h>

#include "scree/solver/driver/simulation.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const scree::KokkosSession kokkos;
  return RUN_ALL_TESTS();
}
