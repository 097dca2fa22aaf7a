#include "script/graphs.h"

#include "script/sandbox.h"

#include <cmath>
#include <set>

namespace devs::script {
namespace {

using GraphEdges = std::vector<std::pair<lua_Integer, lua_Integer>>;

constexpr double mostGraphEdges = 5e6;

lua_Integer wholeArgument(lua_State* lua, int argument, lua_Integer least, lua_Integer most) {
  const lua_Integer number = luaL_checkinteger(lua, argument);
  if (number < least || number > most) {
    luaL_argerror(lua, argument, lua_pushfstring(lua, "it must be from %I to %I", least, most));
  }
  return number;
}

lua_Integer nodesArgument(lua_State* lua) { return wholeArgument(lua, 1, 0, 10'000'000); }

double probabilityArgument(lua_State* lua, int argument) {
  const double probability = luaL_checknumber(lua, argument);
  luaL_argcheck(lua, probability >= 0 && probability <= 1, argument, "a probability is from 0 to 1");
  return probability;
}

Random seedArgument(lua_State* lua, int argument) {
  return Random(static_cast<std::uint64_t>(luaL_optinteger(lua, argument, 1)));
}

void validateEdgeCount(double count) {
  if (count > mostGraphEdges) {
    throw std::invalid_argument("the graph would have more than five million edges, which is the limit");
  }
}

lua_Integer drawBelow(Random& random, lua_Integer count) {
  return static_cast<lua_Integer>(random.unit() * static_cast<double>(count));
}

/// The edges count from 0.
int pushEdges(lua_State* lua, const GraphEdges& edges) {
  lua_createtable(lua, static_cast<int>(edges.size()), 0);
  for (lua_Integer index = 0; const auto& [from, to] : edges) {
    lua_createtable(lua, 2, 0);
    lua_pushinteger(lua, from + 1);
    lua_rawseti(lua, -2, 1);
    lua_pushinteger(lua, to + 1);
    lua_rawseti(lua, -2, 2);
    ++index;
    lua_rawseti(lua, -2, index);
  }
  return 1;
}

/// Erdős and Rényi's. It draws the gaps between edges, so the pairs that have none cost nothing.
int randomGraph(lua_State* lua) {
  const lua_Integer nodes = nodesArgument(lua);
  const double probability = probabilityArgument(lua, 2);
  Random random = seedArgument(lua, 3);
  const double pairs = static_cast<double>(nodes) * static_cast<double>(nodes - 1) / 2;
  validateEdgeCount(probability * pairs);
  GraphEdges edges;
  lua_Integer lower = -1;
  for (lua_Integer higher = 1; higher < nodes && probability > 0;) {
    const double gap = probability == 1 ? 0 : std::log1p(-random.unit()) / std::log1p(-probability);
    lower += 1 + static_cast<lua_Integer>(std::min(gap, pairs));
    for (; lower >= higher && higher < nodes; ++higher) {
      lower -= higher;
    }
    if (higher < nodes) {
      edges.emplace_back(lower, higher);
    }
  }
  return pushEdges(lua, edges);
}

/// Watts and Strogatz's: a ring of near neighbours, some of whose edges are moved to any node.
int smallWorldGraph(lua_State* lua) {
  const lua_Integer nodes = nodesArgument(lua);
  const lua_Integer neighbours = wholeArgument(lua, 2, 0, std::max<lua_Integer>(nodes - 1, 0));
  luaL_argcheck(lua, neighbours % 2 == 0, 2, "the number of neighbours must be even");
  const double probability = probabilityArgument(lua, 3);
  Random random = seedArgument(lua, 4);
  validateEdgeCount(static_cast<double>(nodes) * static_cast<double>(neighbours) / 2);
  GraphEdges edges;
  std::set<GraphEdges::value_type> taken;
  for (lua_Integer distance = 1; distance <= neighbours / 2; ++distance) {
    for (lua_Integer node = 0; node < nodes; ++node) {
      const auto& [from, to] = edges.emplace_back(node, (node + distance) % nodes);
      taken.insert(std::minmax(from, to));
    }
  }
  constexpr int mostTries = 100;
  for (auto& [from, to] : edges) {
    for (int tries = random.unit() < probability ? mostTries : 0; tries > 0; --tries) {
      if (const lua_Integer other = drawBelow(random, nodes);
          other != from && taken.insert(std::minmax(from, other)).second) {
        taken.erase(std::minmax(from, to));
        to = other;
        break;
      }
    }
  }
  return pushEdges(lua, edges);
}

/// Barabási and Albert's: each new node joins some earlier ones, chosen in proportion to their edges.
int scaleFreeGraph(lua_State* lua) {
  const lua_Integer nodes = nodesArgument(lua);
  const lua_Integer joined = wholeArgument(lua, 2, 1, 1000);
  Random random = seedArgument(lua, 3);
  validateEdgeCount(static_cast<double>(nodes) * static_cast<double>(joined));
  GraphEdges edges;
  for (lua_Integer node = joined; node < nodes; ++node) {
    std::set<lua_Integer> chosen;
    while (std::ssize(chosen) < joined) {
      if (edges.empty()) {
        chosen.insert(std::ssize(chosen));
      } else {
        const auto [from, to] = edges[static_cast<std::size_t>(drawBelow(random, std::ssize(edges)))];
        chosen.insert(random.unit() < 0.5 ? from : to);
      }
    }
    for (const lua_Integer earlier : chosen) {
      edges.emplace_back(earlier, node);
    }
  }
  return pushEdges(lua, edges);
}

} // namespace

void pushGraphs(lua_State* lua) {
  static constexpr luaL_Reg makers[] = {{"random", guarded<randomGraph>},
                                        {"small_world", guarded<smallWorldGraph>},
                                        {"scale_free", guarded<scaleFreeGraph>},
                                        {}};
  lua_newtable(lua);
  luaL_setfuncs(lua, makers, 0);
}

} // namespace devs::script
