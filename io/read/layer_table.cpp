#include "scree/io/read/layer_table.hpp"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "scree/io/read/columns.hpp"
#include "scree/io/read/field_names.hpp"
#include "scree/io/read/intake.hpp"
#include "scree/io/read/text.hpp"
#include "scree/io/read/units.hpp"

namespace scree::io::reading {
namespace {

struct Header {
  char separator;
  Fields names;
  std::array<std::vector<std::size_t>, 2> axes;  // the columns that may be x, and the second axis
};

// With blanks between the columns, a sentence that mentions x and y must not pass for the header.
bool heads_rows(const Fields& names, std::string_view below) {
  const Fields cells = split(below, ' ');
  return cells.size() == names.size() && std::ranges::count_if(cells, [](const auto& cell) {
                                           return number_in(cell).has_value();
                                         }) >= 2;
}

std::optional<Header> header_in(std::string_view line, std::string_view below, char second_axis) {
  for (const char separator : {';', '\t', ',', '|', ' '}) {
    Header header{separator, split(line, separator)};
    if (separator == ' ' && !heads_rows(header.names, below)) break;
    header.axes = {columns_of_axis(header.names, 0),
                   columns_of_axis(header.names, second_axis - 'x')};
    if (!header.axes[0].empty() && !header.axes[1].empty()) return header;
  }
  return std::nullopt;
}

bool opens_quoted_cell(std::string_view record, char separator) {
  const std::string_view before = record.substr(0, record.find_last_of('"'));
  const std::size_t last = before.find_last_not_of(' ');
  return last == std::string_view::npos || before[last] == separator || before[last] == '"';
}

class Table {
 public:
  Table(std::string_view text, char second_axis, const std::vector<std::string>& wanted_fields)
      : text_(text), lines_(text), second_axis_(second_axis), header_(find_header()) {
    if (take_units(header_.names, split(below(), header_.separator))) next_line();
    for (const FieldUse& use : match_fields(header_.names, wanted_fields))
      wanted_.push_back(use.field);
    while (const auto line = next_line()) {
      if (!is_comment(*line) || header_.axes[0][0] > 0) read_row(*line);
    }
  }

  std::optional<double> unit() const {
    const auto of = [&](int axis) { return coordinate_unit(header_.names[header_.axes[axis][0]]); };
    if (of(0) && of(1) && of(0) != of(1))
      throw bad_input(fmt::format("the header gives x and {} different units; give both the same",
                                  second_axis_));
    return of(0) ? of(0) : of(1);
  }

  std::string axes_text() const {
    return fmt::format("x from {} and {} from {}", in_quotes(header_.names[header_.axes[0][0]]),
                       second_axis_, in_quotes(header_.names[header_.axes[1][0]]));
  }

  std::vector<Vec2> places_in_metres() const {
    const double metres = unit().value_or(1);
    std::vector<Vec2> places;
    places.reserve(rows_.size());
    for (const Row& row : rows_) places.push_back(metres * row.place);
    return places;
  }

  void fill(OGRLayer& layer) const {
    const int width = static_cast<int>(header_.names.size());
    std::vector<bool> numeric(width);
    for (int k = 0; k < width; ++k) {
      numeric[k] = std::ranges::all_of(rows_, [&](const Row& row) {
        return means_null(row.cells[k]) || number_in(row.cells[k]);
      });
      OGRFieldDefn field(header_.names[k].c_str(), numeric[k] ? OFTReal : OFTString);
      layer.CreateField(&field);
    }
    for (const Row& row : rows_) {
      OGRFeature feature(layer.GetLayerDefn());
      feature.SetGeometryDirectly(new OGRPoint(row.place.x, row.place.y));
      for (int k = 0; k < width; ++k) {
        if (!numeric[k]) {
          feature.SetField(k, row.cells[k].c_str());
        } else if (!means_null(row.cells[k])) {
          feature.SetField(k, *number_in(row.cells[k]));
        }
      }
      if (layer.CreateFeature(&feature) != OGRERR_NONE) throw std::bad_alloc();
    }
  }

 private:
  struct Row {
    Vec2 place;
    Fields cells;
  };

  // With the tabs at its ends, which stand for empty cells.
  std::optional<std::string_view> next_line() {
    const auto line = lines_.next();
    return line ? std::optional(whole(*line)) : std::nullopt;
  }

  std::string_view whole(std::string_view line) const {
    const std::size_t at = line.data() - text_.data();
    const std::size_t start = text_.find_last_of("\r\n", at) + 1;
    return text_.substr(start, text_.find_first_of("\r\n", at) - start);
  }

