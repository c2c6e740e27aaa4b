// What a point holds, and how points lie in memory.
#pragma once

#include "scree/physics/materials/hencky.hpp"
#include "scree/solver/mpm/points/tile.hpp"

namespace scree::mpm {

// The first row of each field. Sorting and migration move every row, whatever it means.
enum Row : int {
  kPosition = 0,
  kMass = kPosition + 3,
  kStrain = kMass + 1,
  kOpened = kStrain + 6,
  kVelocity = kOpened + 1,
  kAffine = kVelocity + 3,  // APIC's velocity gradient, row by row
  kId = kAffine + 9,        // a whole number
  kDilated = kId + 1,
  kSaturation = kDilated + 1,
  kRows = kSaturation + 1,
  kWaterPressure = kStrain,  // water has no strain
};

struct Field {
  const char* name;  // in checkpoints
  int first_row, rows;
  bool may_be_absent = false;  // and is then 0
};

inline constexpr Field kFields[] = {{"position", kPosition, 3},
                                    {"mass", kMass, 1},
                                    {"strain", kStrain, 6},
                                    {"opened", kOpened, 1},
                                    {"velocity", kVelocity, 3},
                                    {"affine", kAffine, 9},
                                    {"id", kId, 1},
                                    {"dilated", kDilated, 1, true},
                                    {"saturation", kSaturation, 1, true}};
static_assert(
    [] {
      int next = 0;
      for (const Field& field : kFields) next += field.first_row == next ? field.rows : 0;
      return next == kRows;
    }(),
    "A checkpoint would leave out a row");

inline constexpr int kLanes = 16;

template <int Lanes>
struct BinRows {
  alignas(64) double rows[kRows][Lanes];
};

// A GPU thread's view of its own lane in a bin. It then reads and writes only the rows that it
// uses.
template <>
struct BinRows<1> {
  struct Strided {
    double* first;

    SCREE_INLINE double* operator[](int row) const { return first + row * kLanes; }
  } rows;
};

// Neighbouring points, one to a lane. A spare lane is all zeros.
template <int Lanes>
struct BinOf : BinRows<Lanes> {
  using BinRows<Lanes>::rows;

  SCREE_INLINE Vec3 vector(int row, int lane) const {
    return {rows[row][lane], rows[row + 1][lane], rows[row + 2][lane]};
  }
  SCREE_INLINE Mat3 matrix(int row, int lane) const {
    return {vector(row, lane), vector(row + 3, lane), vector(row + 6, lane)};
  }
  SCREE_INLINE MaterialState state(int lane) const {
    const Vec3 normal = vector(kStrain, lane), shear = vector(kStrain + 3, lane);
    return {{normal.x, normal.y, normal.z, shear.x, shear.y, shear.z}, rows[kOpened][lane]};
  }

  SCREE_INLINE void set(int row, int lane, Vec3 value) {
    rows[row][lane] = value.x;
    rows[row + 1][lane] = value.y;
    rows[row + 2][lane] = value.z;
  }
  SCREE_INLINE void set(int row, int lane, const Mat3& value) {
    set(row, lane, value.x);
    set(row + 3, lane, value.y);
    set(row + 6, lane, value.z);
  }
  SCREE_INLINE void set(int lane, const MaterialState& state) {
    const Sym3& e = state.strain;
    set(kStrain, lane, Vec3{e.xx, e.yy, e.zz});
    set(kStrain + 3, lane, Vec3{e.xy, e.xz, e.yz});
    rows[kOpened][lane] = state.opened;
  }
};

using Bin = BinOf<kLanes>;

SCREE_INLINE int bins_for(int points) { return (points + kLanes - 1) / kLanes; }

// A batch that has been calm for so many steps is asleep.
inline constexpr int kAsleep = 128;

// The points of one material in one tile. They fill consecutive bins.
struct Batch {
  Tile tile;
  int material = 0;
  int count = 0;
  int first_bin = 0;
  int quiet_steps = 0;  // steps

  SCREE_INLINE bool is_asleep() const { return quiet_steps >= kAsleep; }
  SCREE_INLINE int bin_of(int point) const { return first_bin + point / kLanes; }
};

}  // namespace scree::mpm
