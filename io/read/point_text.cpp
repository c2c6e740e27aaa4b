// Material points in a table of text, whose headings name their arrays.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "scree/io/read/byte_stream.hpp"
#include "scree/io/read/columns.hpp"
#include "scree/io/read/point_file.hpp"
#include "scree/io/read/units.hpp"

namespace scree::io::reading {
namespace {

// A heading that a table may have, and the number of an array that it stands for.
struct KnownHeading {
  std::string name;
  const PointArray* array;
  int component;
};

// Of the spellings of a number, the first is the one that messages use.
std::vector<KnownHeading> known_headings(const std::vector<PointArray>& known) {
  constexpr const char* kOfVector[] = {"x", "y", "z"};
  constexpr const char* kOfTensor[] = {"xx", "yy", "zz", "xy", "yz", "xz"};
  std::vector<KnownHeading> headings;
  for (const PointArray& array : known) {
    for (int c = 0; c < array.size; ++c) {
      const std::string part = array.size == 9   ? std::string(kOfVector[c / 3]) + kOfVector[c % 3]
                               : array.size == 6 ? kOfTensor[c]
                                                 : kOfVector[c];
      const auto add = [&](const std::string& name) { headings.push_back({name, &array, c}); };
      if (array.name == "position") add(part), add(fmt::format("points_{}", c));
      if (array.name == "velocity") add("v" + part), add("v_" + part);
      add(array.size == 1 ? array.name : array.name + "_" + part);
      // ParaView numbers them.
      if (array.size > 1) add(fmt::format("{}_{}", array.name, c));
    }
  }
  return headings;
}

// Returns the end if it is none of them.
auto find_heading(const std::vector<KnownHeading>& known, const std::string& text) {
  const Heading heading = parse_heading(text);
  std::string name = fmt::format("{}", fmt::join(heading.words, "_"));
  // "(-)" has no words, and "(1)" marks a pure number too.
  if (heading.brackets == "1" && name.ends_with("_1")) name.resize(name.size() - 2);
  for (int axis = 0; axis < 3; ++axis) {
    if (heading.words.size() == 1 && !columns_of_axis({name}, axis).empty()) name = "xyz"[axis];
  }
  return std::ranges::find(known, name, &KnownHeading::name);
}

struct TextColumn {
  int target;  // in a row
  double scale;
  bool is_name;
};

class PointText {
 public:
  // Reads up to the first row of numbers.
  PointText(const std::filesystem::path& file, const std::vector<PointArray>& known)
      : stream_(file), lines_(stream_), known_(known_headings(known)) {
    Fields headings = find_headings();
    line_ = next_line();
    if (line_ && take_units(headings, split(*line_, separator_))) line_ = next_line();
    for (const std::string& heading : headings) add_column(heading);
    require_whole_arrays();
  }

  const PointTable& layout() const { return layout_; }

  void read(const PointTable::Visit& visit, std::vector<std::string>& materials) {
    std::vector<double> rows;
    for (; line_; line_ = next_line()) {
      const std::vector<std::string_view>& cells = cells_.split(*line_, separator_);
      if (cells.size() != columns_.size()) {
        throw lines_.fault(
            fmt::format("this row has {} values for {} headings; give each row one for each",
                        cells.size(), columns_.size()));
      }
      const std::size_t start = rows.size();
      rows.resize(start + layout_.width);
      for (std::size_t k = 0; k < cells.size(); ++k) {
        const TextColumn& column = columns_[k];
        rows[start + column.target] =
            column.is_name ? number_of_name(cells[k], materials) : number(cells[k], column.scale);
      }
      if (rows.size() < kPointsInPiece * layout_.width) continue;
      visit(rows);
      rows.clear();
    }
    if (!rows.empty()) visit(rows);
  }

 private:
  // Comments, and rows of empty cells, are passed over.
  std::optional<std::string_view> next_line() {
    std::optional<std::string_view> line = lines_.next();
    while (line && (is_comment(*line) || line->find_first_not_of(",;|\"\t ") == line->npos))
      line = lines_.next();
    return line;
  }

