#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace scree::io::reading::legacy_vtk {

using Count = std::int64_t;

// Steps through the words and arrays of a legacy VTK file, in text or in binary, from behind its
// header. What VTK could not read is bad input. Metadata that it passes is blanked.
class Cursor {
 public:
  explicit Cursor(std::string& bytes);

  bool is_binary() const { return is_binary_; }
  // Since version 5, cells are two arrays and not one.
  bool has_offsets() const { return has_offsets_; }
  // Otherwise the current section is refused by name.
  void require(bool is_sound) const;

  // Its keyword, which is empty at the end of the file.
  std::string next_section();
  std::string_view word();
  // A word, in lower case.
  std::string keyword();
  std::string next_keyword() const { return Cursor(*this).keyword(); }

  // A count of things that the file has room for, if each takes a bit.
  Count checked(std::optional<Count> count) const;
  Count count();

  void skip_real();
  void skip_array(Count tuples, Count components, const std::string& type);
  std::vector<Count> indices(Count count, const std::string& type);

 private:
  std::string_view take(std::size_t size);
  std::string_view line();
  void end_line();
  void skip_strings(Count count);
  void blank_metadata(Count components);

  std::span<char> bytes_;
  std::string_view rest_, section_;
  bool is_binary_ = false, has_offsets_ = false;
};

}  // namespace scree::io::reading::legacy_vtk
