// A checksum that ranks can compute in parts, however they divide the data. It is part of the
// checkpoint format.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>

#include "scree/solver/parallel/communicator.hpp"

namespace scree::io {

// The sum, modulo 2^64, of each 64-bit word mixed with its index.
class Checksum {
 public:
  template <class Word>
  void add(std::span<const Word> words, std::uint64_t first_index) {
    for (const Word word : words) {
      sum_ += mixed(std::bit_cast<std::uint64_t>(word) + ++first_index * 0x9e3779b97f4a7c15);
    }
  }

  // The bytes from `first`, a multiple of 8, up to `end`. The last word is filled with zeros.
  void add_file(const std::filesystem::path& file, std::int64_t first, std::int64_t end) {
    std::ifstream in(file, std::ios::binary);
    in.seekg(first);
    std::vector<std::uint64_t> words;
    for (std::int64_t at = first; at < end; at += 8 * std::ssize(words)) {
      const std::int64_t bytes = std::min<std::int64_t>(end - at, 1 << 20);
      words.assign((bytes + 7) / 8, 0);
      in.read(reinterpret_cast<char*>(words.data()), bytes);
      add<std::uint64_t>(words, at / 8);
    }
  }

  // Collective. Halves add up exactly as doubles, for up to two million ranks.
  void add_other_ranks(const Communicator& ranks) {
    std::array halves{static_cast<double>(sum_ >> 32), static_cast<double>(sum_ & 0xffffffff)};
    ranks.allreduce(halves, Reduction::kSum);
    sum_ = (static_cast<std::uint64_t>(halves[0]) << 32) + static_cast<std::uint64_t>(halves[1]);
  }

  static constexpr std::size_t kDigits = 16;
  std::string text() const { return fmt::format("{:016x}", sum_); }

 private:
  // With the constants of SplitMix64. It is one to one, so a change to one word always shows.
  static std::uint64_t mixed(std::uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }

  std::uint64_t sum_ = 0;
};

inline std::string checksum_of(std::string_view text) {
  const std::vector<std::uint64_t> words(text.begin(), text.end());
  Checksum checksum;
  checksum.add<std::uint64_t>(words, 0);
  return checksum.text();
}

}  // namespace scree::io
