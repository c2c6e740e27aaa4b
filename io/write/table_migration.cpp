#include "scree/io/write/table_migration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "scree/io/write/csv_reader.hpp"
#include "scree/io/write/text_file.hpp"

namespace scree::io {
namespace {

constexpr std::string_view kFiller = ",nan";

// The cut after whole lines, if the last columns have been added since the table had that size.
TableCut cut_without(const std::filesystem::path& table, std::int64_t size, std::size_t added) {
  std::string filler;
  for (std::size_t n = 0; n < added; ++n) filler += kFiller;
  std::ifstream in(table, std::ios::binary);
  std::int64_t now = 0, then = 0;
  for (std::string line; std::getline(in, line) && !in.eof();) {
    if (now > 0 && !line.ends_with(filler)) break;
    std::int64_t length = std::ssize(line) + 1 - std::ssize(filler);
    if (now == 0 && added > 0) {
      const std::vector<std::string_view> names = cells_of(line);
      length = names[names.size() - added].data() - line.data();
    }
    if (then + length > size) break;
    then += length, now += std::ssize(line) + 1;
  }
  return {now, then == size};
}

std::string first_line(const std::filesystem::path& table) {
  std::string line;
  std::getline(std::ifstream(table, std::ios::binary), line);
  return line;
}

}  // namespace

TableCut find_cut(const std::filesystem::path& table, std::int64_t bytes, std::int64_t columns) {
  const std::int64_t present = std::ssize(cells_of(first_line(table)));
  for (std::int64_t added = present - std::max<std::int64_t>(columns, 1); added > 0; --added) {
    if (const TableCut cut = cut_without(table, bytes, added); cut.is_whole) return cut;
  }
  return cut_without(table, bytes, 0);
}

std::int64_t migrate_table(const std::filesystem::path& table, std::int64_t bytes,
                           std::string_view header, const Warn& warn) {
  constexpr std::size_t kBufferSize = 1 << 20;
  if (bytes_of(table, 0, std::ssize(header)) == header) return bytes;
  TextFile(table, bytes).close();
  const std::string old_header = first_line(table);
  const std::vector<std::string_view> old_names = cells_of(old_header), names = cells_of(header);
  for (const std::string_view name : old_names) {
    if (std::ranges::count(names, name) == 0)
      warn(
          fmt::format("{} loses its column {}, which is no longer written.", table.string(), name));
  }
  std::vector<std::size_t> sources;
  sources.reserve(names.size());
  for (const std::string_view name : names)
    sources.push_back(std::ranges::find(old_names, name) - old_names.begin());

  CsvReader rows(table);
  replace_text(table, [&](TextFile& out) {
    std::string text(header);
    while (rows.next()) {
      if (text.size() > kBufferSize) out.append(std::exchange(text, {}));
      for (const std::size_t source : sources)
        text.append(source < old_names.size() ? rows.text(source) : kFiller.substr(1)).append(",");
      text.back() = '\n';
    }
    out.append(text);
    out.flush();
    bytes = out.size();
  });
  return bytes;
}

}  // namespace scree::io
