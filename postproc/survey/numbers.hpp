// The parts of survey.json, and the tables beside it.
#pragma once

#include "scree/postproc/survey/scans.hpp"
#include "scree/postproc/survey/view.hpp"
#include "scree/survey/joints.hpp"

namespace scree::survey {

Json numbers_of(const Scan& scan);
Json numbers_of(const Alignment& alignment);
Json numbers_of(const Change& change);
Json numbers_of(const JointFacets& facets, std::span<const FacetSet> sets);
// What a staged survey should have found. It has `joint_errors` if there are sets.
Json staged_numbers(const io::Survey& input, const Scans& scans, const std::vector<FacetSet>* sets);

// Four rows of four.
std::string matrix_text(const RigidTransform& motion);
// These columns of a list of objects.
std::string csv_of(const Json& rows, const std::vector<std::string>& columns);

// Of a cluster's file in the survey's folder.
std::string body_name(const std::string& kind, int number);

// Bad input if it is missing or no JSON.
Json read_json(const std::filesystem::path& file);
void write_json(const std::filesystem::path& file, const Json& numbers, int indent);

}  // namespace scree::survey
