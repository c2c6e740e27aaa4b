#include "scree/io/case/toml_text.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <regex>

#include "scree/io/read/text.hpp"

namespace scree::io {
namespace {

using namespace reading;

// It may be a pipe, whose size is not known.
std::string text_of(const std::filesystem::path& file, std::string_view kind) {
  std::ifstream in(file, std::ios::binary);
  if (!in) {
    throw bad_input(
        fmt::format("cannot read the {0} ({1}). Name a {0} file, or a folder with a {0}.toml", kind,
                    std::strerror(errno)));
  }
  std::error_code unknown;
  const std::uintmax_t size = file_size(file, unknown);
  if (!unknown) require_within(static_cast<double>(size), kLargestSettings);
  std::string text;
  for (std::array<char, 1 << 16> piece; in.read(piece.data(), piece.size()).gcount() > 0;) {
    text.append(piece.data(), in.gcount());
    require_within(static_cast<double>(text.size()), kLargestSettings);
  }
  text = unmarked_text(std::move(text));
  if (text.find('\0') != std::string::npos)
    throw bad_input("this is not plain text. Save it as UTF-8");
  return text;
}

// Of the comment or the quoted text that it starts with.
std::size_t skipped_length(std::string_view text) {
  if (text[0] == '#') return std::min(text.find('\n'), text.size());
  const bool is_long = text.starts_with(std::string(3, text[0]));
  const std::string_view mark = text.substr(0, is_long ? 3 : 1);
  for (std::size_t k = mark.size(); k < text.size(); ++k) {
    if (text[k] == '\n' && !is_long) return k;
    if (text.substr(k).starts_with(mark))
      return is_long ? std::min(text.find_first_not_of(text[0], k), text.size()) : k + 1;
    if (text[k] == '\\' && text[0] == '"') ++k;
  }
  return text.size();
}

std::string line_at(std::string_view text, int number) {
  for (; number > 1 && text.find('\n') != std::string::npos; --number)
    text.remove_prefix(text.find('\n') + 1);
  // The search for patterns is recursive.
  return std::string(text.substr(0, std::min<std::size_t>(text.find('\n'), 200)));
}

const char* cure_for(std::string_view cause, const std::string& line) {
  if (cause.find("utf-8") != std::string::npos) return "Save it as UTF-8.";
  if (cause.find("escape sequence") != std::string::npos) return "Write paths with / for \\.";
  const std::pair<const char*, const char*> habits[] = {
      {R"(^[^"#]*;)",
       "Part a list with commas, write decimals with a point, and start a remark with #."},
      {R"(= *-?\d+,\d)", "Write decimals with a point."},
      {"= *(\u201c|\u201e|\u2018|\u00ab)", "Use straight quotes."},
      {"\u00a0|\u2212", "Retype the line, which has a no-break space or a typeset minus."},
      {"\r.", "Save it with Unix or Windows line ends."},
      {R"(^[^=\[\]{}"]*\w[ ,:]+\w[^=\[\]{}"]*$)", "Start a title or a remark with #."}};
  for (const auto& [pattern, cure] : habits) {
    if (std::regex_search(line, std::regex(pattern))) return cure;
  }
  return "Correct the TOML there, and check that the file is complete.";
}

}  // namespace

void check_key_limits(std::string_view text) {
  int parts = 1;
  std::size_t length = 0;
  for (std::size_t k = 0; k < text.size(); ++k) {
    if (text[k] == '#' || text[k] == '"' || text[k] == '\'') {
      k += skipped_length(text.substr(k)) - 1;
    } else if (std::string_view("=,[]{}\n").find(text[k]) != std::string::npos) {
      parts = 1, length = 0;
    } else if (!is_blank(text[k])) {
      parts += text[k] == '.' ? 1 : 0, ++length;
    }
    if (parts <= kDeepestNesting && length <= kLongestKey) continue;
    throw bad_input(fmt::format("a key is over the limit of {} parts or {} letters. Correct it",
                                kDeepestNesting, kLongestKey));
  }
}

toml::table parse_file(const std::filesystem::path& file, std::string_view kind) {
  std::string text;
  try {
    text = text_of(file, kind);
    check_key_limits(text);
    return toml::parse(text, file.string());
  } catch (const Error& error) {
    throw bad_input(fmt::format("{}: {}.", file.string(), error.what()));
  } catch (const toml::parse_error& error) {
    const int line = static_cast<int>(error.source().begin.line);
    throw bad_input(fmt::format("{}:{}: {}. {}", file.string(), line, error.description(),
                                cure_for(error.description(), line_at(text, line))));
  }
}

}  // namespace scree::io
