#pragma once

#include <algorithm>
#include <array>
#include <bit>

namespace scree::io::reading {

// The number that is stored at `bytes`, at any alignment.
template <class Number>
Number decode(const char* bytes, std::endian order) {
  std::array<char, sizeof(Number)> copy{};
  std::copy_n(bytes, copy.size(), copy.begin());
  if (order != std::endian::native) std::ranges::reverse(copy);
  return std::bit_cast<Number>(copy);
}

}  // namespace scree::io::reading
