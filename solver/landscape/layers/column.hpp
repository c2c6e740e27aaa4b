// Layer stacks in kernels. Column is one stack, unpacked so that it can be changed, and
// LayerStacksView answers queries about all of them. Levels and amounts are in ticks.
#pragma once

#include "scree/solver/landscape/layers/column_grid.hpp"
#include "scree/solver/landscape/layers/layer_material.hpp"

namespace scree::landscape {

// A layer as it is stored: 29 bits for the level of its top, and 3 for its material.
struct Stratum {
  std::uint32_t bits;

  SCREE_INLINE static Stratum of(LayerMaterial material, int top) {
    return {static_cast<std::uint32_t>(top) << 3 | static_cast<std::uint32_t>(material)};
  }
  SCREE_INLINE int top() const { return static_cast<int>(bits >> 3); }
  SCREE_INLINE LayerMaterial material() const { return static_cast<LayerMaterial>(bits & 7); }
  SCREE_INLINE bool is_in(MaterialSet set) const { return (set & set_of(material())) != 0; }
};

// Layers run upward from tick 0, with air above the last. A column without layers is nodata.
class Column {
 public:
  static constexpr int kMostLayers = 96;

  SCREE_INLINE int size() const { return size_; }
  SCREE_INLINE Stratum operator[](int k) const { return layers_[k]; }
  SCREE_INLINE int bottom(int k) const { return k > 0 ? layers_[k - 1].top() : 0; }
  SCREE_INLINE int top() const { return bottom(size_); }
  // An overfull column has run out of layers or of depth, and has lost something.
  SCREE_INLINE bool is_overfull() const { return is_overfull_; }
  SCREE_INLINE void mark_overfull() { is_overfull_ = true; }

  // Adds a layer on top of the others, or extends the top one if that has the same material.
  SCREE_INLINE void push(LayerMaterial material, int new_top) {
    if (new_top <= top()) return;
    if (size_ > 0 && layers_[size_ - 1].material() == material) --size_;
    if (size_ == kMostLayers) is_overfull_ = true, --size_;
    layers_[size_++] = Stratum::of(material, new_top);
  }

  // Between two levels, all materials of the set become `material`.
  SCREE_INLINE void replace(int low, int high, MaterialSet set, LayerMaterial material) {
    if (low >= high || size_ == 0) return;
    Stratum old[kMostLayers + 1];
    const int count = take_layers(old);
    for (int k = 0; k < count; ++k) {
      push(old[k].material(), min(old[k].top(), low));
      push(old[k].is_in(set) ? material : old[k].material(), min(old[k].top(), high));
      push(old[k].material(), old[k].top());
    }
    if (size_ > 0 && layers_[size_ - 1].material() == LayerMaterial::kAir) --size_;
  }
  SCREE_FUNCTION void carve(int low, int high) {
    replace(low, high, kAnySolid, LayerMaterial::kAir);
  }
  SCREE_FUNCTION void cast(int low, int high, LayerMaterial material) {
    replace(low, high, ~kAnySolid, material);
  }

  // The joint thickness of the set's materials between two levels.
  SCREE_INLINE int thickness(int low, int high, MaterialSet set) const {
    int sum = 0;
    for (int k = 0; k < size_; ++k) {
      if (layers_[k].is_in(set)) sum += max(min(layers_[k].top(), high) - max(bottom(k), low), 0);
    }
    return sum;
  }
  // The level reached by going up through `amount` ticks of the set's materials.
  SCREE_INLINE std::int64_t rise(int from, std::int64_t amount, MaterialSet set) const {
    for (int k = 0; k < size_; ++k) {
      const int start = max(bottom(k), from), room = layers_[k].top() - start;
      if (room <= 0 || !layers_[k].is_in(set)) continue;
      if (amount <= room) return start + amount;
      amount -= room;
    }
    return max(top(), from) + amount;
  }
  // As rise(), but going down.
  SCREE_INLINE std::int64_t sink(int from, std::int64_t amount, MaterialSet set) const {
    for (int k = size_ - 1; k >= 0; --k) {
      const int start = min(layers_[k].top(), from), room = start - bottom(k);
      if (room <= 0 || !layers_[k].is_in(set)) continue;
      if (amount <= room) return start - amount;
      amount -= room;
    }
    return -amount;
  }

  // These three add or remove exactly `amount`, passing over the layers that are in the way.
  SCREE_FUNCTION void fill(int from, std::int64_t amount, LayerMaterial material) {
    if (amount <= 0) return;
    const std::int64_t end = rise(from, amount, ~kAnySolid);
    cast(from, static_cast<int>(min<std::int64_t>(end, kMaxLevel)), material);
  }
  SCREE_FUNCTION void take_below(int from, std::int64_t amount) {
    if (amount <= 0) return;
    const std::int64_t end = sink(from, amount, kAnySolid);
    if (end < 1) is_overfull_ = true;
    carve(static_cast<int>(max<std::int64_t>(end, 1)), from);
  }
  // If there is too little solid above, the rest is taken from below.
  SCREE_FUNCTION void take_above(int from, std::int64_t amount) {
    if (amount <= 0) return;
    const std::int64_t end = rise(from, amount, kAnySolid);
    const std::int64_t lacking = end - max(top(), from);
    carve(from, static_cast<int>(min<std::int64_t>(end, kMaxLevel)));
    take_below(from, lacking);
  }

  // The top of the first solid at or below a height.
  SCREE_FUNCTION int ground_below(int from) const {
    return static_cast<int>(sink(from, 0, kAnySolid));
  }

