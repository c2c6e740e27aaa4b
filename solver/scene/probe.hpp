// What a probe measures, and the numbers that it gives.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "scree/physics/vector.hpp"

namespace scree {

enum class ProbeQuantity {
  kPressure,
  kSurface,
  kForce,
  kFlow,
  kStress,
  kMoment,
  kDischarge,
  kTracer
};

struct Probe {
  static constexpr int kNone = -1;

  std::string name;
  ProbeQuantity quantity = ProbeQuantity::kPressure;
  Vec3 position;  // or the centre of a moment, or where a tracer starts
  Box box;
  // The name of a piece of terrain, a fence or a line, or "stems". The box then bounds that.
  std::optional<std::string> on;
  int structure = kNone;  // that takes the load, as Scene numbers them
  int line = kNone;       // that the flow crosses

  bool is_load() const {
    return quantity == ProbeQuantity::kForce || quantity == ProbeQuantity::kMoment;
  }
  bool is_flux() const {
    return quantity == ProbeQuantity::kFlow || quantity == ProbeQuantity::kDischarge;
  }
};

struct ProbeColumn {
  std::string suffix;  // to the probe's name
  const char *label, *unit;
};

std::vector<ProbeColumn> columns_of(const Probe& probe);

// Where each probe's columns start in a row of them all. One more number gives the row's length.
std::vector<int> first_columns(std::span<const Probe> probes);

}  // namespace scree
