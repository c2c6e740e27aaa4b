// Bytes, lines, words and numbers. Messages from here leave the file's name to the caller.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "scree/io/read/file.hpp"
#include "scree/solver/core/errors.hpp"

namespace scree::io::reading {

class ByteStream;

// Where line breaks mean nothing, a line over the limit can be cut between two values.
enum class LongLines { kRefuse, kCut };

bool is_utf16(std::string_view bytes);
bool has_byte_order_mark(std::string_view bytes);
// Drops a byte-order mark, and turns UTF-16 into UTF-8.
std::string unmarked_text(std::string bytes);
// The same, with Unicode's minus, no-break space and full-width brackets spelled in ASCII.
std::string plain_text(std::string bytes);
bool is_utf8(std::string_view text);

std::string lower_case(std::string_view text);

// Some old programs end a text file with Ctrl-Z.
inline bool is_blank(char c) { return c <= ' ' && (c == ' ' || c == '\t' || c == '\x1a'); }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Removes the first word from the text and returns it. It is empty if there is none.
inline std::string_view take_word(std::string_view& text) {
  text = trimmed(text);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

// For messages: shortened, printable and in quotes.
std::string in_quotes(std::string_view text, std::size_t longest = 40);

// The whole word must be the number. NaN and infinity count as real.
std::optional<double> to_real(std::string_view word);
std::optional<std::int64_t> to_integer(std::string_view word);

// Walks the lines that are not blank, whichever way they end.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}
  // Of the stream as plain text. A line then lasts only until the next is asked for.
  explicit Lines(ByteStream& stream, LongLines long_lines = LongLines::kRefuse)
      : stream_(&stream), long_lines_(long_lines) {}
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;

  std::optional<std::string_view> next();
  // The line after this one, if it is at hand.
  std::string_view peek() const { return Lines(rest_).next().value_or(""); }
  // What follows the current line and its line break, unless it is in a stream.
  std::string_view rest() const { return rest_; }
  // Whether the text ends in the current line, without a line break.
  bool unfinished() const { return unfinished_; }
  // Bad input at the current line.
  Error fault(std::string_view message) const;

 private:
  bool take_piece();

  ByteStream* stream_ = nullptr;
  LongLines long_lines_ = LongLines::kRefuse;
  std::string piece_;
  std::string_view rest_;
  std::int64_t number_ = 0;
  bool unfinished_ = false;
};

}  // namespace scree::io::reading
