// The list of materials. To add one, write its file as return_map.hpp describes, and include it
// here.
#pragma once

#include "scree/physics/fluids/water.hpp"
#include "scree/physics/materials/bingham.hpp"
#include "scree/physics/materials/cam_clay.hpp"
#include "scree/physics/materials/elastic.hpp"
#include "scree/physics/materials/sand.hpp"
#include "scree/physics/materials/soil.hpp"

namespace scree {
namespace detail {

// Collects the registered models, up to the first number that is free.
template <class... Models>
auto all_models() {
  using Next = RegisteredMaterial<sizeof...(Models)>;
  if constexpr (requires { typename Next::Model; }) {
    return all_models<Models..., typename Next::Model>();
  } else {
    return std::variant<Models...>();
  }
}

template <class... Models>
LawVariant<decltype(Models().law({}))...> all_laws(std::variant<Models...>);

}  // namespace detail

// Any one of the models, and any one of their laws. The model with the number 0 is the default.
using MaterialModel = decltype(detail::all_models());
using MaterialLaw = decltype(detail::all_laws(MaterialModel()));

}  // namespace scree
