// The files that tell of a ledger. For one rank only.
#pragma once

#include <filesystem>

#include "scree/io/read/georeference.hpp"
#include "scree/postproc/hazard/ledger.hpp"

namespace scree::hazard {

// Into a folder that exists.
void write_maps(const std::filesystem::path& folder, const Ledger& ledger,
                const io::RasterFrame& frame, const io::Georeference& label);

// Those that the scene has something for: lines.csv, design.csv and zones.csv, and angles.csv if
// `with_angles`.
void write_tables(const std::filesystem::path& folder, const Ledger& ledger, bool with_angles);

// zone_volumes.csv and sections.csv, if the scene has zones or sections. With a map also the
// envelopes, and the maps of loss, gain and change.
void write_deposits(const std::filesystem::path& folder, const Ledger& ledger,
                    const io::RasterFrame& frame, const io::Georeference& label);

// Of a scene that has a flow map.
void write_flow_maps(const std::filesystem::path& folder, const Ledger& ledger,
                     const io::RasterFrame& frame, const io::Georeference& label);
// flows.csv, if points or grains have been counted at lines or in zones.
void write_flow_table(const std::filesystem::path& folder, const Ledger& ledger);

// For a ledger that has blocks lost in gaps of the terrain.
std::string loss_warning(const Ledger& ledger);

// A line of text for each line and zone: of the blocks, and of the flow.
std::vector<std::string> digest(const Ledger& ledger);
std::vector<std::string> flow_digest(const Ledger& ledger);

}  // namespace scree::hazard
