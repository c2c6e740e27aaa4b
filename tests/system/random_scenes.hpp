// Case files of random scenes. The same seed gives the same text.
#pragma once

#include <random>
#include <string>

namespace scree::test {

// Nothing in them is driven, and all lies above z = 0, so what leaves takes energy with it.
class RandomScenes {
 public:
  explicit RandomScenes(unsigned seed) : random_(seed) {}

  std::string falls();
  std::string fragments();
  std::string solids();
  std::string water();
  std::string ditches();
  std::string grains();

  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

 private:
  bool chance(double share) { return between(0, 1) < share; }
  // Replaces each <low high> by a number between, and each <a|b|c> by one of those.
  std::string drawn(std::string_view pattern);
  std::string run(double duration);
  std::string slope();
  std::string protection();

  std::mt19937 random_;
};

}  // namespace scree::test
