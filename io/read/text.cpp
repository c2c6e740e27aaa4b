#include "scree/io/read/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <fstream>

#include "scree/io/read/byte_stream.hpp"

namespace scree::io::reading {
namespace {

// Searching for one character is much faster than for either of two. The stretches keep the search
// short in a text that lacks one of them.
std::size_t line_length(std::string_view text) {
  constexpr std::size_t kStretch = 256;
  for (std::size_t start = 0; start < text.size(); start += kStretch) {
    std::string_view stretch = text.substr(start, kStretch);
    stretch = stretch.substr(0, stretch.find('\n'));
    stretch = stretch.substr(0, stretch.find('\r'));
    if (stretch.size() < kStretch) return start + stretch.size();
  }
  return text.size();
}

std::string narrowed(std::string_view utf16, bool big_endian) {
  std::string text;
  for (std::size_t k = 2; k + 1 < utf16.size(); k += 2) {
    const auto byte = [&](bool second) { return static_cast<unsigned char>(utf16[k + second]); };
    const int code = byte(!big_endian) * 256 + byte(big_endian);
    text += code < 128 ? static_cast<char>(code) : code == 0x2212 ? '-' : code == 0xa0 ? ' ' : '?';
  }
  return text;
}

void respell(std::string& text, std::string_view from, char to) {
  if (text.find(from) == std::string::npos) return;
  std::size_t kept = 0;
  for (std::size_t k = 0; k < text.size();) {
    const bool found = std::string_view(text).substr(k).starts_with(from);
    text[kept++] = found ? to : text[k];
    k += found ? from.size() : 1;
  }
  text.resize(kept);
}

template <class Number>
std::optional<Number> to_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  Number value{};
  const auto [stop, status] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (status != std::errc{} || stop != word.data() + word.size()) return std::nullopt;
  return value;
}

}  // namespace

void require_readable(const std::filesystem::path& file) {
  std::error_code problem;
  const auto status = std::filesystem::status(file, problem);
  if (status.type() == std::filesystem::file_type::not_found) {
    throw bad_input("there is no such file; check the path");
  }
  if (!problem && !std::filesystem::is_regular_file(status)) {
    throw bad_input("this is a folder or a device; name a file");
  }
  if (problem || !std::ifstream(file))
    throw bad_input("the file cannot be opened; check its permissions");
  if (std::filesystem::is_empty(file))
    throw bad_input("the file is empty; copy or export it again");
}

std::string load_bytes(const std::filesystem::path& file) {
  std::string bytes(std::filesystem::file_size(file), '\0');
  if (!std::ifstream(file, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw bad_input("the file cannot be read to its end; check the disk that holds it");
  }
  return bytes;
}

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string plain_text(std::string bytes) {
  if (is_utf16(bytes)) return narrowed(bytes, bytes[0] == '\xfe');
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.erase(0, 3);
  respell(bytes, "\xe2\x88\x92", '-');
  respell(bytes, "\xc2\xa0", ' ');
  return bytes;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string in_quotes(std::string_view text, std::size_t longest) {
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return fmt::format("\"{}{}\"", shown, text.size() > longest ? "..." : "");
}

std::optional<double> to_real(std::string_view word) { return to_number<double>(word); }
std::optional<std::int64_t> to_integer(std::string_view word) {
  return to_number<std::int64_t>(word);
}

bool Lines::take_piece() {
  if (stream_ == nullptr || stream_->left() == 0) return false;
  // Only its start says that a text is UTF-16, so that is taken whole.
  piece_ = is_utf16(stream_->peek(2)) ? stream_->take(stream_->left()) : stream_->take_lines();
  piece_ = plain_text(std::move(piece_));
  rest_ = piece_;
  return true;
}

std::optional<std::string_view> Lines::next() {
  while (!rest_.empty() || take_piece()) {
    const std::size_t length = line_length(rest_);
    const std::string_view line = trimmed(rest_.substr(0, length));
    rest_.remove_prefix(length);
    unfinished_ = rest_.empty() && !line.empty();
    if (!rest_.empty()) rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++number_;
    if (!line.empty()) return line;
  }
  return std::nullopt;
}

Error Lines::fault(std::string_view message) const {
  return bad_input(
      fmt::format("line {}: {}{}", number_, message,
                  unfinished_ ? " (the file ends in this line, and may be cut off)" : ""));
}

}  // namespace scree::io::reading
