// toml++, made safe for nvcc.
#pragma once

// CUDA defines this name as a macro, and toml++ uses it as an attribute.
#pragma push_macro("__noinline__")
#undef __noinline__
#include <toml++/toml.h>
#pragma pop_macro("__noinline__")
