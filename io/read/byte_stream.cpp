#include "scree/io/read/byte_stream.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace scree::io::reading {

ByteStream::ByteStream(const std::filesystem::path& file)
    : in_(file, std::ios::binary), size_(std::filesystem::file_size(file)) {}

void ByteStream::seek(std::uint64_t position) {
  position = std::min(position, size_);
  if (position <= unread_from_ && unread_from_ - position <= buffer_.size()) {
    held_ = std::string_view(buffer_).substr(buffer_.size() - (unread_from_ - position));
    return;
  }
  buffer_.clear();
  held_ = {};
  unread_from_ = position;
  in_.seekg(static_cast<std::streamoff>(position));
}

void ByteStream::hold(std::size_t count) {
  const std::size_t kept = held_.size();
  const std::size_t more =
      std::min<std::uint64_t>(std::max(count - kept, kPieceBytes), size_ - unread_from_);
  if (more == 0) return;
  buffer_.erase(0, buffer_.size() - kept);
  buffer_.resize(kept + more);
  if (!in_.read(&buffer_[kept], static_cast<std::streamsize>(more)))
    throw bad_input("the file cannot be read to its end; check the disk that holds it");
  unread_from_ += more;
  held_ = buffer_;
}

std::string_view ByteStream::take_lines(LongLines long_lines) {
  for (std::size_t count = kPieceBytes; count < left(); count *= 2) {
    std::string_view bytes = peek(count);
    // Its line feed may follow.
    if (bytes.ends_with('\r')) bytes.remove_suffix(1);
    const std::size_t last_break = bytes.find_last_of("\r\n");
    if (last_break != std::string_view::npos) return take(last_break + 1);
    if (count < kLongestLine * 1e6) continue;
    const std::size_t last_blank = bytes.find_last_of(" \t");
    if (long_lines == LongLines::kCut && count - last_blank < 100) return take(last_blank + 1);
    throw bad_input(fmt::format(
        "a line is over the limit of {} MB; check that the file is text, and export it again",
        kLongestLine));
  }
  return take(left());
}

}  // namespace scree::io::reading
