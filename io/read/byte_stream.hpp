// A file that is read a piece at a time, so that a large one takes little memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "scree/io/read/text.hpp"

namespace scree::io::reading {

// A view that it returns lasts until the next call.
class ByteStream {
 public:
  static constexpr std::size_t kPieceBytes = 1 << 20;

  explicit ByteStream(const std::filesystem::path& file);

  std::uint64_t size() const { return size_; }
  std::uint64_t position() const { return unread_from_ - held_.size(); }
  std::uint64_t left() const { return size_ - position(); }
  void seek(std::uint64_t position);

  // The next bytes, which are fewer where the file ends.
  std::string_view peek(std::size_t count) {
    if (held_.size() < count) hold(count);
    return held_.substr(0, count);
  }
  std::string_view take(std::size_t count) {
    const std::string_view bytes = peek(count);
    held_.remove_prefix(bytes.size());
    return bytes;
  }
  // About a piece of whole lines, with their line breaks.
  std::string_view take_lines(LongLines long_lines);

 private:
  void hold(std::size_t count);

  std::ifstream in_;
  std::uint64_t size_, unread_from_ = 0;
  std::string buffer_;
  std::string_view held_;  // the end of the buffer, which is not yet taken
};

}  // namespace scree::io::reading
