// From a TOML value to the variable that a key is bound to.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <glob.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <tuple>

#include "scree/io/case/document.hpp"

namespace scree::io {
namespace {

// As TOML, on one line.
std::string spelled(const toml::node& node) {
  if (const auto* text = node.as_string()) return in_quotes(text->get());
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) {
    const std::string text = fmt::format("{}", real->get());
    return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
  }
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  std::vector<std::string> items;
  if (const toml::array* list = node.as_array()) {
    for (const toml::node& item : *list) items.push_back(spelled(item));
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  if (!node.is_table()) return "a date or time";
  for (const auto& [name, item] : *node.as_table())
    items.push_back(fmt::format("{} = {}", in_quotes(name.str()), spelled(item)));
  return fmt::format("{{{}}}", fmt::join(items, ", "));
}

std::string shown(const toml::node& node) {
  const toml::array* list = node.as_array();
  if (list != nullptr && list->size() > 8) return fmt::format("a list of {} items", list->size());
  return node.is_table() ? "a table" : spelled(node);
}

// A text from --set has not passed the parser, and the results' copy of the case must.
void require_utf8(const std::string& text) {
  try {
    std::ignore = toml::parse("text = " + in_quotes(text));
  } catch (const toml::parse_error&) {
    throw bad_input("is not UTF-8. Set the terminal or the script to that.");
  }
}

// In the order of their bytes, whatever the locale. The folder's own name is no pattern.
Paths matches_of(const std::string& pattern, const std::filesystem::path& folder) {
  std::string start;
  for (const char letter : std::filesystem::absolute(folder / ".").string())
    (start += std::string_view("*?[\\").find(letter) == std::string_view::npos ? "" : "\\") +=
        letter;
  glob_t found{};
  glob((std::filesystem::path(start) / pattern).c_str(), GLOB_NOSORT, nullptr, &found);
  Paths matches(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  std::ranges::sort(matches);
  return matches;
}

class ValueReader {
 public:
  ValueReader(const toml::node& node, const Key& key, const std::filesystem::path& folder)
      : node_(node), key_(key), folder_(folder) {}

  void operator()(bool* slot) const { *slot = exactly<bool>(); }
  void operator()(double* slot) const { *slot = number(node_); }
  void operator()(Vec3* slot) const { *slot = vector(node_); }

  void operator()(std::string* slot) const {
    *slot = exactly<std::string>();
    if (line_of(node_) == 0) require_utf8(*slot);
  }

  void operator()(std::int64_t* slot) const {
    *slot = exactly<std::int64_t>();
    require(key_.range.contains(static_cast<double>(*slot)));
  }

  void operator()(std::filesystem::path* slot) const { *slot = path(node_); }

  void operator()(Paths* slot) const {
    if (const toml::array* items = node_.as_array()) {
      for (const toml::node& item : *items) add_matches(item, *slot);
    } else {
      add_matches(node_, *slot);
    }
  }

  void operator()(Box* slot) const {
    const toml::array& corners = list(node_, 2);
    *slot = {vector(corners[0]), vector(corners[1])};
    require(slot->size().x > 0 && slot->size().y > 0 && slot->size().z > 0);
  }

  void operator()(Profile* slot) const {
    require(node_.is_array() && node_.as_array()->size() >= 2);
    for (const toml::node& item : *node_.as_array()) {
      const toml::array& point = list(item, 2);
      slot->push_back({number(point[0]), number(point[1])});
    }
  }

  void operator()(Polyline* slot) const {
    require(node_.is_array() && key_.range.contains(static_cast<double>(node_.as_array()->size())));
    for (const toml::node& item : *node_.as_array()) {
      const toml::array& point = list(item, 2);
      slot->push_back({finite(point[0]), finite(point[1])});
    }
  }

  void operator()(NumberRows* slot) const {
    if (slot->may_be_file && node_.is_string()) {
      (*this)(&slot->file);
      return;
    }
    require(node_.is_array());
    for (const toml::node& item : *node_.as_array()) {
      std::vector<double>& row = slot->values.emplace_back();
      for (const toml::node& value : list(item, slot->width)) row.push_back(finite(value));
    }
  }

  void operator()(Limits* slot) const {
    const toml::array& ends = list(node_, 2);
    *slot = {number(ends[0]), number(ends[1])};
    require(slot->least < slot->most);
  }

  void operator()(AnyValues* slot) const {
    require(node_.is_array() && !node_.as_array()->empty());
    for (const toml::node& item : *node_.as_array()) slot->texts.push_back(spelled(item));
  }

  // One value stands for a list of one.
  template <class T>
  void operator()(std::vector<T>* slot) const {
    if (!node_.is_array()) return (*this)(&slot->emplace_back());
    require(!node_.as_array()->empty());
    for (const toml::node& item : *node_.as_array())
      ValueReader(item, key_, folder_)(&slot->emplace_back());
  }

  void operator()(Orientation* slot) const {
    slot->random = node_.value_exact<std::string>() == "random";
    if (slot->random) return;
    const toml::array& parts = list(node_, 4);
    slot->given = {number(parts[0]), {number(parts[1]), number(parts[2]), number(parts[3])}};
    require(std::isnormal(square(slot->given.w) + norm_squared(slot->given.v)));
  }

  void operator()(const Choice& choice) const {
    const auto found = std::ranges::find(choice.names, exactly<std::string>());
    require(found != choice.names.end());
    choice.set(static_cast<int>(found - choice.names.begin()));
  }

  template <class T>
  void operator()(std::optional<T>* slot) const {
    (*this)(&slot->emplace());
  }

 private:
  void require(bool fine) const {
    if (fine) return;
    const std::string unit = key_.unit.empty() ? "" : fmt::format(" ({})", key_.unit);
    throw bad_input(fmt::format("is {}, but must be {}{}.", shown(node_), expectation(key_), unit));
  }

  template <class T>
  T exactly() const {
    require(node_.is<T>());
    return node_.as<T>()->get();
  }

  const toml::array& list(const toml::node& node, std::size_t size) const {
    require(node.is_array() && node.as_array()->size() == size);
    return *node.as_array();
  }

  double finite(const toml::node& node) const {
    require(node.is_number());
    const double value = node.is_integer() ? static_cast<double>(node.as_integer()->get())
                                           : node.as_floating_point()->get();
    if (!std::isfinite(value)) {
      throw bad_input(fmt::format("holds {}. Give a finite number.", value));
    }
    return value;
  }

  double number(const toml::node& node) const {
    require(key_.range.contains(finite(node)));
    return finite(node);
  }

  std::filesystem::path path(const toml::node& node) const {
    require(node.is_string());
    const std::string given = expand_variables(node.as_string()->get());
    require(!given.empty());
    if (given.size() > PATH_MAX) throw bad_input("is longer than any path. Correct it.");
    return resolved(std::filesystem::absolute(folder_ / given));
  }

  static std::filesystem::path resolved(const std::filesystem::path& whole) {
    // A link to the file is not followed, because its name tells the format.
    std::error_code fault;
    const auto parent = std::filesystem::weakly_canonical(whole.parent_path(), fault);
    return fault ? whole : parent / whole.filename();
  }

  // A pattern becomes the files that it matches now, so the results' copy of the case lists those.
  void add_matches(const toml::node& node, Paths& paths) const {
    const std::filesystem::path literal = path(node);
    const std::string given = expand_variables(node.as_string()->get());
    std::error_code ignored;
    const bool is_pattern =
        given.find_first_of("*?[") != std::string::npos && !exists(literal, ignored);
    const Paths matches = is_pattern ? matches_of(given, folder_) : Paths{};
    if (!matches.empty()) {
      std::ranges::transform(matches, std::back_inserter(paths), resolved);
    } else if (is_pattern && given.find_first_of("*?") != std::string::npos) {
      throw bad_input(fmt::format(
          "has the pattern {}, which matches no file. Check its folder and its letter case.",
          in_quotes(given)));
    } else {
      paths.push_back(literal);
    }
  }

  Vec3 vector(const toml::node& node) const {
    const toml::array& parts = list(node, 3);
    return {number(parts[0]), number(parts[1]), number(parts[2])};
  }

  const toml::node& node_;
  const Key& key_;
  const std::filesystem::path& folder_;
};

}  // namespace

std::string expand_variables(std::string_view text) {
  std::string expanded;
  for (auto start = text.find("${"); start != std::string_view::npos; start = text.find("${")) {
    const std::size_t end = text.find('}', start);
    if (end == std::string_view::npos) throw bad_input("has a ${ that is never closed. Add the }.");
    const std::string name(text.substr(start + 2, end - start - 2));
    const char* value = std::getenv(name.c_str());
    if (value == nullptr) {
      throw bad_input(fmt::format(
          "uses the environment variable {}, which is not set. Set it, or write the path out.",
          name));
    }
    expanded.append(text.substr(0, start)).append(value);
    text.remove_prefix(end + 1);
  }
  return expanded.append(text);
}

void read_value(const toml::node& node, const Key& key, const std::filesystem::path& folder) {
  std::visit(ValueReader(node, key, folder), key.slot);
}

}  // namespace scree::io
