#include "scree/io/checkpoint/inputs.hpp"

#include <algorithm>
#include <sstream>

#include "scree/io/case/grounds.hpp"
#include "scree/io/case/keys.hpp"
#include "scree/io/case/schema.hpp"
#include "scree/io/checkpoint/checksum.hpp"
#include "scree/io/read/vrt.hpp"

namespace scree::io {
namespace {

constexpr std::string_view kEquals = " = ", kFile = "a file of ";

// Any other key is physical, so a new one is guarded without further thought.
bool may_change(std::string_view table, std::string_view key) {
  return table == "output" || table == "checkpoint" || table == "catalyst" ||
         (table == "stage" && key == "frames") ||
         (table == "ensemble" && key != "show" && key != "draw_grounds") ||
         (table == "run" && (key == "duration" || key == "stop_at_rest"));
}

std::string fingerprint(const std::filesystem::path& file) {
  // Some rasters are folders.
  std::error_code fault;
  const std::uintmax_t size = std::filesystem::file_size(file, fault);
  const auto bytes = static_cast<std::int64_t>(fault ? 0 : size);
  Checksum checksum;
  checksum.add_file(file, 0, bytes);
  return fmt::format("{}{} bytes with checksum {}", kFile, bytes, checksum.text());
}

// A Shapefile keeps its attributes and its CRS in files of their own.
std::string fingerprint_with_companions(std::filesystem::path file) {
  std::string text = fingerprint(file);
  for (const auto& tile : reading::files_behind(file)) text += ", " + fingerprint(tile);
  if (file.extension() != ".shp") return text;
  for (const char* extension : {".dbf", ".prj"})
    text += ", " + fingerprint(file.replace_extension(extension));
  return text;
}

std::optional<std::string> physical_value(const Key& key) {
  if (!key.condition.holds) return std::nullopt;
  if (const auto* path = std::get_if<std::optional<std::filesystem::path>*>(&key.slot)) {
    return **path ? std::optional(fingerprint_with_companions(***path)) : std::nullopt;
  }
  if (const auto* rows = std::get_if<NumberRows*>(&key.slot); rows && (*rows)->file)
    return fingerprint(*(*rows)->file);
  if (const auto* paths = std::get_if<Paths*>(&key.slot); paths && !(*paths)->empty()) {
    std::string text;
    for (const auto& file : **paths)
      text += (text.empty() ? "" : ", ") + fingerprint_with_companions(file);
    return text;
  }
  std::optional<std::string> value = value_text(key);
  // On one line, and the same however a later version lays out a list.
  if (value && value->starts_with('[')) {
    std::erase_if(*value, [](char letter) { return letter == ' ' || letter == '\n'; });
    if (value->ends_with(",]")) value->erase(value->size() - 2, 1);
  }
  return value;
}

std::map<std::string, std::string> values_in(const std::string& text) {
  std::map<std::string, std::string> values;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t split = std::min(line.find(kEquals), line.size());
    values[line.substr(0, split)] = line.substr(std::min(split + kEquals.size(), line.size()));
  }
  return values;
}

std::string shortened(const std::string& value) {
  constexpr std::size_t kLongest = 70;
  return value.size() > kLongest ? value.substr(0, kLongest) + "..." : value;
}

}  // namespace

PhysicalInputs::PhysicalInputs(Case input) : case_(std::move(input)) {
  const bool is_single = case_.ensemble.runs == 1;
  inputs_.push_back({"ensemble.runs", is_single ? "1" : "above 1", is_single});
  Case blank;
  const std::vector<Table> tables = tables_of(case_), blank_tables = tables_of(blank);
  for (std::size_t t = 0; t < tables.size(); ++t) {
    const Table& table = tables[t];
    const std::vector<Key> defaults = blank_tables[t].add("").keys();
    int index = 0;
    for (const Entry& entry : table.entries()) {
      const std::string number = std::to_string(index++);
      std::string path(table.name);
      if (table.form != Form::kSingle)
        path += "." + (table.form == Form::kList ? number : entry.name);
      // Points know their material by its place in the file.
      if (table.name == "material") inputs_.push_back({path, "number " + number, false});
      const std::vector<Key> keys = entry.keys();
      for (std::size_t k = 0; k < keys.size(); ++k) {
        // The runs of an ensemble must all end alike.
        const bool binds = !is_single && table.name == "run";
        if (may_change(table.name, keys[k].name) && !binds) continue;
        if (const auto value = physical_value(keys[k])) {
          inputs_.push_back({fmt::format("{}.{}", path, keys[k].name), *value,
                             !keys[k].is_required && value == physical_value(defaults[k])});
        }
      }
    }
  }
}

