#include "mutator.hpp"

#include <cmath>
#include <cstdint>

#include "scree/tests/io/read/mesh_samples.hpp"

namespace scree::test {
namespace {

constexpr auto kNowhere = std::string::npos;

// clang-format off
constexpr const char* kNumbers[] = {
    "0", "-0", "1", "-1", "2", "3", "7", "0.5", "255", "256", "16000", "65536", "999999999",
    "2147483647", "2147483648", "-2147483649", "4294967295", "4294967296", "9223372036854775807",
    "-9223372036854775808", "18446744073709551616", "1e-9", "1e9", "1e30", "1e39", "1e160",
    "1e308", "-1e308", "1e999", "1e-160", "5e-324", "nan", "inf", "-inf"};
constexpr const char* kMarks[] = {
    "\n", "\r", "\t", " ", ",", ";", "|", ".", "-", "+", "e", ":", "=", "#", "/", "\\", "\"", "'",
    "[", "]", "{", "}", "${", "[]", "{}", "\"\"", "true", "\xef\xbb\xbf", "\xff\xfe", "\xe2\x88\x92"};
// clang-format on

struct Stretch {
  std::size_t start, size;
};

Stretch line_at(const std::string& text, std::size_t place) {
  const std::size_t start = place == 0 ? 0 : text.rfind('\n', place - 1) + 1;
  return {start, std::min(text.find('\n', place), text.size() - 1) + 1 - start};
}

}  // namespace

std::string Mutator::next() {
  std::string bytes = one_of(samples_);
  for (std::size_t left = below(2) == 0 ? 1 : 1 + below(4); left > 0 && !bytes.empty(); --left) {
    if (damage_ == Damage::kNumbers || below(3) == 0) {
      change_number(bytes);
    } else if (below(4) == 0) {
      change_line(bytes);
    } else {
      change(bytes);
    }
  }
  return bytes;
}

void Mutator::change(std::string& bytes) {
  const std::size_t place = below(bytes.size()), size = 1 + below(16);
  switch (below(7)) {
    case 0:
      bytes[place] = static_cast<char>(bytes[place] ^ (1 << below(8)));
      break;
    case 1:
      bytes.resize(place);
      break;
    case 2:
      bytes.erase(place, size);
      break;
    case 3:
      bytes.insert(place, one_of(kMarks));
      break;
    case 4: {
      const std::string& other = one_of(samples_);
      const std::size_t from = below(other.size());
      bytes.replace(place, size, other, from, below(2) == 0 ? size : kNowhere);
      break;
    }
    case 5: {
      const std::string part = bytes.substr(place, size);
      for (std::size_t left = std::size_t{1} << below(9); left > 0; --left)
        bytes.insert(place, part);
      break;
    }
    default: {
      const std::string number = binary_extreme();
      bytes.replace(place, number.size(), number);
    }
  }
}

void Mutator::change_number(std::string& bytes) {
  constexpr const char* kInNumber = "0123456789.-";
  const std::size_t digit = bytes.find_first_of("0123456789", below(bytes.size()));
  if (digit == kNowhere) return;
  const std::size_t start = bytes.find_last_not_of(kInNumber, digit) + 1;
  bytes.replace(start, bytes.find_first_not_of(kInNumber, digit) - start, one_of(kNumbers));
}

// Drops a line, or puts in one of any sample.
void Mutator::change_line(std::string& bytes) {
  const Stretch line = line_at(bytes, below(bytes.size()));
  const std::string& other = one_of(samples_);
  const Stretch other_line = line_at(other, below(other.size()));
  const std::size_t way = below(3);
  bytes.replace(line.start, way == 0 ? 0 : line.size, other, other_line.start,
                way == 1 ? 0 : other_line.size);
}

std::string Mutator::binary_extreme() {
  static const std::vector<std::string> kExtremes{
      bytes_of('\0'),      bytes_of('\xff'),    bytes_of(0),         bytes_of(-1),
      bytes_of(INT32_MAX), bytes_of(INT32_MIN), bytes_of(INT64_MAX), bytes_of(std::int64_t{-1}),
      bytes_of(NAN),       bytes_of(INFINITY),  bytes_of(1e-40F),    bytes_of(double{NAN}),
      bytes_of(0.0),       bytes_of(1e308),     bytes_of(1e-300)};
  const std::string& bytes = one_of(kExtremes);
  return below(4) == 0 ? std::string(bytes.rbegin(), bytes.rend()) : bytes;
}

}  // namespace scree::test
