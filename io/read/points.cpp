// Rows of x, y and z, as scanners, spreadsheets and people write them.
#include <fmt/format.h>

#include <algorithm>

#include "scree/io/read/byte_stream.hpp"
#include "scree/io/read/columns.hpp"
#include "scree/io/read/mesh_file.hpp"
#include "scree/io/read/units.hpp"

namespace scree::io::reading {
namespace {

constexpr auto kNowhere = std::string_view::npos;

using Row = std::vector<std::string_view>;

// A row with one bad value is still a row, and must not pass for a title.
bool is_row(const Row& fields) {
  const auto numbers = std::ranges::count_if(
      fields, [](std::string_view field) { return number_in(field).has_value(); });
  return numbers >= 2 && 2 * numbers >= std::ssize(fields) - 1;
}

struct Columns {
  std::array<std::size_t, 3> place{0, 1, 2};
  Vec3 metres = uniform(1);
  bool named = false;
  std::size_t class_place = kNowhere;
};

std::optional<Columns> columns_named_in(const Fields& headings) {
  bool has_bare = false, has_metres = false;
  Columns columns{.named = true};
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<std::size_t> places = columns_of_axis(headings, axis);
    if (places.empty()) return std::nullopt;
    columns.place[axis] = places.front();
    const std::optional<double> metres = coordinate_unit(headings[places.front()]);
    columns.metres[axis] = metres.value_or(1);
    has_bare = has_bare || !metres, has_metres = has_metres || metres == 1;
  }
  // In "x, y, z (mm)", the unit may be meant for all three.
  if (has_bare && !has_metres && columns.metres != uniform(1))
    throw bad_input(
        "the header gives only some of x, y and z a unit, and it is not metres; give each its own");
  for (std::size_t k = 0; k < headings.size(); ++k) {
    if (name_and_unit(headings[k]).first == "classification") columns.class_place = k;
  }
  return columns;
}

// The rows of a raster in text would pass for points with extra columns.
bool heads_a_grid(std::string_view line) {
  const std::string word = lower_case(take_word(line));
  return word == "ncols" || word == "cols:" || word == "dsaa";
}

// Whether a row's cells are between tabs although some are empty, or hold blanks, as a label or
// "2 793 001,25" does. Taking any blanks for a separator would then shift the columns.
bool is_parted_by_tabs(std::string_view row, std::string_view heading) {
  const Fields cells = split(row, '\t');
  if (cells.size() < 3 || cells.size() == split(row, ' ').size()) return false;
  if (cells.size() == split(heading, '\t').size()) return true;
  return std::ranges::none_of(cells, &std::string::empty) && std::ranges::count(cells[0], '.') < 2;
}

class PointTable {
 public:
  explicit PointTable(ByteStream& stream) : lines_(stream) {}

  MeshFile read() && {
    while (const auto line = lines_.next()) read_line(*line);
    if (count_ && *count_ != std::ssize(file_.vertices)) {
      throw bad_input(
          fmt::format("the file counts {} points but holds {}, so it is cut off or miscounted; "
                      "copy it again, or remove the count",
                      *count_, file_.vertices.size()));
    }
    if (!columns_.named && width_ > 3 && file_.vertices.size() > 1) require_plain_columns();
    return std::move(file_);
  }

 private:
  void read_line(std::string_view line) {
    const bool started = !file_.vertices.empty();
    if (!started) separator_ = separator_of(line, 3);
    const Row& fields = cells_.split(is_comment(line) ? "" : line, separator_);
    const auto count = fields.size() == 1 ? to_integer(fields[0]) : std::nullopt;
    if (count && *count >= 0 && *count < 0x1p32 && (!started || count_)) {
      count_ = count_.value_or(0) + *count;  // a PTS file counts each of its scans
    } else if (started) {
      if (!fields.empty()) read_row(fields);
    } else if (is_row(fields) && !is_title(line, lines_.peek(), 3)) {
      read_first_row(line);
    } else {
      if (heads_a_grid(line))
        throw lines_.fault(
            "this is a raster's header; give a row for each point, as from `gdal_translate -of "
            "XYZ`");
      if (file_.remarks.size() == kMostTitleLines)
        throw lines_.fault("there is still no row of x, y and z; check the file's format");
      file_.remarks.emplace_back(line);
    }
  }

