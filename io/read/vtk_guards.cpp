#include "scree/io/read/vtk_guards.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scree/io/read/text.hpp"

namespace scree::io::reading {
namespace {

constexpr auto kNowhere = std::string_view::npos;

// Of the attributes whose names hold that word.
void for_each_value(std::string_view xml, std::string_view word, const auto& visit) {
  for (auto at = xml.find(word); at != kNowhere; at = xml.find(word)) {
    xml.remove_prefix(std::min(xml.find_first_of("\"'", at), xml.size() - 1) + 1);
    visit(xml.substr(0, xml.find_first_of("\"'")));
  }
}

// VTK takes the digits at the start of a word, whatever follows them.
double take_count(std::string_view& words) {
  const std::string_view word = take_word(words);
  return to_real(word.substr(0, word.find_first_not_of("+-0123456789"))).value_or(0);
}

// An extent is the first and the last index along each axis.
double nodes_in(std::string_view extent) {
  constexpr double kLargestIndex = 1e9;
  double nodes = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const double first = take_count(extent), last = take_count(extent);
    if (std::max(fabs(first), fabs(last)) > kLargestIndex) return INFINITY;
    // VTK takes this for the count, and would allocate a negative one.
    if (last - first + 1 < 0) return last - first + 1;
    nodes *= std::max(last - first + 1, 1.0);
  }
  return nodes;
}

// Of the arrays in text that say where each cell's corners end.
double largest_offset(std::string_view xml) {
  constexpr std::string_view kName = "\"offsets\"";
  double largest = 0;
  for (auto at = xml.find(kName); at != kNowhere; at = xml.find(kName)) {
    xml.remove_prefix(std::min(xml.rfind('<', at), at) + 1);
    const std::string_view element = xml.substr(0, xml.find('<'));
    xml.remove_prefix(element.size());
    if (element.find("\"ascii\"") == kNowhere) continue;
    Lines lines(element.substr(element.find('>') + 1));
    while (auto words = lines.next()) {
      while (!words->empty()) largest = std::max(largest, fabs(take_count(*words)));
    }
  }
  return largest;
}

// VTK's parser and its tree are recursive. Raw data may follow the elements.
void check_depth(std::string_view xml) {
  xml = xml.substr(0, xml.find("<AppendedData"));
  int depth = 0;
  for (auto at = xml.find('<'); at != kNowhere; at = xml.find('<', at + 1)) {
    const std::string_view tag = xml.substr(at, xml.find_first_of("<>", at + 1) - at);
    if (tag.starts_with("<?") || tag.starts_with("<!") || tag.ends_with('/')) continue;
    depth = tag.starts_with("</") ? std::max(depth - 1, 0) : depth + 1;
    if (depth > kDeepestNesting)
      throw bad_input(
          fmt::format("the XML is nested over {} deep; export it again", kDeepestNesting));
  }
}

}  // namespace

void check_counts(std::string_view xml) {
  check_depth(xml);
  const bool is_compressed = xml.find("compressor=") != kNowhere;
  const auto require_room = [&](double count, double packed_per_byte) {
    if (count >= 0 && count <= (is_compressed ? packed_per_byte : 1) * std::ssize(xml)) return;
    throw bad_input(
        fmt::format("the file counts {:.0f} items, which it cannot hold; export it again", count));
  };
  for_each_value(xml, "NumberOf",
                 [&](std::string_view value) { require_room(take_count(value), 100); });
  require_room(largest_offset(xml), 100);
  // A grid need store no coordinates, and an even field packs very small.
  for_each_value(xml, "Extent",
                 [&](std::string_view value) { require_room(nodes_in(value), 1000); });
}

}  // namespace scree::io::reading
