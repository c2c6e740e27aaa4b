// Damages samples of a format, the same way for the same seed.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace scree::test {

// Where a library reads the structure of a file, only the numbers in it reach Scree's own code.
enum class Damage { kAny, kNumbers };

class Mutator {
 public:
  Mutator(std::vector<std::string> samples, Damage damage, std::uint64_t seed)
      : samples_(std::move(samples)), damage_(damage), random_(seed) {}

  // A sample with one to four changes.
  std::string next();

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  const auto& one_of(const auto& list) { return list[below(std::size(list))]; }
  void change(std::string& bytes);
  void change_number(std::string& bytes);
  void change_line(std::string& bytes);
  std::string binary_extreme();

  std::vector<std::string> samples_;
  Damage damage_;
  std::mt19937_64 random_;
};

}  // namespace scree::test