  // The next line, likewise.
  std::string_view below() const {
    const std::string_view line = lines_.peek();
    return line.empty() ? line : whole(line);
  }

  Header find_header() {
    while (const auto line = next_line()) {
      std::optional<Header> header = header_in(*line, lines_.peek(), second_axis_);
      if (!header) continue;
      for (const int axis : {0, 1}) {
        if (header->axes[axis].size() > 1) throw twice(std::string{axis == 0 ? 'x' : second_axis_});
      }
      if (header->names.size() > kMostColumns)
        throw lines_.fault(
            fmt::format("the table is over the limit of {} columns; remove some", kMostColumns));
      // Short rows count in full, as they are filled up.
      const auto rows = static_cast<std::size_t>(
          std::max(std::ranges::count(text_, '\n'), std::ranges::count(text_, '\r')));
      if (rows * header->names.size() > kMostTableCells)
        throw bad_input(
            fmt::format("the table is over the limit of {} cells; remove columns, or divide it",
                        kMostTableCells));
      return std::move(*header);
    }
    throw bad_input(fmt::format(
        "no row names the columns x and {}; add such a header, with commas, semicolons or tabs "
        "between the columns",
        second_axis_));
  }

  Error twice(std::string_view name) const {
    return lines_.fault(fmt::format("two columns stand for {}; rename one", name));
  }

  void read_row(std::string_view line) {
    std::string record(line);
    for (auto quotes = std::ranges::count(line, '"'); quotes % 2 != 0;) {
      // An inch mark would hide the rows up to the next one.
      if (line.find('"') != std::string_view::npos && !opens_quoted_cell(record, header_.separator))
        throw lines_.fault("a quote stands inside a value; remove it");
      const auto more = next_line();
      if (!more) throw lines_.fault("a quote is never closed; close or remove it");
      line = *more;
      (record += ' ') += line;
      quotes += std::ranges::count(line, '"');
    }
    Fields cells = split(record, header_.separator);
    if (cells.empty()) return;
    if (is_summary(cells.front()))
      throw lines_.fault(in_quotes(cells.front()) + " marks a row that is no point; remove it");
    const std::size_t width = header_.names.size();
    const bool cut = lines_.unfinished() && cells.size() < width &&
                     std::ranges::count(record, header_.separator) + 1 < std::ssize(header_.names);
    const bool is_shifted = header_.separator == ' ' && cells.size() < width;
    if (cut || is_shifted || cells.size() > width) {
      throw lines_.fault(fmt::format(
          "this row has {} values and the header has {}; give each row the same columns{}",
          cells.size(), width, header_.separator == ',' ? ", and use decimal points" : ""));
    }
    cells.resize(width);
    const Vec2 place{number(cells, header_.axes[0][0]), number(cells, header_.axes[1][0])};
    for (const std::size_t column : wanted_) {
      if (!means_null(cells[column])) number(cells, column);
    }
    rows_.push_back({place, std::move(cells)});
  }

  double number(const Fields& cells, std::size_t column) {
    const std::string& cell = cells[column];
    marks_.note(cell);
    const std::optional<double> value = number_in(cell);
    const bool finite = value && std::isfinite(*value);
    if (finite && !marks_.are_mixed()) return *value;
    throw lines_.fault(fmt::format(
        "{} in column {}{}", in_quotes(cell), in_quotes(header_.names[column]),
        finite ? DecimalMarks::kComplaint
               : " is not a finite number; write a plain one, with no separator for thousands"));
  }

  std::string_view text_;
  Lines lines_;
  char second_axis_;
  Header header_;
  std::vector<std::size_t> wanted_;
  std::vector<Row> rows_;
  DecimalMarks marks_;
};

}  // namespace

TableLayer read_table(const std::filesystem::path& file,
                      const std::vector<std::string>& wanted_fields) {
  const std::string text = plain_text(load_bytes(file, kLargestTable));
  const Table table(text, 'y', wanted_fields);
  Intake::note(file, table.axes_text());
  GDALDatasetUniquePtr points(
      GetGDALDriverManager()->GetDriverByName("Memory")->Create("", 0, 0, 0, GDT_Unknown, nullptr));
  table.fill(*points->CreateLayer(file.stem().c_str(), nullptr, wkbPoint));
  return {std::move(points), table.unit(), is_utf8(text)};
}

std::vector<Vec2> read_profile_table(const std::filesystem::path& file) {
  const std::string text = plain_text(load_bytes(file, kLargestTable));
  return Table(text, 'z', {}).places_in_metres();
}

}  // namespace scree::io::reading
