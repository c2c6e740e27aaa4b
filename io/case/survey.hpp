// A survey file as plain data. The initial values are the defaults; survey_keys.cpp names the keys.
#pragma once

#include "scree/io/case/case.hpp"
#include "scree/io/case/survey_settings.hpp"

namespace scree::io {

struct ScanEntry {
  std::optional<std::filesystem::path> file;
  Paths meshes;
  UpAxis up = UpAxis::kZ;
  Vec3 shift, move, turn;

  bool is_given() const { return file || !meshes.empty(); }
};

struct SampleEntry {
  SampleSettings settings;
  NumberRows stations{3, "[x, y, z]"};
};

struct CliffEntry {
  NumberRows sets{3, "[dip, dip direction, spacing]"};
  double width = 30, height = 20, slope = 70;
  Box fall;
};

struct AlignEntry {
  bool is_wanted = true;
  std::optional<std::filesystem::path> pairs;
};

struct RockEntry {
  std::int64_t cluster = 1;
};

struct FallEntry {
  double density = 2600, friction = 0.7, restitution = 0.1, rolling = 0.05, duration = 60;
  std::optional<std::int64_t> fragments;
  std::optional<double> draw;
  bool is_run = true;
};

struct SurveyZone {
  std::string name;
  Drawing drawing;
};

struct Survey : KeyedFile {
  std::int64_t format = 1;
  std::string title;
  bool writes_csv = false;
  AirSettings air;
  ScanEntry before, after;
  SampleEntry sample;
  std::optional<CliffEntry> cliff;
  CleanSettings clean;
  AlignEntry align;
  ChangeSettings change;
  MeshSettings mesh;
  RockEntry rock;
  JointSettings joints;
  FallEntry fall;
  std::vector<SurveyZone> zones;

  int scans() const { return cliff ? 2 : before.is_given() + after.is_given(); }
  bool is_staged() const { return cliff || !before.meshes.empty() || !after.meshes.empty(); }
};

// Reads a survey file, or the survey.toml in a folder. With an empty path, the overrides are all.
Survey read_survey(const std::filesystem::path& path, std::span<const std::string> overrides = {});

// With every default filled in and every path absolute.
std::string resolved_survey(Survey survey);
// Its zones, as tables of a case.
std::string zone_tables(Survey survey);

// Every table and key, in Markdown.
std::string survey_reference_page();

}  // namespace scree::io
