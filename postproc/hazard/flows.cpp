#include "scree/postproc/hazard/flows.hpp"

#include "scree/solver/core/saved_state.hpp"

namespace scree::hazard {
namespace {

template <class Doubles>
void pack_doubles(const Doubles& record, std::vector<double>& values) {
  const auto parts = std::bit_cast<std::array<double, kColumnsOf<Doubles>>>(record);
  values.insert(values.end(), parts.begin(), parts.end());
}

template <class Doubles>
Doubles unpack_doubles(Unpacker& values) {
  std::array<double, kColumnsOf<Doubles>> parts{};
  for (double& part : parts) part = values.real();
  return std::bit_cast<Doubles>(parts);
}

}  // namespace

void Flows::add(std::int64_t run, const FlowRecord& flow) {
  for (const FlowCell& cell : flow.cells) {
    const double change = std::round(cell.change / FlowCellRecord::kUnit);
    cells_[cell.cell] +=
        {cell.depth,       cell.speed,       cell.pressure, cell.arrival, cell.depth > 0 ? 1.0 : 0,
         max(change, 0.0), max(-change, 0.0)};
  }
  for (std::size_t n = 0; n < flow.lines.size(); ++n)
    rows_[run].push_back({flow.lines[n], n < flow.peak_loads.size() ? flow.peak_loads[n] : NAN});
  for (const FlowCount& zone : flow.zones) rows_[run].push_back({zone});
}

void Flows::pack(std::vector<double>& values) const {
  values.push_back(static_cast<double>(cells_.size()));
  for (const auto& [cell, record] : cells_) {
    values.push_back(cell);
    pack_doubles(record, values);
  }
  values.push_back(static_cast<double>(rows_.size()));
  for (const auto& [run, rows] : rows_) {
    values.insert(values.end(), {static_cast<double>(run), static_cast<double>(rows.size())});
    for (const FlowRow& row : rows) pack_doubles(row, values);
  }
}

void Flows::merge(Unpacker& values) {
  for (std::int64_t left = values.whole(); left > 0; --left) {
    FlowCellRecord& record = cells_[static_cast<int>(values.whole())];
    record += unpack_doubles<FlowCellRecord>(values);
  }
  for (std::int64_t left = values.whole(); left > 0; --left) {
    std::vector<FlowRow>& rows = rows_[values.whole()];
    rows.resize(values.whole());
    for (FlowRow& row : rows) row = unpack_doubles<FlowRow>(values);
  }
}

}  // namespace scree::hazard
