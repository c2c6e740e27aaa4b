#include "scree/postproc/report/numbers.hpp"

#include "scree/io/read/text.hpp"
#include "scree/postproc/report/land.hpp"
#include "scree/postproc/report/parts.hpp"

namespace scree::report {
namespace {

void add_run_numbers(const Folder& folder, Json& numbers) {
  const Site site(folder);
  const Falls falls = read_falls(folder);
  Box shown = falls.bounds();
  numbers["maps"] = map_numbers(folder, site, shown);
  numbers["points"] = point_numbers(folder, site, falls, shown);
  numbers["grains"] = grain_numbers(folder);
  numbers["plan"] = plan_numbers(site, falls, shown);
  numbers["section"] = section_numbers(folder, site, falls);
  numbers["motion"] = motion_numbers(folder, falls);
  numbers["run_out"] = run_out_numbers(falls);
  numbers["lines"] = line_numbers(folder);
  numbers["tables"] = table_numbers(folder);
  numbers["ledger"] = ledger_numbers(folder);
  numbers["probes"] = probe_numbers(folder);
  numbers["balances"] = balance_numbers(folder);
}

std::vector<std::string> land_caveats(const Folder& folder) {
  std::vector<std::string> caveats;
  if (!folder.is_complete())
    caveats.push_back("The run is " + folder.status() + ", so there are no maps or volumes.");
  if (folder.summary().contains("error")) caveats.push_back(folder.summary()["error"]);
  if (std::ranges::count(folder.input().stages, io::Action::kErode, &io::StageEntry::action) > 0) {
    caveats.emplace_back(
        "Erosion is a model of landforms. It has no time scale and is calibrated against nothing, "
        "so "
        "take no design value from its volumes.");
  }
  return caveats;
}

}  // namespace

std::string numbers_json(const std::filesystem::path& results, const Warn& warn) {
  std::vector<std::string> faults;
  const Folder folder(results, [&](const std::string& message) {
    if (std::ranges::count(faults, message) == 0) faults.push_back(message);
  });
  const io::Case& input = folder.input();
  Json numbers{{"title", input.title},
               {"folder", canonical(results).filename().string()},
               {"status", folder.status()},
               {"summary", folder.summary()},
               {"runs", input.ensemble.runs},
               {"shown_run", input.ensemble.show},
               {"inputs", io::reading::load_bytes(input.file)},
               {"hints", hints(folder)}};
  input.is_staged ? add_land_numbers(folder, numbers) : add_run_numbers(folder, numbers);

  std::vector<std::string> warnings =
      input.is_staged ? land_caveats(folder) : caveats(folder, numbers);
  // Of the stages, only a fall meets the ground, and it has a report of its own.
  if (!input.is_staged) std::ranges::move(calibration_caveats(input), std::back_inserter(warnings));
  warnings.insert(warnings.end(), faults.begin(), faults.end());
  numbers["warnings"] = warnings;
  // Only now, so that a refusal is one message.
  std::ranges::for_each(faults, warn);
  // A path need not be UTF-8.
  return numbers.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace scree::report
