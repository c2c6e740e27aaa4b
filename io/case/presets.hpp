// Starting values for kinds of ground.
#pragma once

#include <string_view>

#include "scree/physics/contact/ground.hpp"

namespace scree::io {

struct GroundPreset {
  std::string_view name;
  Ground ground;
  std::string_view use;
  std::string_view evidence;  // It follows the word "which".
};

// This spread is about as wide as the ranges that scripts/fit-presets gives. That of the soils
// which no test has met is wider.
inline constexpr GroundSpread kFittedSoil{.friction = 1.5, .strength = 1.4, .roughness_slope = 1.6};
inline constexpr GroundSpread kChosenSoil{
    .friction = 1.5, .strength = 2, .stone_size = 2, .roughness_slope = 1.6};

// The first is no preset.
inline constexpr GroundPreset kGroundPresets[] = {
    {"none", {}, "", ""},
    {"bedrock",
     {.friction = 0.86,
      .restitution = 0.46,
      .rolling = 0.1,
      .laws = {{.crushing_speed = 20}},
      .spread = {.friction = 1.15, .restitution = 1.25}},
     "Bare, sound rock, and concrete",
     "was fitted to the 75 rebounds of Wang et al. (2018), of blocks of 0.1 and 0.2 m at up to 9 "
     "m/s. Its lower rebound of faster blocks is our choice"},
    {"road",
     {.friction = 0.7, .strength = 5e6, .young = 200e6, .spread = kChosenSoil},
     "Asphalt and compacted gravel",
     "is our choice, ten times as strong as a meadow, and has met no test"},
    {"talus",
     {.friction = 0.7,
      .strength = 800e3,
      .young = 30e6,
      .stone_size = 0.2,
      .roughness_slope = 0.15,
      .spread = kChosenSoil},
     "Scree and ballast. Give your own `stone_size`",
     "is our choice, as firm soil under stones of 0.2 m. It sorts blocks by their size, and has "
     "met no test"},
    {"firm-soil",
     {.friction = 0.7,
      .strength = 800e3,
      .young = 25e6,
      .roughness_slope = 0.15,
      .spread = kChosenSoil},
     "Dry or stony soil, and embankments",
     "is our choice, a little firmer than the soils that were fitted, and has met no test of its "
     "own"},
    {"meadow",
     {.friction = 0.4,
      .strength = 500e3,
      .young = 8e6,
      .roughness_slope = 0.15,
      .spread = kFittedSoil},
     "Grass on a slope",
     "was fitted to the run-outs, speeds, spins and jumps of 40 to 79 kg at Tschamut, and to four "
     "impacts of 780 kg at Chant Sura"},
    {"soft-soil",
     {.friction = 0.4,
      .strength = 150e3,
      .young = 4e6,
      .roughness_slope = 0.15,
      .spread = kChosenSoil},
     "Wet or tilled soil, and loose sand",
     "is our choice, a third as strong as a meadow, and has met no test"},
    {"quarry-waste",
     {.friction = 0.4,
      .strength = 530e3,
      .young = 8e6,
      .roughness_slope = 0.15,
      .spread = kFittedSoil},
     "Slopes of fine debris",
     "was fitted in its strength to 41 stops of 0.2 to 1.8 t at Authume, and is a meadow "
     "otherwise"},
    {"quarry-floor",
     {.friction = 0.4,
      .strength = 500e3,
      .young = 200e6,
      .roughness_slope = 0.15,
      .spread = kFittedSoil},
     "Benches and floors under a little debris",
     "was fitted in its strength and stiffness to 41 stops at Authume, and is a meadow otherwise"},
    {"water",
     {.friction = 2, .drag = 2, .drag_depth = 0.5, .rolling = 0.5, .spread = {.friction = 1.5}},
     "A lake, where only the stop matters",
     "is our choice, and no model of water: it stops a block within a few metres"},
};

// That of a ground of which a case says nothing.
inline constexpr int kUsualPreset = 4;
static_assert(kGroundPresets[kUsualPreset].name == "firm-soil");

}  // namespace scree::io
