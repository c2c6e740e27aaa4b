#include "scree/io/case/key.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace scree::io {
namespace {

std::string range_text(const Range& range) {
  const bool has_low = range.low > -kInfinity, has_high = range.high < kInfinity;
  if (has_low && has_high && range.includes_low && range.includes_high) {
    return fmt::format(" from {} to {}", range.low, range.high);
  }
  std::string text;
  if (has_low)
    text += fmt::format(" {} {}", range.includes_low ? "of at least" : "above", range.low);
  if (has_low && has_high) text += " and";
  if (has_high)
    text += fmt::format(" {} {}", range.includes_high ? "at most" : "below", range.high);
  return text;
}

struct Expectation {
  Range range;

  std::string operator()(bool* /*slot*/) const { return "true or false"; }
  std::string operator()(std::int64_t* /*slot*/) const {
    if (range.low == range.high) return fmt::format("{}", range.low);
    return "a whole number" + range_text(range);
  }
  std::string operator()(double* /*slot*/) const { return "a number" + range_text(range); }
  std::string operator()(std::string* /*slot*/) const { return "a text in quotes"; }
  std::string operator()(std::filesystem::path* /*slot*/) const { return "a path in quotes"; }
  std::string operator()(Paths* /*slot*/) const {
    return "a list of paths in quotes, or a pattern";
  }
  std::string operator()(Vec3* /*slot*/) const {
    const std::string limits = range_text(range);
    return limits.empty() ? "[x, y, z]" : "[x, y, z], each" + limits;
  }
  std::string operator()(Box* /*slot*/) const {
    return "[[x, y, z], [x, y, z]], the second higher on every axis";
  }
  std::string operator()(Profile* /*slot*/) const { return "two or more points [[x, z], ...]"; }
  std::string operator()(Polyline* /*slot*/) const {
    return fmt::format("{} or more points [[x, y], ...]", range.low);
  }
  std::string operator()(NumberRows* rows) const {
    return fmt::format("[{}, ...]{}", rows->form, rows->may_be_file ? ", or a path in quotes" : "");
  }
  std::string operator()(Limits* /*slot*/) const {
    const std::string limits = range_text(range);
    return "[least, most], the second higher" + (limits.empty() ? "" : " and each" + limits);
  }
  std::string operator()(AnyValues* /*slot*/) const { return "a list of one or more values"; }
  template <class T>
  std::string operator()(std::vector<T>* /*slot*/) const {
    return (*this)(static_cast<T*>(nullptr)) + ", or a list of them";
  }
  std::string operator()(Orientation* /*slot*/) const {
    return R"("random", or [w, x, y, z] not all zero)";
  }
  std::string operator()(const Choice& choice) const {
    return fmt::format(R"("{}" or "{}")",
                       fmt::join(choice.names.begin(), choice.names.end() - 1, R"(", ")"),
                       choice.names.back());
  }
  template <class T>
  std::string operator()(std::optional<T>* /*slot*/) const {
    return (*this)(static_cast<T*>(nullptr));
  }
};

std::string to_toml(bool flag) { return flag ? "true" : "false"; }
std::string to_toml(std::int64_t number) { return std::to_string(number); }
std::string to_toml(const std::string& text) { return in_quotes(text); }
std::string to_toml(const std::filesystem::path& path) { return in_quotes(path.string()); }

std::string to_toml(double number) {
  // As a whole number it would lose its sign.
  if (number == 0 && std::signbit(number)) return "-0.0";
  return fmt::format("{}", number);
}

std::string to_toml(const Vec3& v) {
  return fmt::format("[{}, {}, {}]", to_toml(v.x), to_toml(v.y), to_toml(v.z));
}

std::string to_toml(const Box& box) {
  return fmt::format("[{}, {}]", to_toml(box.low), to_toml(box.high));
}

std::string to_toml(const Profile& profile) {
  std::string text = "[\n";
  for (const auto& [x, z] : profile) text += fmt::format("  [{}, {}],\n", to_toml(x), to_toml(z));
  return text + "]";
}

std::string to_toml(const Vec2& v) { return fmt::format("[{}, {}]", to_toml(v.x), to_toml(v.y)); }
std::string to_toml(const Limits& limits) { return to_toml(Vec2{limits.least, limits.most}); }

template <class T>
std::string to_toml(const std::vector<T>& items) {
  std::string text;
  for (const T& item : items) text += (text.empty() ? "" : ", ") + to_toml(item);
  return "[" + text + "]";
}

std::string to_toml(const Orientation& orientation) {
  if (orientation.random) return in_quotes("random");
  const auto& [w, v] = orientation.given;
  return fmt::format("[{}, {}, {}, {}]", to_toml(w), to_toml(v.x), to_toml(v.y), to_toml(v.z));
}

struct ValueText {
  using Text = std::optional<std::string>;
  bool is_required;

  template <class T>
  Text operator()(T* slot) const {
    return to_toml(*slot);
  }
  template <class T>
  Text operator()(std::optional<T>* slot) const {
    return *slot ? Text(to_toml(**slot)) : std::nullopt;
  }
  template <class T>
  Text operator()(std::vector<T>* slot) const {
    return is_required || !slot->empty() ? Text(to_toml(*slot)) : std::nullopt;
  }
  Text operator()(Box* box) const { return box->empty() ? std::nullopt : Text(to_toml(*box)); }
  Text operator()(NumberRows* rows) const {
    return rows->file ? (*this)(&rows->file) : (*this)(&rows->values);
  }
  Text operator()(AnyValues* values) const {
    return fmt::format("[{}]", fmt::join(values->texts, ", "));
  }
  Text operator()(const Choice& choice) const { return in_quotes(choice.names[choice.get()]); }
};

}  // namespace

std::string expectation(const Key& key) { return std::visit(Expectation{key.range}, key.slot); }

std::optional<std::string> value_text(const Key& key) {
  return std::visit(ValueText{key.is_required}, key.slot);
}

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (letter == '"' || letter == '\\') result += '\\';
    if (code < 0x20 || code == 0x7f) {
      result += fmt::format("\\u{:04x}", code);
    } else {
      result += letter;
    }
  }
  return result + '"';
}

}  // namespace scree::io
