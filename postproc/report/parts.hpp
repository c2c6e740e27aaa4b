// The numbers for each part of the page. A part that does not fit the run is null or empty.
#pragma once

#include "scree/postproc/report/falls.hpp"
#include "scree/postproc/report/site.hpp"

namespace scree::report {

// What a reader must know before trusting the rest. It takes the other parts.
std::vector<std::string> caveats(const Folder& folder, const Json& parts);
// That the ground is not calibrated, and where the values of each come from. None without terrain.
std::vector<std::string> calibration_caveats(const io::Case& input);
// The keys that would add figures.
std::vector<std::string> hints(const Folder& folder);

// These widen `shown` to hold what they put on the map.
Json map_numbers(const Folder& folder, const Site& site, Box& shown);
Json point_numbers(const Folder& folder, const Site& site, const Falls& falls, Box& shown);
Json grain_numbers(const Folder& folder);
// The shaded ground around `shown`, with what is drawn on it, and paths, stops and ellipses.
Json plan_numbers(const Site& site, const Falls& falls, Box shown);

Json section_numbers(const Folder& folder, const Site& site, const Falls& falls);
// Speed and spin against the height of fall.
Json motion_numbers(const Folder& folder, const Falls& falls);
Json run_out_numbers(const Falls& falls);

// For each fence and line: its shares, design values and distributions.
Json line_numbers(const Folder& folder);
// The tables of zones, angles and volumes.
Json table_numbers(const Folder& folder);

Json ledger_numbers(const Folder& folder);
Json probe_numbers(const Folder& folder);
// Along each [[section]].
Json balance_numbers(const Folder& folder);

}  // namespace scree::report
