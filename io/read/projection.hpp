// Whether a CRS keeps lengths and heights true at a site. Call these inside a GdalScope.
#pragma once

#include <optional>
#include <string>

#include "scree/io/read/georeference.hpp"

class OGRSpatialReference;

namespace scree::io::reading {

// If the projection distorts lengths in the box, which is in its own units, a phrase that says so.
std::optional<std::string> distortion_in(const OGRSpatialReference& system, const Box& extent);

bool measures_depth(const OGRSpatialReference& system);

// Bad input, unless both mean the same place by the point, which is in metres, or one has no CRS.
// `other` names what lies in the second.
void require_same_system(const Georeference& own, const Georeference& others, Vec2 point,
                         const std::string& other);

// For messages.
std::string name_of(const Georeference& place);

}  // namespace scree::io::reading
