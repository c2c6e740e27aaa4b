#include "scree/io/read/text_grid.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scree/io/read/byte_stream.hpp"
#include "scree/io/read/columns.hpp"
#include "scree/io/read/mesh_file.hpp"

namespace scree::io::reading {
namespace {

// The header is sought in so many.
constexpr std::size_t kFirstBytes = 1 << 14;
constexpr std::string_view kSeparators = " \t;,";

struct Entry {
  std::string key;  // empty if the line is none of the header's
  std::string value;
  bool is_plain = false;
};

Entry entry_in(std::string_view line) {
  constexpr std::string_view kKeys[] = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                        "xllcenter", "yllcenter",   "cellsize",  "dx",
                                        "dy",        "nodata_value"};
  const std::size_t length = std::min(line.find_first_of(kSeparators), line.size());
  const std::string key = lower_case(line.substr(0, length));
  if (std::ranges::count(kKeys, key) == 0) return {};
  const std::string_view rest = trimmed(line.substr(length));
  const std::size_t first = std::min(rest.find_first_not_of(kSeparators), rest.size());
  const std::string value(rest.substr(first, rest.find_last_not_of(kSeparators) + 1 - first));
  return {key, with_decimal_point(value), value == rest && value.find(',') == std::string::npos};
}

class EsriGrid {
 public:
  explicit EsriGrid(const std::filesystem::path& file) : stream_(file) {
    const std::string_view start = stream_.peek(kFirstBytes);
    const std::string text = lower_case(plain_text(std::string(start)));
    if (text.find('\0') != std::string::npos) return;
    is_plain_ = !has_byte_order_mark(start);
    Lines lines(text);
    for (const char* end = text.data(); const auto line = lines.next(); end = lines.rest().data()) {
      const Entry entry = entry_in(*line);
      const bool is_empty_row = line->find_first_not_of(kSeparators) == std::string::npos;
      if (entry.key.empty() && !header_.empty() && !is_empty_row) {
        is_plain_ = is_plain_ && line->find_first_of(";,\"") == std::string::npos;
        return;
      }
      is_plain_ = is_plain_ && entry.is_plain && line->data() == end;
      ++head_lines_;
      if (entry.key.empty()) continue;
      header_ += fmt::format("{} {}\n", entry.key, entry.value);
      if (entry.key == "ncols") columns_ = to_real(entry.value);
      if (entry.key == "nrows") rows_ = to_real(entry.value);
    }
  }

  bool exists() const { return columns_ && rows_; }
  bool is_plain() const { return is_plain_; }
  const std::string& header() const { return header_; }

  template <class Visit>
  void each_value(const Visit& visit) {
    Lines lines(stream_, LongLines::kCut);
    for (int line = 0; line < head_lines_; ++line) lines.next();
    double count = 0;
    Cells cells;
    DecimalMarks marks;
    std::optional<char> separator;
    while (const auto line = lines.next()) {
      if (!separator) separator = separator_of(*line, 2);
      for (const std::string_view cell : cells.split(*line, *separator)) {
        if (!number_in(cell))
          throw lines.fault(in_quotes(cell) + " is not a number; write one, or the NODATA_value");
        marks.note(cell);
        if (marks.are_mixed()) throw lines.fault(in_quotes(cell) + DecimalMarks::kComplaint);
        visit(cell);
        ++count;
      }
    }
    if (count == *columns_ * *rows_) return;
    throw bad_input(
        fmt::format("ncols and nrows count {} cells but the file holds {}, so it is cut off or "
                    "miscounted; copy or export it again",
                    *columns_ * *rows_, count));
  }

 private:
  ByteStream stream_;
  std::string header_;
  int head_lines_ = 0;  // with the title
  std::optional<double> columns_, rows_;
  bool is_plain_ = false;
};

}  // namespace

bool is_esri_grid(const std::filesystem::path& file) { return EsriGrid(file).exists(); }

void check_esri_grid(const std::filesystem::path& file) {
  if (EsriGrid grid(file); grid.exists()) grid.each_value([](std::string_view) {});
}

std::optional<std::string> tidied_grid(const std::filesystem::path& file) {
  EsriGrid grid(file);
  if (!grid.exists()) {
    if (!has_byte_order_mark(ByteStream(file).peek(3))) return std::nullopt;
    return plain_text(load_bytes(file));
  }
  if (grid.is_plain()) return std::nullopt;
  require_within(static_cast<double>(file_size(file)), kLargestWholeFile);
  std::string text = grid.header();
  grid.each_value(
      [&](std::string_view value) { (text += ' ') += with_decimal_point(std::string(value)); });
  text += '\n';
  return text;
}

std::optional<std::string> tidied_points(const std::filesystem::path& file) {
  if (extension_of(file) != ".xyz" && extension_of(file) != ".csv") return std::nullopt;
  require_within(static_cast<double>(file_size(file)), kLargestWholeFile);
  std::string text;
  for (const auto [x, y, z] : parse_points(file).vertices)
    text += fmt::format("{} {} {}\n", x, y, z);
  return text;
}

}  // namespace scree::io::reading