  // They are the first line that names two coordinates. Titles may stand above it.
  Fields find_headings() {
    for (std::size_t titles = 0; titles < kMostTitleLines; ++titles) {
      const std::optional<std::string_view> line = lines_.next();
      if (!line) break;
      separator_ = separator_of(*line, 3);
      Fields headings = split_headings(*line, separator_);
      if (headings.size() > kMostColumns) break;
      const auto is_coordinate = [&](const std::string& text) {
        const auto found = find_heading(known_, text);
        return found != known_.end() && found->array->name == "position";
      };
      if (std::ranges::count_if(headings, is_coordinate) >= 2) return headings;
      const auto is_number = [](const std::string& text) { return number_in(text).has_value(); };
      if (std::ranges::count_if(headings, is_number) >= 3 && !is_comment(*line)) break;
    }
    throw bad_input(
        "no line of headings stands above its numbers; name the columns, as x, y, z, mass");
  }

  void add_column(const std::string& text) {
    const auto found = find_heading(known_, text);
    if (found == known_.end()) {
      throw bad_input(fmt::format(
          "the column {} is not known, and would be ignored; remove it, or name it as one of {}",
          in_quotes(text), fmt::join(usual_names(), ", ")));
    }
    const PointArray& array = *found->array;
    if (!layout_.has(array.name)) {
      layout_.arrays.push_back({array.name, layout_.width, array.size});
      layout_.width += array.size;
    }
    const int target = layout_.find(array.name) + found->component;
    if (std::ranges::count(columns_, target, &TextColumn::target) > 0)
      throw bad_input(fmt::format("the column {} repeats another; remove one", in_quotes(text)));
    const std::optional<Unit> given = parse_heading(text).unit, wanted = unit_named(array.unit);
    if (given && (!wanted || given->si != wanted->si)) {
      throw bad_input(fmt::format("the column {} is needed {}; correct its heading",
                                  in_quotes(text),
                                  wanted ? "in " + array.unit : "as a pure number"));
    }
    columns_.push_back({target, given ? given->in(*wanted) : 1, array.name == "material"});
  }

  std::vector<std::string> usual_names() const {
    std::vector<std::string> names;
    for (const KnownHeading* last = nullptr; const KnownHeading& heading : known_) {
      if (!last || last->array != heading.array || last->component != heading.component)
        names.push_back(heading.name);
      last = &heading;
    }
    return names;
  }

  // What a velocity or a shear stress lacks is zero, but no coordinate or normal stress may be.
  void require_whole_arrays() const {
    for (const KnownHeading& heading : known_) {
      const PointArray& array = *heading.array;
      const bool is_needed = array.name == "position" ||
                             (array.size == 6 && heading.component < 3 && layout_.has(array.name));
      const int target = layout_.find(array.name) + heading.component;
      if (is_needed && std::ranges::count(columns_, target, &TextColumn::target) == 0)
        throw bad_input(fmt::format("there is no column {}; add it", in_quotes(heading.name)));
    }
  }

  double number(std::string_view cell, double scale) {
    marks_.note(cell);
    if (marks_.are_mixed()) throw lines_.fault(in_quotes(cell) + DecimalMarks::kComplaint);
    const std::optional<double> value = number_in(cell);
    if (!value || !std::isfinite(*value * scale))
      throw lines_.fault(in_quotes(cell) + " is no number; correct it, or remove the row");
    return *value * scale;
  }

  double number_of_name(std::string_view name, std::vector<std::string>& names) const {
    constexpr std::size_t kMostNames = 1000;
    const auto index = std::ranges::find(names, name) - names.begin();
    if (name.empty() || index == kMostNames)
      throw lines_.fault("its `material` must be the NAME of a [material.NAME]");
    if (index == std::ssize(names)) names.emplace_back(name);
    return static_cast<double>(index);
  }

  ByteStream stream_;
  Lines lines_;
  std::vector<KnownHeading> known_;
  std::optional<std::string_view> line_;  // the next row
  char separator_ = ',';
  std::vector<TextColumn> columns_;
  PointTable layout_{.width = 0};
  Cells cells_;
  DecimalMarks marks_;
};

}  // namespace

PointTable open_point_table(const std::filesystem::path& file, const std::vector<PointArray>& known,
                            const std::shared_ptr<std::vector<std::string>>& materials) {
  PointTable table = PointText(file, known).layout();
  table.each_piece = [file, known, materials](const PointTable::Visit& visit) {
    PointText(file, known).read(visit, *materials);
  };
  return table;
}

}  // namespace scree::io::reading
