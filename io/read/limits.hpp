// How large and how deep an input may be. docs/input-files.md lists these.
#pragma once

#include <cstddef>

namespace scree::io::reading {

// In MB. The results' copy of a case spells out every default, and must open too.
inline constexpr int kLargestSettings = 250;
inline constexpr int kLargestTable = 500;
inline constexpr int kLargestWholeFile = 8000;
inline constexpr int kLongestLine = 50;

inline constexpr std::size_t kLongestKey = 1000;  // bytes
inline constexpr int kDeepestNesting = 32;        // of the parts of a key, and of XML
inline constexpr std::size_t kMostTitleLines = 10'000;
inline constexpr std::size_t kMostColumns = 2000;
inline constexpr std::size_t kMostTableCells = 100'000'000;

}  // namespace scree::io::reading
