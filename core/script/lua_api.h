#pragma once

// Not <lua.hpp>, which gives them C linkage, so that they do not link with Lua built as C++.
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