  // Between one bedrock and the next, loose layers drop, and water keeps its level.
  SCREE_FUNCTION void settle(int sea) {
    if (size_ == 0) return;
    Stratum old[kMostLayers + 1];
    const int count = take_layers(old);
    for (int k = 0, water = 0; k < count; ++k) {
      const LayerMaterial material = old[k].material();
      const int start = k > 0 ? old[k - 1].top() : 0;
      if (is_loose(material)) push(material, top() + old[k].top() - start);
      if (material == LayerMaterial::kWater) water = old[k].top();
      if (k == count - 1) push(LayerMaterial::kWater, max(water, sea));
      if (!is_firm(material)) continue;
      push(LayerMaterial::kWater, min(max(water, sea), start));
      push(LayerMaterial::kAir, start);
      push(material, old[k].top());
    }
  }

 private:
  // Moves the layers to `old`, with the air above as one more, and returns their number.
  SCREE_INLINE int take_layers(Stratum* old) {
    const int count = size_;
    for (int k = 0; k < count; ++k) old[k] = layers_[k];
    old[count] = Stratum::of(LayerMaterial::kAir, kMaxLevel);
    size_ = 0;
    return count + 1;
  }

  int size_ = 0;
  bool is_overfull_ = false;
  Stratum layers_[kMostLayers];
};

// A floor or a roof, where solid meets air or water.
struct LayerFace {
  int level = 0;
  int layer = -1;  // the index of the solid layer in `strata`
  bool is_roof = false;
};

struct LayerStacksView {
  ColumnGrid grid;
  const int* starts = nullptr;  // of each column's layers, and then their end
  const Stratum* strata = nullptr;

  SCREE_INLINE bool has_ground(int column) const {
    return column >= 0 && starts[column] < starts[column + 1];
  }
  SCREE_INLINE int bottom(int column, int layer) const {
    return layer > starts[column] ? strata[layer - 1].top() : 0;
  }
  SCREE_INLINE void load(int column, Column& into) const {
    for (int k = starts[column]; k < starts[column + 1]; ++k)
      into.push(strata[k].material(), strata[k].top());
  }

  // Calls visit(material, bottom, top) for each layer.
  template <class Visit>
  SCREE_INLINE void each_layer(int column, const Visit& visit) const {
    for (int k = starts[column]; k < starts[column + 1]; ++k)
      visit(strata[k].material(), bottom(column, k), strata[k].top());
  }
  // Calls visit(floor, roof) for each open space. The last has its roof at kMaxLevel.
  template <class Visit>
  SCREE_INLINE void each_gap(int column, const Visit& visit) const {
    LayerFace below;
    for (int k = starts[column]; k < starts[column + 1]; ++k) {
      if (!is_solid(strata[k].material())) continue;
      if (bottom(column, k) > below.level) visit(below, LayerFace{bottom(column, k), k, true});
      below = {strata[k].top(), k};
    }
    if (below.layer >= 0) visit(below, LayerFace{kMaxLevel, -1, true});
  }

  SCREE_INLINE int top_of_ground(int column) const {
    int k = starts[column + 1] - 1;
    while (!is_solid(strata[k].material())) --k;
    return strata[k].top();
  }
  // It is the sea level, or 0 without a sea, if the column has no higher water.
  SCREE_INLINE int top_of_water(int column) const {
    int top = grid.sea;
    each_layer(column, [&](LayerMaterial material, int /*bottom*/, int high) {
      if (material == LayerMaterial::kWater) top = max(top, high);
    });
    return top;
  }
  SCREE_INLINE LayerMaterial material_at(int column, int level) const {
    for (int k = starts[column]; k < starts[column + 1]; ++k) {
      if (level < strata[k].top()) return strata[k].material();
    }
    return LayerMaterial::kAir;
  }
  // The thickness of each solid between two levels.
  SCREE_INLINE PerSolid solids_between(int column, double low, double high) const {
    PerSolid found;
    each_layer(column, [&](LayerMaterial material, double from, double to) {
      if (is_solid(material)) found[material] += max(min(to, high) - max(from, low), 0.0);
    });
    return found;
  }
  // The shares of the solids within `skin` ticks behind a face.
  SCREE_INLINE PerSolid cover(int column, LayerFace face, int skin) const {
    const double low = face.is_roof ? face.level : face.level - skin;
    PerSolid shares = solids_between(column, low, low + skin);
    const double sum = max(shares.sum(), 1.0);
    for (double& share : shares.of) share /= sum;
    return shares;
  }

  // Gaps that are no higher than `least_gap` count as closed.
  SCREE_INLINE LayerFace nearest_face(int column, double level, int least_gap = 0) const {
    // Most places are near the open top.
    const int last = starts[column + 1] - 1;
    if (is_solid(strata[last].material()) && 2 * level > strata[last].top() + bottom(column, last))
      return {strata[last].top(), last};
    LayerFace nearest;
    double least = kInfinity;
    const auto offer = [&](LayerFace face) {
      if (face.layer >= 0 && fabs(face.level - level) < least)
        least = fabs(face.level - level), nearest = face;
    };
    each_gap(column, [&](LayerFace below, LayerFace above) {
      if (above.layer < 0 || above.level - below.level > least_gap) offer(below), offer(above);
    });
    return nearest;
  }
};

// The vertical distance from a face, in ticks. It is negative in the solid.
SCREE_INLINE double clearance(LayerFace face, double level) {
  return face.is_roof ? face.level - level : level - face.level;
}

}  // namespace scree::landscape
