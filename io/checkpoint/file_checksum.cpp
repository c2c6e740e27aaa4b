#include "scree/io/checkpoint/file_checksum.hpp"

#include <fstream>

#include "scree/io/checkpoint/checksum.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

std::string seal_line(std::int64_t bytes, const Checksum& checksum) {
  return fmt::format("\nscree {:020} {}\n", bytes, checksum.text());
}

// As the first rank sees it; 0 if it cannot.
std::int64_t size_of(const std::filesystem::path& file, const Communicator& ranks) {
  std::error_code fault;
  const std::uintmax_t bytes = ranks.rank() == 0 ? std::filesystem::file_size(file, fault) : 0;
  return static_cast<std::int64_t>(ranks.max(fault ? 0 : static_cast<double>(bytes)));
}

std::string seal_for(const std::filesystem::path& file, std::int64_t bytes,
                     const Communicator& ranks) {
  const auto start = [&](int rank) { return (bytes + 7) / 8 * rank / ranks.size() * 8; };
  Checksum checksum;
  checksum.add_file(file, start(ranks.rank()), std::min(start(ranks.rank() + 1), bytes));
  checksum.add_other_ranks(ranks);
  return seal_line(bytes, checksum);
}

}  // namespace

void append_file_checksum(const std::filesystem::path& file, const Communicator& ranks) {
  const std::int64_t bytes = size_of(file, ranks);
  const std::string line = seal_for(file, bytes, ranks);
  on_first_rank(ranks, [&] {
    TextFile end(file, bytes);
    end.append(line);
    end.close();
  });
}

bool has_valid_file_checksum(const std::filesystem::path& file, const Communicator& ranks) {
  std::string found = seal_line(0, {});
  const std::int64_t bytes = size_of(file, ranks) - std::ssize(found);
  if (bytes <= 0) return false;
  std::ifstream(file, std::ios::binary).seekg(bytes).read(found.data(), std::ssize(found));
  return !ranks.any(found != seal_for(file, bytes, ranks));
}

}  // namespace scree::io