std::string PhysicalInputs::text() const {
  std::string text;
  for (const Input& input : inputs_)
    text += fmt::format("{}{}{}\n", input.key, kEquals, input.value);
  return text;
}

std::string PhysicalInputs::files() const {
  std::string text;
  for (const Input& input : inputs_) {
    if (input.value.starts_with(kFile)) text += input.value + '\n';
  }
  return text;
}

void PhysicalInputs::require_same(const std::string& earlier,
                                  const std::filesystem::path& checkpoint) const {
  const auto refuse = [&](const std::string& key, const std::string& now, const std::string& then) {
    throw bad_input(
        fmt::format("{} is {}, but was {} in {}. A restart may change only the output, and {}. Put "
                    "it back, or begin a new run.",
                    case_.place(key), shortened(now), shortened(then), checkpoint.string(),
                    case_.is_staged ? "the stages that have not begun"
                                    : "the duration of one run or the number of several"));
  };
  std::map<std::string, std::string> before = values_in(earlier);
  for (const Input& input : inputs_) {
    const auto then = before.extract(input.key);
    // A key may be younger than the checkpoint.
    if (then ? then.mapped() != input.value : !input.is_default)
      refuse(input.key, input.value, then ? then.mapped() : "absent");
  }
  // Checkpoints of release 0.1.0 list `parts` with its default of that time.
  std::erase_if(before, [](const auto& then) {
    return then.first.ends_with(".parts") && then.second == "1";
  });
  if (!before.empty()) refuse(before.begin()->first, "absent", before.begin()->second);
}

void keep_earlier_defaults(const std::string& earlier, std::vector<Material>& materials,
                           GridSettings& grid) {
  const auto was = [&](const std::string& key, std::string_view value) {
    return earlier.find(fmt::format("\n{}{}{}\n", key, kEquals, value)) != std::string::npos;
  };
  if (!grid.transfer_loss && was("grid.transfer_loss", "1")) grid.transfer_loss = 1;
  for (Material& material : materials) {
    const std::string path = "material." + material.name;
    std::visit(
        [&](auto& model) {
          if constexpr (requires { model.young; }) {
            if (!model.young && was(path + ".young", "1000000")) model.young = SolidModel::kYoung;
          }
        },
        material.model);
    Sand* const sand = std::get_if<Sand>(&material.model);
    if (sand && sand->match == MohrCoulombMatch::kAll &&
        was(path + ".match", in_quotes("plane-strain")))
      sand->match = MohrCoulombMatch::kPlaneStrain;
  }
}

void keep_earlier_grounds(const std::string& earlier, Case& input) {
  const std::map<std::string, std::string> before = values_in(earlier);
  const auto was = [&](const std::string& key, std::string_view value) {
    return before.contains(key) && before.at(key) == value;
  };
  if (!input.lines.contains("ground.embankment")) {
    for (int n = 0; TerrainEntry & piece : input.terrain) {
      if (was(fmt::format("terrain.{}.ground", n++), in_quotes(kDefaultGround)) &&
          piece.ground == kEmbankmentGround)
        piece.ground = kDefaultGround;
    }
    link_implicit_grounds(input);
  }
  for (GroundEntry& entry : input.grounds) {
    const std::string path = "ground." + entry.name + ".", spread = path + "spread.friction";
    // Every preset now has a spread, and none had one then.
    if (entry.preset == 0 || !before.contains(path + "friction") ||
        (before.contains(spread) && !was(spread, "1")))
      continue;
    GroundEntry plain;
    const Keys keys = keys_of(entry), defaults = keys_of(plain);
    for (std::size_t k = 0; k < keys.size(); ++k) {
      const std::string key = path + std::string(keys[k].name);
      double* const* number = std::get_if<double*>(&keys[k].slot);
      if (!number || input.lines.contains(key)) continue;
      **number =
          before.contains(key) ? std::stod(before.at(key)) : *std::get<double*>(defaults[k].slot);
    }
    if (!input.lines.contains(path + "preset")) entry.preset = 0;
  }
}

}  // namespace scree::io
