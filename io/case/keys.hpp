// The keys of each table. Every input of the case file is declared once, in a *_keys.cpp.
#pragma once

#include "scree/io/case/key.hpp"

namespace scree::io {

using Keys = std::vector<Key>;

inline Keys operator+(Keys first, const Keys& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// Those that a listed law declares.
template <class Law>
void add_parameters(Keys& keys, Law& law) {
  law.each_parameter([&](const Parameter& p) {
    const Slot slot = std::visit([](const auto& value) { return Slot(value); }, p.value);
    keys.push_back(Key{p.name, slot, p.unit, p.help, p.range, p.condition}.otherwise(p.if_omitted));
  });
}

// run_keys.cpp
Keys run_keys(RunSettings& run, bool is_staged);
Keys keys_of(EnsembleSettings& ensemble);
Keys keys_of(MapSettings& maps);
Keys keys_of(OutputSettings& output);
Keys keys_of(CheckpointSettings& checkpoint);
Keys keys_of(CatalystSettings& catalyst);

// scene_keys.cpp
Key up_key(UpAxis& up);
Keys keys_of(TerrainEntry& piece);
Keys keys_of(GroundEntry& entry);
Keys shape_keys(BlockEntry& block);
Keys rock_keys(BlockRelease& release);
Keys keys_of(BlockEntry& block);

// fragment_keys.cpp
// Of a block: its copies, its cut, what holds it, and how it breaks.
Keys mass_keys(BlockEntry& block);
Keys keys_of(DebrisEntry& debris);

// point_keys.cpp
Keys keys_of(Domain& domain);
Keys keys_of(GridSettings& grid);
Keys keys_of(Material& material);
Keys keys_of(Probe& probe);

// fill_keys.cpp
Keys keys_of(FillEntry& entry);
Keys keys_of(InflowEntry& entry);

// shaking_keys.cpp
Keys keys_of(ShakingEntry& entry);

// grain_keys.cpp
Keys keys_of(GrainsEntry& entry);
Keys keys_of(grains::Settings& settings);
Keys keys_of(WindEntry& entry);

// map_keys.cpp
Key polygon_key(Drawing& drawing);
Keys layer_keys(LayerOptions& options, Condition when);
Keys column_keys(PlainColumns& table, Condition when);
// The file's keys go between the two lists.
Keys around_file(Keys first, Drawing& drawing, std::string_view holds, const Keys& last);
Keys keys_of(SourceEntry& source);
Keys keys_of(ZoneEntry& zone);
Keys keys_of(ForestEntry& forest);
Keys keys_of(FenceEntry& fence);
Keys keys_of(LineEntry& line);
Keys keys_of(SectionEntry& section);

// land_keys.cpp
Choice layer_material_choice(landscape::LayerMaterial& material);
Keys cover_keys(GroundNames& grounds, Condition when, std::string_view otherwise);
Keys keys_of(LandEntry& entry);
Keys keys_of(LayerEntry& layer);

// stage_keys.cpp
Keys keys_of(StageEntry& stage);

// study_keys.cpp
Keys keys_of(Factor& factor);
Keys keys_of(ObservedEntry& entry);

// survey_keys.cpp
Keys keys_of(ScanEntry& scan);
Keys keys_of(SampleEntry& sample);
Keys keys_of(CliffEntry& cliff);
Keys keys_of(CleanSettings& clean);
Keys keys_of(AlignEntry& align);
Keys keys_of(ChangeSettings& change);
Keys keys_of(MeshSettings& mesh);
Keys keys_of(RockEntry& rock);
Keys keys_of(JointSettings& joints);
Keys keys_of(FallEntry& fall);
Keys keys_of(SurveyZone& zone);

// validation_keys.cpp
Keys keys_of(Variant& variant);
Keys keys_of(Dataset& dataset);
Keys keys_of(Check& check);
Keys keys_of(Refinement& refinement);

}  // namespace scree::io
