#include "scree/io/read/text.hpp"

#include <cpl_string.h>
#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <cctype>
#include <charconv>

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

// A last character that is cut off is dropped.
std::string from_utf16(std::string bytes) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char *from = bytes.data(), *to = text.data();
  std::size_t left = bytes.size(), room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  if (left > 3) throw bad_input("the file is marked as UTF-16, but is damaged; save it as UTF-8");
  text.resize(text.size() - room);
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

bool is_utf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

bool has_byte_order_mark(std::string_view bytes) {
  return is_utf16(bytes) || bytes.starts_with("\xef\xbb\xbf");
}

std::string unmarked_text(std::string bytes) {
  if (is_utf16(bytes)) return from_utf16(std::move(bytes));
  if (has_byte_order_mark(bytes)) bytes.erase(0, 3);
  return bytes;
}

bool is_utf8(std::string_view text) {
  return CPLIsUTF8(text.data(), static_cast<int>(text.size())) != 0;
}

std::string plain_text(std::string bytes) {
  bytes = unmarked_text(std::move(bytes));
  respell(bytes, "\xe2\x88\x92", '-');
  respell(bytes, "\xc2\xa0", ' ');
  respell(bytes, "\xef\xbc\x88", '(');
  respell(bytes, "\xef\xbc\x89", ')');
  return bytes;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string in_quotes(std::string_view text, std::size_t longest) {
  std::string shown(text.substr(0, longest));
  const int last = is_utf8(shown) ? 255 : 126;
  std::ranges::replace_if(
      shown, [&](unsigned char c) { return c < ' ' || c == 127 || c > last; }, '?');
  return fmt::format("\"{}{}\"", shown, text.size() > longest ? "..." : "");
}

std::optional<double> to_real(std::string_view word) { return to_number<double>(word); }
std::optional<std::int64_t> to_integer(std::string_view word) {
  return to_number<std::int64_t>(word);
}

bool Lines::take_piece() {
  if (stream_ == nullptr || stream_->left() == 0) return false;
  // Only its start says that a text is UTF-16, so that is taken whole.
  const bool is_whole = is_utf16(stream_->peek(2));
  if (is_whole) require_within(static_cast<double>(stream_->left()), kLargestTable);
  piece_ = is_whole ? stream_->take(stream_->left()) : stream_->take_lines(long_lines_);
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
