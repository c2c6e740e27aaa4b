#include "scree/tests/support/results.hpp"

#include <hdf5.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "scree/tests/support/files.hpp"

namespace scree::test {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream in(text);
  for (std::string part; std::getline(in, part, separator);) parts.push_back(part);
  return parts;
}

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells(1);
  bool is_quoted = false;
  for (char before = ','; const char letter : line) {
    if (letter == '"') is_quoted = !is_quoted;
    if (letter == ',' && !is_quoted) {
      cells.emplace_back();
    } else if (letter != '"' || (is_quoted && before == '"')) {
      cells.back() += letter;
    }
    before = letter;
  }
  return cells;
}

nlohmann::json json_value(const std::filesystem::path& file, std::string key) {
  std::ranges::replace(key, '.', '/');
  return nlohmann::json::parse(read_text(file)).at(nlohmann::json::json_pointer("/" + key));
}

}  // namespace

double energy_gained(const CsvTable& history) {
  const std::vector<double> kinetic = history.column("kinetic"),
                            potential = history.column("potential"),
                            elastic = history.column("elastic");
  double lowest = INFINITY, gained = 0;
  for (std::size_t row = 0; row < kinetic.size(); ++row) {
    const double energy = kinetic[row] + potential[row] + elastic[row];
    lowest = std::min(lowest, energy);
    gained = std::max(gained, energy - lowest);
  }
  return gained / std::ranges::max(kinetic);
}

double mass_error(const CsvTable& history) {
  const std::vector<double> mass = history.column("mass"), gone = history.column("exited_mass");
  double error = 0;
  for (std::size_t row = 0; row < mass.size(); ++row)
    error = std::max(error, std::abs(mass[row] + gone[row] - mass[0]));
  return error / mass[0];
}

double json_number(const std::filesystem::path& file, const std::string& key) {
  return json_value(file, key);
}

CsvTable::CsvTable(const std::filesystem::path& file) {
  const std::vector<std::string> lines = split(read_text(file), '\n');
  header_ = cells_of(lines.at(0));
  for (std::size_t i = 1; i < lines.size(); ++i) {
    rows_.push_back(cells_of(lines[i]));
    if (rows_.back().size() != header_.size()) throw std::runtime_error("ragged row: " + lines[i]);
  }
}

std::vector<std::string> CsvTable::texts(const std::string& name) const {
  const auto found = std::ranges::find(header_, name);
  if (found == header_.end()) throw std::runtime_error("no column " + name);
  std::vector<std::string> cells(size());
  for (std::size_t i = 0; i < size(); ++i) cells[i] = rows_[i][found - header_.begin()];
  return cells;
}

std::vector<double> CsvTable::column(const std::string& name) const {
  std::vector<double> values(size());
  std::ranges::transform(texts(name), values.begin(), [](const std::string& cell) {
    // std::stod would refuse the smallest numbers.
    char* end = nullptr;
    const double value = std::strtod(cell.c_str(), &end);
    if (cell.empty() || *end != '\0') throw std::runtime_error("not a number: " + cell);
    return value;
  });
  return values;
}

double Results::summary(const std::string& key) const {
  return json_value(folder_ / "summary.json", key);
}

std::string Results::summary_text(const std::string& key) const {
  return json_value(folder_ / "summary.json", key);
}

std::vector<double> Results::dataset(const std::filesystem::path& file,
                                     const std::string& name) const {
  const hid_t source = H5Fopen((folder_ / file).c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
  const hid_t data = H5Dopen2(source, name.c_str(), H5P_DEFAULT);
  const hid_t space = H5Dget_space(data);
  std::vector<double> values(std::max<hssize_t>(H5Sget_simple_extent_npoints(space), 0));
  const bool fine =
      H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) >= 0;
  H5Sclose(space);
  H5Dclose(data);
  H5Fclose(source);
  if (!fine) throw std::runtime_error("cannot read " + name + " in " + file.string());
  return values;
}

std::vector<double> Results::points(const std::string& name,
                                    const std::filesystem::path& file) const {
  const std::vector<double> ids = dataset(file, "VTKHDF/PointData/id");
  const std::vector<double> values =
      dataset(file, name == "position" ? "VTKHDF/Points" : "VTKHDF/PointData/" + name);
  std::vector<std::size_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t row) { return ids[row]; });
  std::vector<double> sorted;
  sorted.reserve(values.size());
  for (const std::size_t row : order) {
    const std::size_t width = values.size() / ids.size();
    for (std::size_t i = 0; i < width; ++i) sorted.push_back(values[row * width + i]);
  }
  return sorted;
}

std::vector<Results::Frame> Results::frames(const std::string& channel) const {
  const std::filesystem::path subfolder = "frames";
  const auto index =
      nlohmann::json::parse(read_text(folder_ / subfolder / (channel + ".hdf.series")));
  std::vector<Frame> listed;
  for (const auto& entry : index.at("files")) {
    listed.push_back({subfolder / entry.at("name").get<std::string>(), entry.at("time")});
  }
  return listed;
}

}  // namespace scree::test
