// The bytes of a small LAS file.
#pragma once

#include <cstdint>

#include "mesh_samples.hpp"

namespace scree::test {

template <class Number>
std::string patched(std::string bytes, std::size_t at, Number value) {
  return bytes.replace(at, sizeof(Number), bytes_of(value));
}

struct LasRecord {
  std::uint16_t kind;
  std::string bytes;
};

inline LasRecord wkt_record(const std::string& wkt) { return {2112, wkt + '\0'}; }

inline LasRecord key_record(const std::vector<std::array<int, 2>>& keys) {
  std::string bytes;
  const auto add = [&](std::array<int, 4> parts) {
    for (const int part : parts) bytes += bytes_of(static_cast<std::uint16_t>(part));
  };
  add({1, 1, 0, static_cast<int>(keys.size())});
  for (const auto& [key, value] : keys) add({key, 0, 1, value});
  return {34735, bytes};
}

// Point k is 1,001 k, -2 k and k steps from the offset, and of class k + 1.
struct LasSample {
  std::uint8_t minor = 2, format = 0;
  int count = 3, extra_bytes = 0, withheld = -1;
  double scale = 0.001;
  Vec3 offset{2'793'000, 5'180'000, 1500};
  std::vector<LasRecord> before, after;

  Vec3 place(int k) const { return offset + scale * Vec3{1001.0 * k, -2.0 * k, 1.0 * k}; }

  std::string bytes() const {
    constexpr int kPointBytes[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
    const std::uint16_t header_bytes = minor == 5 ? 393 : minor == 4 ? 375 : minor == 3 ? 235 : 227;
    const std::uint16_t point_bytes = kPointBytes[format] + extra_bytes;
    std::string file = "LASF" + std::string(header_bytes - 4, '\0');
    const auto put = [&](std::size_t at, auto value) {
      file = patched(std::move(file), at, value);
    };
    put(24, '\1'), put(25, minor), put(94, header_bytes), put(104, format), put(105, point_bytes);
    put(107, format < 6 ? count : 0), put(131, uniform(scale)), put(155, offset);
    for (const LasRecord& record : before) file += with_heading<std::uint16_t>(record);
    put(96, static_cast<int>(file.size())), put(100, static_cast<int>(before.size()));
    for (int k = 0; k < count; ++k) file += point(k, point_bytes);
    if (minor < 4) return file;
    put(235, file.size()), put(243, static_cast<int>(after.size())), put(247, std::int64_t{count});
    for (const LasRecord& record : after) file += with_heading<std::uint64_t>(record);
    return file;
  }

 private:
  template <class Length>
  static std::string with_heading(const LasRecord& record) {
    return std::string("\0\0LASF_Projection\0", 18) + bytes_of(record.kind) +
           bytes_of(static_cast<Length>(record.bytes.size())) + std::string(32, '\0') +
           record.bytes;
  }

  // The bits that mean something else are set.
  std::string point(int k, std::size_t size) const {
    std::string record = bytes_of(1001 * k) + bytes_of(-2 * k) + bytes_of(k);
    record.resize(size, '\xff');
    const int point_class = k % 31 + 1;
    if (format >= 6) {
      record[15] = k == withheld ? '\xff' : '\xfb';
      record[16] = static_cast<char>(point_class);
    } else {
      const int flags = minor == 0 ? 0 : k == withheld ? 0xe0 : 0x60;
      record[15] = static_cast<char>(point_class | flags);
    }
    return record;
  }
};

}  // namespace scree::test
