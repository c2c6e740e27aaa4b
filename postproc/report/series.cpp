// What is drawn as curves: the ledgers, the probes, and the volumes along sections.
#include <fmt/format.h>

#include "scree/postproc/report/parts.hpp"
#include "scree/postproc/report/thinning.hpp"
#include "scree/solver/scene/probe.hpp"

namespace scree::report {
namespace {

struct Moment {
  double time, mass, kinetic, potential, elastic, exited;
};

// Every series ends with the last state. The summary has its time if there is one run.
void check_end(const Folder& folder, const std::string& table, double last_time) {
  if (!folder.is_complete() || folder.input().ensemble.runs > 1) return;
  if (const double end = folder.summary()["time"]; last_time < end * (1 - 1e-9))
    throw folder.mismatch(table, fmt::format("it ends before the run did, at {:g} s", end));
}

std::vector<Moment> read_history(const Folder& folder) {
  std::vector<Moment> history;
  folder.read("history.csv", [&](io::CsvReader& rows) {
    const std::size_t time = rows.column("time"), mass = rows.column("mass"),
                      kinetic = rows.column("kinetic"), potential = rows.column("potential"),
                      elastic = rows.column("elastic"), exited = rows.column("exited_mass");
    while (rows.next()) {
      history.push_back({rows.number(time), rows.number(mass), rows.number(kinetic),
                         rows.number(potential), rows.number(elastic), rows.number(exited)});
    }
    check_end(folder, "history.csv", history.empty() ? 0 : history.back().time);
  });
  return history;
}

}  // namespace

Json ledger_numbers(const Folder& folder) {
  const std::vector<Moment> history = read_history(folder);
  if (history.empty() || history.front().mass + history.back().mass == 0) return nullptr;
  // From the lowest level of the centre of mass. From the origin, a site's altitude would dwarf all
  // else.
  double level = kInfinity;  // J/kg
  for (const Moment& moment : history) {
    if (moment.mass > 0) level = min(level, moment.potential / moment.mass);
  }
  const auto potential = [&](const Moment& at) { return at.potential - level * at.mass; };
  const auto energy = [&](const Moment& at) { return potential(at) + at.kinetic + at.elastic; };
  const auto curve = [&](const auto& value) {
    Curve all;
    for (const Moment& moment : history) all.push_back({moment.time, std::invoke(value, moment)});
    return keeping_peaks(all);
  };
  const Moment &first = history.front(), &last = history.back();
  // The history leaves out a fixed block, but counts the pieces that break from it.
  const auto may_shed = [](const io::BlockEntry& block) {
    return block.recipe.release.is_fixed && block.fracture.fracture;
  };
  const bool has_inflows = !folder.input().inflows.empty();
  const bool is_fed = has_inflows || std::ranges::any_of(folder.input().blocks, may_shed);
  Json json{{"kinetic", curve(&Moment::kinetic)},
            {"potential", curve(potential)},
            {"elastic", curve(&Moment::elastic)},
            {"lost", nullptr},
            {"present", curve(&Moment::mass)},
            {"exited", curve(&Moment::exited)},
            {"is_fed", is_fed},
            {"has_inflows", has_inflows},
            // What those have added, or else the error of the ledger.
            {"surplus", last.mass + last.exited - first.mass - first.exited}};
  // The history does not say what energy an inflow brings.
  if (!is_fed) json["lost"] = curve([&](const Moment& at) { return energy(first) - energy(at); });
  return json;
}

Json probe_numbers(const Folder& folder) {
  Json probes = Json::array();
  if (folder.input().probes.empty() && !folder.has("probes.csv")) return probes;
  std::vector<Curve> columns;
  std::vector<std::string> names;
  folder.read("probes.csv", [&](io::CsvReader& rows) {
    names = rows.names();
    columns.resize(names.size());
    double time = 0;
    while (rows.next()) {
      time = rows.number(0);
      for (std::size_t k = 1; k < columns.size(); ++k) columns[k].push_back({time, rows.number(k)});
    }
    check_end(folder, "probes.csv", time);
  });
  // By place, since the name of a probe may be that of another's column.
  std::size_t column = 1;
  const auto add = [&](const std::string& name, const char* quantity, const char* unit) {
    if (column >= columns.size()) return;
    probes.push_back({{"name", name},
                      {"quantity", quantity},
                      {"unit", unit},
                      {"curve", keeping_peaks(columns[column++])}});
  };
  for (const Probe& probe : folder.input().probes) {
    for (const auto& [suffix, label, unit] : columns_of(probe)) {
      const bool is_component = !suffix.empty() && suffix.size() <= 3;
      add(is_component ? probe.name + ", " + suffix.substr(1) : probe.name, label, unit);
    }
  }
  // The fences' own probes follow, as "net_x".
  while (column < columns.size()) {
    const std::string& name = names[column];
    add(name.substr(0, name.rfind('_')) + ", " + name.substr(name.rfind('_') + 1), "Force", "N");
  }
  return probes;
}

Json balance_numbers(const Folder& folder) {
  Json balances = Json::array();
  if (folder.input().sections.empty() || !folder.is_complete()) return balances;
  struct Balance {
    Curve loss, gain, net;
  };
  std::map<std::string, Balance> sections;
  folder.read("sections.csv", [&](io::CsvReader& rows) {
    const auto number = [&](const char* name) { return rows.number(rows.column(name)); };
    while (rows.next()) {
      Balance& balance = sections[rows.name(rows.column("section"))];
      const double from = number("from"), to = number("to");
      for (const double station : {from, to}) {
        balance.loss.push_back({station, number("loss") / (to - from)});
        balance.gain.push_back({station, number("gain") / (to - from)});
      }
      if (balance.net.empty()) balance.net.push_back({from, 0});
      balance.net.push_back({to, number("net_so_far")});
    }
  });
  for (const auto& [name, balance] : sections) {
    balances.push_back({{"name", name},
                        {"loss", keeping_peaks(balance.loss)},
                        {"gain", keeping_peaks(balance.gain)},
                        {"net", keeping_peaks(balance.net)}});
  }
  return balances;
}

}  // namespace scree::report