  void read_first_row(std::string_view line) {
    if (separator_ == ' ' &&
        is_parted_by_tabs(line, file_.remarks.empty() ? "" : file_.remarks.back()))
      separator_ = '\t';
    const Row& fields = cells_.split(line, separator_);
    choose_columns(fields.size());
    read_row(fields);
  }

  void choose_columns(std::size_t width) {
    width_ = width;
    const std::vector<std::string>& remarks = file_.remarks;
    for (std::size_t n = 0; n < remarks.size(); ++n) {
      Fields headings = split_headings(remarks[n], separator_);
      // A sentence that mentions x, y and z has more words than a row has values.
      if (is_comment(remarks[n]) && headings.size() != width) continue;
      if (n + 1 < remarks.size()) take_units(headings, split(remarks[n + 1], separator_));
      columns_ = columns_named_in(headings).value_or(columns_);
    }
  }

  void read_row(const Row& fields) {
    // Only names and separators that mark empty cells keep the columns of a short row in place.
    const bool may_be_short = columns_.named && separator_ != ' ' && separator_ != '\t';
    if (fields.size() != width_ && !may_be_short) {
      throw lines_.fault(
          fmt::format("this row has {} values and the first has {}; give each row the same columns",
                      fields.size(), width_));
    }
    const auto cell = [&](std::size_t place) { return place < fields.size() ? fields[place] : ""; };
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = columns_.metres[axis] * coordinate(cell(columns_.place[axis]));
    if (columns_.class_place != kNowhere)
      file_.add_class(number_in(cell(columns_.class_place)).value_or(-1));
    check_not_cut(fields.back());
    file_.vertices.push_back(point);
  }

  double coordinate(std::string_view field) {
    marks_.note(field);
    if (marks_.are_mixed()) throw lines_.fault(in_quotes(field) + DecimalMarks::kComplaint);
    if (!marks_.has_comma()) return file_.coordinate(field, lines_);
    return file_.coordinate(with_decimal_point(std::string(field)), lines_);
  }

  // In a file with a fixed number of decimals, a last value that has fewer was cut.
  void check_not_cut(std::string_view last) {
    constexpr std::size_t kRowsToTell = 20;
    const std::size_t decimals =
        last.end() - std::ranges::find_if(last, [](char c) { return c == '.' || c == ','; });
    const bool fixed = file_.vertices.size() >= kRowsToTell && fewest_decimals_ == most_decimals_;
    if (lines_.unfinished() && fixed && decimals < fewest_decimals_) {
      throw lines_.fault(in_quotes(last) +
                         " has fewer decimals than all above it; copy the file again or, if it is "
                         "complete, end it with a line break");
    }
    fewest_decimals_ = min(fewest_decimals_, decimals);
    most_decimals_ = max(most_decimals_, decimals);
  }

  // Extra columns without names are taken to follow x, y and z, unless the numbers say otherwise.
  void require_plain_columns() const {
    const auto skips = [](Vec3 a, Vec3 b) { return b.x <= a.x || b.x != floor(b.x); };
    const bool numbered = std::ranges::adjacent_find(file_.vertices, skips) == file_.vertices.end();
    const bool split_decimals = separator_ == ',' && !marks_.has_point() && !marks_.has_comma();
    if (!numbered && !split_decimals) return;
    throw bad_input(fmt::format(
        "the {} columns are ambiguous, as {}; add a header row that names x, y and z", width_,
        numbered ? "the first may number the rows" : "some of the commas may be decimal commas"));
  }

  Lines lines_;
  MeshFile file_;
  Cells cells_;
  std::optional<std::int64_t> count_;
  char separator_ = ' ';
  std::size_t width_ = 0;
  Columns columns_;
  DecimalMarks marks_;
  std::size_t fewest_decimals_ = kNowhere, most_decimals_ = 0;
};

}  // namespace

MeshFile parse_points(const std::filesystem::path& file) {
  ByteStream stream(file);
  return PointTable(stream).read();
}

bool names_point_rows(std::string_view extension) {
  constexpr std::string_view kExtensions[] = {".xyz", ".txt", ".csv", ".tsv", ".pts", ".asc"};
  return std::ranges::count(kExtensions, extension) > 0;
}

}  // namespace scree::io::reading
