// Reads a record of the ground's acceleration.
#include <fmt/format.h>

#include "scree/io/case/loaded_case.hpp"
#include "scree/io/read/intake.hpp"
#include "scree/io/read/naming_file.hpp"
#include "scree/io/read/number_table.hpp"
#include "scree/io/read/units.hpp"

namespace scree::io {
namespace {

constexpr double kStandardGravity = 9.80665;  // m/s2, the unit g
constexpr std::array<std::string_view, 4> kRecordColumns{"time", "ax", "ay", "az"};

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

// Its index in kRecordColumns, or -1. "acc_x", "X acceleration" and "x (g)" all stand for ax.
int record_column(const reading::Heading& heading) {
  std::string name;
  for (const std::string& word : heading.words) {
    if (word != "ground" && word != reading::lower_case(heading.brackets)) name += word;
  }
  if (is_among(name, {"time", "t"})) return 0;
  const bool has_unit = heading.unit && (heading.unit->si == "m/s2" || heading.unit->symbol == "g");
  for (int axis = 0; axis < 3; ++axis) {
    const std::string letter(1, "xyz"[axis]);
    for (const char* word : {"a", "acc", "accel", "acceleration"}) {
      if (name == word + letter || name == letter + word || (name == letter && has_unit))
        return axis + 1;
    }
  }
  return -1;
}

// Seismometers record along the compass, along their own axes, or towards the source.
bool names_other_axis(const reading::Heading& heading) {
  return std::ranges::any_of(heading.words, [](const std::string& word) {
    return is_among(word, {"north",      "south",    "east",     "west",       "up",
                           "down",       "n",        "e",        "ns",         "ew",
                           "ud",         "h1",       "h2",       "hn1",        "hn2",
                           "hne",        "hnn",      "radial",   "transverse", "longitudinal",
                           "horizontal", "vertical", "parallel", "normal"});
  });
}

// What the numbers under a heading are multiplied by, to be in s or m/s2.
double record_unit(const std::string& text, bool is_time) {
  const reading::Heading heading = reading::parse_heading(text);
  if (!heading.unit && heading.brackets.empty()) return 1;
  if (heading.unit && heading.unit->si == (is_time ? "s" : "m/s2")) return heading.unit->size;
  if (heading.unit && heading.unit->symbol == "g" && !is_time)
    return (text.find('%') == std::string::npos ? 1 : 0.01) * kStandardGravity;
  throw bad_input(fmt::format("the column \"{}\" is not in a unit of {}; give it in {}", text,
                              is_time ? "time" : "acceleration",
                              is_time ? "s, ms or min" : "m/s2, cm/s2 or g"));
}

// The index in the table of one of kRecordColumns.
std::size_t find_record_column(const WholeTable& table, int wanted) {
  std::vector<std::size_t> found;
  std::optional<std::string> other_axis;
  for (std::size_t n = 0; n < table.headings.size(); ++n) {
    const reading::Heading heading = reading::parse_heading(table.headings[n]);
    if (record_column(heading) == wanted) found.push_back(n);
    if (!other_axis && names_other_axis(heading)) other_axis = table.headings[n];
  }
  if (found.size() == 1) return found.front();
  if (!found.empty()) {
    throw bad_input(fmt::format(R"(the columns "{}" and "{}" are both {}; remove one)",
                                table.headings[found[0]], table.headings[found[1]],
                                kRecordColumns[wanted]));
  }
  if (wanted > 0 && other_axis) {
    throw bad_input(fmt::format(
        "the column \"{}\" is in another frame than the case's; turn the record to the axes x, y "
        "and z, with z up, and head its columns ax, ay and az",
        *other_axis));
  }
  throw bad_input(
      fmt::format("no column is headed {}, but a record needs time, ax, ay and az; correct the "
                  "headings, or add "
                  "it, with zeros if the ground does not move that way",
                  kRecordColumns[wanted]));
}

Shaking record_in(const WholeTable& table) {
  if (table.headings.empty() && table.columns.size() != kRecordColumns.size()) {
    throw bad_input(fmt::format(
        "it has {} columns and no headings, but a record needs time, ax, ay and az; give those "
        "four, with zeros where the ground does not move",
        table.columns.size()));
  }
  Shaking shaking{std::vector<GroundSample>(table.columns.front().size())};
  for (int wanted = 0; wanted < std::ssize(kRecordColumns); ++wanted) {
    const bool is_headed = !table.headings.empty();
    const std::size_t column = is_headed ? find_record_column(table, wanted) : wanted;
    if (table.faults.contains(column)) throw bad_input(table.faults.at(column));
    const double unit = is_headed ? record_unit(table.headings[column], wanted == 0) : 1;
    for (std::size_t row = 0; GroundSample & sample : shaking.record)
      (wanted == 0 ? sample.time : sample.acceleration[wanted - 1]) =
          unit * table.columns[column][row++];
  }
  return shaking;
}

void check_record_times(const std::vector<GroundSample>& record, double duration,
                        const Warn& warn) {
  // No run lasts as long as the first. With the others, the times may be in ms.
  constexpr double kLatestStart = 1e5, kCoarseStep = 1;  // s
  constexpr std::size_t kManyRows = 100;
  if (record.size() < 2) throw bad_input("it has one row, but a record needs two or more");
  for (std::size_t n = 1; n < record.size(); ++n) {
    if (record[n].time > record[n - 1].time) continue;
    throw bad_input(fmt::format(
        "its times must rise, but {:g} s follows {:g} s in row {} of the numbers; sort the rows, "
        "and remove repeated times",
        record[n].time, record[n - 1].time, n + 1));
  }
  const double start = record.front().time, end = record.back().time;
  if (start > kLatestStart || end <= 0) {
    throw bad_input(fmt::format(
        "its times run from {:.10g} to {:.10g} s, but the run starts at 0; count them from there",
        start, end));
  }
  if (start >= duration)
    warn(fmt::format("it starts at {:g} s, when the run is over, so nothing is shaken", start));
  if (start < 0) warn(fmt::format("its first {:g} s are before the run, and are left out", -start));
  if (const double step = (end - start) / static_cast<double>(record.size() - 1);
      record.size() > kManyRows && step >= kCoarseStep)
    warn(fmt::format("its rows are {:g} s apart. If its times are in ms, head them \"time (ms)\"",
                     step));
}

void scale_record(Shaking& shaking, double scale) {
  constexpr double kStrongest = 5 * kStandardGravity;
  const double peak = shaking.peak_acceleration();
  if (peak > kStrongest && fabs(scale) * peak > kStrongest) {
    throw bad_input(fmt::format(
        "its peak of {:g} m/s2 is {:.3g} g, more than an earthquake gives; name its true unit in "
        "the headings, as \"ax (cm/s2)\". For over 5 g, give a weaker record and a shaking.scale",
        peak, peak / kStandardGravity));
  }
  for (GroundSample& sample : shaking.record) sample.acceleration = scale * sample.acceleration;
}

void check_record_axes(const Shaking& shaking, bool is_planar, const Warn& warn) {
  constexpr std::size_t kManyRows = 20;
  const std::vector<GroundSample>& record = shaking.record;
  const auto aside = std::ranges::find_if(
      record, [](const GroundSample& sample) { return sample.acceleration.y != 0; });
  if (is_planar && aside != record.end()) {
    throw bad_input(
        fmt::format("with domain.plane_strain, ay must be 0, but it is {:g} m/s2 at {:g} s; set "
                    "that column to 0",
                    aside->acceleration.y, aside->time));
  }
  const double mean = shaking.mean_acceleration(record.front().time, record.back().time).z;
  if (record.size() > kManyRows && fabs(fabs(mean) / kStandardGravity - 1) < 0.1)
    warn(fmt::format("the mean of az is {:.3g} m/s2, so it seems to include gravity. Subtract that",
                     mean));
}

}  // namespace

void add_shaking(const Case& input, const Warn& warn, Scene& scene) {
  if (!input.shaking) return;
  const std::filesystem::path& file = *input.shaking->file;
  scene.shaking = placed(input, "shaking.file", [&] {
    const WholeTable table = read_whole_table(file);
    return reading::naming_file(file, warn, [&](const Warn& named) {
      Shaking shaking = record_in(table);
      check_record_times(shaking.record, input.run.duration, named);
      scale_record(shaking, input.shaking->scale);
      check_record_axes(shaking, input.domain && input.domain->plane_strain, named);
      return shaking;
    });
  });
  const std::vector<GroundSample>& record = scene.shaking.record;
  const double peak = scene.shaking.peak_acceleration();
  Intake::note(file,
               fmt::format("{} rows from {:g} to {:g} s, with a peak of {:.4g} m/s2 or {:.3g} g",
                           record.size(), record.front().time, record.back().time, peak,
                           peak / kStandardGravity));
}

}  // namespace scree::io
