// The list of materials. To add one, write its file as material_interface.hpp describes, and
// include it here. The comments give the number under which each is registered.
#pragma once

#include "scree/physics/fluids/water.hpp"        // 2
#include "scree/physics/materials/bingham.hpp"   // 4
#include "scree/physics/materials/cam_clay.hpp"  // 5
#include "scree/physics/materials/elastic.hpp"   // 1
#include "scree/physics/materials/sand.hpp"      // 0
#include "scree/physics/materials/soil.hpp"      // 3

namespace scree {
namespace detail {

template <int Number>
concept IsRegistered = requires { typename RegisteredMaterial<Number>::Model; };

template <int... Numbers>
constexpr int count_registered(std::integer_sequence<int, Numbers...> /*numbers*/) {
  return (int{IsRegistered<Numbers>} + ...);
}
inline constexpr int kModelCount = count_registered(std::make_integer_sequence<int, 100>());

// This does not compile if the numbers of the materials have a gap.
template <int... Numbers>
std::variant<typename RegisteredMaterial<Numbers>::Model...> all_models(
    std::integer_sequence<int, Numbers...>);

template <class... Models>
LawVariant<decltype(Models().law({}))...> all_laws(std::variant<Models...>);

}  // namespace detail

// Any one of the models, and any one of their laws. The model with the number 0 is the default.
using MaterialModel =
    decltype(detail::all_models(std::make_integer_sequence<int, detail::kModelCount>()));
using MaterialLaw = decltype(detail::all_laws(MaterialModel()));

}  // namespace scree
