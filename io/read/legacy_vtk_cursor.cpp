#include "scree/io/read/legacy_vtk_cursor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <sstream>

#include "scree/io/read/binary.hpp"
#include "scree/io/read/text.hpp"

namespace scree::io::reading::legacy_vtk {
namespace {

// VTK reads words and lines into buffers of this size.
constexpr std::size_t kLongest = 256;

struct Type {
  int bits;
  double lowest, highest;
  bool is_whole;

  bool holds(std::string_view word) const {
    const double value = to_real(word).value_or(NAN);
    return value >= lowest && value <= highest &&
           (!is_whole || word.find_first_of(".eE") == std::string_view::npos);
  }
};

// In text, it is read as a `Number`.
template <class Number>
constexpr Type type_of(int bits = 8 * sizeof(Number)) {
  using Limits = std::numeric_limits<Number>;
  return {bits, static_cast<double>(Limits::lowest()), static_cast<double>(Limits::max()),
          Limits::is_integer};
}

const std::map<std::string, Type> kTypes{{"bit", type_of<int>(1)},
                                         {"char", type_of<int>(8)},
                                         {"signed_char", type_of<int>(8)},
                                         {"unsigned_char", type_of<int>(8)},
                                         {"short", type_of<std::int16_t>()},
                                         {"unsigned_short", type_of<std::uint16_t>()},
                                         {"int", type_of<std::int32_t>()},
                                         {"unsigned_int", type_of<std::uint32_t>()},
                                         {"vtkidtype", type_of<std::int32_t>()},
                                         {"long", type_of<std::int64_t>()},
                                         {"unsigned_long", type_of<std::uint64_t>()},
                                         {"vtktypeint64", type_of<std::int64_t>()},
                                         {"vtktypeuint64", type_of<std::uint64_t>()},
                                         {"float", type_of<float>()},
                                         {"double", type_of<double>()}};

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace

Cursor::Cursor(std::string& bytes) : bytes_(bytes), rest_(bytes) {
  constexpr std::string_view kStart = "# vtk DataFile Version";
  require(take(kStart.size()) == kStart);
  std::istringstream version{std::string(line().substr(0, kLongest - 1 - kStart.size()))};
  int major = 0, minor = 0;
  has_offsets_ = version >> major && version.get() == '.' && version >> minor && major >= 5;
  line();  // The title.
  is_binary_ = keyword() == "binary";
}

void Cursor::require(bool is_sound) const {
  if (is_sound) return;
  throw bad_input(fmt::format("the file is damaged or cut off at its {}; export it again",
                              section_.empty() ? "header" : "section " + in_quotes(section_)));
}

std::string Cursor::next_section() {
  const std::string_view name = word();
  // A number is left over from the section before.
  require(!to_real(name));
  section_ = name;
  return lower_case(name);
}

std::string_view Cursor::word() {
  take(std::ranges::find_if_not(rest_, is_space) - rest_.begin());
  const std::string_view found = take(std::ranges::find_if(rest_, is_space) - rest_.begin());
  require(found.size() < kLongest);
  return found;
}

std::string Cursor::keyword() { return lower_case(word()); }

Count Cursor::checked(std::optional<Count> count) const {
  require(count && *count >= 0 && *count <= std::min<Count>(8 * std::ssize(bytes_), INT32_MAX));
  return count.value_or(0);
}

Count Cursor::count() { return checked(to_integer(word())); }

void Cursor::skip_real() { require(type_of<double>().holds(word())); }

void Cursor::skip_array(Count tuples, Count components, const std::string& type) {
  const Count values = tuples * components;
  require(values <= 8 * std::ssize(bytes_));
  if (type == "string" || type == "utf8_string") {
    skip_strings(values);
  } else if (type == "variant") {
    for (Count n = 0; n < values; ++n) require(to_integer(word()) && !word().empty());
  } else if (is_binary_) {
    require(kTypes.contains(type));
    end_line();
    take((values * kTypes.at(type).bits + 7) / 8);
  } else {
    require(kTypes.contains(type));
    const Type& numbers = kTypes.at(type);
    for (Count n = 0; n < values; ++n) require(numbers.holds(word()));
  }
  blank_metadata(components);
}

std::vector<Count> Cursor::indices(Count count, const std::string& type) {
  require(kTypes.contains(type));
  const int bits = kTypes.at(type).bits;
  require(bits >= 32 && kTypes.at(type).is_whole);
  if (is_binary_) end_line();
  std::vector<Count> found;
  while (std::ssize(found) < count) {
    if (!is_binary_) {
      found.push_back(this->count());
      continue;
    }
    const char* bytes = take(bits / 8).data();
    found.push_back(checked(bits == 64 ? decode<Count>(bytes, std::endian::big)
                                       : decode<std::int32_t>(bytes, std::endian::big)));
  }
  blank_metadata(1);
  return found;
}

std::string_view Cursor::take(std::size_t size) {
  require(size <= rest_.size());
  const std::string_view part = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return part;
}

std::string_view Cursor::line() { return take(std::min(rest_.find('\n'), rest_.size() - 1) + 1); }

void Cursor::end_line() { require(line().size() < kLongest); }

// In binary, the first two bits of a string's length say whether that takes 8, 4, 2 or 1 bytes.
void Cursor::skip_strings(Count count) {
  end_line();
  for (Count n = 0; n < count; ++n) {
    require(!rest_.empty());
    if (!is_binary_) {
      line();
      continue;
    }
    const auto first = static_cast<unsigned char>(take(1)[0]);
    std::size_t length = first & 63U;
    for (const char byte : take((8U >> (first >> 6U)) - 1))
      length = length << 8U | static_cast<unsigned char>(byte);
    take(length);
  }
}

// It ends at a blank line, unless that is the name of a component.
void Cursor::blank_metadata(Count components) {
  if (next_keyword() != "metadata") return;
  const std::string_view start = word();
  line();
  for (std::string_view entry = line(); !std::ranges::all_of(entry, is_space); entry = line()) {
    if (!lower_case(entry).starts_with("component_names")) continue;
    for (Count n = 0; n < components && !rest_.empty(); ++n) line();
  }
  std::fill_n(bytes_.begin() + (start.data() - bytes_.data()), rest_.data() - start.data(), '\n');
}

}  // namespace scree::io::reading::legacy_vtk
